#pragma once

#include "app/server/curves/JobCurves.h"
#include "app/server/jobs/lifecycle/JobRepository.h"
#include "models/core/Background.h"

#include <QTimer>

namespace ty::server {

/// Keeps the curves of running jobs up to date, for their progress and their health, and reads any job's on request.
class CurveService : public QObject {
    Q_OBJECT
public:
    CurveService(JobRepository& repository, const JobStore& store, JobFiles files);

    /// `shape` turns the reading into the answer, still on the worker thread.
    template <class Shape>
    auto read(const Job& job, const JobCurves::Wanted& wanted, Shape shape)
    {
        return inBackground([=, curves = curvesOf(job.id, wanted.attempt)](const Cancelled& cancelled) {
            return shape(curves->read(job, wanted, cancelled));
        });
    }

    /// For a job whose store has been replaced.
    void forget(const QString& id) { m_held.remove(id); }
    Result<Job> setPatterns(Job job, const QStringList& patterns);

signals:
    void eventFilesChanged(const QString& id);

private:
    using Steady = std::chrono::steady_clock; ///< The clock on the wall may be set back.
    using SteadyTime = Steady::time_point;

    struct Held {
        std::shared_ptr<JobCurves> curves;
        SteadyTime usedAt;
    };
    struct Followed {
        int attempt = 0;
        bool isReading = false;
        JobStatus status = JobStatus::Queued; ///< When the pauses were read.
        Pace::Pauses pauses;
        SteadyTime nextAt;
        SteadyTime gpusCheckedAt = Steady::now();
        qsizetype eventFiles = 0;
    };

    std::shared_ptr<JobCurves> curvesOf(const QString& id, int attempt = 0);
    void keepFigures(const Job& job, int attempt);
    void follow(const Job& job);
    void tick();
    void refresh(const Job& job);
    void take(const Job& read, const JobCurves::Reading& reading);
    void checkGpus(const Job& job);
    void warn(const Job& job, const QString& code, const QString& message);

    JobRepository& m_repository;
    const JobStore& m_store;
    JobFiles m_files;
    Duration m_idleAfter;
    QHash<QString, Held> m_held;
    QHash<QString, Followed> m_followed;
    QTimer m_timer;
};

} // namespace ty::server
