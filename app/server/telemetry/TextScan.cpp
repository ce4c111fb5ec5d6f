#include "app/server/telemetry/TextScan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace ty::server {
namespace {

constexpr size_t laneCount = 16;
using Lanes = signed char __attribute__((vector_size(laneCount)));

Lanes lanesAt(std::string_view text, size_t at)
{
    Lanes lanes;
    std::memcpy(&lanes, &text[at], laneCount);
    return lanes;
}

bool hasAny(Lanes lanes)
{
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
    return (halves[0] | halves[1]) != 0;
}

} // namespace

std::int64_t countLineFeeds(std::string_view text)
{
    std::int64_t count = 0;
    size_t at = 0;
    while (at + laneCount <= text.size()) {
        Lanes sums{};
        for (int round = 0; round < 127 && at + laneCount <= text.size(); ++round, at += laneCount)
            sums -= lanesAt(text, at) == '\n'; // A match is -1.
        for (size_t lane = 0; lane < laneCount; ++lane)
            count += sums[lane];
    }
    return count + std::ranges::count(text.substr(at), '\n');
}

bool containsIgnoringCase(std::string_view text, std::string_view word)
{
    const auto isWithin = [&](size_t from, size_t starts) {
        const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; };
        return !std::ranges::search(text.substr(from, starts + word.size() - 1), word, {}, lower).empty();
    };
    // Three of its bytes are compared first, without the bit that tells the cases apart.
    const auto fits = [&](size_t at, size_t place) {
        return (lanesAt(text, at + place) | 0x20) == static_cast<signed char>(word[place] | 0x20);
    };
    size_t at = 0;
    for (; at + word.size() - 1 + laneCount <= text.size(); at += laneCount) {
        if (hasAny(fits(at, 0) & fits(at, word.size() / 2) & fits(at, word.size() - 1)) && isWithin(at, laneCount))
            return true;
    }
    return isWithin(at, laneCount);
}

} // namespace ty::server
