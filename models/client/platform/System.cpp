#include "models/client/platform/System.h"

#include <QFile>

#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <thread>
#include <unistd.h>

namespace ty {

bool isTerminal(std::FILE* stream)
{
    return ::isatty(::fileno(stream)) == 1;
}

QSize terminalSize()
{
    winsize size = {};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return {size.ws_col, size.ws_row};
}

TerminalMode::TerminalMode(Kind kind)
{
    termios saved = {};
    if (::tcgetattr(STDIN_FILENO, &saved) != 0)
        return;
    termios changed = saved;
    if (kind == Kind::Raw)
        ::cfmakeraw(&changed);
    else
        changed.c_lflag = (changed.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSADRAIN, &changed);
    m_restore = [saved] { ::tcsetattr(STDIN_FILENO, TCSADRAIN, &saved); };
}

TerminalMode::~TerminalMode()
{
    if (m_restore)
        m_restore();
}

void endByBrokenPipe()
{
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
}

int socketOverStandardStreams()
{
    std::array<int, 2> ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    std::signal(SIGPIPE, SIG_IGN);
    const auto copy = [socket = ends[1]](int from, int to) {
        std::vector<char> buffer(size_t{64} << 10);
        bool isOpen = true;
        while (isOpen) {
            const ssize_t size = ::read(from, buffer.data(), buffer.size());
            isOpen = size > 0 && ::write(to, buffer.data(), size) == size;
        }
        ::shutdown(socket, SHUT_WR);
    };
    std::thread(copy, STDIN_FILENO, ends[1]).detach();
    std::thread(copy, ends[1], STDOUT_FILENO).detach();
    return ends[0];
}

QByteArrayList ownVariables()
{
    QByteArrayList variables;
    for (char** variable = environ; *variable; ++variable)
        variables << *variable;
    return variables;
}

int ownUmask()
{
    const mode_t mask = ::umask(0);
    ::umask(mask);
    return static_cast<int>(mask);
}

std::optional<qint64> lockHolderOf(const QString& path)
{
    QFile file(path);
    struct flock lock = {};
    lock.l_type = F_WRLCK;
    if (!file.open(QIODevice::ReadOnly) || ::fcntl(file.handle(), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
        return std::nullopt;
    return std::max(0, lock.l_pid);
}

} // namespace ty
