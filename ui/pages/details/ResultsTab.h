#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/Refresher.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/RowTable.h"

#include <QLineEdit>

namespace ty::ui {

/// A job's final values, its parameters, and what it ran with.
class ResultsTab : public QStackedWidget {
    Q_OBJECT

public:
    explicit ResultsTab(JobWatch& watch);

protected:
    void showEvent(QShowEvent*) override { m_refresher.setActive(true); }
    void hideEvent(QHideEvent*) override { m_refresher.setActive(false); }

private:
    void fetch(QObject* owner);
    void showResults();

    JobWatch& m_watch;
    Refresher m_refresher;
    JobResults m_results;
    TextTable* m_metrics = new TextTable({tr("Metric"), tr("Last"), tr("Best")}, this);
    TextTable* m_values = new TextTable({tr("Name"), tr("Value")}, this);
    ChoiceRow* m_kind = new ChoiceRow({tr("Parameters"), tr("Ran with")}, ButtonKind::Filter);
    bool m_showsProvenance = false;
    QLineEdit* m_filter = makeLineEdit(tr("Filter by name"));
    QPushButton* m_diff = makeButton(tr("Uncommitted changes…"), ButtonKind::Quiet);
    Placeholder* m_placeholder = new Placeholder;
};

} // namespace ty::ui
