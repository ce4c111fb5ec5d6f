#pragma once

#include "models/core/Async.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <atomic>
#include <memory>

namespace ty {

/// Becomes true when nobody waits for the result any more.
using Cancelled = std::atomic_bool;

/// Work on its way to another thread. Qt's queues order it already, but with locks that ThreadSanitizer cannot see.
template <class Work>
class HandedOver {
public:
    explicit HandedOver(Work work) : m_work(std::move(work)) {}
    void operator()() const
    {
        m_fence.acquire();
        m_work();
        m_fence.release(); // Either thread may be the one that destroys it.
    }

private:
    class Fence {
    public:
        Fence() { release(); }
        Fence(const Fence&) : Fence() {}
        ~Fence() { acquire(); }
        void release() const { m_flag.store(true, std::memory_order_release); }
        void acquire() const { std::ignore = m_flag.load(std::memory_order_acquire); }

    private:
        mutable std::atomic_bool m_flag;
    };

    Work m_work;
    Fence m_fence; ///< Last, so that it is made after each copy of the work, and destroyed before it.
};

template <class Work>
void onWorkerThread(Work work)
{
    QThreadPool::globalInstance()->start(HandedOver(std::move(work)));
}

template <class Work>
void onThreadOf(QObject* object, Work work)
{
    QMetaObject::invokeMethod(object, HandedOver(std::move(work)));
}

/// Runs `work()` or `work(const Cancelled&)` on a worker thread, and answers on the main one. If the owner is destroyed
/// first, the work is told so and its result is dropped. So `work` captures by value, and never touches the owner.
template <class Work>
auto inBackground(Work work)
{
    if constexpr (std::is_invocable_v<Work>) {
        return inBackground([work](const Cancelled&) { return work(); });
    } else {
        using Answer = Deferred<std::invoke_result_t<Work, const Cancelled&>>;
        return Answer([work](QObject* owner, const typename Answer::Done& done) {
            const auto cancelled = std::make_shared<Cancelled>(false);
            const auto link = QObject::connect(owner, &QObject::destroyed, qApp, [cancelled] { *cancelled = true; });
            onWorkerThread([=, application = qApp] {
                onThreadOf(application, [cancelled, link, done, result = work(*cancelled)] {
                    QObject::disconnect(link);
                    if (!*cancelled)
                        done(result);
                });
            });
        });
    }
}

} // namespace ty
