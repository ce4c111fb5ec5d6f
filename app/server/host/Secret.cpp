#include "app/server/host/Secret.h"

#include <QRandomGenerator>

#include <array>

namespace ty::server {

QByteArray newSecret()
{
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return QByteArray(reinterpret_cast<const char*>(words.data()), sizeof words).toHex();
}

} // namespace ty::server
