#include "models/client/session/ServerLocator.h"

#include "models/client/platform/System.h"
#include "models/core/Text.h"
#include "models/wire/Wire.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QHostAddress>
#include <QProcess>
#include <QUrl>

namespace ty {
namespace {

/// Answers once the program has gone into the background, which it does when the server is ready.
Call<> startServer(const ServerLocator& locator)
{
    return Call<>([locator](QObject* owner, const Call<>::Done& done) {
        auto* process = new QProcess(owner);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TRAINYARD_HOME", locator.data.path);
        process->setProcessEnvironment(environment);
        QObject::connect(process, &QProcess::errorOccurred, owner, [=](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            process->deleteLater();
            done(Error{ErrorCode::Unreachable,
                       Tr::tr("%1 could not be started: %2.").arg(locator.serverProgram, process->errorString())});
        });
        const auto finish = [=](int exitCode) {
            process->deleteLater();
            const QString complaint = QString::fromUtf8(process->readAllStandardError()).trimmed();
            if (exitCode == 0)
                done({});
            else
                done(Error{ErrorCode::Unreachable, Tr::tr("The server could not start. %1").arg(complaint)});
        };
        QObject::connect(process, &QProcess::finished, owner, finish, Qt::QueuedConnection);
        process->start(locator.serverProgram, {"--detach"});
    });
}

Async<Result<>> bringUp(Owner owner, ServerLocator locator)
{
    const QDeadlineTimer deadline(std::chrono::seconds(30));
    while (!locator.remote && !locator.find()) {
        if (const std::optional<QString> why = locator.data.whyUsedElsewhere())
            co_return Error{ErrorCode::Conflict, *why};
        if (deadline.hasExpired())
            co_return Error{ErrorCode::Unreachable,
                            Tr::tr("The server did not become ready. See %1.").arg(locator.data.logFile())};
        if (locator.isLocked()) // A server is starting or ending.
            co_await delay(std::chrono::milliseconds(20)).on(owner);
        else
            CO_TRY(co_await startServer(locator).on(owner));
    }
    co_return {};
}

} // namespace

ServerLocator ServerLocator::personal()
{
    return {DataFolder::standard(), QCoreApplication::applicationDirPath() + "/trainyard-server"};
}

ServerLocator ServerLocator::standard()
{
    ServerLocator locator = personal();
    QString url = qEnvironmentVariable("TRAINYARD_URL").trimmed();
    while (url.endsWith('/'))
        url.chop(1);
    if (url.endsWith("/api/v1"))
        url.chop(7);
    if (url.isEmpty())
        return locator;
    const QString fingerprint = qEnvironmentVariable("TRAINYARD_FINGERPRINT").trimmed();
    if (!url.contains("://")) {
        const bool isPersonalServer = fingerprint.isEmpty() && isLoopbackHost(QUrl("//" + url).host());
        url.prepend(isPersonalServer ? "http://" : "https://");
    }
    locator.remote = ServerAddress{url, qEnvironmentVariable("TRAINYARD_TOKEN").trimmed(), 0, fingerprint};
    return locator;
}

bool ServerLocator::isLocked() const
{
    return lockHolderOf(data.lockFile()).has_value();
}

Result<ServerAddress> ServerLocator::find() const
{
    if (remote && QUrl(remote->url).scheme() == "http" && !isLoopbackHost(QUrl(remote->url).host()))
        return Error{ErrorCode::Invalid, Tr::tr("Over http:// your token would cross the network in the clear. Use "
                                                "https://, or an ssh tunnel to a port on this computer.")};
    if (remote)
        return *remote;
    // The address would be one of this computer, where anyone may listen for the token.
    if (const std::optional<QString> why = data.whyUsedElsewhere())
        return Error{ErrorCode::Conflict, *why};
    QFile file(data.addressFile());
    Result<ServerAddress> address =
        fromJson<ServerAddress>(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
    if (const std::optional<qint64> holder = lockHolderOf(data.lockFile());
        address && (holder == address->pid || holder == 0))
        return address;
    return Error{ErrorCode::Unreachable, Tr::tr("The server is not running.")};
}

Call<> ServerLocator::ensureRunning() const
{
    return defer([locator = *this](const Owner& owner) { return bringUp(owner, locator); });
}

bool isLoopbackHost(const QString& host)
{
    return host == "localhost" || QHostAddress(host).isLoopback();
}

} // namespace ty
