#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/host/Account.h"
#include "app/server/jobs/JobFiles.h"
#include "app/server/telemetry/MetricReader.h"
#include "models/domain/Rendezvous.h"

namespace ty::server {

/// The orders for the tasks of a job's current attempt. The same job always gives the same launch ids and markers,
/// which are also those that runners give themselves when they restart.
class TaskOrders {
public:
    TaskOrders(const Job& job, const JobFiles& files);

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

/// Where an attempt's samples are, and what each of its tasks may use.
QList<SampledTask> sampledTasks(const Job& job, const Attempt& attempt, const JobFiles& files);

} // namespace ty::server
