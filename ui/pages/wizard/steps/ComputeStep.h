#pragma once

#include "ui/pages/common/FieldSet.h"
#include "ui/pages/common/ItemPicker.h"
#include "ui/pages/wizard/DeploymentEditor.h"
#include "ui/pages/wizard/SchedulerSection.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Disclosure.h"

namespace ty::ui {

class ComputeStep : public WizardStep {
    Q_OBJECT
public:
    explicit ComputeStep(JobDraft& draft);
    QString choice() const override;
    void load() override;
    void refresh() override;

private:
    void pick(const LibraryItem& item);
    void loadSize();
    void storeSize(bool keepsName);

    CardGallery* m_gallery = new CardGallery(tr("Compute resource"), tr("Search resources"));
    FieldSet* m_size;
    FieldSet* m_extras;
    Disclosure* m_more = nullptr;
    DeploymentEditor* m_deployment;
    ItemPicker* m_cluster;
    FormField* m_clusterField = nullptr;
    QPushButton* m_connect;
    std::array<SchedulerSection*, 2> m_schedulers;
};

} // namespace ty::ui
