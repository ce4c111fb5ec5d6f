#pragma once

#include "app/server/host/JobFiles.h"
#include "models/results/LogCurves.h"
#include "models/results/LossCurve.h"
#include "models/results/events/EventFiles.h"

#include <QSet>

#include <mutex>

namespace ty::server {

/// One job's curves, from its event files or else its logs. It blocks on the disk, and any thread may call it.
class JobCurves {
public:
    struct Reading {
        std::optional<TrainingProgress> progress; ///< Unset if the log has not been read for it.
        std::optional<QString> divergence;
        QStringList warnings;
        QMap<QString, QString> runs; ///< By the path of each event file.
        CurveSet curves;
    };

    struct Wanted {
        bool progress = false;
        std::optional<QString> curvesSince;
        int attempt = 0; ///< An earlier one, to read the curves as they were at its end. One object serves one value.
    };

    explicit JobCurves(JobFiles files) : m_files(std::move(files)) {}

    /// Reads what is new.
    Reading read(const Job& job, const Wanted& wanted, const std::atomic_bool& cancelled);

private:
    struct Log {
        LogCurves curves;
        qint64 offset = 0;
        qint64 timeRecord = 0;
        bool isFinished = false;
    };

    Reading readUpTo(const Job& job, const Wanted& wanted, const std::atomic_bool& cancelled);
    Time startOf(const Attempt& attempt);
    QStringList newlyListedFiles(const Job& job, const Attempt& attempt);
    bool isFromLaterAttempt(const QString& path) const;
    void findEventFiles(const Job& job);
    void addEventFile(const Job& job, const QString& path);
    void readLogs(const Job& job, bool onlyLatest, const std::atomic_bool& cancelled);
    static void readLog(Log& log, const TaskFolder& folder, const Attempt& attempt, const std::atomic_bool& cancelled);

    std::mutex m_mutex;
    JobFiles m_files;
    EventFiles m_eventFiles;
    QHash<QString, qint64> m_listedBytes;    ///< Of each runner's list.
    QHash<QString, std::string> m_keptFiles; ///< By the path of each listed event file.
    QHash<QString, QString> m_runOfFolder;
    /// Only for an earlier attempt: when the next one was queued, and the event files that later ones have listed.
    std::optional<Time> m_until;
    QSet<QString> m_laterFiles;
    int m_walkedAfter = -1; ///< How many attempts had ended when the outputs were last walked.
    QStringList m_patterns;
    std::map<std::pair<int, QString>, Log> m_logs; ///< By attempt and task.
    std::map<int, Time> m_starts;                  ///< By attempt.
    CurveMerger m_merger;
    qsizetype m_checkedLosses = 0;
};

} // namespace ty::server
