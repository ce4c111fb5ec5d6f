#pragma once

#include "models/readers/Words.h"

#include <QSet>
#include <QStringList>

// What a figure's name says about it.
namespace ty {

MetricKind metricKindOf(const QString& tag);
/// Whether the name says that it is of validation or test data.
bool isHeldOut(const QString& name);
/// Whether it judges the model, and not only how the training goes: held-out data, a reward, or what is called so.
bool judgesModel(const QString& name);
/// The tag, after its run's folder if only that says so, as with Keras's `validation`.
QString metricName(const QString& run, const QString& tag);
Better betterOf(const QString& tag);
/// Sorts losses first, then what else is better one way or the other, and then the rest.
std::pair<int, QString> tagRank(const QString& tag);
/// In one spelling, so that `val_acc` and `validationAccuracy` have the same.
QSet<QString> wordsOfTag(const QString& tag);
/// The index of the name that has the tag's words, or else of the first that has only words of it. Else past the end.
qsizetype placeAmong(const QString& tag, const QStringList& names);

} // namespace ty
