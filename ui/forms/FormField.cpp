#include "ui/forms/FormField.h"

#include "models/domain/spec/JobSpec.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

FormField::FormField(const QString& label, QWidget* editor, const QString& hint, QWidget* beside)
    : m_editor(editor), m_note(makeParagraph({}, Type::Caption)), m_hint(hint)
{
    QBoxLayout* editors = row({{editor, 1}});
    if (beside)
        editors->addWidget(beside, 0, Qt::AlignTop);
    QBoxLayout* layout = column({editors, m_note}, space::xs);
    layout->setAlignment(Qt::AlignTop);
    if (!label.isEmpty()) {
        auto* heading = new ElidedLabel(Type::Body, ColorRole::Muted);
        heading->setText(label);
        heading->setFixedHeight(heading->sizeHint().height()); // Or an error in the field beside it would stretch it.
        layout->insertWidget(0, heading);
        editor->setAccessibleName(label);
    }
    setLayout(layout);
    showNote();
}

void FormField::setHint(const QString& hint)
{
    m_hint = hint;
    showNote();
}

void FormField::setError(const QString& message)
{
    m_error = message;
    showNote();
}

void FormField::showNote()
{
    const QString note = m_error.isEmpty() ? m_hint : m_error;
    showText(m_note, note);
    setColorRole(m_note, m_error.isEmpty() ? ColorRole::Muted : ColorRole::Danger);
    m_editor->setAccessibleDescription(note);
    restyle(m_editor, "invalid", !m_error.isEmpty());
}

} // namespace ty::ui
