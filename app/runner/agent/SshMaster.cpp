#include "app/common/protocol/Frames.h"
#include "app/common/system/Tree.h"
#include "app/runner/Verbs.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::runner {
namespace {

void tell(run::Channel channel, std::string_view bytes)
{
    sys::writeAll(STDOUT_FILENO, run::encodeFrame(channel, bytes));
}

class SshMaster {
public:
    explicit SshMaster(const run::Gateway& gateway)
    {
        // Not in the data folder: a socket's path has only about a hundred bytes.
        if (!::mkdtemp(m_folder.data()))
            sys::throwLastError(m_folder);
        m_questions = sys::localSocket(m_folder + "/ask", ::bind, m_folder + "/ask");
        ::listen(m_questions.fd(), 4);

        std::vector<std::string> command{gateway.ssh, "-M", "-N", "-T", "-S", socket()};
        for (const char* option : {"ControlPersist=no", "ServerAliveInterval=10", "ServerAliveCountMax=3",
                                   "ConnectTimeout=20", "ClearAllForwardings=yes", "RemoteCommand=none"})
            command.insert(command.end(), {"-o", option});
        command.insert(command.end(), {"--", gateway.host});

        sys::Pipe errors = sys::Pipe::make();
        const sys::File nowhere = sys::File::open("/dev/null", O_RDWR);
        const std::string self = sys::procPath(::getpid()) + "/exe";
        m_pid = sys::spawn(command, {nowhere.fd(), nowhere.fd(), errors.writeEnd.fd()}, [&] {
            ::setsid();
            sys::replaceVariables(gateway.variables);
            sys::setVariable("SSH_ASKPASS", self);
            sys::setVariable("SSH_ASKPASS_REQUIRE", "force");
            ::setenv("DISPLAY", "none", 0); // Before 8.4, ssh asks only if there is one.
            sys::setVariable(askpassVariable, m_folder + "/ask");
        });
        m_errors = std::move(errors.readEnd);
        sys::setNonBlocking(m_errors.fd());
    }

    SshMaster(const SshMaster&) = delete;

    ~SshMaster()
    {
        ::kill(-m_pid, SIGTERM); // With its jump hosts, and whoever still asks.
        sys::removeTree(m_folder);
    }

    void run()
    {
        for (bool isUp = false; ::waitpid(m_pid, nullptr, WNOHANG) == 0;) {
            std::array<pollfd, 4> waits{{{STDIN_FILENO, POLLIN, 0},
                                         {m_signals.fd(), POLLIN, 0},
                                         {m_errors.fd(), POLLIN, 0},
                                         {m_questions.fd(), POLLIN, 0}}};
            ::poll(waits.data(), waits.size(), isUp ? -1 : 20);
            if ((waits[0].revents != 0 && !readAnswers()) || sys::isToldToEnd(m_signals, {SIGHUP, SIGPIPE}))
                return;
            readErrors();
            if (waits[3].revents != 0)
                takeQuestion();
            if (!isUp && sys::exists(socket())) {
                isUp = true;
                readErrors();
                m_said.clear(); // The banner.
                tell(run::Channel::Output, socket());
            }
        }
        readErrors();
        tell(run::Channel::Failure, m_said);
    }

private:
    std::string socket() const { return m_folder + "/ssh"; }

    void readErrors()
    {
        for (std::int64_t count = 1; m_errors && count > 0;) {
            count = sys::readSome(m_errors.fd(), m_said);
            if (count == 0)
                m_errors = {};
        }
        m_said.erase(0, m_said.size() - std::min<size_t>(m_said.size(), 8 << 10));
    }

    void takeQuestion()
    {
        m_asker = sys::File(::accept4(m_questions.fd(), nullptr, nullptr, SOCK_CLOEXEC));
        if (std::string question; sys::readSome(m_asker.fd(), question) > 0)
            tell(run::Channel::ErrorOutput, question);
    }

    bool readAnswers()
    {
        if (sys::readSome(STDIN_FILENO, m_received) == 0)
            return false;
        while (const std::optional<run::Frame> frame = run::takeFrame(m_received))
            sys::writeAll(std::exchange(m_asker, {}).fd(), frame->bytes + '\n');
        return true;
    }

    std::string m_folder = "/tmp/trainyard-ssh-XXXXXX";
    sys::File m_signals = sys::catchSignals({SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGPIPE});
    sys::File m_questions;
    sys::File m_asker;
    sys::File m_errors;
    pid_t m_pid = 0;
    std::string m_said;
    std::string m_received;
};

} // namespace

int holdConnection(const run::Gateway& gateway)
{
    SshMaster(gateway).run();
    return 0;
}

int passQuestion(const std::string& question)
{
    const std::string kind = sys::variable("SSH_ASKPASS_PROMPT");
    if (kind == "none") // Only a notice, such as to touch a security key.
        return 0;
    const bool confirms = kind == "confirm" || question.find("(yes/no") != std::string::npos;
    const sys::File master =
        sys::localSocket(sys::variable(askpassVariable), ::connect, sys::variable(askpassVariable));
    sys::writeAll(master.fd(), (confirms ? run::asksForConsent : run::asksForSecret) + question);
    std::string answer;
    if (sys::readSome(master.fd(), answer) <= 0)
        return 1;
    sys::writeAll(STDOUT_FILENO, answer);
    return 0;
}

} // namespace ty::runner
