#include "ui/widgets/DiffView.h"

#include "models/core/Text.h"
#include "ui/theme/Theme.h"

#include <QSyntaxHighlighter>

namespace ty::ui {
namespace {

class DiffHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override
    {
        ColorRole role = ColorRole::Text;
        if (line.startsWith("diff ") || line.startsWith("@@") || line.startsWith("+++ ") || line.startsWith("--- "))
            role = ColorRole::Muted;
        else if (line.startsWith('+'))
            role = ColorRole::Success;
        else if (line.startsWith('-'))
            role = ColorRole::Danger;
        setFormat(0, static_cast<int>(line.size()), theme::color(role));
    }
};

} // namespace

DiffView::DiffView(const QString& text) : QPlainTextEdit(text)
{
    setAccessibleName(Tr::tr("Differences"));
    setReadOnly(true);
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
    setFont(theme::font(Type::Code));
    setMinimumHeight(380);
    new DiffHighlighter(document());
}

} // namespace ty::ui
