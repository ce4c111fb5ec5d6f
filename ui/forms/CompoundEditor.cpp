#include "ui/forms/CompoundEditor.h"

#include "ui/widgets/Layout.h"

namespace ty::ui {

EditorColumn::EditorColumn(const QList<CompoundEditor*>& editors)
{
    setLayout(column({}));
    for (CompoundEditor* editor : editors)
        add(editor);
}

void EditorColumn::add(CompoundEditor* editor)
{
    m_editors << editor;
    layout()->addWidget(editor);
    connect(editor, &CompoundEditor::edited, this, &CompoundEditor::edited);
}

QList<FieldError> EditorColumn::showErrors(QList<FieldError> errors)
{
    for (auto editor = m_editors.rbegin(); editor != m_editors.rend(); ++editor)
        errors = (*editor)->showErrors(errors);
    return errors;
}

QWidget* EditorColumn::firstInvalid() const
{
    const auto invalid = std::ranges::find_if(m_editors, &CompoundEditor::firstInvalid);
    return invalid == m_editors.end() ? nullptr : (*invalid)->firstInvalid();
}

} // namespace ty::ui
