#pragma once

#include "models/core/Async.h"
#include "models/domain/job/Job.h"

#include <limits>

namespace ty {

/// Gives the page at a cursor.
template <class T>
using PageFetcher = std::function<Call<Page<T>>(const QString&)>;

template <class T>
Async<Result<QList<T>>> gatherPages(Owner owner, PageFetcher<T> fetch, qsizetype most)
{
    QList<T> items;
    for (std::optional<QString> cursor = QString(); cursor && items.size() < most;) {
        const Page<T> page = CO_TRY(co_await fetch(*cursor).on(owner));
        items << page.items.mid(0, most - items.size());
        cursor = page.next;
    }
    co_return items;
}

/// The items of all pages, up to `most` of them.
template <class T>
Call<QList<T>> allPages(const PageFetcher<T>& fetch, qsizetype most = std::numeric_limits<qsizetype>::max())
{
    return defer([=](const Owner& owner) { return gatherPages(owner, fetch, most); });
}

} // namespace ty
