#pragma once

#include "models/viewmodels/curves/MetricsFeed.h"
#include "ui/charts/TimeChart.h"
#include "ui/pages/details/TaskPicker.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>

namespace ty::ui {

class MetricsTab : public QWidget {
    Q_OBJECT
public:
    explicit MetricsTab(JobWatch& watch);

    MetricsFeed& feed() { return m_feed; }

protected:
    void showEvent(QShowEvent*) override { m_feed.setActive(true); }
    void hideEvent(QHideEvent*) override { m_feed.setActive(false); }
    void resizeEvent(QResizeEvent*) override { arrangeCharts(); }

private:
    void addChart(Metric metric);
    void arrangeCharts();
    void refresh();
    void offerDates();
    void offerSlices(bool afresh);
    void applyChoice();
    void zoom(TimeRange range);
    QString gpuAbsence() const;

    JobWatch& m_watch;
    MetricsFeed m_feed;
    TaskPicker* m_tasks = new TaskPicker(m_watch, TaskPicker::First::AllTasks, this);
    QComboBox* m_date = makeComboBox(tr("Date"));
    QComboBox* m_slice = makeComboBox(tr("Time slice"));
    QPushButton* m_resetZoom = makeButton(tr("Reset zoom"), ButtonKind::Quiet);
    QGridLayout* m_grid = new QGridLayout;
    QList<TimeChart*> m_charts;
    int m_columns = 0;
    QList<MetricsFeed::Slice> m_slices; ///< One for each entry of m_slice.
};

} // namespace ty::ui
