#pragma once

#include "app/common/protocol/Launch.h"
#include "app/server/host/Account.h"
#include "app/server/host/JobFiles.h"
#include "app/server/telemetry/MetricReader.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/library/Library.h"

namespace ty::server {

/// What the server wants of one task.
struct TaskOrder {
    QString jobId;
    TaskFolder folder;
    run::Launch launch;
    /// Go to the runner's standard input, if the launch has any. An error keeps a task from starting.
    Result<run::Secrets> secrets;
};

/// The orders for the tasks of a job's current attempt. The same job always gives the same launch ids and markers,
/// which are also those that runners give themselves when they restart.
class TaskOrders {
public:
    /// `account` is the one where the job runs.
    TaskOrders(const Job& job, const JobFiles& files, const Account& account);

    TaskOrder orderFor(qsizetype task) const;

private:
    QList<int> gpusOf(qsizetype task) const;
    QList<Variable> variablesOf(qsizetype task, const TaskFolder& folder) const;
    void addFolders(run::Launch& launch) const;
    void addLifeCycle(run::Launch& launch) const;

    const Job& m_job;
    const JobFiles& m_files;
    const Account& m_account;
    QList<PlannedTask> m_planned;
    Rendezvous m_rendezvous;
};

/// What the processes of a task of the job's current attempt are known by.
quint64 markerOf(const Job& job, const QString& task);

/// Where an attempt's samples are, and what each of its tasks may use.
QList<SampledTask> sampledTasks(const Job& job, const Attempt& attempt, const JobFiles& files);

/// Makes mpirun reach other hosts through the runner's mailbox, in place of ssh. A task that `hostsRanks` runs what
/// arrives there.
void routeMpiThrough(run::Launch& launch, const std::string& mailbox, const QString& runner, bool hostsRanks);

bool hasSecrets(const JobSpec& spec);

QList<Parameter> hiddenParameters(const JobSpec& spec);
bool isTaskCredential(const Reference& reference);

} // namespace ty::server
