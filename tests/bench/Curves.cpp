#include "tests/bench/Verbs.h"
#include "tests/support/EventRecords.h"
#include "tests/support/Testing.h"
#include "ui/charts/CurveChart.h"
#include "ui/theme/Theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QRandomGenerator>

namespace ty::bench {
namespace {

double noisyLoss(QRandomGenerator& random, int step)
{
    return 100 / std::sqrt(step + 1000.0) + random.generateDouble();
}

} // namespace

void writeRuns(const QString& folder)
{
    QRandomGenerator random(1);
    for (int run = 0; run < 10; ++run) {
        QByteArray bytes = versionRecord();
        for (int i = 0; i < 10 * 20'000; ++i)
            bytes += test::scalarRecord("train/metric_" + QByteArray::number(i % 10), i / 10,
                                        static_cast<float>(noisyLoss(random, i / 10)));
        test::writeFile(QString("%1/run%2/events.out.tfevents.1700000000.bench").arg(folder).arg(run), bytes);
    }
}

void measureFrames()
{
    QRandomGenerator random(1);
    QList<ui::CurveChart::Line> lines;
    while (lines.size() < 10) {
        QList<CurvePoint> points;
        for (int step = 0; step < 1'000'000; ++step)
            points << CurvePoint{step, step / 10.0, noisyLoss(random, step)};
        lines << ui::CurveChart::Line{"", lines.size(), std::make_shared<PlotLine>()};
        lines.last().points->setPoints(points, 0);
        lines.last().points->setSmoothing(0.6);
    }
    ui::theme::apply(false);
    ui::CurveChart chart("loss");
    chart.setLines(lines);
    chart.resize(800, 400);
    QImage screen(chart.size(), QImage::Format_RGB32);
    chart.render(&screen);

    QList<double> times;
    for (int half = 500'000; half > 5; half = half * 4 / 5) {
        for (int pan = 0; pan < 5; ++pan) {
            QElapsedTimer clock;
            clock.start();
            const double centre = 500'000 + half * pan / 10.0;
            chart.setZoom(ui::PlotRange{centre - half, centre + half});
            chart.render(&screen);
            times << static_cast<double>(clock.nsecsElapsed()) / 1e6;
        }
    }
    std::ranges::sort(times);
    QTextStream(stdout) << '[' << times[times.size() / 2] << ',' << times.last() << "]\n";
}

} // namespace ty::bench
