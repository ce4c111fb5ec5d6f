#include "tests/console/Console.h"
#include "ui/charts/CurveChart.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSlider>

namespace ty::test {

class CurvesTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<PlotLine> lineOf(const QList<CurvePoint>& points)
    {
        auto line = std::make_shared<PlotLine>();
        line->setPoints(points, 0);
        return line;
    }

    static void hover(ui::CurveChart& chart, double step, double y = 80)
    {
        const QPointF at(chart.frame().xOf(step), y);
        QMouseEvent move(QEvent::MouseMove, at, at, Qt::NoButton, {}, {});
        QApplication::sendEvent(&chart, &move);
    }

    /// Whether anything much like the colour is painted in `area`.
    static bool isPainted(QWidget& widget, const QRectF& area, const QColor& color)
    {
        const QImage image = widget.grab(area.toAlignedRect()).toImage();
        for (int i = 0; i < image.width() * image.height(); ++i) {
            const QColor pixel = image.pixelColor(i % image.width(), i / image.width());
            if (std::abs(pixel.red() - color.red()) + std::abs(pixel.green() - color.green())
                    + std::abs(pixel.blue() - color.blue())
                < 120)
                return true;
        }
        return false;
    }

private slots:
    void aSpikeShowsAtEveryZoomAndNanIsMarkedAndNotZero()
    {
        QList<CurvePoint> points;
        for (int step = 0; step < 200'000; ++step) {
            double value = 0;
            if (step == 123'457)
                value = 50;
            else if (step == 1000)
                value = -5;
            else if (step == 60'000)
                value = NAN;
            else
                value = 20.0 + step % 3;
            points << CurvePoint{step, 0, value};
        }
        ui::CurveChart chart("loss");
        chart.resize(600, 300);
        chart.setLines({{"", 0, lineOf(points)}});
        const ui::PlotFrame whole = chart.frame();
        QVERIFY(isPainted(chart, {whole.xOf(60'000) - 4, whole.area.top() - 9, 8, 8},
                          ui::theme::color(ui::ColorRole::Danger)));
        QVERIFY(!isPainted(chart, {whole.xOf(60'000) - 4, whole.yOf(10), 8, whole.yOf(-1) - whole.yOf(10)},
                           ui::theme::seriesColor(0)));
        for (int half = 200'000; half > 2; half /= 3) {
            chart.setZoom(ui::PlotRange{123'457.0 - half, 123'457.0 + half});
            const ui::PlotFrame frame = chart.frame();
            QVERIFY2(isPainted(chart, {frame.xOf(123'457) - 3, frame.yOf(50) - 3, 6, 6}, ui::theme::seriesColor(0)),
                     qPrintable(QString::number(half)));
        }
    }

    void theLastOfManyGapsIsNotBridged()
    {
        QList<CurvePoint> points;
        for (int step = 0; step < 600; ++step)
            points << CurvePoint{step, 0, step % 10 < 4 ? 1 : NAN};
        ui::CurveChart chart("loss");
        chart.resize(1500, 300);
        chart.setLines({{"", 0, lineOf(points)}});
        const ui::PlotFrame frame = chart.frame();
        const auto hasLineAt = [&](double step) {
            return isPainted(chart, {frame.xOf(step) - 1, frame.yOf(1) - 2, 2, 4},
                             ui::theme::seriesColor(0).lighter(130));
        };
        QVERIFY(hasLineAt(581.5));
        QVERIFY(!hasLineAt(586.5));
    }

    void theExtremesOfAnyStretchAreThoseOfItsValues()
    {
        QRandomGenerator random(7);
        QList<CurvePoint> points;
        PlotLine line;
        for (int round = 0; round < 30; ++round) {
            const qsizetype kept = random.bounded(points.size() + 1);
            points.resize(kept);
            for (int added = random.bounded(1, 5000); added > 0; --added)
                points << CurvePoint{points.size(), 0, random.generateDouble()};
            line.setPoints(points, kept);
            const qsizetype begin = random.bounded(points.size());
            const qsizetype count = 1 + random.bounded(points.size() - begin);
            const auto [low, high] = std::ranges::minmax(points.mid(begin, count), {}, &CurvePoint::value);
            QCOMPARE(line.raw().over(begin, begin + count).low, low.value);
            QCOMPARE(line.raw().over(begin, begin + count).high, high.value);
        }
    }

    void valueLabelsAreExactAndHaveRoom()
    {
        const QFontMetrics font(ui::theme::font(ui::Type::Caption));
        for (const auto& [low, high] :
             {std::pair(0.99999, 0.999992), {-1.02e6, -1e6}, {-3e-4, -1e-4}, {2.9e-4, 3e-4}, {1e11, 1.35e11}}) {
            ui::CurveChart chart("loss");
            chart.resize(400, 300);
            chart.setLines({{"", 0, lineOf({{0, 0, low}, {10, 0, high}})}});
            const ui::PlotFrame frame = chart.frame();
            const QList<ui::Tick> ticks = frame.axes().yTicks;
            QVERIFY(ticks.size() >= 3);
            for (const ui::Tick& tick : ticks) {
                QVERIFY2(std::abs(frame.yOf(tick.text.toDouble()) - tick.pixel) < 0.01, qPrintable(tick.text));
                QVERIFY2(font.horizontalAdvance(tick.text) + 8 <= frame.area.left(), qPrintable(tick.text));
            }
            QVERIFY(frame.valueText(low) != frame.valueText(high));
        }
    }

    void theReadOutListsTheLinesAroundThePointer()
    {
        QList<ui::CurveChart::Line> lines;
        for (int run = 0; run < 14; ++run)
            lines << ui::CurveChart::Line{QString("run-%1").arg(run), run,
                                          lineOf({{0, 0, 1.0 + run}, {10, 0, 1.0 + run}})};
        ui::CurveChart chart("loss");
        chart.resize(600, 300);
        chart.setLines(lines);
        hover(chart, 5, chart.frame().yOf(1));
        QVERIFY(chart.readOut().contains("1  run-0"));
        hover(chart, 5, chart.frame().yOf(14));
        QCOMPARE(chart.readOut().value(1), "14  run-13");
    }

    void aJobChoosesTheCurvesShownFirst()
    {
        Yard yard;
        yard.run("for i in 1 2 3; do echo step $i/3 loss=4 acc=0.1 val_acc=0.2; done",
                 "name: a\nfirstCurves: validationAccuracy");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Curves");
        const auto placeOf = [&console](const char* tag) {
            const QPoint corner = console.find<ui::CurveChart>(tag).pos();
            return std::pair(corner.y(), corner.x());
        };
        WAIT_UNTIL(placeOf("val_acc") < placeOf("loss") && placeOf("loss") < placeOf("acc"));
    }

    void curvesGrowAndCanBeStudiedAndExported()
    {
        Yard yard;
        yard.start("echo step 0/40 loss=4 acc=0.1; echo step 10/40 loss=2 acc=0.2; " + Yard::gate()
                       + "; echo step 20/40 loss=1 acc=0.3",
                   "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Curves");
        auto& chart = console.find<ui::CurveChart>("loss");
        WAIT_UNTIL(chart.accessibleDescription() == "2");
        WAIT_UNTIL(console.cell("a", JobListModel::Progress).startsWith("Step 10/40"));
        yard.release();
        WAIT_UNTIL(chart.accessibleDescription() == "1" && console.cell("a", JobListModel::Loss) == "1");

        console.find<QSlider>("Smoothing").setValue(50);
        hover(chart, 10);
        QCOMPARE(chart.readOut().last(), "2 (smoothed 2.667)");
        console.click("Log scale");
        QVERIFY(std::abs(chart.frame().yOf(4) + chart.frame().yOf(1) - 2 * chart.frame().yOf(2)) < 1e-6);
        QTest::keyClick(&chart, Qt::Key_Plus);
        QCOMPARE(chart.frame().x.length(), 10);
        console.click("Reset zoom");
        QCOMPARE(chart.frame().x.length(), 20);
        console.click("Time");
        QVERIFY(chart.frame().axis == PlotAxis::Time);

        QTest::keyClick(&chart, Qt::Key_Return);
        QVERIFY(!console.visible<ui::CurveChart>("acc"));
        QTest::keyClick(&chart, Qt::Key_Return);
        console.find<ui::CurveChart>("acc");
        console.type("Filter tags", "LOSS");
        QVERIFY(!console.visible<ui::CurveChart>("acc"));
        for (const auto& [entry, name] : {std::pair("Every point as CSV…", "a.csv"), {"The charts as PNG…", "a.png"}}) {
            console.chooseFromMenu("Export", entry);
            console.choosePath(yard.path(name));
            console.waitForText("saved as " + yard.path(name));
        }
        QCOMPARE(readFile(yard.path("a.csv")).count('\n'), 4);
        QVERIFY(QImage(yard.path("a.png")).width() > 1000);
    }

    void aPatternIsAddedAfterTheJob()
    {
        Yard yard;
        yard.run("echo E=4; echo E=3", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Curves");
        console.click("Add a pattern…");
        console.find<QPlainTextEdit>("Curve patterns").setPlainText("E=(");
        console.click("Save");
        console.waitForText("missing )");
        console.find<QPlainTextEdit>("Curve patterns").setPlainText("E=(?P<energy>\\d)");
        console.finishDialog("Save");
        QCOMPARE(console.find<ui::CurveChart>("energy").accessibleDescription(), "3");
    }

    void aSweepFromTheWizardIsOneRowThatComparesAndStops()
    {
        Yard yard;
        const QString script = yard.write("train.sh", "echo step 1 loss=9; echo step 2 loss=${1#*=}; sleep 600");
        yard.write("job.yaml", "name: grid\nstartupFile: train.sh\ncompute: {cpus: 0.1}");
        Console console(yard);
        WAIT_UNTIL(console.isEnabled("New job"));
        console.drop(yard.path("job.yaml"));
        console.waitForText(script.section('/', -1));
        console.goToStep("Name");
        console.click("Sweep a parameter");
        console.type("Swept parameter", "lr");
        console.type("Values, such as 0.1, 0.01", "0.5, 0.5");
        console.waitForText("listed twice");
        console.type("Values, such as 0.1, 0.01", "0.5, 0.25, 2");
        console.click("Enable TensorBoard");
        console.click("Create 3 jobs");
        QCOMPARE(newestJob(yard, 3).spec.tensorboard, true);
        WAIT_UNTIL(console.listed() == (QStringList{"grid", "lr=0.5", "lr=0.25", "lr=2"}));
        console.press(Qt::Key_Left);
        QCOMPARE(console.listed(), QStringList("grid"));
        WAIT_UNTIL(console.cell("grid", JobListModel::Progress) == "3 running");

        console.clickCell("grid");
        auto& table = console.find<ui::RowTable>("Comparison");
        const QAbstractItemModelTester tester(table.model());
        WAIT_UNTIL(console.find<ui::CurveChart>("loss").accessibleDescription() == "lr=0.5 0.5, lr=0.25 0.25, lr=2 2");
        WAIT_UNTIL(table.model()->index(2, 4).data() == "2");
        table.selectRow(0);
        table.sortByColumn(3, Qt::AscendingOrder);
        QCOMPARE(table.currentIndex().siblingAtColumn(2).data(), "0.5");
        QCOMPARE(table.model()->headerData(3, Qt::Horizontal), "loss (min)");
        QCOMPARE(table.model()->index(0, 2).data(), "0.25");
        QVERIFY(table.lookOf(table.model()->index(0, 3)).isStrong);

        QStringList notices;
        connect(&console.window(), &ui::MainWindow::jobEnded, this,
                [&notices](const QString&, const QString& title, const QString& detail) {
                    notices << title + ": " + detail;
                });
        console.click("Jobs");
        console.click("Stop");
        console.finishDialog("Stop");
        console.waitForStatus("grid", "Stopped");
        yard.run("exit 3", "name: b");
        WAIT_UNTIL(notices.size() == 2);
        QCOMPARE(notices,
                 (QStringList{"The sweep “grid” has ended: 3 stopped", "“b” has failed: Ended with exit code 3."}));

        console.click("Copy & edit");
        QCOMPARE(console.find<QLineEdit>("Values, such as 0.1, 0.01").text(), "0.5, 0.25, 2");
    }
};

TY_TEST(CurvesTest);

} // namespace ty::test

#include "CurvesTest.moc"
