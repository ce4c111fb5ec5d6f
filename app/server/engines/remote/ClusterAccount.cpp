#include "app/server/engines/remote/ClusterAccount.h"

#include "app/server/host/Log.h"
#include "models/core/Text.h"

#include <QProcess>

#include <csignal>

namespace ty::server {
namespace {

/// A dead connection is noticed sooner than this, by ssh.
std::chrono::seconds networkTimeout(const run::Request& request)
{
    using enum run::Verb;
    if (request.verb == Run)
        return std::chrono::ceil<std::chrono::seconds>(Duration(request.number)) + 60s;
    return request.verb == Remove || request.verb == Measure || request.verb == Find || request.verb == Checkpoints
               ? 30min
               : 5min;
}

} // namespace

ClusterAccount::ClusterAccount(const Account& local, const QStringList& approach, const ClusterStatus& cluster,
                               const QString& runner)
    : Account({.name = cluster.account, .home = cluster.home, .storage = {cluster.workFolder}},
              local.runnerCommand() + approach),
      m_cluster(cluster.cluster), m_runner(runner), m_approach(approach),
      m_agents(runnerCommand() + QStringList("agent"), AccountAgentPool::Answers::OnOutput)
{
}

std::optional<QString> ClusterAccount::error() const
{
    return ask({run::Verb::Inspect, "/"}).error == 0 ? std::nullopt : std::optional(unreachableError().message);
}

Error ClusterAccount::unreachableError() const
{
    return Error::at(
        {{"cluster", (Tr::tr("%1 does not answer.").arg(m_cluster) + ' ' + m_agents.complaint()).trimmed()}},
        ErrorCode::Unreachable);
}

CommandResult ClusterAccount::execute(const QStringList& command, Duration limit, const QString& input) const
{
    run::Request request{
        run::Verb::Run, {}, limit.count(), input.toStdString(), {"env", "SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0"}};
    for (const QString& word : command)
        request.words.push_back(word.toStdString());
    const run::Reply reply = ask(request);
    CommandResult result;
    if (reply.error == 0 && reply.words.size() == 3)
        result = {static_cast<int>(reply.number(0)), fromUtf8(reply.words[1]), fromUtf8(reply.words[2]), true};
    if (!result.wasReached)
        result.errors = unreachableError().message;
    else if (result.code < 0)
        result.errors = Tr::tr("%1 gave no answer within %2.").arg(command.first(), formatDuration(limit));
    if (input.isEmpty() || result.isSuccess()) // A complaint may quote the input.
        logCommand(m_cluster, command, result);
    else
        logCommand(m_cluster, command, {.code = result.code});
    return result;
}

// Every request is one that may be repeated.
run::Reply ClusterAccount::ask(const run::Request& request) const
{
    m_sessions.acquire();
    const QSemaphoreReleaser releaser(m_sessions);
    for (const bool isSecondTry : {false, true}) {
        if (std::optional<run::Reply> reply = m_agents.ask(request, networkTimeout(request), isSecondTry))
            return std::move(*reply);
    }
    return {unreachable};
}

void logCommand(const QString& place, const QStringList& command, const CommandResult& result)
{
    // A shell's script is long, and may hold a job's set-up lines.
    const QString shown = command.value(1) == "-c" ? command.first() + " -c …" : command.join(' ').left(200);
    if (result.isSuccess())
        qCDebug(logCommands, "%s: %s succeeded", forLog(place).data(), forLog(shown).data());
    else
        qCWarning(logCommands, "%s: %s failed with code %d: %s", forLog(place).data(), forLog(shown).data(),
                  result.code, forLog(result.errors).data());
}

CommandResult runToEnd(const Account& local, const QStringList& arguments, const QByteArray& input, Duration limit,
                       const QString& silence)
{
    QProcess process;
    local.configureRunner(process, arguments);
    process.start();
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(static_cast<int>(limit.count()))) {
        if (process.state() == QProcess::NotRunning)
            return {.errors = process.errorString()};
        local.sendSignal(process.processId(), SIGKILL);
        process.waitForFinished();
        return {.errors = silence};
    }
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            QString::fromUtf8(process.readAllStandardOutput()), QString::fromUtf8(process.readAllStandardError()),
            true};
}

} // namespace ty::server
