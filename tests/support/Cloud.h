#pragma once

#include "tests/support/Yard.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QNetworkAccessManager>

namespace ty::test {

struct CloudReply {
    int status = 0;
    QByteArray body;
    QHash<QByteArray, QByteArray> headers; ///< By lower-case name.

    /// At a path such as `items.0.name`.
    QJsonValue at(const QString& path) const;
    /// The same as text, and as compact JSON if it is no string.
    QString operator[](const QString& path) const;
    /// The status and the body, for a check on a refusal.
    QString summary() const { return QString::number(status) + ' ' + QString::fromUtf8(body); }
};

/// A script that was written for a cloud, and speaks plain HTTP to a server of ours.
class Cloud {
public:
    /// Paths lie below `base`.
    Cloud(QString base, QHash<QByteArray, QByteArray> headers);
    static Cloud modelArts(Yard& yard, const QString& project = "default");
    static Cloud tensorOne(Yard& yard);

    /// `route` is a method, and a path or a whole URL. In `json`, apostrophes stand for quotation marks.
    CloudReply send(const QString& route, QString json = {});
    /// Throws unless the answer has this status.
    CloudReply expect(int status, const QString& route, const QString& json = {});
    /// Asks until the answer has this value.
    CloudReply poll(const QString& path, const QString& key, const QString& value);

    QString base;
    QHash<QByteArray, QByteArray> headers;

private:
    QNetworkAccessManager m_network;
};

} // namespace ty::test
