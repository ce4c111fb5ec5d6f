#include "models/results/LineReading.h"

#include "models/readers/Words.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

namespace ty {
namespace {

using Form = LineReading::Form;

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool skip(std::string_view& text, std::string_view characters)
{
    const size_t count = std::min(text.size(), text.find_first_not_of(characters));
    text.remove_prefix(count);
    return count > 0;
}

bool skipText(std::string_view& text, std::string_view start)
{
    const bool isThere = text.starts_with(start);
    text.remove_prefix(isThere ? start.size() : 0);
    return isThere;
}

re2::StringPiece pieceOf(std::string_view text)
{
    return {text.data(), text.size()};
}

std::optional<long long> asCount(std::optional<double> number)
{
    return number && *number >= 0 && *number < 1e15 && *number == std::floor(*number)
               ? std::optional(std::llround(*number))
               : std::nullopt;
}

/// Also `10,000` and `1.5k`.
std::optional<double> takeCount(std::string_view& text)
{
    static const RE2 group(R"(^,(\d{3})(?:$|[^\d.]))");
    std::optional<double> count = takeNumber(text);
    for (std::string digits; count && RE2::PartialMatch(pieceOf(text), group, &digits); text.remove_prefix(4))
        count = *count * 1000 + std::stod(digits);
    if (count && (text.size() < 2 || !isLetter(text[1])) && (skipText(text, "k") || skipText(text, "K")))
        count = std::round(*count * 1000);
    return count;
}

/// Not `3s`, `9/10`, `1.2.3`, `0,31`, `12:30` or `0.31.ckpt`.
bool endsANumber(std::string_view rest)
{
    if (rest.size() > 1
        && (isDigit(rest[1]) ? std::string_view(".,:-").find(rest[0]) != std::string_view::npos
                             : rest[0] == '.' && isLetter(rest[1])))
        return false;
    return rest.empty() || std::string_view(" \t,;.)]}|%'\"(").find(rest[0]) != std::string_view::npos;
}

void addFigure(LineReading& reading, const char* name, const std::string& text)
{
    std::string_view rest = text;
    if (const std::optional<double> value = takeNumber(rest))
        reading.figures.push_back({name, *value});
}

LineReading readCaffe(std::string_view message)
{
    static const RE2 iteration(
        R"(Iteration (\d+)(?: \((?:.*, (\S+)s/\d+ iters|.*)\))?, (?:(loss|lr) = (\S+)|Testing net.*))");
    static const RE2 output(R"( *(Train|Test) net output #\d+: (\S+) = (\S+).*)");
    LineReading reading{Form::Caffe};
    long long step = 0;
    std::string first;
    std::string name;
    std::string value;
    if (RE2::FullMatch(pieceOf(message), iteration, &step, &first, &name, &value)) {
        reading.step = step;
        addFigure(reading, name.c_str(), value);
        addFigure(reading, "time", first);
    } else if (RE2::FullMatch(pieceOf(message), output, &first, &name, &value) && (first == "Test" || name != "loss")) {
        addFigure(reading, ((first == "Test" ? "test_" : "train_") + name).c_str(), value);
    }
    return reading;
}

/// Finds the counter of a progress bar. Returns false for a bar of something else, such as a download.
/// Of tqdm's, `withoutBar` gets the rest of the line.
bool readBar(std::string_view line, LineReading& reading, std::string& withoutBar)
{
    static const RE2 tqdm(R"(^(.*?):? *\d+%\|[^|]*\| *(\d+)/(\d+) \[(.*))");
    static const RE2 rich(R"(^(Epoch \d+/\d+|[A-Za-z][^━╸╺]*?) +[━╸╺]+ +(\d+)/(\d+) (.*))");
    static const RE2 keras(R"(^ *(\d+)/(\d+) (?:━|\[[=>.]+\]|- \d+m?s))");
    static const RE2 training(R"((?i)^ *$|epoch|train|step|iter|val|test|eval|loss)");
    static const RE2 other(R"((?i)generat|load|map|token|sanity|predict|examples/s|B/s)");
    const std::string_view bar = line.substr(0, line.find(']', line.find("%|"))); // A warning may follow on its line.
    std::string title;
    long long step = 0;
    long long steps = 0;
    if (line.find("%|") != std::string_view::npos) {
        if (!RE2::PartialMatch(pieceOf(line), tqdm, &title, &step, &steps, &withoutBar)
            || (line.find("loss") == std::string_view::npos
                && (!RE2::PartialMatch(title, training) || RE2::PartialMatch(pieceOf(bar), other))))
            return false;
        reading.form = Form::Tqdm;
        withoutBar.insert(0, title + " | ");
    } else if (line.find("\xE2\x94") != std::string_view::npos
               && RE2::PartialMatch(pieceOf(line), rich, &title, &step, &steps, &withoutBar)) {
        if (!RE2::PartialMatch(title, training) || RE2::PartialMatch(title, other))
            return false;
        reading.form = Form::Tqdm;
        withoutBar.insert(0, title + " | ");
    } else if (const size_t first = line.find_first_not_of(' ');
               first != std::string_view::npos && isDigit(line[first])
               && RE2::PartialMatch(pieceOf(line), keras, &step, &steps)) {
        reading.form = Form::Keras;
    } else {
        return true;
    }
    reading.step = step;
    reading.steps = steps;
    return true;
}

/// Boosting libraries begin a line with its round, as `[100]` or `100:`, and a tab. Gives the rest of the line.
std::string_view readRound(std::string_view line, LineReading& reading)
{
    std::string_view rest = line;
    const bool hasBracket = skipText(rest, "[");
    const std::optional<long long> round =
        !rest.empty() && isDigit(rest.front()) ? asCount(takeNumber(rest)) : std::nullopt;
    if (!round || !skipText(rest, hasBracket ? "]\t" : ":\t"))
        return line;
    reading.form = Form::Numbered;
    reading.step = round;
    return rest;
}

/// `241/300`, which is in percent if the line goes on to say so.
std::optional<double> takeShare(double part, std::string_view& text)
{
    static const RE2 share(R"(^/(\d{1,15})(?:$|[ ,;.](\( *[\d.]+ ?%)?))");
    double whole = 0;
    std::string percent;
    if (!text.starts_with('/') || !RE2::PartialMatch(pieceOf(text), share, &whole, &percent) || whole == 0
        || part > whole)
        return std::nullopt;
    skip(text, "/0123456789");
    return part / whole * (percent.empty() ? 1 : 100);
}

std::optional<double> runningMeanIn(std::string_view text)
{
    skip(text, " ");
    if (!skipText(text, "("))
        return std::nullopt;
    skip(text, " ");
    const std::optional<double> mean = takeNumber(text);
    return text.starts_with(')') ? mean : std::nullopt;
}

/// Counters without a name: `[10/500]`, `[0/5][10/500]`, `[1,  2000]`, `[1][10/500]` and `epoch 1 | 10/500`.
void readBareCounters(std::string_view line, LineReading& reading)
{
    static const RE2 twoCounters(R"(\[ *(\d+)(?:/ *(\d+))?\] ?\[ *(\d+)/ *(\d+)[\] ])");
    static const RE2 epochAndStep(R"(^\[(\d+), +(\d+)\] )");
    static const RE2 counter(R"(\[ *(\d+) */ *(\d+)(?:\]| \())");
    static const RE2 afterEpoch(R"((?i)epoch +\d+ ?[:|] +(\d+) */ *(\d+) )");
    static const RE2 ownTotal(R"((?i)(?:epoch|ep)[:= ]*\[ *\d+ */ *\d+\])");
    std::string text(line);
    RE2::Replace(&text, ownTotal, " ");
    long long epoch = 0;
    std::string epochs;
    long long step = 0;
    long long steps = 0;
    if (RE2::PartialMatch(text, twoCounters, &epoch, &epochs, &step, &steps)
        || RE2::PartialMatch(text, epochAndStep, &epoch, &step)) {
        if (!reading.epoch)
            reading.epochs = epochs.empty() ? std::nullopt : asCount(std::strtod(epochs.c_str(), nullptr));
        reading.epoch = reading.epoch.value_or(static_cast<double>(std::min(epoch, 1'000'000'000LL)));
    } else if (!RE2::PartialMatch(text, counter, &step, &steps)
               && !RE2::PartialMatch(text, afterEpoch, &step, &steps)) {
        return;
    }
    if (steps == 0 || step <= steps) {
        reading.step = asCount(static_cast<double>(step));
        reading.steps = steps > 0 ? asCount(static_cast<double>(steps)) : std::nullopt;
    }
}

/// Walks through the names of a line, and the numbers that follow them.
class PairReader {
public:
    PairReader(std::string_view line, LineReading& reading) : m_rest(line), m_reading(reading)
    {
        if (readers::trimmed(line).starts_with("* ")) { // The summary under an evaluation's batches.
            m_qualifier = "test_";
            m_reading.isEvaluation = true;
        }
        while (!m_rest.empty()) {
            if (!isLetter(m_rest.front())) {
                const bool isInNumber = isDigit(m_rest.front());
                m_rest.remove_prefix(1);
                while (isInNumber && !m_rest.empty() && isLetter(m_rest.front()))
                    m_rest.remove_prefix(1);
            } else {
                readName();
            }
        }
        if (!m_reading.step && !m_candidates.empty())
            readBareCounters(line, m_reading);
        settle();
    }

private:
    struct Candidate {
        LineReading::Figure figure;
        MetricKind kind;
        bool isBare;     ///< With neither `=` nor `:`.
        bool isLabelled; ///< A fraction of the training or of an evaluation, as in `val loss 7.9`.
    };

    void readName()
    {
        size_t length = 1;
        while (length < m_rest.size()
               && (isLetter(m_rest[length]) || isDigit(m_rest[length])
                   || (std::string_view("/@.-").find(m_rest[length]) != std::string_view::npos
                       && length + 1 < m_rest.size() && (isLetter(m_rest[length + 1]) || isDigit(m_rest[length + 1])))))
            ++length;
        std::string name(m_rest.substr(0, length));
        std::ranges::transform(name, name.begin(),
                               [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; });
        m_rest.remove_prefix(length);
        // What follows these is a figure of another time, or of something else.
        if (isOneOf(name, {"best", "saved", "saving", "loaded", "loading", "restored", "restoring", "resumed",
                           "resuming", "averaged", "packet"})
            && !m_rest.starts_with('=') && !m_rest.starts_with(':') && !m_rest.starts_with('\''))
            m_rest = {};
        if (isOneOf(name, {"train", "training", "val", "valid", "validation", "validating", "test", "testing", "eval",
                           "evaluation", "evaluating"})) {
            if (name.starts_with("val"))
                m_qualifier = "val_";
            else if (name.starts_with("eval"))
                m_qualifier = "eval_";
            else if (name.starts_with("test"))
                m_qualifier = "test_";
            else
                m_qualifier = "train_";
            m_reading.isEvaluation |=
                m_qualifier != "train_" && m_candidates.empty() && (!m_reading.step || m_reading.form == Form::Tqdm);
        }
        if (skipText(m_rest, "'s ") && !name.starts_with("train")) // LightGBM's `valid_0's auc`.
            m_qualifier = name + '_';
        if (name == "rate" && m_previous == "learning")
            name = "learning_rate";
        if (name == "value" && meaningOf(m_previous).kind == MetricKind::Certain)
            name = std::exchange(m_previous, {});
        const size_t before = m_rest.size();
        readValue(name);
        m_previous = m_rest.size() == before ? name : std::string();
    }

    void readValue(const std::string& name)
    {
        std::string_view text = m_rest;
        skipText(text, " is");
        skip(text, "'\" \t");
        const bool isAssigned = skipText(text, "=");
        const bool isBare = !isAssigned && !skipText(text, ":");
        skip(text, "'\" \t");
        const bool isEpoch = isOneOf(name, {"epoch", "ep"});
        const bool isStep = LineReading::namesStep(name);
        m_hasPlan |= !isBare && name.ends_with("epochs");
        if (isEpoch || isStep)
            skip(text, "[(# ");
        else
            skipText(text, "tensor(") || skipText(text, "np.float32(") || skipText(text, "np.float64(")
                || (text.find_first_of(", ]") == text.find(']') && skipText(text, "["));
        const std::string_view start = text;
        const std::optional<double> number = isStep ? takeCount(text) : takeNumber(text);
        if (!number) {
            m_wordValues += isAssigned && !text.empty() && isLetter(text.front()) ? 1 : 0;
            return;
        }
        if (isStep && !text.empty() && isLetter(text.front())) // A duration, as in `Step: 50ms`.
            return;
        if (isEpoch || isStep) {
            m_mayBeBatchSize |= name == "batch" && !m_reading.step;
            readPosition(isEpoch, *number, text);
        } else if (name.size() <= 64) {
            const bool isWhole = std::ranges::all_of(start.substr(0, start.size() - text.size()), isDigit);
            const bool isAccuracy = isWhole && meaningOf(name).better == Better::Higher;
            if (const std::optional<double> share = isAccuracy ? takeShare(*number, text) : std::nullopt)
                addCandidate({name, *share}, isBare, false);
            else if (endsANumber(text))
                addCandidate({name, *number, runningMeanIn(text)}, isBare, isWhole);
        }
        m_rest = text;
    }

    void addCandidate(LineReading::Figure figure, bool isBare, bool isWhole)
    {
        const bool isQualified = std::ranges::any_of(std::array{"train", "val", "test", "eval"},
                                                     [&](const char* lead) { return figure.name.starts_with(lead); });
        const MetricKind kind = isSettingWord(m_previous) ? MetricKind::Setting : meaningOf(figure.name).kind;
        // As in `D loss`, and in `Avg loss` among the losses of single batches.
        const bool hasOwner = isOneOf(m_previous, {"d", "g", "gen", "disc", "generator", "discriminator", "actor",
                                                   "critic", "policy", "value"})
                              || (m_qualifier.empty() && isOneOf(m_previous, {"avg", "average"}));
        if (hasOwner)
            figure.name.insert(0, m_previous + '_');
        if (!isQualified && kind != MetricKind::Rate)
            figure.name.insert(0, m_qualifier);
        if (!isBare || !isWhole || kind == MetricKind::Certain)
            m_candidates.push_back(
                {std::move(figure), kind, isBare, !isWhole && (isQualified || !m_qualifier.empty())});
    }

    void readPosition(bool isEpoch, double number, std::string_view& text)
    {
        std::string_view after = text;
        skip(after, " ");
        std::optional<long long> total;
        if (skipText(after, "/") || skipText(after, "of ")) {
            skip(after, " ");
            total = asCount(takeCount(after));
            text = after;
        }
        if (isEpoch && !m_reading.epoch && number >= 0 && number < 1e9) {
            m_reading.epoch = number;
            m_reading.epochs = total;
            skip(after, " ");
            if (const std::optional<double> percent = takeNumber(after);
                percent >= 0 && percent <= 100 && after.starts_with('%'))
                m_reading.percent = percent;
        } else if (!isEpoch && !m_reading.step) {
            m_reading.step = asCount(number);
            m_reading.steps = total;
        }
    }

    void settle()
    {
        const bool hasOwnPlace = m_reading.epoch || m_reading.steps || (m_reading.step && !m_mayBeBatchSize);
        if (!hasOwnPlace && (m_hasPlan || m_wordValues >= 2)) { // It is a list of settings.
            m_reading = {};
            return;
        }
        const bool hasPlace = m_reading.epoch || m_reading.step;
        const bool hasMetric = std::ranges::count(m_candidates, MetricKind::Certain, &Candidate::kind) > 0;
        // A list of settings has a learning rate too, and often a step or an epoch.
        const bool takesAny =
            m_reading.form == Form::Numbered || (m_reading.form != Form::Plain && hasMetric && hasPlace);
        const bool takesLikely =
            hasMetric || takesAny || (hasPlace && (m_candidates.size() <= 4 || m_reading.isEvaluation));
        for (const Candidate& candidate : m_candidates) {
            const auto isTwin = [&](const Candidate& other) { return other.figure.name == candidate.figure.name; };
            const bool fits =
                candidate.kind == MetricKind::Certain || (candidate.kind == MetricKind::Unknown && takesAny)
                || ((candidate.kind == MetricKind::Likely || candidate.kind == MetricKind::Rate) && takesLikely);
            if (fits && (!candidate.isBare || hasPlace || candidate.isLabelled)
                && std::ranges::count_if(m_candidates, isTwin) == 1)
                m_reading.figures.push_back(candidate.figure);
        }
    }

    std::string_view m_rest;
    LineReading& m_reading;
    std::vector<Candidate> m_candidates;
    bool m_hasPlan = false; ///< It says how many epochs there will be.
    bool m_mayBeBatchSize = false;
    int m_wordValues = 0; ///< How many values are words, as in `task=detect`.
    std::string m_qualifier;
    std::string m_previous; ///< The word before, unless that had a value.
};

} // namespace

bool LineReading::namesStep(std::string_view name)
{
    return isOneOf(name, {"step", "global_step", "iter", "iteration", "batch", "batch_id", "batch_idx", "episode",
                          "total_timesteps", "num_timesteps"})
           || name.ends_with("num_updates");
}

LineReading LineReading::of(std::string_view line)
{
    if (const size_t place = line.find("solver.cpp:");
        place != std::string_view::npos && line.find("] ", place) != std::string_view::npos)
        return readCaffe(line.substr(line.find("] ", place) + 2));
    LineReading reading;
    if (std::string_view rest = line; skipText(rest, "max_iter: "))
        return {.form = Form::Caffe, .steps = asCount(takeNumber(rest))};
    // The settings, COCO's thresholds, a test's name, or the figures of a process other than the first.
    static const RE2 foreign(R"(Namespace\(|@\[|\.py::|(?i:\[ *(?:rank|gpu)[ :=]*[1-9]\d*[\]/]|^rank[ :=]*[1-9]))");
    std::string withoutBar;
    if (RE2::PartialMatch(pieceOf(line), foreign) || !readBar(line, reading, withoutBar))
        return {};
    if (line.starts_with("{'") && line.ends_with('}'))
        reading.form = Form::Dictionary;
    const std::string_view rest = reading.form == Form::Plain ? readRound(line, reading) : line;
    static const RE2 afterLogHeader(R"(\.py:\d+\] \[(\d{1,15})\] \w)"); // As Flax's metric writers print.
    if (long long step = 0; !reading.step && line.find("] [") != std::string_view::npos
                            && RE2::PartialMatch(pieceOf(line), afterLogHeader, &step))
        reading.step = step;
    const PairReader pairs(reading.form == Form::Tqdm ? withoutBar : rest, reading);
    if (reading.form == Form::Keras || reading.form == Form::Dictionary || reading.form == Form::Numbered)
        reading.isEvaluation = false;
    if (reading.form == Form::Tqdm && reading.epochs && line.find("•") != std::string_view::npos)
        ++*reading.epochs; // Lightning's Rich bar has the number of the last epoch, and counts from 0.
    if (!reading.epoch && !reading.step && line.ends_with(',')) // A line of code or of settings.
        reading.figures.clear();
    return reading;
}

} // namespace ty
