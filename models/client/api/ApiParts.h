#pragma once

#include "models/client/api/Api.h"
#include "models/wire/Wire.h"

// What the files that implement Api share.
namespace ty {

/// As the timeout of a request.
inline constexpr Duration endless{0};

/// For a request that the server may have to pass on to a cluster.
inline constexpr Duration clusterTimeout = std::chrono::minutes(2);

/// Without the parameters that are empty.
inline ApiRequest::Query given(ApiRequest::Query query)
{
    query.removeIf([](const auto& item) { return item.second.isEmpty(); });
    return query;
}

inline ApiRequest::Query queryOf(const QueueMove& move)
{
    return given({{"to", move.to ? keyOf(*move.to) : QString()}, {"before", move.before}, {"after", move.after}});
}

template <class T>
Call<T> Api::json(const ApiRequest& request)
{
    return Call<T>([this, request](QObject* owner, const typename Call<T>::Done& done) {
        m_transport.fetch(request).then(owner, [done](const Result<QByteArray>& body) {
            done(body.and_then([](const QByteArray& bytes) { return fromJson<T>(bytes); }));
        });
    });
}

} // namespace ty
