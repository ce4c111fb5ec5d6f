#include "models/readers/Words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_map>

namespace ty {
namespace {

MetricMeaning meaningOfWord(std::string_view word)
{
    static const auto words = [] {
        std::unordered_map<std::string_view, MetricMeaning> table;
        const auto add = [&table](MetricMeaning meaning, std::initializer_list<std::string_view> names) {
            for (const std::string_view name : names)
                table.emplace(name, meaning);
        };
        add({MetricKind::Certain, Better::Lower},
            {"loss", "perplexity", "ppl", "mae", "mse", "rmse", "nll", "wer", "cer", "fid", "bpc", "crossentropy"});
        add({MetricKind::Certain, Better::Higher}, {"acc", "accuracy", "auc", "auroc", "iou", "miou", "bleu", "rouge",
                                                    "psnr", "ssim", "reward", "rew", "ndcg"});
        add({MetricKind::Likely, Better::Lower}, {"error", "err", "cost", "kl", "l"});
        add({MetricKind::Likely, Better::Higher},
            {"f", "precision", "prec", "recall", "score", "map", "dice", "top", "r", "return"});
        add({MetricKind::Likely}, {"norm", "gnorm", "entropy"});
        add({MetricKind::Rate}, {"lr", "learning"});
        add({MetricKind::Setting},
            {"weight",    "weights",  "scale", "coef",   "coeff",   "factor", "decay",   "threshold", "patience",
             "smoothing", "max",      "min",   "best",   "base",    "init",   "initial", "target",    "type",
             "every",     "interval", "steps", "warmup", "fn",      "lambda", "alpha",   "beta",      "gamma",
             "num",       "size",     "seed",  "eta",    "runtime", "second", "flos",    "accum",     "accumulation",
             "clip",      "freq",     "ratio", "epochs", "thr",     "thres",  "thresh"});
        return table;
    }();
    const auto found = words.find(word);
    return found == words.end() ? MetricMeaning{} : found->second;
}

} // namespace

MetricMeaning meaningOf(std::string_view name)
{
    MetricMeaning meaning;
    for (size_t at = 0; at < name.size();) {
        const size_t end = std::min(name.size(), name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at));
        const std::string_view word = name.substr(at, end - at);
        MetricMeaning own;
        if (word.ends_with("loss"))
            own = meaningOfWord("loss");
        else if (word.size() > 1 || isOneOf(name.substr(at, 2), {"f1", "r2", "l1", "l2"}))
            own = meaningOfWord(word);
        if (own.kind == MetricKind::Setting)
            return {own.kind, meaning.better};
        if (meaning.kind == MetricKind::Unknown
            || (own.kind == MetricKind::Certain && meaning.kind != MetricKind::Certain))
            meaning = own;
        at = end + 1;
    }
    return meaning;
}

bool isSettingWord(std::string_view word)
{
    return meaningOfWord(word).kind == MetricKind::Setting;
}

std::optional<double> takeNumber(std::string_view& text)
{
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    const std::string_view rest = digits.substr(end - digits.data());
    const bool goesOn = !rest.empty() && (std::isalpha(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '_');
    if (error != std::errc() || (!std::isfinite(value) && goesOn)) // `info` is not `inf`.
        return std::nullopt;
    text = rest;
    return value;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

namespace readers {

bool isNamedLikeMetrics(std::string_view name)
{
    static constexpr std::array words{"metric", "hist",   "log",   "loss",    "progress",
                                      "result", "scalar", "stats", "summary", "curve"};
    return std::ranges::any_of(words, [name](const char* word) { return name.find(word) != std::string_view::npos; });
}

std::optional<double> numberIn(std::string_view text)
{
    const std::optional<double> number = takeNumber(text);
    return text.empty() ? number : std::nullopt;
}

std::optional<long long> asStep(std::optional<double> number)
{
    if (!number || !(std::abs(*number) < 1e15) || *number != std::floor(*number))
        return std::nullopt;
    return static_cast<long long>(*number);
}

std::string inLowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blank)));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (size_t at = 0; at <= text.size(); at += parts.back().size() + 1)
        parts.push_back(text.substr(at, text.find(separator, at) - at));
    return parts;
}

std::string_view fileNameOf(std::string_view path)
{
    return path.substr(path.rfind('/') + 1);
}

std::string_view folderOf(std::string_view path)
{
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "." : path.substr(0, slash);
}

} // namespace readers
} // namespace ty
