#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the name of a figure or of a file says about it.
namespace ty {

enum class MetricKind {
    Unknown,
    Certain, ///< Such as `val_loss`.
    Likely,  ///< Such as `error`, which a message may say too.
    Rate,    ///< The learning rate, which is also a setting.
    Setting, ///< Such as `loss_scale`, and whatever else is no curve.
};
enum class Better { Lower, Higher, Neither };

struct MetricMeaning {
    MetricKind kind = MetricKind::Unknown;
    Better better = Better::Neither;
};

/// `name` is in lower case.
MetricMeaning meaningOf(std::string_view name);
bool isSettingWord(std::string_view word);
/// Also `nan` and `inf`. Moves `text` past the number.
std::optional<double> takeNumber(std::string_view& text);
bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);

namespace readers {

/// Whether a file's name, in lower case, has a word such as `metrics` or `history`.
bool isNamedLikeMetrics(std::string_view name);
/// Nothing unless the whole text is one number.
std::optional<double> numberIn(std::string_view text);
/// Nothing unless it is a whole number that a step can be.
std::optional<long long> asStep(std::optional<double> number);

std::string inLowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view fileNameOf(std::string_view path);
/// "." if the path has no folder.
std::string_view folderOf(std::string_view path);

} // namespace readers
} // namespace ty
