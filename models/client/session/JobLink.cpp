#include "models/client/session/JobLink.h"

#include "models/domain/job/JobName.h"

#include <QUrl>
#include <QUrlQuery>

namespace ty {

std::optional<JobLink> JobLink::parse(const QString& text)
{
    const QUrl url(text.trimmed());
    const QString id = url.adjusted(QUrl::StripTrailingSlash).path().mid(1).toLower();
    if (url.scheme() != "trainyard" || url.host() != "job" || !(isJobId(id) || isGroupId(id)))
        return std::nullopt;
    return JobLink{id, QUrlQuery(url).queryItemValue("server", QUrl::FullyDecoded)};
}

QString JobLink::toString() const
{
    return "trainyard://job/" + id
           + (server.isEmpty() ? QString() : "?server=" + QUrl::toPercentEncoding(server, ":/"));
}

} // namespace ty
