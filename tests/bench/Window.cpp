#include "tests/bench/Verbs.h"
#include "tests/support/Testing.h"
#include "ui/pages/details/DetailsPane.h"
#include "ui/pages/details/MetricsTab.h"
#include "ui/pages/jobs/JobTable.h"
#include "ui/shell/Workspace.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScrollBar>
#include <QSettings>
#include <QSocketNotifier>

#include <unistd.h>

namespace ty::bench {
namespace {

using namespace std::chrono_literals;

double millisecondsOf(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

void print(const QJsonObject& figures)
{
    QTextStream(stdout) << QJsonDocument(figures).toJson(QJsonDocument::Compact) << Qt::endl;
}

/// Unlike QTest's waits, these sleep only while nothing happens.
void runFor(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void runUntil(const std::function<bool()>& holds)
{
    QTimer deadline;
    deadline.callOnTimeout([] { qFatal("What was waited for never came true."); });
    deadline.start(120s);
    while (!holds())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

struct ServerWindow {
    QSettings settings{"trainyard", "bench"};
    ui::Workspace workspace{settings, ServerProfiles()};

    ServerWindow() { workspace.open(); }
    ServerSession& server() { return workspace.window()->server(); }

    template <class Widget>
    Widget& find()
    {
        return *workspace.window()->findChild<Widget*>();
    }

    void show(const QString& job, ui::DetailsPane::Tab tab)
    {
        runUntil([this] { return server().isLive(); });
        workspace.showJob(job);
        runFor(1s);
        find<ui::DetailsPane>().showTab(tab);
        runFor(1s);
    }
};

/// The longest gap between the turns of a timer that is due every millisecond.
class StallWatch {
public:
    StallWatch()
    {
        m_timer.setTimerType(Qt::PreciseTimer);
        m_timer.callOnTimeout([this] {
            m_longest = std::max(m_longest, millisecondsOf(m_clock));
            m_clock.start();
        });
        m_timer.start(1ms);
        m_clock.start();
    }
    double take() { return std::exchange(m_longest, 0); }

private:
    QTimer m_timer;
    QElapsedTimer m_clock;
    double m_longest = 0;
};

/// In a list that the changing jobs leave and enter all the time.
bool holdsItsPlace(ui::JobTable& table, JobListModel& jobs)
{
    jobs.setStatuses({JobStatus::Stopped, JobStatus::Completed});
    runFor(1s);
    int row = jobs.rowCount() * 3 / 5;
    while (jobs.jobAt(jobs.index(row, 0)).status != JobStatus::Completed)
        ++row;
    table.selectRow(row);
    const QString id = jobs.jobAt(table.currentIndex()).id;
    runFor(100ms);
    const QRect place = table.visualRect(jobs.indexOf(id));
    QSet<int> rows;
    bool holds = true;
    for (int look = 0; look < 100; ++look) {
        runFor(20ms);
        rows << jobs.indexOf(id).row();
        holds &= table.selection().first().id == id && table.visualRect(jobs.indexOf(id)) == place;
    }
    return holds && rows.size() > 1;
}

} // namespace

void measureList()
{
    ServerWindow serverWindow;
    auto& table = serverWindow.find<ui::JobTable>();
    auto& jobs = serverWindow.find<JobListModel>();
    runUntil([&] { return jobs.rowCount() > 0; });
    QCoreApplication::processEvents();
    const auto& all = serverWindow.find<JobSet>();
    StallWatch stalls;
    runUntil([&all] { return all.isWhole(); });
    QJsonObject figures{{"loading", stalls.take()}};

    int changes = 0;
    QObject::connect(&serverWindow.server(), &ServerSession::jobChanged, &table, [&changes] { ++changes; });
    QElapsedTimer whole;
    whole.start();
    for (int step = 0; step < 200; ++step) {
        table.verticalScrollBar()->setValue(step < 100 ? 3 * step : step * 7919 % jobs.rowCount());
        runFor(16ms);
    }
    figures["scrolling"] = stalls.take();

    const auto arranged = [&](const QString& name, const std::function<void()>& ask) {
        QElapsedTimer clock;
        clock.start();
        ask();
        bool isDone = false;
        jobs.whenArranged(&table, [&isDone] { isDone = true; });
        runUntil([&isDone] { return isDone; });
        figures[name] = std::max(figures[name].toDouble(), millisecondsOf(clock));
        runFor(300ms);
    };
    for (int column = 0; column < JobColumns::ColumnCount; ++column)
        arranged("sorted",
                 [&] { table.sortByColumn(column, column % 2 == 0 ? Qt::DescendingOrder : Qt::AscendingOrder); });
    figures["holds"] = holdsItsPlace(table, jobs);
    arranged("sorted", [&] { table.sortByColumn(JobColumns::Created, Qt::DescendingOrder); });
    figures["sorting"] = stalls.take();

    for (const char* query : {"r", "res", "resnet", "resnet 7", "resnet 77", "nothing", "stopped", ""})
        arranged("filtered", [&] { jobs.setQuery(query); });
    for (const QList<JobStatus>& statuses : {QList{JobStatus::Queued}, {JobStatus::Stopped}, QList<JobStatus>()})
        arranged("filtered", [&] { jobs.setStatuses(statuses); });
    figures["filtering"] = stalls.take();
    figures["changes"] = 1000 * changes / millisecondsOf(whole);
    print(figures);
    runFor(1s); // Its memory is read from outside meanwhile.
    table.selectAll();
    runFor(5s);
    print({{"selecting", stalls.take()}});
}

void measureMetrics(const QString& job)
{
    ServerWindow serverWindow;
    serverWindow.show(job, ui::DetailsPane::Tab::Metrics);
    const QList<ui::TimeChart*> charts = serverWindow.workspace.window()->findChildren<ui::TimeChart*>();
    const TimeRange run = charts.first()->range();
    MetricsFeed& feed = serverWindow.find<ui::MetricsTab>().feed();
    QJsonObject figures;
    for (const Duration length : {run.length(), run.length() / 7, Duration(1h), Duration(5min)}) {
        QList<double> times;
        for (int round = 0; round < 11; ++round) {
            const Time from = run.from + (run.length() - length) * round / 10;
            QElapsedTimer clock;
            clock.start();
            feed.setSlice(TimeRange{from, from + length});
            bool hasChanged = false;
            const QObject owner;
            QObject::connect(&feed, &MetricsFeed::changed, &owner, [&hasChanged] { hasChanged = true; });
            runUntil([&hasChanged] { return hasChanged; });
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            times << millisecondsOf(clock);
            if (feed.series(Metric::GpuUtilization).value(7).points.isEmpty())
                qFatal("The eighth GPU has no points.");
            runFor(150ms);
        }
        std::ranges::sort(times);
        figures[formatDuration(length)] = times[times.size() / 2];
    }
    print(figures);
}

void showLog(const QString& job)
{
    ServerWindow serverWindow;
    serverWindow.show(job, ui::DetailsPane::Tab::Logs);
    print({});
    // Each line names the job to show next.
    QTextStream input(stdin);
    const QSocketNotifier lines(STDIN_FILENO, QSocketNotifier::Read);
    QObject::connect(&lines, &QSocketNotifier::activated, &lines,
                     [&] { serverWindow.workspace.showJob(input.readLine()); });
    QApplication::exec();
}

} // namespace ty::bench
