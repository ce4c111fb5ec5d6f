#include "app/server/access/SignInLimit.h"

namespace ty::server {

std::optional<Duration> SignInLimit::admit(const QString& name, const QString& address, Time at)
{
    static constexpr Duration window = std::chrono::minutes(5);
    m_tries.removeIf([at](const Try& earlier) { return earlier.at + window <= at; });

    const QString folded = name.toCaseFolded();
    std::optional<Duration> wait;
    const auto bound = [&](qsizetype most, const std::function<bool(const Try&)>& counts) {
        if (std::ranges::count_if(m_tries, counts) >= most)
            wait = std::max(wait, std::optional(std::ranges::find_if(m_tries, counts)->at + window - at));
    };
    bound(5, [&](const Try& other) { return other.name == folded && other.address == address; });
    bound(20, [&](const Try& other) { return other.address == address; });
    // Higher than what one address gets, so that a single computer cannot lock a member out.
    bound(50, [&](const Try& other) { return other.name == folded; });
    if (!wait)
        m_tries << Try{folded, address, at};
    return wait;
}

void SignInLimit::forgive(const QString& name, const QString& address)
{
    m_tries.removeIf([&](const Try& other) { return other.name == name.toCaseFolded() && other.address == address; });
}

} // namespace ty::server
