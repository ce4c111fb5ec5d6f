#include "app/cli/support/SshChannel.h"

#include "models/core/Text.h"
#include <libssh/server.h>

namespace ty::cli {
namespace {

constexpr int sshFailure = 255;

/// As sshd would, but with the job's environment and none of the user's start-up files.
constexpr auto runLine = R"(command -v bash >/dev/null && exec bash -c "$1"; exec sh -c "$1")";
constexpr auto readLines = "command -v bash >/dev/null && exec bash; exec sh";
constexpr auto relayPort = R"(command -v bash >/dev/null || exec nc "$1" "$2"
exec bash -c 'exec 3<>"/dev/tcp/$1/$2" || exit; cat <&0 >&3 & cat <&3; kill $! 2>/dev/null' bash "$@")";
constexpr auto serveSftp =
    R"(for server in /usr/lib/openssh/sftp-server /usr/libexec/openssh/sftp-server /usr/lib/ssh/sftp-server \
    /usr/libexec/sftp-server; do [ -x "$server" ] && exec "$server"; done
echo "The job's machine has no sftp-server. Use rsync, tar or trainctl files." >&2; exit 127)";

SshChannel& channelOf(void* context)
{
    return *static_cast<SshChannel*>(context);
}

} // namespace

SshChannel::SshChannel(ssh_session session, Opener open, std::function<void()> wake)
    : m_channel(ssh_channel_new(session)), m_open(std::move(open)), m_wake(std::move(wake))
{
    setCallbacks();
}

SshChannel::~SshChannel()
{
    ssh_remove_channel_callbacks(m_channel, &m_callbacks);
    ssh_channel_free(m_channel);
}

void SshChannel::setCallbacks()
{
    m_callbacks.size = sizeof m_callbacks;
    m_callbacks.userdata = this;
    m_callbacks.channel_pty_request_function = [](ssh_session, ssh_channel, const char*, int columns, int rows, int,
                                                  int, void* self) {
        channelOf(self).m_size = columns > 0 && rows > 0 ? QSize(columns, rows) : QSize(80, 24);
        return 0;
    };
    m_callbacks.channel_pty_window_change_function = [](ssh_session, ssh_channel, int columns, int rows, int, int,
                                                        void* self) {
        if (TerminalLink* link = channelOf(self).m_link)
            link->resize({columns, rows});
        return 0;
    };
    m_callbacks.channel_shell_request_function = [](ssh_session, ssh_channel, void* self) {
        SshChannel& channel = channelOf(self);
        return channel.start(channel.m_size.isEmpty() ? QStringList{"/bin/sh", "-c", readLines} : QStringList());
    };
    m_callbacks.channel_exec_request_function = [](ssh_session, ssh_channel, const char* line, void* self) {
        return channelOf(self).start({"/bin/sh", "-c", runLine, "sh", QString::fromUtf8(line)});
    };
    m_callbacks.channel_subsystem_request_function = [](ssh_session, ssh_channel, const char* name, void* self) {
        return name == std::string_view("sftp") ? channelOf(self).start({"/bin/sh", "-c", serveSftp}) : 1;
    };
    // What is left unread stays with libssh, which then gives the client no more room on this channel.
    m_callbacks.channel_data_function = [](ssh_session, ssh_channel, void*, uint32_t, int, void* self) {
        channelOf(self).m_wake();
        return 0;
    };
    m_callbacks.channel_eof_function = [](ssh_session, ssh_channel, void* self) { channelOf(self).m_wake(); };
    m_callbacks.channel_close_function = [](ssh_session, ssh_channel, void* self) {
        channelOf(self).m_isClosed = true;
    };
    ssh_set_channel_callbacks(m_channel, &m_callbacks);
}

void SshChannel::forwardTo(const QString& host, int port)
{
    m_isForward = true;
    start({"/bin/sh", "-c", relayPort, "sh", host, QString::number(port)});
}

/// Gives libssh's code for a request, which is 0 if it is granted.
int SshChannel::start(const QStringList& command)
{
    if (m_link)
        return 1;
    m_link = m_open(command, m_size, this);
    connect(m_link, &TerminalLink::output, this, [this](const QByteArray& bytes) {
        m_output += bytes;
        m_wake();
    });
    connect(m_link, &TerminalLink::errorOutput, this, [this](const QByteArray& bytes) {
        m_errors += bytes;
        m_wake();
    });
    connect(m_link, &TerminalLink::drained, this, m_wake);
    connect(m_link, &TerminalLink::ended, this, [this](const Result<int>& outcome) {
        if (!outcome)
            m_errors += outcome.error().message.toUtf8() + "\r\n";
        m_exitCode = outcome.value_or(sshFailure);
        m_wake();
    });
    return 0;
}

void SshChannel::send(QByteArray& bytes, decltype(ssh_channel_write)* write)
{
    const auto size = static_cast<uint32_t>(std::min<qint64>(bytes.size(), ssh_channel_window_size(m_channel)));
    if (size == 0)
        return;
    const int written = write(m_channel, bytes.constData(), size);
    if (written == SSH_ERROR)
        m_isClosed = true;
    bytes.remove(0, std::max(written, 0));
}

void SshChannel::passInput()
{
    static std::vector<char> buffer(256 * KiB); // All channels are served by one thread.
    while (m_link && !m_hasInputEnded && !m_exitCode && !m_link->isCongested()) {
        const int size = ssh_channel_read_nonblocking(m_channel, buffer.data(), buffer.size(), 0);
        if (size > 0) {
            m_link->write(QByteArray(buffer.data(), size));
            continue;
        }
        m_hasInputEnded = ssh_channel_is_eof(m_channel) != 0;
        if (m_hasInputEnded)
            m_link->endInput();
        return;
    }
}

bool SshChannel::flush()
{
    passInput();
    if (m_isForward)
        m_errors.clear();
    send(m_output, ssh_channel_write);
    send(m_errors, ssh_channel_write_stderr);
    if (m_isClosed)
        return false;
    if (!m_exitCode || !m_output.isEmpty() || !m_errors.isEmpty())
        return true;
    if (!m_isForward)
        ssh_channel_request_send_exit_status(m_channel, *m_exitCode);
    ssh_channel_close(m_channel);
    return false;
}

} // namespace ty::cli
