#pragma once

#include "models/domain/library/TemplateForm.h"
#include "models/domain/spec/JobSpec.h"
#include "ui/forms/PairEditor.h"

namespace ty::ui {

/// Rows of a parameter and the values to try.
class SweepEditor : public PairEditor {
    Q_OBJECT
public:
    SweepEditor() : PairEditor({tr("Sweep a parameter"), tr("Swept parameter"), tr("Values, such as 0.1, 0.01")}) {}

    void setSweep(const QList<Parameter>& sweep);
    QList<Parameter> sweep() const;
    /// Offers the job's own parameters and those that its template declares. `form` may be null.
    void offerFrom(const JobSpec& spec, const TemplateForm* form);

private:
    QList<Parameter> m_loaded; ///< A value that holds a separator is kept from here until its row is edited.
};

} // namespace ty::ui
