#pragma once

#include "app/server/curves/JobStores.h"
#include "models/results/LogCurves.h"
#include "models/results/LossCurve.h"

#include <mutex>

namespace ty::server {

/// One job's results, from its stores and its logs. It blocks on the disk, and any thread may call it.
class JobCurves {
public:
    struct Reading {
        std::optional<TrainingProgress> progress; ///< Unset unless it was wanted.
        std::optional<QString> divergence;
        QStringList warnings;
        QMap<QString, QString> runs; ///< By the path of each event file.
        CurveSet curves;
        QMap<QString, QString> parameters;
        QMap<QString, QString> provenance;
    };

    struct Wanted {
        bool progress = false;
        std::optional<QString> curvesSince;
        int attempt = 0; ///< An earlier one, to read the curves as they were at its end. One object serves one value.
    };

    explicit JobCurves(const JobFiles& files) : m_files(files), m_stores(files) {}

    /// Reads what is new.
    Reading read(Job job, const Wanted& wanted, const std::atomic_bool& cancelled);

private:
    struct Log {
        LogCurves curves;
        qint64 offset = 0;
        qint64 timeRecord = 0;
        bool isFinished = false;
    };

    Time startOf(const Attempt& attempt);
    void readLogs(const Job& job, const std::atomic_bool& cancelled);
    static void readLog(Log& log, const TaskFolder& folder, const Attempt& attempt, const std::atomic_bool& cancelled);

    std::mutex m_mutex;
    JobFiles m_files;
    JobStores m_stores;
    QStringList m_patterns;
    std::map<std::pair<int, QString>, Log> m_logs; ///< By attempt and task.
    std::map<int, Time> m_starts;                  ///< By attempt.
    CurveMerger m_merger;
    qsizetype m_checkedLosses = 0;
};

} // namespace ty::server
