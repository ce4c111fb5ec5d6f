#include "app/common/protocol/Frames.h"
#include "app/common/protocol/Masker.h"
#include "app/common/system/ProcessScope.h"
#include "app/runner/Verbs.h"
#include "app/runner/agent/Entry.h"
#include "app/runner/container/RunCommand.h"
#include "app/runner/transfer/Tool.h"

#include "app/runner/supervisor/Activity.h"
#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sstream>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

namespace ty::runner {
namespace {

void sendFrame(run::Channel channel, std::string_view bytes)
{
    if (!bytes.empty())
        sys::writeAll(STDOUT_FILENO, run::encodeFrame(channel, bytes));
}

winsize windowSize(const std::string& text)
{
    winsize size = {};
    std::istringstream(text) >> size.ws_col >> size.ws_row;
    return size;
}

run::Masker maskerFor(const Entry& entry, const std::string& terminalSize)
{
    return run::Masker(terminalSize == run::rawStreams ? std::vector<std::string>() : entry.secrets.masks);
}

class Session {
public:
    Session(const Entry& entry, const std::string& terminalSize)
        : m_isTerminal(!terminalSize.empty() && terminalSize != run::rawStreams),
          m_childSignal(sys::catchSignals({SIGCHLD})),
          m_maskers{maskerFor(entry, terminalSize), maskerFor(entry, terminalSize)},
          m_activity(entry.launch.idleTimeoutMs > 0 ? entry.folder.activity() : "")
    {
        const bool isInContainer = !entry.launch.container.image.empty();
        std::signal(SIGPIPE, SIG_IGN);
        if (isInContainer) // There a Stop reaches this process too, which should live to tell how the shell ended.
            std::signal(SIGTERM, SIG_IGN);

        const std::array<sys::File, 3> childEnds = m_isTerminal ? openTerminal(terminalSize) : openPipes();
        const run::Claim claim = run::read<run::Claim>(entry.folder.claim()).value_or(run::Claim{});
        m_pid = ::fork();
        if (m_pid < 0)
            sys::throwLastError("The session could not be started");
        if (m_pid == 0) {
            if (m_isTerminal) {
                ::login_tty(childEnds[0].fd());
            } else {
                ::setsid();
                for (int stream = 0; stream < 3; ++stream)
                    ::dup2(childEnds.at(stream).fd(), stream);
            }
            sys::restoreDefaultSignals();
            if (isInContainer) {
                sys::setOwnMarker(entry.launch.marker);
                enter(entry);
            }
            // A session can use the job's GPUs, so it must end with the job. The check comes after joining: either
            // the engine's last sweep finds this process, or this process finds the runner gone.
            sys::ProcessScope{entry.launch.marker, claim.cgroup}.enter();
            if (!claim.runner.isAlive()) {
                sys::writeAll(STDERR_FILENO, "The job has ended.\n");
                ::_exit(1);
            }
            enter(entry);
        }
        for (const sys::File* end : {&m_input, &m_output, &m_errors})
            sys::setNonBlocking(end->fd());
    }

    void relay()
    {
        int status = 0;
        m_activity.report();
        while (::waitpid(m_pid, &status, WNOHANG) == 0) {
            // While the program is not reading, neither do we, and the sender is held back.
            const short wantsFrames = m_unsent.size() < (1 << 20) ? POLLIN : 0;
            std::array<pollfd, 5> waits{{{STDIN_FILENO, wantsFrames, 0},
                                         {m_unsent.empty() ? -1 : m_input.fd(), POLLOUT, 0},
                                         {m_output.fd(), POLLIN, 0},
                                         {m_errors.fd(), POLLIN, 0},
                                         {m_childSignal.fd(), POLLIN, 0}}};
            // A typed letter must show at once, though a secret may start with it.
            if (::poll(waits.data(), waits.size(), m_isTerminal && m_maskers[0].isHolding() ? 30 : -1) == 0)
                sendFrame(run::Channel::Output, m_maskers[0].flush());
            if (waits[0].revents != 0 && !readFrames()) {
                ::kill(-m_pid, SIGHUP);
                return;
            }
            writeInput();
            forward(m_output, run::Channel::Output);
            forward(m_errors, run::Channel::ErrorOutput);
            if (std::string ignored; waits[4].revents != 0)
                sys::readSome(m_childSignal.fd(), ignored);
        }
        // Bounded, since a background process may still be writing.
        for (int reads = 0; reads < 64; ++reads) {
            forward(m_output, run::Channel::Output);
            forward(m_errors, run::Channel::ErrorOutput);
        }
        sendFrame(run::Channel::Output, m_maskers[0].flush());
        sendFrame(run::Channel::ErrorOutput, m_maskers[1].flush());
        sendFrame(run::Channel::Exit, std::to_string(sys::exitCodeOf(status)));
    }

private:
    std::array<sys::File, 3> openTerminal(const std::string& terminalSize)
    {
        const winsize size = windowSize(terminalSize);
        int master = -1;
        int slave = -1;
        if (::openpty(&master, &slave, nullptr, nullptr, &size) != 0)
            sys::throwLastError("No terminal could be opened");
        if (termios modes = {}; ::tcgetattr(slave, &modes) == 0) {
            modes.c_iflag |= IUTF8;
            ::tcsetattr(slave, TCSANOW, &modes);
        }
        ::fcntl(master, F_SETFD, FD_CLOEXEC);
        m_output = sys::File(master);
        m_input = sys::File(::fcntl(master, F_DUPFD_CLOEXEC, 0));
        return {sys::File(slave)};
    }

    std::array<sys::File, 3> openPipes()
    {
        std::array pipes{sys::Pipe::make(), sys::Pipe::make(), sys::Pipe::make()};
        m_input = std::move(pipes[0].writeEnd);
        m_output = std::move(pipes[1].readEnd);
        m_errors = std::move(pipes[2].readEnd);
        return {std::move(pipes[0].readEnd), std::move(pipes[1].writeEnd), std::move(pipes[2].writeEnd)};
    }

    /// Returns false when the other side has hung up.
    bool readFrames()
    {
        if (sys::readSome(STDIN_FILENO, m_received) == 0)
            return false;
        m_activity.report();
        while (const std::optional<run::Frame> frame = run::takeFrame(m_received)) {
            if (frame->channel == run::Channel::Input) {
                m_unsent += frame->bytes;
            } else if (frame->channel == run::Channel::EndOfInput) {
                m_inputEnded = !m_isTerminal;
            } else if (frame->channel == run::Channel::Resize && m_isTerminal) {
                const winsize size = windowSize(frame->bytes);
                ::ioctl(m_input.fd(), TIOCSWINSZ, &size);
            }
        }
        return true;
    }

    void writeInput()
    {
        m_unsent.erase(0, sys::writeAll(m_input.fd(), m_unsent));
        if (!m_unsent.empty() && errno != EAGAIN)
            m_unsent.clear();
        if (m_unsent.empty() && m_inputEnded)
            m_input = {};
    }

    void forward(sys::File& from, run::Channel channel)
    {
        std::string bytes;
        if (from && sys::readSome(from.fd(), bytes) == 0)
            from = {};
        sendFrame(channel, m_maskers.at(channel == run::Channel::Output ? 0 : 1).pass(bytes));
    }

    bool m_isTerminal;
    bool m_inputEnded = false;
    pid_t m_pid = 0;
    sys::File m_childSignal;
    std::array<run::Masker, 2> m_maskers; ///< For the output and the error output.
    ActivityReport m_activity;
    sys::File m_input;
    sys::File m_output;
    sys::File m_errors;
    std::string m_received;
    std::string m_unsent;
};

} // namespace

int serveSession(const run::RunFolder& folder, const std::string& terminalSize, const std::vector<std::string>& command,
                 bool isInsideContainer)
{
    try {
        ::umask(022);
        Entry entry{.folder = folder, .launch = readLaunch(folder), .command = command};
        if (const run::Container& container = entry.launch.container; !container.image.empty() && !isInsideContainer) {
            ToolCall call{{container.runtime, "exec", "--interactive", containerName(entry.launch), containedRunner,
                           "session", folder.path, terminalSize}};
            call.arguments.insert(call.arguments.end(), command.begin(), command.end());
            becomeTool(entry.launch, call);
            throw std::runtime_error(container.runtime + " could not be started.");
        }
        if (entry.launch.hasSecrets)
            entry.secrets = run::readSecrets(STDIN_FILENO);
        Session(entry, terminalSize).relay();
        return 0;
    } catch (const std::exception& error) {
        sendFrame(run::Channel::Failure, error.what());
        return 1;
    }
}

} // namespace ty::runner
