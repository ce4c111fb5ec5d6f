#include "models/core/Text.h"

#include <QStringDecoder>

#include <algorithm>
#include <numeric>
#include <vector>

namespace ty {
QString fromUtf8(std::string_view bytes)
{
    QStringDecoder decoder(QStringDecoder::Utf8,
                           QStringDecoder::Flag::ConvertInitialBom | QStringDecoder::Flag::Stateless);
    return decoder(QByteArrayView(bytes));
}

bool isUtf8(std::string_view bytes)
{
    return fromUtf8(bytes).toStdString() == bytes;
}

Result<QString> decodeTextFile(const QByteArray& bytes)
{
    QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8),
                           QStringDecoder::Flag::Stateless);
    const QString text = decoder(bytes);
    if (decoder.hasError() || text.contains(QChar(0)))
        return Error{
            ErrorCode::Malformed,
            Tr::tr("This is not a text file in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.")};
    return text;
}

QString someOf(const QStringList& names)
{
    constexpr qsizetype named = 5;
    const QString first = names.mid(0, named).join(", ");
    return names.size() > named ? Tr::tr("%1 and %2 more").arg(first, QString::number(names.size() - named)) : first;
}

QString inQuotes(const QString& text)
{
    constexpr qsizetype longest = 200;
    QString shown = text.size() > longest ? text.left(longest / 2) + "…" + text.right(longest / 2) : text;
    for (QChar& c : shown) {
        if (c.category() == QChar::Other_Control)
            c = ' ';
    }
    return "“" + shown + "”";
}

QString counted(double count, const QString& one, const QString& many)
{
    return QString::number(count, 'g', 15) + ' ' + (count == 1 ? one : many);
}

qsizetype editDistance(const QString& a, const QString& b)
{
    std::vector<qsizetype> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (qsizetype i = 1; i <= a.size(); ++i) {
        qsizetype diagonal = std::exchange(row[0], i);
        for (qsizetype j = 1; j <= b.size(); ++j) {
            const qsizetype best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (a[i - 1] == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

QString suggestion(const QString& typed, const QStringList& candidates)
{
    if (candidates.isEmpty())
        return {};
    const QString wanted = typed.left(100).toLower();
    const auto distance = [&wanted](const QString& candidate) { return editDistance(wanted, candidate.toLower()); };
    const QString best = *std::ranges::min_element(candidates, {}, distance);
    const qsizetype longer = std::max(wanted.size(), best.size());
    if (distance(best) <= longer * 2 / 5
        || (distance(best) == 2 && std::ranges::is_permutation(wanted, best.toLower())))
        return ' ' + Tr::tr("Did you mean %1?").arg(inQuotes(best));
    constexpr qsizetype listed = 20;
    return ' '
           + Tr::tr("The choices are: %1.")
                 .arg(candidates.mid(0, listed).join(", ") + (candidates.size() > listed ? ", …" : ""));
}

bool matchesWords(const QString& text, const QString& query)
{
    for (const QStringView word : QStringView(query).tokenize(u' ', Qt::SkipEmptyParts)) {
        if (!text.contains(word, Qt::CaseInsensitive))
            return false;
    }
    return true;
}

QString joined(QStringList parts, const QString& separator)
{
    parts.removeAll(QString());
    return parts.join(separator);
}

QStringList distinct(QStringList texts)
{
    texts.removeDuplicates();
    return texts;
}

} // namespace ty
