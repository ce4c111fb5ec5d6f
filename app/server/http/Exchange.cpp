#include "app/server/http/Exchange.h"

#include "models/core/Text.h"

#include <QFile>

namespace ty::http {

void Request::setTarget(const QByteArray& target)
{
    const auto decoded = [](const QByteArray& text) {
        return fromUtf8(QByteArray::fromPercentEncoding(text).toStdString());
    };
    const qsizetype mark = target.indexOf('?');
    path = decoded(mark < 0 ? target : target.first(mark));
    if (mark < 0)
        return;
    for (const QByteArray& item : target.sliced(mark + 1).replace('+', ' ').split('&')) {
        if (item.isEmpty())
            continue;
        const qsizetype equals = item.indexOf('=');
        queryItems.emplace_back(decoded(equals < 0 ? item : item.first(equals)),
                                equals < 0 ? "" : decoded(item.sliced(equals + 1)));
        query.insert(queryItems.last().first, queryItems.last().second);
    }
}

Response Response::problem(const Error& error)
{
    Response response{httpStatus(error.code), "application/problem+json", toJson(error) + '\n'};
    response.error = error;
    if (error.code == ErrorCode::Unauthorized)
        response.headers.emplace_back("WWW-Authenticate", "Bearer");
    return response;
}

Exchange::Exchange(Request request, std::shared_ptr<Peer> peer, QObject* parent)
    : QObject(parent), m_request(std::move(request)), m_peer(std::move(peer))
{
}

Exchange::~Exchange()
{
    if (!m_finished)
        m_peer->abort();
    if (!m_request.bodyFile.isEmpty())
        QFile::remove(m_request.bodyFile);
}

void Exchange::retarget(const QByteArray& target)
{
    m_request.query.clear();
    m_request.queryItems.clear();
    m_request.setTarget(target);
}

void Exchange::respond(Response response)
{
    response.headers << m_headers;
    if (!std::exchange(m_finished, true))
        m_peer->respond(response);
    deleteLater();
}

void Exchange::beginStream(const QByteArray& contentType)
{
    if (m_streamHead.contentType.isEmpty())
        m_streamHead.contentType = contentType;
    m_peer->beginStream(m_streamHead);
}

void Exchange::present(const QByteArray& contentType, const QString& fileName)
{
    m_streamHead = {.contentType = contentType};
    if (!fileName.isEmpty())
        m_streamHead.headers.emplace_back("Content-Disposition",
                                          "attachment; filename*=UTF-8''" + fileName.toUtf8().toPercentEncoding());
}

void Exchange::send(const QByteArray& bytes)
{
    if (m_finished || bytes.isEmpty())
        return;
    m_unsent += bytes.size();
    m_peer->send(bytes);
}

void Exchange::finish()
{
    if (!std::exchange(m_finished, true))
        m_peer->finish();
    deleteLater();
}

void Exchange::markSent(qint64 bytes)
{
    const bool wasCongested = isCongested();
    m_unsent -= bytes;
    if (wasCongested && !isCongested() && !m_finished)
        emit drained();
}

} // namespace ty::http
