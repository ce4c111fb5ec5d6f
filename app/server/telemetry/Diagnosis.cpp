#include "app/server/telemetry/Diagnosis.h"

#include "app/server/telemetry/Tracebacks.h"
#include "models/core/Text.h"

#include <QRegularExpression>

#include <csignal>
#include <cstring>

namespace ty::server {
namespace {

// An error with more lines than this after it was survived. An exception's message may itself have several.
constexpr qsizetype linesAfterError = 2;
constexpr qsizetype linesAfterException = 15;

struct CauseRule {
    ReasonCode code;
    QRegularExpression pattern;
    QString cause; ///< %1 is what the pattern captured.
};

const QList<CauseRule>& causeRules()
{
    using Pattern = QRegularExpression;
    const QString missingFile = Tr::tr("The file %1 was not found");
    static const QList<CauseRule> rules{
        {ReasonCode::CudaOutOfMemory,
         Pattern("CUDA (?:error: )?out of "
                 "memory|CUDA_ERROR_OUT_OF_MEMORY|CUBLAS_STATUS_ALLOC_FAILED|cudaErrorMemoryAllocation|OOM when "
                 "allocating.*GPU"),
         Tr::tr("CUDA out of memory")},
        {ReasonCode::OutOfMemory,
         Pattern(R"(^[\w.]*MemoryError\b|std::bad_alloc|Cannot allocate memory|can't allocate memory)"),
         Tr::tr("Out of memory")},
        {ReasonCode::MissingModule, Pattern(R"(: No module named '?([\w.]+)'?(?:;|$))"),
         Tr::tr("The Python module %1 is not installed")},
        {ReasonCode::MissingCommand, Pattern(R"((?|([^:]+): command not found|: \d+: ([^:]+): not found)$)"),
         Tr::tr("The command %1 was not found")},
        {ReasonCode::MissingFile, Pattern(R"(No such file or directory: ['"](.+)['"]$)"), missingFile},
        {ReasonCode::MissingFile, Pattern(R"(can't open file '(.+)': .*No such file)"), missingFile},
        {ReasonCode::MissingFile, Pattern(R"(([^:]+): cannot open shared object file)"),
         Tr::tr("The library %1 was not found")},
        {ReasonCode::MissingFile, Pattern(R"((?|^.*?'([^']+)'|([^:]+)): No such file or directory$)"), missingFile},
    };
    return rules;
}

std::optional<Reason> knownCause(const QString& line)
{
    for (const CauseRule& rule : causeRules()) {
        if (const QRegularExpressionMatch match = rule.pattern.match(line.left(1000)); match.hasMatch())
            return Reason{rule.code, match.lastCapturedIndex() > 0
                                         ? rule.cause.arg(inQuotes(match.captured(1).trimmed()))
                                         : rule.cause};
    }
    return std::nullopt;
}

QString shortened(QString line)
{
    constexpr qsizetype longest = 240;
    line = line.simplified();
    if (line.endsWith('.'))
        line.chop(1);
    return line.size() > longest ? line.left(longest) + "…" : line;
}

/// Leaves out warnings, and what libraries print as they exit.
QStringList tellingLines(QStringList lines)
{
    static const QRegularExpression noise(
        R"(^\s|^$|^-{10}|^wandb:|^\[?[WI] ?\d|: [WI] tensorflow/|(?i:\bwarn(ing)?\b)|\wWarning:|HYDRA_FULL_ERROR|^See https://hydra)");
    lines.removeIf([](const QString& line) { return line.contains(noise); });
    return lines;
}

Reason causeOf(const PrintedException& exception)
{
    for (const QString& text : QStringList(exception.text) + exception.causes) {
        if (const std::optional<Reason> cause = knownCause(text))
            return *cause;
    }
    return {ReasonCode::PythonException, shortened(exception.text)};
}

/// A log without the report that torchrun or mpirun adds when a rank fails, which says nothing of the cause.
struct RankOutput {
    QStringList lines;
    bool hadLauncher = false;
    int signal = 0; ///< That ended the rank, by torchrun's account.
    QString rank;
};

RankOutput rankOutputOf(const QStringList& lastLines)
{
    static const QRegularExpression report(
        R"(\bfailed \(exitcode: (-?\d+)\) local_rank(?:: (\d+))?|^Primary job +terminated normally|^(?:mpirun|mpiexec|prterun) (?:detected|noticed|has exited))");
    RankOutput output{withoutPrefixes(lastLines)};
    const qsizetype at = output.lines.indexOf(QRegularExpression(".*(" + report.pattern() + ").*"));
    if (at < 0)
        return output;
    output.hadLauncher = true;
    output.signal = std::max(0, -report.match(output.lines[at]).captured(1).toInt());
    output.rank = report.match(output.lines[at]).captured(2);
    output.lines.resize(at);
    output.lines.removeIf([](const QString& line) { return line.startsWith("----------"); });
    return output;
}

std::optional<Reason> causeInLog(const QStringList& lines, bool hadLauncher)
{
    static const QRegularExpression complaint(
        R"(^\S+: error: |^([Ee]rror|ERROR|fatal|FATAL)\b|: Permission denied$)"
        // Hydra's, which it prints without a traceback.
        R"(|^(In '.*': )?Could not (override|find|load|append|delete) |^Cannot find primary config|^(mismatched input|no viable alternative|LexerNoViableAlt))");
    if (!lines.filter("There are not enough slots available").isEmpty())
        return Reason{ReasonCode::ExitCode, Tr::tr("mpirun was asked for more ranks than the job has workers or GPUs")};
    const std::optional<PrintedException> exception = lastException(lines, hadLauncher);
    const QStringList after = tellingLines(exception ? lines.sliced(exception->line + 1) : lines);
    const bool byLauncher = hadLauncher || !after.filter("ChildFailedError").isEmpty();
    if (exception && (byLauncher || after.size() <= linesAfterException))
        return causeOf(*exception);
    for (qsizetype i = after.size() - 1; i >= 0 && i >= after.size() - 1 - linesAfterError; --i) {
        if (std::optional<Reason> cause = knownCause(after[i]))
            return cause;
        if (after[i].contains(complaint))
            return Reason{ReasonCode::ExitCode, shortened(after[i])};
    }
    return std::nullopt;
}

QString signalCause(int signal, bool wasItself, const QString& rank)
{
    if (signal == SIGSEGV)
        return Tr::tr("Crashed with a segmentation fault");
    if (signal == SIGINT)
        return Tr::tr("Interrupted");
    if (signal == SIGKILL && !rank.isEmpty())
        return Tr::tr("Local rank %1 was killed").arg(rank);
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGHUP)
        return wasItself ? Tr::tr("Killed from outside Trainyard") : Tr::tr("One of its processes was killed");
    return Tr::tr("Ended by a signal");
}

} // namespace

QString signalName(int signal)
{
    // sigabbrev_np() needs glibc 2.32. These are Linux's signals from 1 on.
    static const QStringList names =
        QString("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT "
                "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS")
            .split(' ');
    const QString name = names.value(signal - 1);
    return name.isEmpty() ? Tr::tr("signal %1").arg(signal) : "SIG" + name;
}

Reason diagnose(const Failure& failure)
{
    // A shell reports a child that a signal ended as 128 plus the signal.
    const int code = failure.exitCode.value_or(0);
    const RankOutput output = rankOutputOf(failure.lastLines);
    const QStringList& lines = output.lines;
    int signal = output.signal;
    if (code > 128 && code < 128 + 32)
        signal = code - 128;
    else if (failure.signal != 0)
        signal = failure.signal;
    QString ending = failure.exitCode ? Tr::tr("exit code %1").arg(code) : signalName(signal);
    if (failure.exitCode && signal != 0)
        ending += ", " + signalName(signal);
    const auto because = [&ending](const Reason& cause) {
        return Reason{cause.code, QString("%1 (%2).").arg(cause.text, ending)};
    };

    const bool childKilled =
        lines.mid(lines.size() - linesAfterException).join(' ').contains(QRegularExpression(R"(\bKilled\b|SIGKILL)"));
    if (failure.kernelKilledForMemory && (signal == SIGKILL || childKilled))
        return because({ReasonCode::OutOfMemory, Tr::tr("Out of memory: the system killed it")});
    // Of all signals, only an abort is the program's own answer to what its log shows.
    if (const std::optional<Reason> cause =
            signal == 0 || signal == SIGABRT ? causeInLog(lines, output.hadLauncher) : std::nullopt)
        return because(*cause);
    if (signal != 0)
        return because({ReasonCode::Signal, signalCause(signal, !failure.exitCode, output.rank)});
    const QStringList told = tellingLines(lines);
    return {ReasonCode::ExitCode, told.isEmpty() ? Tr::tr("Ended with exit code %1.").arg(code)
                                                 : Tr::tr("Ended with exit code %1 after printing “%2”.")
                                                       .arg(QString::number(code), shortened(told.last()))};
}

bool hasLostPeer(const Failure& failure)
{
    const RankOutput output = rankOutputOf(failure.lastLines);
    if (const int signal = failure.signal != 0 ? failure.signal : output.signal; signal != 0 && signal != SIGABRT)
        return signal == SIGPIPE;
    const std::optional<PrintedException> exception = lastException(output.lines, output.hadLauncher);
    const QStringList told = tellingLines(output.lines);
    return std::ranges::any_of(exception ? exception->causes + QStringList(exception->text)
                                         : told.mid(told.size() - linesAfterException),
                               tellsOfLostPeer);
}

std::optional<Reason> ownException(const QStringList& lastLines)
{
    static const QRegularExpression answer(
        "SignalException|KeyboardInterrupt|SystemExit|ChildFailedError|SIGTERM|Terminated");
    QStringList lines = rankOutputOf(lastLines).lines;
    if (const qsizetype told = lines.indexOf(QRegularExpression(".*Received .*death signal.*")); told >= 0)
        lines.resize(told);
    const std::optional<PrintedException> exception = lastException(lines);
    if (!exception || tellsOfLostPeer(exception->text) || exception->text.contains(answer)
        || !tellingLines(lines.sliced(exception->line + 1)).isEmpty())
        return std::nullopt;
    const Reason cause = causeOf(*exception);
    return Reason{cause.code, cause.text + '.'};
}

} // namespace ty::server
