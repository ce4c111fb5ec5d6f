#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/Refresher.h"
#include "models/viewmodels/TextTable.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/RowTable.h"

#include <QAction>
#include <QStackedWidget>

namespace ty::ui {

class CheckpointsTab : public QStackedWidget {
    Q_OBJECT

public:
    explicit CheckpointsTab(JobWatch& watch);

signals:
    void copyRequested(const ty::JobSpec& spec);

protected:
    void showEvent(QShowEvent*) override { m_refresher.setActive(true); }
    void hideEvent(QHideEvent*) override { m_refresher.setActive(false); }

private:
    void fetch(QObject* owner);
    void showCheckpoints(const QList<Checkpoint>& checkpoints);
    void copyFromChosen();
    void offerCopy();
    bool goWithPod() const;

    JobWatch& m_watch;
    Refresher m_refresher;
    QList<Checkpoint> m_checkpoints;
    TextTable* m_rows =
        new TextTable({tr("Checkpoint"), tr("Step"), tr("Metrics"), tr("Saved"), tr("Size"), tr("State")}, this);
    RowTable* m_table;
    ElidedLabel* m_brief = new ElidedLabel(Type::Body, ColorRole::Muted);
    QAction* m_copy = new QAction(icon("copy", ColorRole::Muted), tr("Copy && edit from here"), this);
    Placeholder* m_placeholder = new Placeholder;
};

} // namespace ty::ui
