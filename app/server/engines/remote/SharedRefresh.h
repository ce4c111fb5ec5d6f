#pragma once

#include "models/core/Async.h"

#include <QDeadlineTimer>

namespace ty::server {

/// A question to a cluster that many may have at once. It is asked once, and the answer holds for a while.
class SharedRefresh : public QObject {
    Q_OBJECT

public:
    Call<> share(const Call<>& question, Duration holdsFor)
    {
        if (!m_freshness.hasExpired())
            return Call<>::of(m_answer);
        return Call<>([=, this](QObject* owner, const Call<>::Done& done) {
            connect(this, &SharedRefresh::answered, owner, done, Qt::SingleShotConnection);
            if (m_asking.isReady())
                m_asking = spawn(ask(question, holdsFor));
        });
    }

signals:
    void answered(const ty::Result<>& answer);

private:
    Async<> ask(Call<> question, Duration holdsFor)
    {
        m_answer = co_await question.on(this);
        m_freshness.setRemainingTime(holdsFor);
        emit answered(m_answer);
    }

    Result<> m_answer;
    QDeadlineTimer m_freshness{0};
    Async<> m_asking;
};

} // namespace ty::server
