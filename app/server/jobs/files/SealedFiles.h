#pragma once

#include "app/common/protocol/SecretCopy.h"
#include "app/common/protocol/Snapshot.h"
#include "app/server/library/Vault.h"
#include "models/snapshot/SecretFiles.h"

#include <QMap>

namespace ty::server {

inline constexpr const char* sealedFilesName = ".trainyard-sealed";

/// The secret files of a snapshot, which has them only encrypted.
struct SealedFiles {
    QString owner; ///< The member who has sent them.
    QMap<QString, QByteArray> contents;

    /// Empty if the snapshot has none, or their key is gone.
    static SealedFiles of(const QString& snapshot, const Vault& vault);
    run::SecretFileContents asBytes() const;
};

SecretFiles secretFilesIn(const run::Manifest& manifest);

/// Replaces the snapshot's secret files by links, on the disk and in `manifest`, and gives them. Throws a
/// filesystem_error.
SealedFiles sealSecretFiles(const QString& snapshot, run::Manifest& manifest, const QString& owner, const Vault& vault);

} // namespace ty::server
