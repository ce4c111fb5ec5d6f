#pragma once

#include "models/client/Call.h"
#include "models/domain/Job.h"

namespace ty {

/// `soFar` and the items of the pages from `cursor` on, up to `most` of them. `fetch` gives the page at a cursor.
template <class T>
Call<QList<T>> allPages(const std::function<Call<Page<T>>(const QString&)>& fetch,
                        qsizetype most = std::numeric_limits<qsizetype>::max(), const QString& cursor = {},
                        const QList<T>& soFar = {})
{
    return Call<QList<T>>([=](QObject* owner, const typename Call<QList<T>>::Done& done) {
        fetch(cursor).then(owner, [=](const Result<Page<T>>& page) {
            if (!page)
                done(page.error());
            else if (const QList<T> items = soFar + page->items; page->next && items.size() < most)
                allPages(fetch, most, *page->next, items).then(owner, done);
            else
                done(items.first(std::min(most, items.size())));
        });
    });
}

} // namespace ty
