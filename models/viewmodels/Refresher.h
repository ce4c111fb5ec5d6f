#pragma once

#include "models/core/Async.h"

#include <QTimer>

namespace ty {

/// Keeps something that is fetched up to date, with one request at a time and a rest between two.
class Refresher : public QObject {
public:
    /// `fetch` starts a call with the given owner, and calls finished() when it has ended.
    Refresher(std::chrono::milliseconds rest, std::function<void(QObject* owner)> fetch);

    /// What was fetched is out of date.
    void request();
    /// What is being fetched is no longer wanted.
    void restart();
    void finished();
    /// While nobody looks, requests are only remembered.
    void setActive(bool active);

private:
    void proceed();

    std::function<void(QObject*)> m_fetch;
    LatestCall m_call;
    QTimer m_rest;
    bool m_active = false;
    bool m_busy = false;
    bool m_wanted = false;
};

} // namespace ty
