#include "app/cli/support/Command.h"
#include "app/cli/support/Output.h"
#include "models/client/session/TerminalLink.h"
#include "models/core/Refusals.h"

#include <QScopeGuard>
#include <QSocketNotifier>

#include <csignal>

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace ty::cli {
namespace {

std::array<int, 2> signalPipe{-1, -1};

QSize terminalSize()
{
    winsize size = {};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 && size.ws_row > 0 ? QSize(size.ws_col, size.ws_row) : QSize(80, 24);
}

/// A resize is passed on. A signal to end goes through the link, so that the terminal's modes are put back.
void forwardSignals(TerminalLink& link)
{
    if (::pipe(signalPipe.data()) != 0)
        return;
    for (const int signal : {SIGWINCH, SIGTERM, SIGINT})
        std::signal(signal, [](int caught) { std::ignore = ::write(signalPipe[1], &caught, sizeof caught); });
    QObject::connect(new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, &link), &QSocketNotifier::activated,
                     &link, [&link] {
                         if (int caught = 0; ::read(signalPipe[0], &caught, sizeof caught) > 0)
                             caught == SIGWINCH ? link.resize(terminalSize()) : emit link.ended(128 + caught);
                     });
}

void forwardInput(TerminalLink& link)
{
    auto* readable = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, &link);
    QObject::connect(&link, &TerminalLink::drained, readable, [readable] { readable->setEnabled(true); });
    QObject::connect(readable, &QSocketNotifier::activated, &link, [&link, readable] {
        QByteArray bytes(64 * KiB, Qt::Uninitialized);
        const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
        readable->setEnabled(false);
        if (count <= 0) {
            link.disconnect(readable);
            link.endInput();
            return;
        }
        link.write(bytes.first(count));
        readable->setEnabled(!link.isCongested());
    });
}

Result<int> runSession(const Api& api, const QString& id, const QString& task, const QStringList& command)
{
    termios saved = {};
    const bool isTerminal = ::isatty(STDOUT_FILENO) == 1 && ::tcgetattr(STDIN_FILENO, &saved) == 0;
    const auto restore = qScopeGuard([&] {
        if (isTerminal)
            ::tcsetattr(STDIN_FILENO, TCSADRAIN, &saved);
    });
    TerminalLink link(api, id, task, command, isTerminal ? terminalSize() : QSize());
    if (isTerminal) {
        termios raw = saved;
        ::cfmakeraw(&raw);
        ::tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
        forwardSignals(link);
    }
    forwardInput(link);
    QObject::connect(&link, &TerminalLink::output, &link,
                     [](const QByteArray& bytes) { std::ignore = printBytes(bytes); });
    QObject::connect(&link, &TerminalLink::errorOutput, &link,
                     [](const QByteArray& bytes) { std::ignore = printBytes(bytes, stderr); });
    return Call<int>([&link](QObject* owner, const Call<int>::Done& done) {
               QObject::connect(&link, &TerminalLink::ended, owner, done);
           })
        .wait();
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
        const Result<Job> job = session.findJob(which.job, which.project);
        if (!job)
            return job.error();
        if (const std::optional<QString> why = whyNot(JobAction::Connect, job->status()))
            return Error{ErrorCode::Conflict,
                         Tr::tr("%1 is %2. %3").arg(inQuotes(job->spec.name), keyOf(job->status()), *why)};
        if (const QStringList names = job->spec.taskNames(); !task.isEmpty() && !names.contains(task))
            return Error{ErrorCode::NotFound, noSuchTask(task, names)};
        if (!task.isEmpty() && task != job->spec.taskNames().first() && !(tool + port).isEmpty())
            return Error{ErrorCode::Invalid,
                         Tr::tr("--tool and --port reach only the first task, %1.").arg(job->spec.taskNames().first())};
        const Result<int> number = optionValue("--port", port, parseCount);
        if (!tool.isEmpty() || !port.isEmpty())
            return number
                       ? printViewerLink(session,
                                         {.tool = tool.isEmpty() ? "port" : tool, .jobs = {job->id}, .port = *number},
                                         false)
                       : number;
        return runSession(session.api(), job->id, task, words + session.trailing());
    });
}

} // namespace ty::cli
