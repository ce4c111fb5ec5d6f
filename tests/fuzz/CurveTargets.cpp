#include "app/common/system/File.h"
#include "models/readers/Extraction.h"
#include "models/readers/Records.h"
#include "models/results/EventWriter.h"
#include "models/results/LogCurves.h"
#include "models/results/StoredResults.h"
#include "tests/fuzz/Targets.h"

namespace ty::fuzz {
namespace {

void requireRisingSteps(const Segment& segment)
{
    require(std::ranges::adjacent_find(segment.points, std::greater_equal(), &CurvePoint::step)
            == segment.points.end());
}

} // namespace

void logPatterns(const QByteArray& bytes)
{
    const qsizetype split = bytes.indexOf('\n') + 1;
    QList<CurvePattern> patterns;
    if (const Result<CurvePattern> pattern = CurvePattern::parse(QString::fromUtf8(bytes.left(split).trimmed())))
        patterns << *pattern;

    const std::string log = bytes.mid(split).toStdString();
    const auto pointsInPiecesOf = [&](size_t length) {
        LogCurves curves(patterns, log.size() % 2 == 0 ? std::optional<qint64>(10) : std::nullopt);
        for (size_t at = 0; at < log.size(); at += length)
            curves.take(std::string_view(log).substr(at, length), 1);
        curves.finish();
        std::ignore = curves.progress();
        QByteArray points;
        for (const CurveMerger::Part& part : curves.parts({})) {
            const Segment* segment = part.segment;
            requireRisingSteps(*segment);
            for (const CurvePoint& point : segment->points)
                points += segment->tag.toUtf8() + QByteArray::number(point.step) + QByteArray::number(point.value);
        }
        return points;
    };
    require(pointsInPiecesOf(log.size()) == pointsInPiecesOf(7));
}

void eventFile(const QByteArray& bytes)
{
    QByteArray records = versionRecord();
    for (qsizetype at = 0, end = 0; at < bytes.size(); at = end + 2) {
        end = (bytes + "\n\n").indexOf("\n\n", at);
        records += readers::recordOf(bytes.mid(at, end - at).toStdString());
    }
    const auto read = [](const char* name, const QByteArray& contents) {
        readers::Extraction extraction;
        const auto open = [&](const std::string&, int) {
            return sys::File::inMemory(contents.toStdString()).release();
        };
        extraction.add({.path = name, .folder = ".", .open = open});
        StoredResults results;
        extraction.finish([&results](const readers::Findings& findings) { results.take(findings); });
        for (const CurveMerger::Part& part : results.parts())
            requireRisingSteps(*part.segment);
    };
    read("a.tfevents", records);
    for (const char* name : {"a.tfevents", "run-a.wandb", "metrics.csv", "metrics.json", "/.hydra/config.yaml"})
        read(name, bytes);
}

} // namespace ty::fuzz
