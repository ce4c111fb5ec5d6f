#pragma once

#include "models/client/api/Api.h"
#include "ui/widgets/Labels.h"

namespace ty::ui {

/// Says what deleting these jobs for good removes and what it leaves, adding up the sizes as they come in.
class DeletionDetails : public QWidget {
    Q_OBJECT
public:
    DeletionDetails(Api& api, QList<JobSummary> jobs);

private:
    void measureNext();
    void showTotal();

    Api& m_api;
    QList<JobSummary> m_unmeasured;
    Footprint m_total;
    TextBlock* m_removed = new TextBlock(tr("Logs, metrics, events, outputs and checkpoints. Measuring…"));
    TextBlock* m_kept = new TextBlock(tr("Your own code and data."));
};

} // namespace ty::ui
