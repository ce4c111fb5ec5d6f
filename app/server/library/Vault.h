#pragma once

#include "models/core/Result.h"

#include <QByteArray>

namespace ty::server {

/// Encrypts secrets for the store, with libsodium's secretbox and a key that lies outside the database.
class Vault {
public:
    /// Makes the key file if there is none.
    static Result<Vault> open(const QString& keyFile);

    /// In Base64.
    QByteArray seal(const QByteArray& secret) const;
    /// Nothing if it was sealed with another key, or has been changed.
    std::optional<QByteArray> unseal(const QByteArray& sealed) const;
    /// Tells equal texts apart from others, and is no help in guessing a secret in them.
    QByteArray fingerprint(const QByteArray& text) const;

private:
    QByteArray m_key;
};

} // namespace ty::server
