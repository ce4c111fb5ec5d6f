#include "tests/console/Console.h"
#include "ui/charts/TimeChart.h"
#include "ui/pages/details/LogView.h"
#include "ui/pages/details/StatusTimeline.h"
#include "ui/pages/terminal/TerminalView.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QThread>

namespace ty::test {

class DetailsTest : public QObject {
    Q_OBJECT

    static bool showsColor(QWidget& widget, QRgb color)
    {
        const QImage image = widget.grab().toImage().convertToFormat(QImage::Format_RGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
        return std::count(pixels, pixels + image.sizeInBytes() / 4, color) > 20;
    }

private slots:
    void anErrorInTheHistoryLeadsToItsLineInItsAttempt()
    {
        Yard yard;
        const QString id =
            yard.run("seq 5000; [ $TRAINYARD_ATTEMPT = 2 ] && exit; echo 'RuntimeError: nan'; seq 5000; exit 1",
                     "name: a")
                .id;
        must(yard.api().activate(id).wait());
        yard.waitFor(id, JobStatus::Completed);
        Console console(yard);
        console.clickCell("a");
        console.waitForText("Attempt 2");
        VERIFY_CONTAINS(console.text(), "Ended with exit code 1");

        console.openTab("Event history");
        auto& events = console.find<ui::RowTable>("Events");
        const QAbstractItemModelTester tester(events.model());
        WAIT_UNTIL(events.model()->rowCount() == 9);
        QCOMPARE(console.find<ui::StatusTimeline>().spans().size(), 8);
        console.click("Errors");
        QCOMPARE(events.model()->rowCount(), 2);
        console.type("Filter events", "nan");
        QCOMPARE(events.model()->rowCount(), 1);
        QTest::mouseClick(events.viewport(), Qt::LeftButton, {},
                          events.visualRect(events.model()->index(0, EventListModel::Line)).center());

        auto& log = console.find<ui::LogView>();
        WAIT_UNTIL(log.visibleText().contains("RuntimeError: nan"));
        QCOMPARE(log.markedLine(), 5001);
    }

    void theLogFollowsAndSearches()
    {
        Yard yard;
        yard.start("seq 2000000; " + Yard::gate()
                       + "; printf '10%%\\r\\033[48;2;1;200;3m100%%\\033[0m \\377\\n'; sleep 600",
                   "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Logs");
        auto& log = console.find<ui::LogView>();
        WAIT_UNTIL(log.visibleText().endsWith("2000000"));

        console.type("Search the log", "123456");
        console.waitForText("12 of 12");
        console.press(Qt::Key_Return);
        console.waitForText("1 of 12");
        WAIT_UNTIL(log.visibleText().contains("123456"));
        QVERIFY(!log.isFollowing());

        yard.release();
        console.waitForText("2,000,001 lines");
        QVERIFY(log.visibleText().contains("123456"));
        console.click("Follow");
        WAIT_UNTIL(log.visibleText().endsWith("100% \ufffd"));
        QVERIFY(showsColor(log, qRgb(1, 200, 3)));
    }

    void aBufferLoadsOnlyTheTailAndCopiesFarLines()
    {
        Yard yard;
        const Job job = yard.run("seq 50000");
        LogBuffer buffer(yard.api());
        buffer.setActive(true);
        buffer.setSource({job.id});
        WAIT_UNTIL(buffer.isLoaded());
        QVERIFY(buffer.linesHeld() < 500);
        const QStringList far = must(buffer.plainLines(10, 2509).wait());
        QCOMPARE(far.size(), 2500);
        QCOMPARE(far.last(), "2509");
    }

    void chartsShareTheirHoverAndTheirZoom()
    {
        Yard yard(Yard::twoGpus);
        const QString id = yard.start(Yard::gate(), "name: a\ncompute: {cpus: 0.1, gpus: 2}").id;
        WAIT_UNTIL(must(yard.api().metrics(id, {}, {}, 0).wait()).series.value(0).points.size() >= 4);
        yard.release();
        yard.waitForEnd(id);
        Console console(yard);
        console.clickCell("a");
        console.openTab("CPU and GPU");
        auto& gpu = console.find<ui::TimeChart>("GPU utilization");
        auto& cpu = console.find<ui::TimeChart>("CPU usage");
        WAIT_UNTIL(gpu.readOut() == "GPU 0: 37 % · GPU 1: no sample");

        QVERIFY2(gpu.y() == cpu.y() && cpu.height() > 160, "In a low pane, the four lie side by side.");
        console.window().resize(1280, 1000);
        WAIT_UNTIL(gpu.x() == cpu.x());
        const TimeRange whole = gpu.range();
        const auto at = [&cpu](int percent) {
            return QPoint(60 + (cpu.width() - 72) * percent / 100, cpu.height() / 2);
        };
        QMouseEvent beforeTheFirstSample(QEvent::MouseMove, at(0), at(0), Qt::NoButton, Qt::NoButton, {});
        QCoreApplication::sendEvent(&cpu, &beforeTheFirstSample);
        QCOMPARE(gpu.readOut(), "GPU 0: no sample · GPU 1: no sample");

        QTest::mousePress(&cpu, Qt::LeftButton, {}, at(20));
        QTest::mouseRelease(&cpu, Qt::LeftButton, {}, at(80));
        QVERIFY(gpu.range().from > whole.from && gpu.range().length() < whole.length());
        console.click("Reset zoom");
        QCOMPARE(gpu.range(), whole);

        QTest::keyClick(&console.find<QComboBox>("Date"), Qt::Key_Down);
        QVERIFY(gpu.range().length() >= std::chrono::hours(23));
        QTest::keyClick(&console.find<QComboBox>("Time slice"), Qt::Key_Down);
        QCOMPARE(gpu.range().length(), Duration(std::chrono::hours(1)));
        QVERIFY(gpu.range().from <= whole.from && whole.from <= gpu.range().to);
    }

    void theTerminalRunsFullScreenProgramsResizesCopiesAndPastes()
    {
        Yard yard;
        yard.start("sleep 600", "name: a");
        Console console(yard);
        console.waitForStatus("a", "Running");
        console.clickCell("a");
        console.press(Qt::Key_T, Qt::ControlModifier);
        auto& terminal = console.find<ui::TerminalView>();
        const auto enter = [&terminal](const QString& keys, const QString& expected) {
            QTest::keyClicks(&terminal, keys + '\r');
            WAIT_UNTIL(terminal.text().contains(expected));
        };
        WAIT_UNTIL(terminal.text().contains("worker-0 code"));
        enter("printf '\\033[48;2;1;200;3m %s \\033[0m\\n' colo{u,}r", " colour");
        QVERIFY(showsColor(terminal, qRgb(1, 200, 3)));

        const QSize before = terminal.cells();
        console.window().resize(1500, 900);
        WAIT_UNTIL(terminal.cells().width() > before.width() && terminal.cells().height() > before.height());
        enter("stty size", QString("%1 %2").arg(terminal.cells().height()).arg(terminal.cells().width()));

        // While the window does not read, the flood must be held back at its source and not pile up.
        enter("yes | tee flood", "y\ny\n");
        QThread::sleep(1); // Only time can show that something does not grow.
        QVERIFY(QFileInfo(yard.path("flood")).size() < 2 * MiB);
        console.press(Qt::Key_C, Qt::ControlModifier);
        WAIT_UNTIL(terminal.text().trimmed().section('\n', -1).contains("worker-0 code"));

        enter("top; echo left-$?", "%CPU");
        QTest::keyClick(&terminal, Qt::Key_Q);
        WAIT_UNTIL(terminal.text().contains("left-0"));
        enter("vi note; echo saved-$?", "\n~\n");
        QTest::keyClicks(&terminal, "ihello\x1b");
        enter(":wq", "saved-0");
        QCOMPARE(readFile(yard.path("note")), "hello\n");

        QGuiApplication::clipboard()->setText("clear; echo é学-$((6 * 7))");
        console.press(Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        enter({}, "é学-42");
        QTest::mouseDClick(terminal.viewport(), Qt::LeftButton, {}, {12, 10});
        console.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "é学-42");

        // Ctrl+D is the shell's here, and not Copy & edit.
        console.press(Qt::Key_D, Qt::ControlModifier);
        console.waitForText("The shell has ended.");
        QCOMPARE(console.cell("a", JobListModel::Status), "Running");
    }

    void aLegendThatDoesNotFitKeepsItsFirstLinesAndCountsTheRest()
    {
        ui::TimeChart chart(Metric::CpuUsage);
        QList<MetricSeries> series;
        for (int task = 0; task < 12; ++task)
            series << MetricSeries{
                .metric = Metric::CpuUsage, .task = QString("worker-%1").arg(task), .points = {{Time(), 1}}};
        chart.setData(series, {Time(), Time() + std::chrono::seconds(1)});
        chart.setLegendLines(2);
        chart.resize(240, 200);
        const QStringList legend = chart.legendTexts();
        QCOMPARE(legend.first(), "worker-0");
        QCOMPARE(legend.last(), QString("+%1").arg(13 - legend.size()));
    }
};

TY_TEST(DetailsTest);

} // namespace ty::test

#include "DetailsTest.moc"
