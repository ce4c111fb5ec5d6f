#include "app/server/Startup.h"

#include "app/common/system/Process.h"
#include "app/common/system/ProcessScope.h"
#include "models/core/Units.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSocketNotifier>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace ty::server {
namespace {

constexpr std::string_view readyWord = "ready";
int signalPipe = -1;

/// As far as an ordinary user may: `ulimit -S`, `taskset` and `nice` in one shell are not meant for every later job.
void shedInheritedLimits()
{
    for (const auto resource : {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_NPROC}) {
        if (rlimit limit = {}; ::getrlimit(resource, &limit) == 0) {
            // Some programs loop over every possible descriptor.
            limit.rlim_cur = resource == RLIMIT_NOFILE ? std::min<rlim_t>(limit.rlim_max, 65'536) : limit.rlim_max;
            ::setrlimit(resource, &limit);
        }
    }
    cpu_set_t everyCpu;
    std::memset(&everyCpu, 0xff, sizeof everyCpu);
    ::sched_setaffinity(0, sizeof everyCpu, &everyCpu);
    ::setpriority(PRIO_PROCESS, 0, 0);
}

/// The protocol of sd_notify(3), so that `systemctl start` fails when the server does.
void tellSystemd()
{
    const QByteArray path = qgetenv("NOTIFY_SOCKET");
    sockaddr_un address = {.sun_family = AF_UNIX};
    if (path.isEmpty() || static_cast<size_t>(path.size()) >= sizeof address.sun_path)
        return;
    std::ranges::copy(path, address.sun_path);
    if (path.startsWith('@'))
        address.sun_path[0] = '\0';
    constexpr std::string_view message = "READY=1";
    ::sendto(sys::File(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)).fd(), message.data(), message.size(),
             MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + path.size());
}

} // namespace

Starter Starter::detach()
{
    sys::dropInheritedState();
    sys::Pipe pipe = sys::Pipe::make();
    if (::fork() != 0) {
        pipe.writeEnd = {};
        std::string report;
        while (sys::readSome(pipe.readEnd.fd(), report) != 0) {
        }
        if (report != readyWord)
            sys::writeAll(
                STDERR_FILENO,
                (report.empty() ? "The server ended while it started. See server.log in the data folder." : report)
                    + '\n');
        ::_exit(report == readyWord ? 0 : 1);
    }
    ::setsid();
    const sys::File nowhere = sys::File::open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::dup2(nowhere.fd(), stream);
    shedInheritedLimits();
    // One of our own jobs, such as a script that submits others, may be what starts the server again.
    if (const QString job = qEnvironmentVariable("TRAINYARD_JOB_ID");
        !job.isEmpty() && QFileInfo::exists(DataFolder::standard().jobs() + '/' + job))
        sys::ProcessScope::leave();
    sys::leaveSystemdUnit("trainyard-server-" + std::to_string(::getpid()), qgetenv("USER").toStdString(),
                          qgetenv("XDG_RUNTIME_DIR").toStdString());
    Starter starter;
    starter.m_pipe = std::move(pipe.writeEnd);
    starter.m_detached = true;
    return starter;
}

void Starter::reportReady()
{
    if (m_pipe)
        sys::writeAll(m_pipe.fd(), readyWord);
    if (!m_detached)
        tellSystemd();
    m_pipe = {};
}

void Starter::reportFailure(const QString& message)
{
    qCritical("%s", qUtf8Printable(message));
    if (m_pipe)
        sys::writeAll(m_pipe.fd(), message.toStdString());
    m_pipe = {};
}

void redirectOutputToLog(const DataFolder& data)
{
    const int fresh = QFileInfo(data.logFile()).size() > 10 * MiB ? O_TRUNC : 0;
    const sys::File log = sys::File::open(data.logFile().toStdString(), O_WRONLY | O_CREAT | O_APPEND | fresh);
    ::dup2(log.fd(), STDOUT_FILENO);
    ::dup2(log.fd(), STDERR_FILENO);
}

void quitOnSignals(QObject* parent)
{
    static const sys::Pipe pipe = sys::Pipe::make();
    signalPipe = pipe.writeEnd.fd();
    for (const int signal : {SIGTERM, SIGINT})
        std::signal(signal, [](int) { std::ignore = ::write(signalPipe, "", 1); });
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    QObject::connect(new QSocketNotifier(pipe.readEnd.fd(), QSocketNotifier::Read, parent), &QSocketNotifier::activated,
                     qApp, &QCoreApplication::quit);
}

} // namespace ty::server
