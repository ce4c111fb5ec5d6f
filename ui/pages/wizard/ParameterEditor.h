#pragma once

#include "ui/forms/PairEditor.h"
#include "ui/pages/common/FieldRows.h"

namespace ty::ui {

/// A job's parameters: a typed form for those that its template declares, and rows of a name and a value for the rest.
class ParameterEditor : public EditorColumn {
    Q_OBJECT
public:
    explicit ParameterEditor(const FormContext& context);

    /// `form` may be null.
    void load(const JobSpec& spec, const TemplateForm* form);
    bool shows(const TemplateForm* form) const { return m_form == (form ? *form : TemplateForm{}); }
    void storeIn(JobSpec& spec) const;
    bool hasSensitive() const { return m_hasSensitive || !m_hidden->rows().isNull(); }
    bool takesOthers() const { return !m_others->isHidden(); }

private:
    TemplateForm m_form;
    FieldSet* m_declared;
    PairEditor* m_others;
    FieldRows* m_hidden;
    bool m_hasSensitive = false;
    QList<Parameter> m_loaded; ///< What the editors cannot spell is kept from here until it is edited.
};

} // namespace ty::ui
