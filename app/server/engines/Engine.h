#pragma once

#include "app/server/host/Account.h"
#include "models/domain/job/JobStatus.h"
#include "models/domain/spec/Resources.h"

#include <QMap>
#include <QObject>
#include <QSet>

namespace ty::server {

/// What the server wants of one task.
struct TaskOrder {
    QString jobId;
    TaskFolder folder;
    run::Launch launch;
    bool stop = false;
    bool pause = false;
    /// Go to the runner's standard input, if the launch has any. An error keeps a task from starting.
    Result<run::Secrets> secrets;
    bool skipsGrace = false;
};

/// What is known of one task. Each report holds all the facts so far, so a lost one does no harm.
struct TaskReport {
    enum class End {
        Recorded, ///< The runner wrote `result`.
        RunnerLost,
        Rebooted,
        NoRunner, ///< See `problem`.
    };

    QString jobId;
    std::string launchId;
    std::vector<run::Event> events;
    run::Progress progress;
    bool isPaused = false;
    /// How the task ended, while its runner still waits for the other tasks.
    std::optional<run::TaskResult> exit;
    /// Set only once no process of the task is left.
    std::optional<End> end;
    run::TaskResult result;
    QString problem;

    // From a cluster.
    QString node;
    QList<int> gpus;
    bool isSuspended = false;
    std::optional<Reason> imposed; ///< Why the whole job has ended, whatever its tasks made of that.

    const run::Event* find(run::EventType type) const
    {
        const auto found = std::ranges::find(events, type, &run::Event::type);
        return found == events.end() ? nullptr : &*found;
    }
};

/// From the text of `events.jsonl`, whose last line may be unfinished.
std::vector<run::Event> eventsIn(const std::string& lines);

/// Keeps the server's copy of some run folders up to date, and says what happens in them.
class TaskReporter : public QObject {
    Q_OBJECT

signals:
    void reported(const ty::server::TaskReport& report);
    void logGrew(const QString& jobId);
    void samplesGrew(const QString& jobId);
};

/// Starts runners for the tasks that Trainyard's own queue has placed.
class Engine : public TaskReporter {
    Q_OBJECT
public:
    /// With nothing reserved.
    virtual Machine machine() const = 0;
    /// Ports on which tasks can listen, and none of `taken`.
    virtual QList<int> freePorts(qsizetype count, const QSet<int>& taken) const = 0;

    /// The compute processes on each GPU, whoever started them. Calls back later, unless `owner` is gone by then.
    virtual void findGpuProcesses(QObject* owner,
                                  const std::function<void(const QMap<int, QList<GpuProcess>>&)>& done) const = 0;

    /// Makes the order true, and reports on the task until it has ended. It may be repeated, also by a later server:
    /// a task that was already launched is found, and never launched twice.
    virtual void ensure(const TaskOrder& order) = 0;

signals:
    void machineChanged();
};

} // namespace ty::server
