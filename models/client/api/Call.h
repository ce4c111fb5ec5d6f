#pragma once

#include "models/core/Result.h"

#include <QEventLoop>

#include <functional>
#include <memory>

namespace ty {

/// Work that has not begun yet. It begins with then() or wait().
template <class T = std::monostate>
class [[nodiscard]] Call {
public:
    using Done = std::function<void(const Result<T>&)>;
    using Start = std::function<void(QObject* owner, const Done& done)>;

    explicit Call(Start start) : m_start(std::move(start)) {}

    /// If `owner` is destroyed first, the work is abandoned and `done` is never called.
    void then(QObject* owner, const Done& done) const { m_start(owner, done); }

    /// For the command line and tests. The console never waits.
    Result<T> wait() const
    {
        QEventLoop loop;
        std::optional<Result<T>> outcome;
        then(&loop, [&](const Result<T>& result) {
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

/// The owner for calls of which only the newest matters: starting one abandons the one before.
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
