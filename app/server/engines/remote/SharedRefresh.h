#pragma once

#include "models/core/Result.h"
#include "models/core/Units.h"

#include <QDeadlineTimer>
#include <QObject>

namespace ty::server {

/// A question to a cluster that many may have at once. It is asked once, and the answer holds for a while.
class SharedRefresh : public QObject {
    Q_OBJECT

public:
    using Done = std::function<void(const Result<>&)>;

    /// Calls back, unless `owner` is gone by then. If this returns true, the caller must ask, and then call finish().
    [[nodiscard]] bool mustAskFor(QObject* owner, const Done& done)
    {
        if (!m_freshness.hasExpired()) {
            done(m_result);
            return false;
        }
        connect(this, &SharedRefresh::finished, owner, done, Qt::SingleShotConnection);
        return !std::exchange(m_isAsking, true);
    }

    void finish(const Result<>& result, Duration holdsFor)
    {
        m_isAsking = false;
        m_freshness.setRemainingTime(holdsFor);
        m_result = result;
        emit finished(result);
    }

signals:
    void finished(const ty::Result<>& result);

private:
    Result<> m_result;
    QDeadlineTimer m_freshness{0};
    bool m_isAsking = false;
};

} // namespace ty::server
