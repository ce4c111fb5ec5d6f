#pragma once

#include "models/viewmodels/curves/ComparisonModel.h"
#include "ui/pages/curves/CurveBoard.h"
#include "ui/widgets/RowTable.h"

#include <QSplitter>
#include <QStackedWidget>

namespace ty::ui {

/// Several trainings: a table of how they differ, above their curves laid over each other.
class ComparePage : public QWidget {
    Q_OBJECT
public:
    explicit ComparePage(ServerSession& server);
    void compare(const QList<JobSummary>& jobs);

signals:
    /// With an empty id, the list.
    void jobRequested(const QString& id);

protected:
    void showEvent(QShowEvent*) override { m_feed.setActive(true); }
    void hideEvent(QHideEvent*) override { m_feed.setActive(false); }

private:
    CellLook lookOf(const QModelIndex& index) const;
    QLayout* joinTables();
    void showDifference(Api& api);
    void refresh();
    void fitTable();

    CurveFeed m_feed;
    ComparisonModel m_model;
    RowTable* m_table;
    RowTable* m_names; ///< The first column, which stays in view.
    CurveBoard* m_board;
    ElidedLabel* m_brief = new ElidedLabel(Type::Body, ColorRole::Muted);
    QPushButton* m_difference = makeButton(tr("Code and packages…"));
    QPushButton* m_visualize = nullptr;
    Placeholder* m_noCurves = new Placeholder;
    QStackedWidget* m_charts = new QStackedWidget;
    QStackedWidget* m_body = new QStackedWidget;
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
};

} // namespace ty::ui
