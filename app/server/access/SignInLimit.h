#pragma once

#include "models/core/Units.h"

#include <QList>

namespace ty::server {

/// Bounds the guessing of passwords. A try counts from its start, so tries at the same moment gain nothing.
class SignInLimit {
public:
    /// Notes a try, or says how long it would have to wait.
    std::optional<Duration> admit(const QString& name, const QString& address, Time at = now());
    /// After the right password.
    void forgive(const QString& name, const QString& address);

private:
    struct Try {
        QString name;
        QString address;
        Time at;
    };

    QList<Try> m_tries;
};

} // namespace ty::server
