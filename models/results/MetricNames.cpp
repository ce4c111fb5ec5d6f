#include "models/results/MetricNames.h"

#include <QRegularExpression>

#include <algorithm>
#include <unordered_map>

namespace ty {
namespace {

struct Meaning {
    MetricKind kind = MetricKind::Unknown;
    Better better = Better::Neither;
};

Meaning meaningOfWord(std::string_view word)
{
    static const auto words = [] {
        std::unordered_map<std::string_view, Meaning> table;
        const auto add = [&table](Meaning meaning, std::initializer_list<std::string_view> names) {
            for (const std::string_view name : names)
                table.emplace(name, meaning);
        };
        add({MetricKind::Certain, Better::Lower},
            {"loss", "perplexity", "ppl", "mae", "mse", "rmse", "nll", "wer", "cer", "fid", "bpc", "crossentropy"});
        add({MetricKind::Certain, Better::Higher},
            {"acc", "accuracy", "auc", "auroc", "iou", "miou", "bleu", "rouge", "psnr", "ssim", "reward", "ndcg"});
        add({MetricKind::Likely, Better::Lower}, {"error", "err", "cost", "kl"});
        add({MetricKind::Likely, Better::Higher},
            {"f", "precision", "prec", "recall", "score", "map", "dice", "top", "r", "return"});
        add({MetricKind::Likely}, {"norm", "gnorm", "entropy"});
        add({MetricKind::Rate}, {"lr", "learning"});
        add({MetricKind::Setting},
            {"weight",   "weights",   "scale", "coef",         "coeff", "factor", "decay", "threshold",
             "patience", "smoothing", "max",   "min",          "best",  "base",   "init",  "initial",
             "target",   "type",      "every", "interval",     "steps", "warmup", "fn",    "lambda",
             "alpha",    "beta",      "gamma", "num",          "size",  "seed",   "eta",   "runtime",
             "second",   "flos",      "accum", "accumulation", "clip",  "freq",   "ratio"});
        return table;
    }();
    const auto found = words.find(word);
    return found == words.end() ? Meaning{} : found->second;
}

Meaning meaningOf(std::string_view name)
{
    Meaning meaning;
    for (size_t at = 0; at < name.size();) {
        const size_t end = std::min(name.size(), name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at));
        const std::string_view word = name.substr(at, end - at);
        // One letter counts only with its number, as in `f1` and `r2`.
        const bool counts = word.size() > 1 || name.substr(at, 2) == "f1" || name.substr(at, 2) == "r2";
        const Meaning own = !counts ? Meaning{} : meaningOfWord(word.ends_with("loss") ? "loss" : word);
        if (own.kind == MetricKind::Setting)
            return {own.kind, meaning.better};
        if (meaning.kind == MetricKind::Unknown
            || (own.kind == MetricKind::Certain && meaning.kind != MetricKind::Certain))
            meaning = own;
        at = end + 1;
    }
    return meaning;
}

} // namespace

MetricKind metricKindOf(std::string_view name)
{
    return meaningOf(name).kind;
}

bool isSettingWord(std::string_view word)
{
    return meaningOfWord(word).kind == MetricKind::Setting;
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
