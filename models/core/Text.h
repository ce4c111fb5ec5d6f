#pragma once

#include "models/core/Result.h"

#include <QCoreApplication>

#include <functional>
#include <string>
#include <string_view>

namespace ty {

/// The translation context of everything that is not a QObject.
struct Tr {
    Q_DECLARE_TR_FUNCTIONS(Trainyard)
};

/// Unlike QString::fromUtf8, keeps a leading U+FEFF, so that text makes the round trip byte for byte.
QString fromUtf8(std::string_view bytes);
bool isUtf8(std::string_view bytes);

/// Takes UTF-8, or the encoding that a byte order mark names, and refuses any other bytes.
Result<QString> decodeTextFile(const QByteArray& bytes);

/// A user's text inside one of our sentences: in quotation marks, on one line, and shortened if it is long.
QString inQuotes(const QString& text);
/// The first five, as in "a, b, c, d, e and 12 more".
QString someOf(const QStringList& names);
/// "1 GPU", "2 GPUs"
QString counted(double count, const QString& one, const QString& many);
/// " Did you mean “x”?" for the closest candidate, else a list of the first few. Starts with a space.
QString suggestion(const QString& typed, const QStringList& candidates);
/// Leaves out the empty parts.
QString joined(QStringList parts, const QString& separator = " · ");
/// Whether every word of `query` is somewhere in `text`, whatever the letter case.
bool matchesWords(const QString& text, const QString& query);

/// Keeps the first of equal texts.
QStringList distinct(QStringList texts);

/// One text for each item. `describe` is a function or a pointer to a member.
template <class Items, class Describe>
QStringList textsOf(const Items& items, Describe describe)
{
    QStringList texts;
    for (const auto& item : items)
        texts << std::invoke(describe, item);
    return texts;
}

/// One line for each item.
template <class Items, class Describe>
QString linesOf(const Items& items, Describe describe)
{
    return textsOf(items, describe).join('\n');
}

/// How many characters must be added, removed or replaced to make one text the other.
qsizetype editDistance(const QString& a, const QString& b);

} // namespace ty
