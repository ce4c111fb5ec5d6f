#pragma once

#include <QByteArray>

namespace ty::server {

/// 256 random bits, as hexadecimal digits.
QByteArray newSecret();

} // namespace ty::server
