#include "models/snapshot/IgnoreRules.h"

#include "models/core/Text.h"
#include "models/core/Units.h"

#include <QFile>
#include <QFileInfo>
#include <QTextStream>

#include <ranges>

namespace ty {
namespace {

/// Git matches bytes, so `?` is not a whole “é”.
QString bytesOf(const QString& text)
{
    return QString::fromLatin1(text.toUtf8());
}

QString globAsExpression(const QString& glob)
{
    static const QRegularExpression token(R"((?<![^/])\*\*+(/|$)|\*+|\?|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^]])*\]|\\?.)");
    QString expression;
    for (const QRegularExpressionMatch& match : token.globalMatch(glob)) {
        const QString text = match.captured();
        if (match.capturedStart(1) >= 0)
            expression += text.endsWith('/') ? "(?:.*/)?" : ".+";
        else if (text.startsWith('*') || text == "?")
            expression += text == "?" ? "[^/]" : "[^/]*";
        else if (text.startsWith('[') && text.size() > 1)
            expression += "(?!/)" + (text[1] == '!' ? "[^" + text.sliced(2) : text);
        else
            expression += QRegularExpression::escape(text.startsWith('\\') ? text.sliced(1) : text);
    }
    return expression;
}

} // namespace

void IgnoreRules::add(const QString& file, const QString& folder)
{
    static const QRegularExpression lineEnd("\r\n?|\n");
    static const QRegularExpression trailingSpaces(R"((?<!\\) +$)");
    QFile source(file);
    if (!QFileInfo(file).isFile() || !source.open(QIODevice::ReadOnly))
        return;
    // As in git, a comment in another encoding does not spoil the patterns.
    for (QString line : QTextStream(&source).read(MiB).split(lineEnd)) {
        if (line.remove(trailingSpaces).isEmpty() || line.startsWith('#'))
            continue;
        Rule rule{.isException = line.startsWith('!'), .onlyFolders = line.endsWith('/')};
        line = line.sliced(rule.isException ? 1 : 0).chopped(rule.onlyFolders ? 1 : 0);
        const QString depth = line.contains('/') ? "" : "(?:.*/)?";
        rule.pattern =
            QRegularExpression(QRegularExpression::anchoredPattern(
                                   QRegularExpression::escape(bytesOf(folder)) + depth
                                   + globAsExpression(bytesOf(line.startsWith('/') ? line.sliced(1) : line))),
                               QRegularExpression::DotMatchesEverythingOption);
        if (rule.pattern.isValid())
            m_rules << rule;
    }
}

bool IgnoreRules::ignores(const QString& path, bool isFolder) const
{
    const QString bytes = bytesOf(path);
    for (const Rule& rule : m_rules | std::views::reverse) {
        if ((isFolder || !rule.onlyFolders) && rule.pattern.match(bytes).hasMatch())
            return !rule.isException;
    }
    return false;
}

} // namespace ty
