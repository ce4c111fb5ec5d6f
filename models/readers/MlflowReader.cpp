#include "models/readers/LineScanner.h"
#include "models/readers/Words.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ty::readers {
namespace {

/// `log_metric` without a step gives every point the step 0. Those are counted instead.
class MlflowSteps {
public:
    long long of(long long logged)
    {
        m_hasSteps |= logged != 0;
        return m_hasSteps ? logged : m_count++;
    }

private:
    bool m_hasSteps = false;
    long long m_count = 0;
};

double secondsOf(std::int64_t milliseconds)
{
    return static_cast<double>(milliseconds) / 1000;
}

class MlflowDatabaseReader : public Reader {
public:
    explicit MlflowDatabaseReader(RunFilter filter) : m_filter(std::move(filter)) {}

    Writing writing() const override { return Writing::Database; }

    /// Each query is short, since the script cannot write meanwhile.
    bool read(const OpenFile&, FindingsOfFile& findings) override
    {
        constexpr int busyTimeoutMs = 2000;
        try {
            SQLite::Database database(findings.path(), SQLite::OPEN_READONLY | SQLite::OPEN_NOMUTEX, busyTimeoutMs);
            const SQLite::Transaction snapshot(database);
            readRuns(database, findings);
            readParameters(database, findings);
            return readMetrics(database, findings);
        } catch (const SQLite::Exception&) { // MLflow is still making its tables, or it is some other database.
            return false;
        }
    }

private:
    struct Series {
        MlflowSteps steps;
        std::vector<CurvePoint>* points = nullptr; ///< Its place in the findings.
    };
    struct Run {
        std::string state; ///< Its name and status, as last reported.
        bool isNew = false;
        HashedByName<Series> series;
    };

    static std::string_view textOf(const SQLite::Column& column)
    {
        const char* text = column.getText();
        return {text, static_cast<size_t>(column.getBytes())};
    }

    void readRuns(const SQLite::Database& database, FindingsOfFile& findings)
    {
        SQLite::Statement runs(database, R"(
            SELECT run_uuid, name, status, start_time FROM runs WHERE lifecycle_stage IS NOT 'deleted'
            AND (?1 = '' OR run_uuid IN (SELECT run_uuid FROM tags WHERE key = ?2 AND value = ?1)) ORDER BY start_time)");
        SQLite::bind(runs, m_filter.job, RunFilter::jobTag);
        while (runs.executeStep()) {
            const std::string id = runs.getColumn(0).getString();
            const std::string name = runs.getColumn(1).getString();
            const std::string status = runs.getColumn(2).getString();
            Run& run = m_runs[id];
            for (auto& [key, series] : run.series)
                series.points = nullptr;
            run.isNew = runs.getColumn(3).getInt64() >= m_filter.sinceMs;
            if (!run.isNew || std::exchange(run.state, name + status) == name + status)
                continue;
            Findings& found = findings.of(CurveSource::Mlflow, id);
            found.title = name;
            if (isOneOf(status, {"FINISHED", "FAILED"}))
                found.exitCode = status == "FAILED" ? 1 : 0;
        }
    }

    void readParameters(const SQLite::Database& database, FindingsOfFile& findings)
    {
        SQLite::Statement rows(database, "SELECT rowid, run_uuid, key, value FROM params WHERE rowid > ? ORDER BY 1");
        rows.bind(1, m_lastParameter);
        while (rows.executeStep()) {
            m_lastParameter = rows.getColumn(0).getInt64();
            if (const auto run = m_runs.find(textOf(rows.getColumn(1))); run != m_runs.end() && run->second.isNew)
                findings.of(CurveSource::Mlflow, run->first)
                    .addParameter(rows.getColumn(2).getString(), textOf(rows.getColumn(3)));
        }
    }

    bool readMetrics(const SQLite::Database& database, FindingsOfFile& findings)
    {
        constexpr int mostRows = 100'000;
        SQLite::Statement rows(database, "SELECT rowid, run_uuid, key, timestamp, step, value, is_nan FROM metrics "
                                         "WHERE rowid > ? ORDER BY 1 LIMIT ?");
        SQLite::bind(rows, m_lastMetric, mostRows);
        int count = 0;
        for (; rows.executeStep(); ++count) {
            m_lastMetric = rows.getColumn(0).getInt64();
            const auto run = m_runs.find(textOf(rows.getColumn(1)));
            if (run == m_runs.end())
                continue;
            const std::string_view key = textOf(rows.getColumn(2));
            auto known = run->second.series.find(key);
            if (known == run->second.series.end())
                known = run->second.series.emplace(key, Series{}).first;
            Series& series = known->second;
            const long long step = series.steps.of(rows.getColumn(4).getInt64());
            const std::int64_t timeMs = rows.getColumn(3).getInt64();
            if (!run->second.isNew && timeMs < m_filter.sinceMs)
                continue;
            double value = rows.getColumn(6).getInt() != 0 ? NAN : rows.getColumn(5).getDouble();
            if (std::abs(value) == std::numeric_limits<double>::max()) // That is how it stores an infinity.
                value = std::copysign(HUGE_VAL, value);
            if (!series.points)
                series.points = &findings.of(CurveSource::Mlflow, run->first).curve(key);
            series.points->push_back({step, secondsOf(timeMs), value});
        }
        return count == mostRows;
    }

    RunFilter m_filter;
    ByName<Run> m_runs;
    std::int64_t m_lastParameter = 0;
    std::int64_t m_lastMetric = 0;
};

/// A line has the time, the value and the step.
class MlflowMetricReader : public LineScanner {
public:
    MlflowMetricReader(std::string run, std::string key) : m_run(std::move(run)), m_key(std::move(key)) {}

private:
    void takeLine(std::string_view line, const OpenFile&, FindingsOfFile& findings) override
    {
        std::array<std::optional<double>, 3> numbers;
        for (std::optional<double>& number : numbers) {
            line = trimmed(line);
            number = takeNumber(line);
        }
        const std::optional<long long> timeMs = asStep(numbers[0]);
        if (timeMs && numbers[1])
            findings.of(CurveSource::Mlflow, m_run)
                .curve(m_key)
                .push_back({m_steps.of(asStep(numbers[2]).value_or(0)), secondsOf(*timeMs), *numbers[1]});
    }

    std::string m_run;
    std::string m_key;
    MlflowSteps m_steps;
};

/// Reads a parameter, or without a key the run's `meta.yaml`.
class MlflowValueReader : public Reader {
public:
    MlflowValueReader(std::string run, std::string key) : m_run(std::move(run)), m_key(std::move(key)) {}

    Writing writing() const override { return Writing::Rewritten; }

    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        constexpr int finished = 3;
        constexpr int failed = 4;
        Findings& found = findings.of(CurveSource::Mlflow, m_run);
        const std::string text = file.read(0, 64 << 10);
        if (!m_key.empty()) {
            found.addParameter(m_key, text);
            return false;
        }
        try {
            const YAML::Node meta = YAML::Load(text);
            found.title = meta["run_name"].as<std::string>("");
            if (const int status = meta["status"].as<int>(0); status == finished || status == failed)
                found.exitCode = status - finished;
        } catch (const YAML::Exception&) { // It is half written.
            found.title.clear();
        }
        return false;
    }

private:
    std::string m_run;
    std::string m_key;
};

} // namespace

std::unique_ptr<Reader> makeMlflowDatabaseReader(RunFilter filter)
{
    return std::make_unique<MlflowDatabaseReader>(std::move(filter));
}

/// The path ends in `EXPERIMENT/RUN/metrics/KEY`, `EXPERIMENT/RUN/params/KEY` or `EXPERIMENT/RUN/meta.yaml`. Both
/// folders are named by their ids.
std::unique_ptr<Reader> makeMlflowFileReader(const std::string& path)
{
    const auto consistsOf = [](std::string_view name, std::string_view characters) {
        return !name.empty() && name.find_first_not_of(characters) == std::string_view::npos;
    };
    const std::vector<std::string_view> names = split(path, '/');
    for (size_t i = 1; i + 1 < names.size(); ++i) {
        if (names[i].size() != 32 || !consistsOf(names[i], "0123456789abcdef")
            || !consistsOf(names[i - 1], "0123456789"))
            continue;
        const std::string run(names[i]);
        const std::string key = i + 2 < names.size() ? path.substr(names[i + 2].data() - path.data()) : std::string();
        if (names[i + 1] == "metrics" && !key.empty())
            return std::make_unique<MlflowMetricReader>(run, key);
        if (names[i + 1] == (key.empty() ? "meta.yaml" : "params"))
            return std::make_unique<MlflowValueReader>(run, key);
    }
    return nullptr;
}

} // namespace ty::readers
