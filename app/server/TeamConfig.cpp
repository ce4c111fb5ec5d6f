#include "app/server/TeamConfig.h"

#include "models/core/Limits.h"
#include "models/document/KeyTable.h"

#include <QDir>
#include <QHostAddress>

namespace ty::server {
namespace {

QList<FieldError> checkConfig(const TeamConfig& config)
{
    constexpr int highestPort = 65535;
    QList<FieldError> errors;
    const QHostAddress address(config.listen);
    if (address.isNull())
        errors << FieldError{"listen", Tr::tr("Give an IP address, such as 0.0.0.0 for all of this computer's.")};
    if (config.certificate.isEmpty() != config.key.isEmpty())
        errors << FieldError{config.key.isEmpty() ? "key" : "certificate",
                             Tr::tr("TLS needs both a certificate and its key.")};
    else if (config.key.isEmpty() && !address.isNull() && !address.isLoopback())
        errors << FieldError{"listen", Tr::tr("Beyond loopback the server needs TLS, or passwords would cross the "
                                              "network in the clear. Give a certificate and its key.")};
    if (config.port > highestPort)
        errors << FieldError{"port", Tr::tr("Give a port from 1 to 65535.")};
    if (const auto [first, last] = config.viewerRange();
        !config.viewerPorts.isEmpty() && (first < 1 || last < first || last > highestPort))
        errors << FieldError{"viewerPorts", Tr::tr("Give a range of ports, such as 8444-8507.")};
    return errors;
}

} // namespace

Result<TeamConfig> TeamConfig::read(const QString& file)
{
    using T = TeamConfig;
    static const QList<Key<T>> keys{wordKey("dataFolder", &T::dataFolder),
                                    wordKey("listen", &T::listen),
                                    countKey("port", &T::port),
                                    wordKey("certificate", &T::certificate),
                                    wordKey("key", &T::key),
                                    wordKey("viewerPorts", &T::viewerPorts),
                                    wordsKey("webhookAllow", &T::webhookAllow)};
    QFile source(file);
    if (!source.open(QIODevice::ReadOnly))
        return Error{ErrorCode::NotFound, Tr::tr("%1 could not be read: %2.").arg(file, source.errorString())};
    const Result<DocumentNode> document = parseDocument(source.read(limits::documentBytes + 1));
    if (!document)
        return Error{ErrorCode::Invalid, file + ": " + document.error().message};

    T config;
    QList<FieldError> errors;
    if (const FieldReader in(*document, errors); !document->isNull() && in.expectMap("port: 8443"))
        readKeys(in, keys, config);
    if (config.listen == "localhost")
        config.listen = T{}.listen;
    for (QString* path : {&config.dataFolder, &config.certificate, &config.key})
        *path = path->isEmpty() ? *path : QDir::cleanPath(QFileInfo(file).dir().absoluteFilePath(*path));
    errors << checkConfig(config);
    if (!errors.isEmpty())
        return Error{ErrorCode::Invalid, file + ": " + withLines(Error::at(errors), *document).message};
    return config;
}

std::pair<int, int> TeamConfig::viewerRange() const
{
    const QStringList ends = QString(viewerPorts).replace(u'–', '-').split('-');
    return {ends.first().toInt(), ends.last().toInt()};
}

} // namespace ty::server
