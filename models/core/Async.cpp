#include "models/core/Async.h"

#include <QCoreApplication>

namespace ty {

Async<> spawn(Async<> flow)
{
    try {
        co_await flow;
    } catch (const OwnerGone&) {
        co_return;
    } catch (const std::exception& exception) {
        qCritical("Trainyard cannot go on: %s", exception.what());
        QCoreApplication::exit(1);
    }
}

Deferred<> delay(Duration time)
{
    return Deferred<>([time](QObject* owner, const Deferred<>::Done& done) {
        QTimer::singleShot(time, owner, [done] { done({}); });
    });
}

Wakeup::Wakeup()
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout(&m_timer, [this] {
        m_isRequested = false;
        std::exchange(m_resume, nullptr)({});
    });
}

void Wakeup::request()
{
    if (!std::exchange(m_isRequested, true) && m_resume)
        m_timer.start(0);
}

Deferred<> Wakeup::next(std::optional<Duration> latest)
{
    return Deferred<>([this, latest](QObject*, const Deferred<>::Done& done) {
        m_resume = done;
        if (m_isRequested)
            m_timer.start(0);
        else if (latest)
            m_timer.start(*latest);
    });
}

} // namespace ty
