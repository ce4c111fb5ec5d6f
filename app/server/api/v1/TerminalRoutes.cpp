#include "app/common/protocol/Frames.h"
#include "app/common/system/File.h"
#include "app/server/api/Route.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/host/RunnerVerbs.h"
#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/submit/JobSecrets.h"
#include "models/domain/access/ServerInfo.h"

#include <QSocketNotifier>

#include <unistd.h>

namespace ty::server {
namespace {

/// Carries a session between a WebSocket and the runner. Each direction waits for a slow reader.
class TerminalBridge : public QObject {
public:
    TerminalBridge(http::Exchange& exchange, const TaskFolder& folder, const QString& size, const QStringList& command,
                   qint64 window)
        : QObject(&exchange), m_exchange(exchange), m_account(*folder.owner), m_process(new QProcess), m_credit(window)
    {
        // Our own pipe, since QProcess reads all there is and cannot be held back.
        sys::Pipe output = sys::Pipe::make();
        m_output = std::move(output.readEnd);
        sys::setNonBlocking(m_output.fd());
        m_readable.setSocket(m_output.fd());
        m_readable.setEnabled(true);
        configureSession(*m_process, folder, size, command);
        m_process->setProcessChannelMode(QProcess::ForwardedChannels);
        m_process->setChildProcessModifier([fd = output.writeEnd.fd()] { ::dup2(fd, STDOUT_FILENO); });

        connect(&m_readable, &QSocketNotifier::activated, this, &TerminalBridge::forwardOutput);
        connect(&exchange, &http::Exchange::drained, this, &TerminalBridge::readIfWanted);
        connect(&exchange, &http::Exchange::received, this, [this](const QByteArray& message) {
            if (message.startsWith(static_cast<char>(TerminalChannel::Taken)))
                m_credit += message.sliced(1).toInt();
            else if (!message.isEmpty())
                m_process->write(QByteArray::fromStdString(
                    run::encodeFrame(static_cast<run::Channel>(message[0]), message.sliced(1).toStdString())));
            readIfWanted();
            m_wantsMessage = true;
            askForInput();
        });
        connect(m_process, &QProcess::bytesWritten, this, &TerminalBridge::askForInput);
        exchange.acceptWebSocket();
        m_process->start();
    }

    void sendSecrets(const run::Secrets& secrets)
    {
        m_process->write(QByteArray::fromStdString(run::serialize(secrets)));
    }

    /// The runner hangs up on the session when its input ends. It gets a moment to do so.
    ~TerminalBridge() override
    {
        m_process->disconnect(this);
        m_process->closeWriteChannel();
        m_account.retire(m_process, std::chrono::seconds(2));
    }

private:
    void askForInput()
    {
        if (m_process->bytesToWrite() < MiB && std::exchange(m_wantsMessage, false))
            m_exchange.receive();
    }

    void readIfWanted() { m_readable.setEnabled(!m_hasEnded && m_credit > 0 && !m_exchange.isCongested()); }

    void forwardOutput()
    {
        m_hasEnded = sys::readSome(m_output.fd(), m_received) == 0;
        while (const std::optional<run::Frame> frame = run::takeFrame(m_received)) {
            m_exchange.send(static_cast<char>(frame->channel) + QByteArray::fromStdString(frame->bytes));
            m_credit -= std::ssize(frame->bytes);
        }
        readIfWanted();
        if (m_hasEnded)
            m_exchange.finish();
    }

    http::Exchange& m_exchange;
    const Account& m_account;
    QProcess* m_process; ///< Outlives this, and deletes itself.
    qint64 m_credit;     ///< How many more bytes the client is ready for.
    bool m_hasEnded = false;
    sys::File m_output;
    QSocketNotifier m_readable{QSocketNotifier::Read};
    std::string m_received;
    bool m_wantsMessage = false;
};

Result<> openTerminal(RouteCall& call, EngineRegistry& engines, JobService& jobs, const JobSecrets& secrets)
{
    const Job job = TRY(jobs.findFor(JobAction::Connect, call.id));
    TRY(forbid(call.member.whyNotActAs(job.account)));
    if (!call.exchange.request().wantsWebSocket)
        return Error{ErrorCode::Malformed, Tr::tr("This route is a WebSocket.")};
    const TaskKey task = call.task(job);
    const qint64 columns = call.number("columns", 0, 1, 2000);
    const qint64 rows = call.number("rows", 24, 1, 2000);
    const qint64 window = call.number("window", std::numeric_limits<qint64>::max() / 2, 1);
    const bool isRaw = call.flag("raw");
    QStringList command;
    for (const auto& [name, value] : call.exchange.request().queryItems) {
        if (name == "command")
            command << value;
    }
    const TaskFolder folder = TRY(engines.exec(job, task));
    const run::Secrets unsealed = TRY(secrets.of(job));
    TRY(call.check());
    QString size;
    if (columns > 0)
        size = QString("%1 %2").arg(columns).arg(rows);
    else if (isRaw)
        size = run::rawStreams;
    auto* bridge = new TerminalBridge(call.exchange, folder, size, command, window);
    if (hasSecrets(job.spec))
        bridge->sendSecrets(unsealed);
    return {};
}

} // namespace

QList<Route> terminalRoutes()
{
    return {{"GET",
             "/jobs/{id}/terminal",
             Needs::EnterJob,
             {"task", "columns", "rows", "window", "command", "raw"},
             openTerminal}};
}

} // namespace ty::server
