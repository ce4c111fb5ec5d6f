#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/Refresher.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DetailGrid.h"
#include "ui/widgets/Labels.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace ty::ui {

class OverviewTab : public QWidget {
    Q_OBJECT
public:
    explicit OverviewTab(JobWatch& watch);

signals:
    void logRequested();

protected:
    void showEvent(QShowEvent*) override { m_refresher.setActive(true); }
    void hideEvent(QHideEvent*) override { m_refresher.setActive(false); }

private:
    void fetchEstimate(QObject* owner);
    void showJob(const Job& job);
    void showAttempts(const Job& job);

    JobWatch& m_watch;
    Refresher m_refresher;
    std::optional<Estimate> m_estimate;
    TextBlock* m_reason = new TextBlock;
    QProgressBar* m_progress = makeProgressBar(tr("Progress"));
    QLabel* m_warning = makeParagraph({}, Type::Body, ColorRole::Warning);
    QPushButton* m_showHelp = makeButton(tr("What to do"), ButtonKind::Quiet);
    QPushButton* m_showLog;
    QWidget* m_reasonBox;
    DetailGrid* m_details = new DetailGrid;
    QBoxLayout* m_history;
    QList<Attempt> m_shownAttempts;
    bool m_isStale = false;
};

} // namespace ty::ui
