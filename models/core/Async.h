#pragma once

#include "models/core/Result.h"
#include "models/core/Units.h"

#include <QCoroTask>
#include <QEventLoop>
#include <QPointer>
#include <QTimer>

#include <functional>
#include <memory>

namespace ty {

// Work that takes time is a Deferred. A single step ends in `then()`. A flow of several steps is a coroutine, which
// awaits each with `on(owner)`:
//
//     const Job job = CO_TRY(co_await api.job(id).on(this));
//
// If the owner is destroyed meanwhile, the coroutine unwinds and its body does not go on. By then the owner's members
// are gone, so no destructor of a local may use them. A coroutine takes by value whatever its caller may drop, and is
// never a lambda with captures. QCoro 0.8 moves from whatever `co_return` names, so return a copy of a member.

template <class T = void>
using Async = QCoro::Task<T>;
using Owner = QPointer<QObject>;

/// Unwinds the coroutines of an owner that has been destroyed. Only spawn() catches it.
struct OwnerGone {};

/// Work that has not begun yet. It begins with then(), on() or wait(), and is abandoned if its owner is destroyed.
template <class T = std::monostate>
class [[nodiscard]] Deferred {
public:
    using Done = std::function<void(const T&)>;
    using Start = std::function<void(QObject* owner, const Done& done)>;

    class Awaiter {
    public:
        Awaiter(Start start, Owner owner) : m_start(std::move(start)), m_owner(std::move(owner)) {}

        bool await_ready() const { return !m_owner; }

        bool await_suspend(std::coroutine_handle<> coroutine)
        {
            m_start(m_owner, [wait = m_wait](const T& value) { Wait::end(wait, value); });
            if (m_wait->value || !m_owner)
                return false;
            m_wait->coroutine = coroutine;
            m_wait->ownersEnd = QObject::connect(m_owner, &QObject::destroyed, m_owner,
                                                 [wait = m_wait] { Wait::end(wait, std::nullopt); });
            return true;
        }

        T await_resume()
        {
            if (!m_wait->value || !m_owner)
                throw OwnerGone();
            return std::move(*m_wait->value);
        }

    private:
        struct Wait {
            bool hasEnded = false;
            std::optional<T> value;
            std::coroutine_handle<> coroutine;
            QMetaObject::Connection ownersEnd;

            static void end(std::shared_ptr<Wait> wait, std::optional<T> value)
            {
                if (std::exchange(wait->hasEnded, true))
                    return;
                wait->value = std::move(value);
                QObject::disconnect(wait->ownersEnd);
                if (wait->coroutine)
                    wait->coroutine.resume();
            }
        };

        Start m_start;
        Owner m_owner;
        std::shared_ptr<Wait> m_wait = std::make_shared<Wait>();
    };

    explicit Deferred(Start start) : m_start(std::move(start)) {}
    /// One whose answer is known already.
    static Deferred of(T value)
    {
        return Deferred([value](QObject*, const Done& done) { done(value); });
    }

    void then(QObject* owner, const Done& done) const { m_start(owner, done); }
    Awaiter on(const Owner& owner) const { return {m_start, owner}; }

    /// For the command line and tests. The console and the server never wait.
    T wait() const
    {
        QEventLoop loop;
        std::optional<T> outcome;
        then(&loop, [&](const T& result) {
            outcome = outcome.value_or(result);
            loop.quit();
        });
        if (!outcome)
            loop.exec();
        return outcome.value_or(Error{ErrorCode::Cancelled});
    }

private:
    Start m_start;
};

/// Work that may fail.
template <class T = std::monostate>
using Call = Deferred<Result<T>>;

/// Lets a coroutine run by itself. QCoro would drop its exception without a word, so here that ends the program.
/// The result's isReady() says whether the coroutine has ended.
Async<> spawn(Async<> flow);

template <class T>
Async<> deliver(Async<T> flow, Owner owner, typename Deferred<T>::Done done)
{
    const T result = co_await flow;
    if (owner)
        done(result);
}

/// Makes a Deferred of the coroutine that `start(owner)` gives.
template <class Start, class T = typename std::invoke_result_t<Start, Owner>::value_type>
Deferred<T> defer(Start start)
{
    return Deferred<T>([start](QObject* owner, const typename Deferred<T>::Done& done) {
        const Owner guarded(owner);
        spawn(deliver(start(guarded), guarded, done));
    });
}

Deferred<> delay(Duration time);

/// Answers true as soon as `isMet()` holds, which is asked now and after each signal. Answers false after `timeout`.
template <class Sender, class Signal>
Deferred<bool> until(const Sender* sender, Signal signal, const std::function<bool()>& isMet,
                     std::optional<Duration> timeout = {})
{
    return Deferred<bool>([=](QObject* owner, const Deferred<bool>::Done& done) {
        if (isMet()) {
            done(true);
            return;
        }
        auto* timer = new QTimer(owner);
        const auto finish = [=](bool wasMet) {
            QObject::disconnect(sender, nullptr, timer, nullptr);
            timer->stop();
            timer->deleteLater();
            done(wasMet);
        };
        QObject::connect(sender, signal, timer, [=, alive = Owner(owner)] {
            if (alive && isMet())
                finish(true);
        });
        timer->callOnTimeout(timer, [finish] { finish(false); });
        if (timeout)
            timer->start(*timeout);
    });
}

/// Lets a loop sleep until there is work. Requests that come while it works or sleeps count as one.
class Wakeup {
public:
    Wakeup();

    void request();
    /// Answers from the event loop once there has been a request, or else after `latest`.
    Deferred<> next(std::optional<Duration> latest = {});

private:
    QTimer m_timer;
    Deferred<>::Done m_resume;
    bool m_isRequested = false;
};

/// The owner for work of which only the newest matters: starting one abandons the one before.
class LatestCall {
public:
    QObject* next()
    {
        m_owner = std::make_unique<QObject>();
        return m_owner.get();
    }
    void abandon() { m_owner.reset(); }

private:
    std::unique_ptr<QObject> m_owner;
};

} // namespace ty
