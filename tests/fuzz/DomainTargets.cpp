#include "models/domain/job/Sweep.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecCheck.h"
#include "models/domain/telemetry/LogText.h"
#include "models/results/CaffeNet.h"
#include "models/wire/DocumentText.h"
#include "models/wire/Wire.h"
#include "tests/fuzz/Targets.h"

namespace ty::fuzz {

void jobFile(const QByteArray& bytes)
{
    const Result<DocumentNode> document = parseDocument(bytes);
    const Result<JobSpec> spec = document ? readJobSpec(*document) : document.error();
    if (!spec) {
        require(!spec.error().message.isEmpty());
        return;
    }
    if (!checkSpec(*spec).isEmpty() || !checkSweep(*spec).isEmpty())
        return;
    std::ignore = commandLineOf(*spec);
    require(!spec->tasks().isEmpty());
    if (!spec->sweep.isEmpty() && sweepSize(spec->sweep) < 20)
        require(expandSweep(*spec, spec->name, spec->sweep).size() == sweepSize(spec->sweep));

    const Result<JobSpec> stored = fromJson<JobSpec>(toJson(*spec));
    require(stored && toJson(*stored) == toJson(*spec));

    // A job that is accepted can be saved, and says the same when it is opened.
    for (const bool asJson : {false, true}) {
        const QByteArray saved = jobFileText(*spec, asJson);
        const Result<DocumentNode> reread = parseDocument(saved);
        const Result<JobSpec> opened = reread ? readJobSpec(*reread) : reread.error();
        require(opened && jobFileText(*opened, asJson) == saved);
    }
}

void units(const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    if (const Result<qint64> size = parseSize(text)) {
        const Result<qint64> again = parseSize(exactSize(*size));
        require(*size >= 0 && again && *again == *size && !formatSize(*size).isEmpty());
    }
    if (const Result<Duration> span = parseDuration(text)) {
        const Result<Duration> again = parseDuration(exactDuration(*span));
        require(span->count() >= 0 && again && *again == *span && !formatDuration(*span).isEmpty());
    }
    if (const std::optional<Time> time = parseTime(text))
        require(parseTime(toIso(*time)) == time);
    if (const Result<double> number = parseNumber(text))
        require(std::isfinite(*number));
    if (const Result<qint64> cpus = parseMilliCpus(text))
        require(*cpus >= 0);
    if (const Result<int> count = parseCount(text))
        require(*count >= 0);
    std::ignore = parseBoolean(text);
}

void prototxt(const QByteArray& bytes)
{
    const CaffeNet net = CaffeNet::read(QString::fromUtf8(bytes));
    for (qsizetype i = 0; i < net.layers.size(); ++i) {
        for (const qsizetype input : net.layers[i].inputs)
            require(input >= 0 && input < i && net.layers[input].row < net.layers[i].row);
    }
}

void terminalEscapes(const QByteArray& bytes)
{
    TextStyle style;
    for (const QString& line : QString::fromUtf8(bytes).split('\n')) {
        const StyledText shown = renderLogLine(lastDrawing(line), style);
        require(std::ranges::none_of(shown.text, [](QChar c) { return c.category() == QChar::Other_Control; }));
        qsizetype end = 0;
        for (const StyledRun& run : shown.runs) {
            require(run.start >= end && run.length > 0);
            end = run.start + run.length;
            for (const TerminalColor& color : {run.style.foreground, run.style.background})
                require(color.value <= (color.kind == TerminalColor::Kind::Rgb ? 0xffffffU : 0xffU));
        }
        require(end <= shown.text.size());
    }
}

} // namespace ty::fuzz
