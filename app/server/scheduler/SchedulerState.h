#pragma once

#include "models/domain/job/Job.h"
#include "models/domain/queue/QueueRules.h"

namespace ty::server {

struct GpuNeed {
    int count = 0;
    QString type;
};

/// What all tasks of a waiting job need at once.
struct ResourceRequest {
    Resources resources;
    QString gpuType;
    QList<GpuNeed> byTask; ///< Only if the tasks ask for different types.
    int port = 0;          ///< If the job fixes its master port.
    QString project;
    QString member;
    bool urgent = false;
    bool preemptible = false;
    std::optional<Duration> limit; ///< After this it is told to end.
    Duration grace{0};
    std::optional<Time> notBefore;

    /// Fills in only the resources and the port.
    static ResourceRequest of(const JobSpec& spec);
    static ResourceRequest of(const Job& job);
    bool canUse(const Gpu& gpu) const;
};

/// What a started job holds.
struct Allocation {
    Resources resources;
    QList<int> gpus;
    int port = 0;
    std::optional<Time> until; ///< A guess, which only the forecast takes.
    std::optional<Time> limit;
    Duration grace{0};
    Time since;
    QString job;
    QString project;
    QString member;
    bool yields = false; ///< An urgent job may preempt it.
    bool isLeaving = false;

    static Allocation of(const Job& job);
    static Allocation of(const ResourceRequest& request, const QList<int>& gpus, Time at);
};

/// All that the scheduler knows, apart from the queue itself.
struct SchedulerState {
    Machine machine; ///< Total capacity; reservations are not subtracted.
    QList<Allocation> allocations;
    QueueRules rules;
    Time at;

    /// The machine, with what the jobs hold reserved.
    Machine busy() const;
    Share shareOf(const Quota& quota) const;
    /// What a job lacks to start now.
    std::optional<QString> shortfall(const ResourceRequest& request) const;
};

/// The free GPUs that the job would get, which may be too few, in the order of its tasks.
QList<int> freeGpus(Machine machine, const ResourceRequest& request);

} // namespace ty::server
