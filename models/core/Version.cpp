#include "models/core/Version.h"

#include "models/core/Text.h"

#include <QVersionNumber>

namespace ty {

std::optional<QString> upgradeAdvice(const QString& client, const QString& server, bool isPersonalServer)
{
    const QVersionNumber ours = QVersionNumber::fromString(client);
    const QVersionNumber theirs = QVersionNumber::fromString(server);
    if (theirs.isNull() || ours == theirs)
        return std::nullopt;
    const QString facts =
        Tr::tr("This is Trainyard %1, and the server is %2.").arg(ours.toString(), theirs.toString()) + ' ';
    if (ours < theirs)
        return facts + Tr::tr("Upgrade Trainyard on this computer.");
    if (isPersonalServer)
        return facts + Tr::tr("To upgrade the server, run: trainctl server stop. Running jobs go on.");
    return facts + Tr::tr("Ask an admin to upgrade the server.");
}

} // namespace ty
