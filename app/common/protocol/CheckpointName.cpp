#include "app/common/protocol/CheckpointName.h"

#include "app/common/system/File.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace ty::run {
namespace {

using Words = std::set<std::string>;

constexpr const char* digits = "0123456789";
constexpr const char* letters = "abcdefghijklmnopqrstuvwxyz";

/// A number in a name.
struct NamedNumber {
    size_t start = 0;
    size_t end = 0;
    std::string word; ///< The letters before it, which a separator may follow.
    bool isWhole = true;
    bool standsAlone = false; ///< No letter touches it.
    bool isShard = false;     ///< As in `00001-of-00004`.

    bool countsProgress() const
    {
        static const Words words{"epoch", "ep",    "e",    "step",   "steps", "iter", "iteration",  "it",
                                 "ba",    "round", "ckpt", "update", "chkpt", "c",    "checkpoint", "episode"};
        return isWhole && !isShard && words.contains(word);
    }

    /// After any other word, as in `agent_1` or `lora_16`, a number may as well tell two models apart.
    bool mayCountProgress() const
    {
        static const Words words{"",          "model", "weights", "params",    "snapshot", "save", "checkpoints",
                                 "optimizer", "optim", "opt",     "scheduler", "ema"};
        return words.contains(word);
    }

    bool tellsRunsOrPartsApart() const
    {
        static const Words words{
            // Parts of one checkpoint.
            "rank", "shard", "part", "chunk", "of", "data", "layer", "block", "expert", "stage", "consolidated",
            "state", "states", "gpu", "node", "worker", "proc", "process", "device", "tp", "pp", "dp", "mp", "adapter",
            // Runs, settings and architectures.
            "seed", "fold", "split", "run", "trial", "exp", "version", "v", "task", "client", "member", "ensemble",
            "class", "lr", "wd", "bs", "batch", "size", "dim", "hidden", "layers", "depth", "width", "epochs", "k",
            "top", "dropout", "alpha", "beta", "resnet", "vgg", "densenet", "vit", "bit", "bits"};
        return isShard || words.contains(word);
    }

    bool isMetric() const
    {
        static const Words words{"loss", "acc", "accuracy", "val", "score", "reward", "ppl", "map", "wer", "bleu"};
        return words.contains(word) || (!isWhole && !tellsRunsOrPartsApart());
    }
};

bool isOneOf(const std::string& name, size_t at, std::string_view characters)
{
    return at < name.size() && characters.find(name[at]) != std::string_view::npos;
}

size_t endOfDigits(const std::string& name, size_t start)
{
    return std::min(name.find_first_not_of(digits, start), name.size());
}

std::string wordBefore(const std::string& name, size_t at)
{
    const size_t end = at > 0 && isOneOf(name, at - 1, "-_=. ") ? at - 1 : at;
    size_t start = end;
    while (start > 0 && isOneOf(name, start - 1, letters))
        --start;
    const bool isPartOfHash = end - start == 1 && start > 0 && isOneOf(name, start - 1, digits);
    return isPartOfHash ? "version" : name.substr(start, end - start);
}

/// `name` is in lower case.
std::vector<NamedNumber> numbersOf(const std::string& name)
{
    std::vector<NamedNumber> numbers;
    for (size_t at = name.find_first_of(digits); at != std::string::npos;) {
        NamedNumber number{.start = at, .end = endOfDigits(name, at), .word = wordBefore(name, at)};
        if (isOneOf(name, number.end, ".") && isOneOf(name, number.end + 1, digits)) {
            number.end = endOfDigits(name, number.end + 1);
            number.isWhole = false;
        }
        if (isOneOf(name, number.end, "e") && isOneOf(name, number.end + 1, "-+")) {
            number.end = endOfDigits(name, number.end + 2);
            number.isWhole = false;
        }
        number.standsAlone = (at == 0 || !isOneOf(name, at - 1, letters)) && !isOneOf(name, number.end, letters);
        number.isShard = name.compare(number.end, 4, "-of-") == 0 || name.compare(number.end, 4, "_of_") == 0;
        at = name.find_first_of(digits, number.end);
        numbers.push_back(number);
    }
    return numbers;
}

bool isPlainlyNoCheckpoint(const std::string& name)
{
    static const Words endings{".tmp", ".temp", ".part", ".partial", ".log",  ".out", ".err", ".txt",   ".json",
                               ".csv", ".tsv",  ".yaml", ".yml",     ".html", ".png", ".jpg", ".jsonl", ".jpeg",
                               ".gif", ".svg",  ".pdf",  ".mp4",     ".wav",  ".md",  ".py",  ".distcp"};
    return endings.contains(fs::path(name).extension()) || name.starts_with("tmp-")
           || name.find("-checkpoint-tmp") != std::string::npos || name.find("tfevents") != std::string::npos;
}

/// The first number that counts progress. Without a word that says so, there must be only one that could.
std::optional<size_t> counterAmong(const std::vector<NamedNumber>& numbers)
{
    std::vector<size_t> candidates;
    for (size_t i = 0; i < numbers.size(); ++i) {
        const NamedNumber& number = numbers[i];
        if (number.countsProgress())
            return i;
        if (number.isWhole && number.standsAlone && !number.tellsRunsOrPartsApart() && !number.isMetric())
            candidates.push_back(i);
    }
    if (candidates.size() != 1 || !numbers[candidates.front()].mayCountProgress())
        return std::nullopt;
    return candidates.front();
}

} // namespace

std::optional<CheckpointName> CheckpointName::parse(const std::string& name)
{
    const std::string lower = sys::lowerCase(name);
    const std::vector<NamedNumber> numbers = numbersOf(lower);
    const std::optional<size_t> counter = counterAmong(numbers);
    if (!counter || isPlainlyNoCheckpoint(lower))
        return std::nullopt;

    CheckpointName parsed{.namesProgress = numbers[*counter].countsProgress()};
    size_t copied = 0;
    for (size_t i = *counter; i < numbers.size(); ++i) {
        const NamedNumber& number = numbers[i];
        if (i == *counter || number.countsProgress()) {
            std::uint64_t value = 0;
            if (std::from_chars(name.data() + number.start, name.data() + number.end, value).ec != std::errc())
                return std::nullopt;
            parsed.progress.push_back(value);
        } else if (!number.isMetric()) {
            continue;
        }
        parsed.family += name.substr(copied, number.start - copied) + '#';
        copied = number.end;
    }
    parsed.family += name.substr(copied);
    return parsed;
}

} // namespace ty::run
