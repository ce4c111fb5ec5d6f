#pragma once

#include "models/client/api/Call.h"
#include "models/domain/job/Job.h"

namespace ty {

/// Adds the pages from `cursor` on to `items`.
template <class T>
void gatherPages(const std::function<Call<Page<T>>(const QString&)>& fetch, qsizetype most, const QString& cursor,
                 const std::shared_ptr<QList<T>>& items, QObject* owner, const typename Call<QList<T>>::Done& done)
{
    fetch(cursor).then(owner, [=](const Result<Page<T>>& page) {
        if (!page) {
            done(page.error());
            return;
        }
        items->append(page->items.mid(0, most - items->size()));
        if (page->next && items->size() < most)
            gatherPages(fetch, most, *page->next, items, owner, done);
        else
            done(*items);
    });
}

/// The items of all pages, up to `most` of them. `fetch` gives the page at a cursor.
template <class T>
Call<QList<T>> allPages(const std::function<Call<Page<T>>(const QString&)>& fetch,
                        qsizetype most = std::numeric_limits<qsizetype>::max())
{
    return Call<QList<T>>([=](QObject* owner, const typename Call<QList<T>>::Done& done) {
        gatherPages(fetch, most, {}, std::make_shared<QList<T>>(), owner, done);
    });
}

} // namespace ty
