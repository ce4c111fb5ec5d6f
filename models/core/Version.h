#pragma once

#include <QString>

#include <optional>

namespace ty {

/// The release, and the date and the commit that it was built from, as in `0.2.0+20270104.g1a2b3c4`.
extern const char* const buildVersion;

/// Which of a client and its server to upgrade, if they are of different releases.
std::optional<QString> upgradeAdvice(const QString& client, const QString& server, bool isPersonalServer);

} // namespace ty
