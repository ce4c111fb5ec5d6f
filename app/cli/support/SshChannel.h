#pragma once

#include "models/client/session/TerminalLink.h"

#include <libssh/callbacks.h>

namespace ty::cli {

/// Joins one channel of an SSH connection to a session in a job. libssh's callbacks only take notes, and flush() acts.
class SshChannel : public QObject {
public:
    using Opener = std::function<TerminalLink*(const QStringList& command, QSize size, QObject* parent)>;

    /// `wake` asks for a call of flush().
    SshChannel(ssh_session session, Opener open, std::function<void()> wake);
    ~SshChannel() override;
    Q_DISABLE_COPY_MOVE(SshChannel)

    ssh_channel handle() const { return m_channel; }
    /// Makes it a connection to a port, as the job sees that.
    void forwardTo(const QString& host, int port);
    /// Sends what the client has room for. Returns false once the channel is over.
    bool flush();
    /// Whether another flush() would get further at once.
    bool hasMoreToDo() const
    {
        return m_isClosed || (!(m_output.isEmpty() && m_errors.isEmpty()) && ssh_channel_window_size(m_channel) > 0);
    }

private:
    void setCallbacks();
    int start(const QStringList& command);
    void passInput();
    void send(QByteArray& bytes, decltype(ssh_channel_write)* write);

    ssh_channel m_channel;
    ssh_channel_callbacks_struct m_callbacks = {};
    Opener m_open;
    std::function<void()> m_wake;
    TerminalLink* m_link = nullptr;
    QSize m_size; ///< Empty without a terminal.
    QByteArray m_output;
    QByteArray m_errors;
    std::optional<int> m_exitCode;
    bool m_hasInputEnded = false;
    bool m_isForward = false;
    bool m_isClosed = false;
};

} // namespace ty::cli
