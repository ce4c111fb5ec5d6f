#include "ui/pages/curves/PatternEditor.h"

#include "models/domain/spec/JobFields.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Controls.h"

namespace ty::ui {

PatternEditor::PatternEditor()
    : FormField(jobField("curvePatterns").label, makeCodeEdit(R"(round (?P<step>\d+): E = (?P<energy>\S+))", 80),
                tr("A regular expression on each line. Each named group becomes a curve, and one named step or epoch "
                   "gives its place."))
{
    connect(text(), &QPlainTextEdit::textChanged, this, &PatternEditor::edited);
}

QStringList PatternEditor::patterns() const
{
    QStringList lines = text()->toPlainText().split('\n');
    lines.removeIf([](const QString& line) { return line.trimmed().isEmpty(); });
    return lines;
}

void PatternEditor::setPatterns(const QStringList& patterns)
{
    const QSignalBlocker quiet(this);
    text()->setPlainText(patterns.join('\n'));
}

} // namespace ty::ui
