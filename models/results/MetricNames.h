#pragma once

#include <QSet>
#include <QStringList>

#include <string_view>

// What a figure's name says about it.
namespace ty {

enum class MetricKind {
    Unknown,
    Certain, ///< Such as `val_loss`.
    Likely,  ///< Such as `error`, which a message may say too.
    Rate,    ///< The learning rate, which is also a setting.
    Setting, ///< Such as `loss_scale`, and whatever else is no curve.
};

/// `name` is in lower case.
MetricKind metricKindOf(std::string_view name);
bool isSettingWord(std::string_view word);

enum class Better { Lower, Higher, Neither };
Better betterOf(const QString& tag);
/// Sorts losses first, then what else is better one way or the other, and then the rest.
std::pair<int, QString> tagRank(const QString& tag);
/// In one spelling, so that `val_acc` and `validationAccuracy` have the same.
QSet<QString> wordsOfTag(const QString& tag);
/// The index of the name that has the tag's words, or else of the first that has only words of it. Else past the end.
qsizetype placeAmong(const QString& tag, const QStringList& names);

} // namespace ty
