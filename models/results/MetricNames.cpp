#include "models/results/MetricNames.h"

#include <QRegularExpression>

#include <algorithm>

namespace ty {

MetricKind metricKindOf(const QString& tag)
{
    return meaningOf(tag.toLower().toStdString()).kind;
}

bool isHeldOut(const QString& name)
{
    static const QRegularExpression heldOut("(?i)(^|[^a-z])(val|valid|validation|test|eval|evaluation)($|[^a-z])");
    return name.contains(heldOut);
}

bool judgesModel(const QString& name)
{
    return isHeldOut(name) || name.startsWith("metrics/") || name.contains("rew", Qt::CaseInsensitive);
}

QString metricName(const QString& run, const QString& tag)
{
    const QString folder = run.section('/', -1);
    return isHeldOut(folder) && !isHeldOut(tag) ? folder + '/' + tag : tag;
}

std::pair<int, QString> tagRank(const QString& tag)
{
    int rank = 1;
    if (betterOf(tag) == Better::Neither)
        rank = 2;
    else if (tag.contains("loss", Qt::CaseInsensitive))
        rank = 0;
    return {rank, tag};
}

QSet<QString> wordsOfTag(const QString& tag)
{
    static const QRegularExpression between(R"([^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu}))");
    static const QHash<QString, QStringList> spellings{{"val", {"validation"}},  {"valid", {"validation"}},
                                                       {"eval", {"validation"}}, {"acc", {"accuracy"}},
                                                       {"training", {"train"}},  {"lr", {"learning", "rate"}}};
    QSet<QString> words;
    for (const QString& word : tag.split(between, Qt::SkipEmptyParts)) {
        for (const QString& usual : spellings.value(word.toLower(), {word.toLower()}))
            words << usual;
    }
    return words;
}

qsizetype placeAmong(const QString& tag, const QStringList& names)
{
    const QSet<QString> words = wordsOfTag(tag);
    const auto same = std::ranges::find(names, words, wordsOfTag);
    const auto isPart = [&words](const QString& name) { return words.contains(wordsOfTag(name)); };
    return (same != names.end() ? same : std::ranges::find_if(names, isPart)) - names.begin();
}

Better betterOf(const QString& tag)
{
    return meaningOf(tag.toLower().toStdString()).better;
}

} // namespace ty
