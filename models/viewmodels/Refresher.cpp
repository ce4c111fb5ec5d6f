#include "models/viewmodels/Refresher.h"

namespace ty {

Refresher::Refresher(std::chrono::milliseconds rest, std::function<void(QObject*)> fetch) : m_fetch(std::move(fetch))
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(rest);
    connect(&m_rest, &QTimer::timeout, this, [this] {
        m_busy = false;
        proceed();
    });
}

void Refresher::request()
{
    m_wanted = true;
    proceed();
}

void Refresher::restart()
{
    m_call.abandon();
    m_rest.stop();
    m_busy = false;
    request();
}

void Refresher::finished()
{
    m_rest.start();
}

void Refresher::setActive(bool active)
{
    m_active = active;
    proceed();
}

void Refresher::proceed()
{
    if (!m_active || m_busy || !std::exchange(m_wanted, false))
        return;
    m_busy = true;
    m_fetch(m_call.next());
}

} // namespace ty
