#pragma once

#include "models/viewmodels/draft/JobDraft.h"
#include "ui/pages/common/FieldSet.h"
#include "ui/widgets/Disclosure.h"

#include <QPushButton>

namespace ty::ui {

/// What a job says to Slurm or to Kubernetes, with the script or the manifests that come of it. It shows only for a
/// cluster of its engine.
class SchedulerSection : public QWidget {
    Q_OBJECT

public:
    SchedulerSection(JobDraft& draft, const FormContext& context, EngineKind engine);
    /// Slurm's, and then that of Kubernetes.
    static std::array<SchedulerSection*, 2> forAllEngines(JobDraft& draft, const FormContext& context);

    /// For the errors at its key.
    FormField* field() const { return m_field; }
    void load();
    void refresh();

private:
    bool isSlurm() const { return m_engine == EngineKind::Slurm; }
    void offerScript();
    void showScript();

    JobDraft& m_draft;
    EngineKind m_engine;
    FieldSet* m_options;
    FormField* m_field;
    QPushButton* m_script;
    Disclosure* m_fold;
    QList<Partition> m_partitions; ///< Those on offer.
};

} // namespace ty::ui
