#include "app/cli/support/Command.h"
#include "models/client/platform/System.h"
#include "models/client/platform/TerminalForwarding.h"
#include "models/client/session/TerminalLink.h"
#include "models/core/Refusals.h"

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

} // namespace

void declareConnect(Command command)
{
    const Command::JobArgument which = command.job();
    const QStringList& words = command.texts("COMMAND", "After --, what to run instead of a shell", false);
    const QString& task = command.text("--task", "Of a distributed job; by default the first");
    const QString& tool = command.text("--tool", "Start a tool in the job, such as jupyterlab, and print its link");
    const QString& port = command.text("--port", "Print a link to a web server that the job runs");
    command.runs([&, which](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        if (const std::optional<QString> why = whyNot(JobAction::Connect, job.status()))
            return Error{ErrorCode::Conflict,
                         Tr::tr("%1 is %2. %3").arg(inQuotes(job.spec.name), keyOf(job.status()), *why)};
        if (const QStringList names = job.spec.taskNames(); !task.isEmpty() && !names.contains(task))
            return Error{ErrorCode::NotFound, noSuchTask(task, names)};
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
