#pragma once

#include <QStringList>

#include <array>
#include <optional>

// An enum gets stable text keys by declaring `constexpr auto enumKeys(E)`, an array in the order of its values.
namespace ty {

template <class E>
concept KeyedEnum = requires(E value) { enumKeys(value); };

template <KeyedEnum E>
QString keyOf(E value)
{
    return QString::fromLatin1(enumKeys(value).at(static_cast<size_t>(value)));
}

template <KeyedEnum E>
QStringList allKeys()
{
    constexpr auto keys = enumKeys(E{});
    return QStringList(keys.begin(), keys.end());
}

/// Letter case is ignored, and so are `-`, `_`, `/` and spaces.
template <KeyedEnum E>
std::optional<E> fromKey(const QString& key)
{
    constexpr auto keys = enumKeys(E{});
    for (size_t i = 0; i < keys.size(); ++i) {
        if (key.compare(QLatin1String(keys[i]), Qt::CaseInsensitive) == 0)
            return static_cast<E>(i);
    }
    const auto bare = [](QString text) { return text.remove('-').remove('_').remove('/').remove(' ').toLower(); };
    const auto found = std::ranges::find(keys, bare(key), bare);
    return found == keys.end() ? std::nullopt : std::optional(static_cast<E>(found - keys.begin()));
}

} // namespace ty
