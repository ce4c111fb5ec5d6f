#pragma once

#include "tests/support/Yard.h"

#include <QByteArray>
#include <QString>

namespace ty::test {

/// A GET on loopback, spoken by hand. Gives the whole answer with its head, or nothing if the port is closed.
QByteArray fetchRaw(const QString& url, const QByteArray& headers = {});
/// The same for the yard's server, so that the client under test has no part in it.
QByteArray exchangeRaw(Yard& yard, const QByteArray& request);
/// `line` is such as "GET /jobs". `headers` take the place of the token.
QByteArray callRaw(Yard& yard, const QString& line, const QByteArray& body = {},
                   std::optional<QByteArray> headers = {});
int statusOf(const QByteArray& answer);
QByteArray bodyOf(const QByteArray& answer);

} // namespace ty::test
