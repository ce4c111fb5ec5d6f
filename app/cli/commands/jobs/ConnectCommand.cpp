#include "app/cli/support/Command.h"
#include "app/cli/support/SshServer.h"
#include "models/client/platform/System.h"
#include "models/client/platform/TerminalForwarding.h"
#include "models/client/session/TerminalLink.h"
#include "models/core/Refusals.h"
#include "models/domain/launch/CommandLine.h"
#include <QCoreApplication>

namespace ty::cli {
namespace {

Result<int> runSession(const Api& api, const QString& id, const QString& task, const QStringList& command)
{
    const bool hasTerminal = isTerminal(stdout) && isTerminal(stdin);
    TerminalLink link(api, id, task, command, hasTerminal ? sessionSize() : QSize());
    std::optional<TerminalMode> raw;
    if (hasTerminal) {
        raw.emplace(TerminalMode::Kind::Raw);
        forwardSignals(link);
    }
    forwardInput(link);
    QObject::connect(&link, &TerminalLink::output, &link,
                     [](const QByteArray& bytes) { std::ignore = printBytes(bytes); });
    QObject::connect(&link, &TerminalLink::errorOutput, &link,
                     [](const QByteArray& bytes) { std::ignore = printBytes(bytes, stderr); });
    const Call<int> end([&link](QObject* owner, const Call<int>::Done& done) {
        QObject::connect(&link, &TerminalLink::ended, owner, done);
    });
    return end.wait();
}

Result<> checkCanConnect(const Job& job, const QString& task)
{
    if (const std::optional<QString> why = whyNot(JobAction::Connect, job.status()))
        return Error{ErrorCode::Conflict,
                     Tr::tr("%1 is %2. %3").arg(inQuotes(job.spec.name), keyOf(job.status()), *why)};
    if (const QStringList names = job.spec.taskNames(); !task.isEmpty() && !names.contains(task))
        return Error{ErrorCode::NotFound, noSuchTask(task, names)};
    return {};
}

constexpr QLatin1String sshDomain(".trainyard");

/// The server at the other end is trainctl itself, on this computer, so there is no host key worth checking.
void printSshConfig()
{
    printLine(Tr::tr("# Add this to ~/.ssh/config. The host JOB%1 is then the running job JOB, by its name or its id.")
                  .arg(sshDomain));
    printLine("Host *" + sshDomain);
    printLine("    ProxyCommand " + shellQuote(QCoreApplication::applicationFilePath()).replace('%', "%%") + " ssh %n");
    printLine("    StrictHostKeyChecking no\n    UserKnownHostsFile /dev/null\n    LogLevel ERROR");
}

} // namespace

void declareSsh(Command command)
{
    const QStringList& words = command.texts("JOB", "The job's id or name. On a terminal, this opens a shell", false);
    const QString& project = command.project();
    const QString& task = command.text("--task TASK", "The task of a distributed job (default: the first)");
    const bool& config = command.flag("--config", "Print the lines for ~/.ssh/config");
    command.runs([&](Session& session) -> Result<int> {
        if (config) {
            printSshConfig();
            return 0;
        }
        if (words.size() != 1)
            return Error{ErrorCode::Invalid,
                         Tr::tr("Name one job. To run a command in it, use: trainctl connect JOB -- COMMAND")};
        QString name = words.first();
        if (name.endsWith(sshDomain))
            name.chop(sshDomain.size());
        const Job job = TRY(session.findJob(name, project));
        TRY(checkCanConnect(job, task));
        if (isTerminal(stdin))
            return runSession(session.api(), job.id, task, {});
        TRY(serveSsh(session.api(), job.id, task));
        return 0;
    });
}

void declareConnect(Command command)
{
    const Command::JobArgument which = command.job();
    const QStringList& words = command.texts("COMMAND", "After --, what to run instead of a shell", false);
    const QString& task = command.text("--task TASK", "The task of a distributed job (default: the first)");
    const QString& tool =
        command.text("--tool TOOL", "Start a tool in the job, such as jupyterlab, and print its link");
    const QString& port = command.text("--port PORT", "Print a link to a web server that the job runs");
    command.runs([&, which](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        TRY(checkCanConnect(job, task));
        if (!task.isEmpty() && task != job.spec.taskNames().first() && !(tool + port).isEmpty())
            return Error{ErrorCode::Invalid,
                         Tr::tr("--tool and --port reach only the first task, %1.").arg(job.spec.taskNames().first())};
        if (!tool.isEmpty() || !port.isEmpty()) {
            const int number = TRY(optionValue("--port", port, parseCount));
            return printViewerLink(session, {.tool = tool.isEmpty() ? "port" : tool, .jobs = {job.id}, .port = number},
                                   false);
        }
        return runSession(session.api(), job.id, task, words + session.trailing());
    });
}

} // namespace ty::cli
