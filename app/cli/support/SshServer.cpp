#include "app/cli/support/SshServer.h"

#include "app/cli/support/SshChannel.h"
#include "models/client/platform/System.h"
#include "models/core/Text.h"

#include <libssh/server.h>

#include <QEventLoop>
#include <QSocketNotifier>
#include <QTimer>

#include <list>

namespace ty::cli {
namespace {

template <auto release, class Handle>
auto owned(Handle* handle)
{
    return std::unique_ptr<Handle, decltype([](Handle* one) { release(one); })>(handle);
}

/// The channels of one connection, after its keys have been exchanged.
class SshConnection {
public:
    SshConnection(ssh_session session, SshChannel::Opener open) : m_session(session), m_open(std::move(open))
    {
        m_callbacks.size = sizeof m_callbacks;
        m_callbacks.userdata = this;
        m_callbacks.auth_none_function = [](ssh_session, const char*, void*) -> int { return SSH_AUTH_SUCCESS; };
        m_callbacks.channel_open_request_session_function = [](ssh_session, void* self) {
            return static_cast<SshConnection*>(self)->addChannel().handle();
        };
        ssh_set_server_callbacks(session, &m_callbacks);
        ssh_set_message_callback(
            session,
            [](ssh_session, ssh_message message, void* self) {
                return static_cast<SshConnection*>(self)->forwardPort(message) ? 0 : 1;
            },
            this);
        m_soon.setSingleShot(true);
    }

    void serve()
    {
        const auto events = owned<ssh_event_free>(ssh_event_new());
        ssh_set_blocking(m_session, 0);
        ssh_event_add_session(events.get(), m_session);
        QEventLoop loop;
        QSocketNotifier readable(ssh_get_fd(m_session), QSocketNotifier::Read);
        QSocketNotifier writable(ssh_get_fd(m_session), QSocketNotifier::Write);
        const auto turn = [&] {
            ssh_event_dopoll(events.get(), 0);
            // libssh also reads while it writes, so a channel may have been added or got room meanwhile.
            for (auto channel = m_channels.begin(); channel != m_channels.end();)
                channel = channel->flush() ? std::next(channel) : m_channels.erase(channel);
            const bool isOpen = ssh_is_connected(m_session) != 0;
            readable.setEnabled(isOpen);
            writable.setEnabled(isOpen && (ssh_get_poll_flags(m_session) & SSH_WRITE_PENDING) != 0);
            if (!isOpen)
                loop.quit();
            else if (std::ranges::any_of(m_channels, &SshChannel::hasMoreToDo))
                m_soon.start(0);
        };
        QObject::connect(&readable, &QSocketNotifier::activated, &loop, turn);
        QObject::connect(&writable, &QSocketNotifier::activated, &loop, turn);
        QObject::connect(&m_soon, &QTimer::timeout, &loop, turn);
        loop.exec();
        m_channels.clear();
        ssh_event_remove_session(events.get(), m_session);
    }

private:
    SshChannel& addChannel()
    {
        return m_channels.emplace_back(m_session, m_open, [this] { m_soon.start(0); });
    }

    /// For `ssh -L` and `-D`, with which VS Code reaches its server.
    bool forwardPort(ssh_message message)
    {
        if (ssh_message_type(message) != SSH_REQUEST_CHANNEL_OPEN
            || ssh_message_subtype(message) != SSH_CHANNEL_DIRECT_TCPIP)
            return false;
        SshChannel& channel = addChannel();
        channel.forwardTo(ssh_message_channel_request_open_destination(message),
                          ssh_message_channel_request_open_destination_port(message));
        ssh_message_channel_request_open_reply_accept_channel(message, channel.handle());
        return true;
    }

    ssh_session m_session;
    SshChannel::Opener m_open;
    ssh_server_callbacks_struct m_callbacks = {};
    QTimer m_soon;
    std::list<SshChannel> m_channels;
};

} // namespace

Result<> serveSsh(const Api& api, const QString& job, const QString& task)
{
    ssh_key hostKey = nullptr;
    const auto listener = owned<ssh_bind_free>(ssh_bind_new());
    const auto session = owned<ssh_free>(ssh_new());
    const bool readsSystemConfig = false;
    const auto open = [&](const QStringList& command, QSize size, QObject* parent) {
        const auto masking = size.isEmpty() ? TerminalLink::Masking::Raw : TerminalLink::Masking::Masked;
        return new TerminalLink(api, job, task, command, size, parent, masking);
    };
    SshConnection connection(session.get(), open);
    if (ssh_pki_generate(SSH_KEYTYPE_ED25519, 0, &hostKey) != SSH_OK
        || ssh_bind_options_set(listener.get(), SSH_BIND_OPTIONS_PROCESS_CONFIG, &readsSystemConfig) != SSH_OK
        || ssh_bind_options_set(listener.get(), SSH_BIND_OPTIONS_IMPORT_KEY, hostKey) != SSH_OK
        || ssh_bind_accept_fd(listener.get(), session.get(), socketOverStandardStreams()) != SSH_OK)
        return Error{ErrorCode::Internal, Tr::tr("SSH could not be set up: %1").arg(ssh_get_error(listener.get()))};
    if (ssh_handle_key_exchange(session.get()) != SSH_OK)
        return Error{ErrorCode::Invalid,
                     Tr::tr("Without a terminal this is a ProxyCommand for ssh. See: trainctl ssh --config")};
    connection.serve();
    return {};
}

} // namespace ty::cli
