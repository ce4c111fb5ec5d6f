#pragma once

#include "models/items/JobDraft.h"
#include "ui/forms/FieldSet.h"
#include "ui/widgets/Disclosure.h"

namespace ty::ui {

/// What a job on a cluster says to Slurm, with the script that comes of it.
class SlurmSection : public QWidget {
    Q_OBJECT

public:
    SlurmSection(JobDraft& draft, const FormContext& context);

    /// For the errors at `slurm`.
    FormField* field() const { return m_field; }
    void load();
    void refresh();

private:
    void offerScript();
    void showScript();

    JobDraft& m_draft;
    FieldSet* m_options;
    FormField* m_field;
    QPushButton* m_script;
    Disclosure* m_fold;
    QList<Partition> m_partitions; ///< Those on offer.
};

} // namespace ty::ui
