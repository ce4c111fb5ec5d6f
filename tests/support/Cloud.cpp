#include "tests/support/Cloud.h"

#include "tests/support/Testing.h"

#include <QJsonDocument>
#include <QNetworkProxy>
#include <QNetworkReply>

namespace ty::test {

QJsonValue CloudReply::at(const QString& path) const
{
    QJsonValue value = QJsonDocument::fromJson(body).object();
    for (const QString& step : path.split('.'))
        value = value.isArray() ? value[step.toInt()] : value[step];
    return value;
}

QString CloudReply::operator[](const QString& path) const
{
    const QJsonValue value = at(path);
    if (value.isString() || value.isUndefined())
        return value.toString("absent");
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact))
        .sliced(1)
        .chopped(1)
        .replace('"', '\'');
}

Cloud::Cloud(QString base, QHash<QByteArray, QByteArray> headers) : base(std::move(base)), headers(std::move(headers))
{
    m_network.setProxy(QNetworkProxy::NoProxy);
}

Cloud Cloud::modelArts(Yard& yard, const QString& project)
{
    const ServerAddress server = must(yard.api().locator().find());
    return {server.url + "/v2/" + project, {{"X-Auth-Token", server.token.toUtf8()}}};
}

Cloud Cloud::tensorOne(Yard& yard)
{
    const ServerAddress server = must(yard.api().locator().find());
    return {server.url + "/v2/training", {{"Authorization", "Bearer " + server.token.toUtf8()}}};
}

CloudReply Cloud::send(const QString& route, QString json)
{
    const QString path = route.section(' ', 1);
    QNetworkRequest request(path.startsWith("http") ? path : base + path);
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    for (const auto& [name, value] : headers.asKeyValueRange())
        request.setRawHeader(name, value);
    const std::unique_ptr<QNetworkReply> reply(
        m_network.sendCustomRequest(request, route.section(' ', 0, 0).toUtf8(), json.replace('\'', '"').toUtf8()));
    reply->ignoreSslErrors();
    WAIT_UNTIL(reply->isFinished());
    CloudReply answer{reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(), reply->readAll()};
    for (const auto& [name, value] : reply->rawHeaderPairs())
        answer.headers.insert(name.toLower(), value);
    return answer;
}

CloudReply Cloud::expect(int status, const QString& route, const QString& json)
{
    CloudReply reply = send(route, json);
    if (reply.status != status)
        throw std::runtime_error((route + ": " + reply.summary()).toStdString());
    return reply;
}

CloudReply Cloud::poll(const QString& path, const QString& key, const QString& value)
{
    CloudReply reply;
    const auto hasFailed = [&] { return reply[key].toLower() == "failed"; };
    WAIT_UNTIL((reply = expect(200, "GET " + path))[key] == value || hasFailed());
    if (reply[key] != value)
        throw std::runtime_error(reply.summary().toStdString());
    return reply;
}

} // namespace ty::test
