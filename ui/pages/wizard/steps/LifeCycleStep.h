#pragma once
#include "ui/pages/common/FieldRows.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>

namespace ty::ui {

/// What happens to the job once it is created: its place in the queue, restarts, limits, checkpoints and webhooks.
class LifeCycleStep : public WizardStep {
    Q_OBJECT

public:
    explicit LifeCycleStep(JobDraft& draft);

    QString choice() const override;
    void load() override;
    void refresh() override;

private:
    /// A field for a key of the job file that has a single value.
    template <class T>
    FormField* valueField(const QString& key, std::optional<T> JobSpec::* member, const QString& blank);
    FormField* switchField(const QString& key, std::optional<bool> JobSpec::* member);
    void offerUrgent();
    void loadCheckpoints();
    void loadResume();
    void storeWebhooks();

    QHash<QString, QLineEdit*> m_values;
    QHash<QString, QCheckBox*> m_switches;
    FieldSet* m_checkpoints;
    std::optional<CheckpointPolicy> m_shownCheckpoints;
    QLineEdit* m_resume = makeLineEdit(tr("Such as --resume {checkpoint}"));
    FieldRows* m_webhooks;
};

} // namespace ty::ui
