#include "app/server/engines/launch/TaskOrders.h"

#include "app/common/protocol/Cluster.h"
#include "app/common/system/ProcessScope.h"
#include "app/server/engines/launch/Provisioning.h"
#include "app/server/host/LogFolders.h"
#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"
#include "models/domain/launch/CommandLine.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QResource>
#include <QtEndian>

namespace ty::server {
namespace {

/// On one computer, mpirun starts the ranks itself. An MPI worker then only holds their resources.
constexpr auto idleMpiWorker = "echo 'The ranks of this worker run under launcher-0, whose log has their output.'\n"
                               "while :; do sleep 86400; done";

/// A rank that raises waits in MPI_Finalize for ever, unless mpi4py runs the script and aborts the others.
Invocation abortingOnError(Invocation invocation, const JobSpec& spec)
{
    if (spec.deployment.value_or(Deployment{}).type == DeploymentType::Mpi
        && spec.startupFile.endsWith(".py", Qt::CaseInsensitive))
        invocation.script = R"(python3 -c 'import mpi4py' 2>/dev/null || exec "$@"
ranks=$3; shift 4; exec mpirun -np "$ranks" python3 -m mpi4py "$@")";
    return invocation;
}

/// A container starts with its image's variables.
QList<Variable> baseVariables(const JobSpec& spec, const JobFiles& files, const Account& account)
{
    QList<Variable> own = spec.isInContainer() ? QList<Variable>{{"USER", account.name()}} : account.loginVariables();
    if (!spec.isInContainer() && !spec.isOnCluster() && !files.accounts->isTeam())
        own << Variable{"TRAINYARD_HOME", files.data.path};
    return own + QList<Variable>{{"PYTHONUNBUFFERED", "1"}};
}

QList<Variable> jobVariables(const Job& job, const JobFolders& folders)
{
    const CheckpointPolicy checkpoints = job.spec.checkpointPolicy();
    QList<Variable> variables{
        {"TRAINYARD_JOB_ID", job.id},
        {"TRAINYARD_JOB_NAME", job.spec.name},
        {"TRAINYARD_ATTEMPT", QString::number(job.current().number)},
        {"TRAINYARD_OUTPUT_DIR", job.outputFolder},
        {"TRAINYARD_CHECKPOINT_DIR", job.checkpointFolder},
        {"TRAINYARD_CHECKPOINT_FREQUENCY",
         checkpoints.enabled == false ? "off" : keyOf(checkpoints.frequency.value_or(CheckpointFrequency::Epoch))},
        // CUDA's own order is fastest first. This one is nvidia-smi's.
        {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}};
    if (!checkpoints.from.isEmpty())
        variables << Variable{"TRAINYARD_CHECKPOINT_FROM",
                              job.checkpointFolder + '/' + checkpoints.from.section('/', -1)};
    if (!job.spec.baseModel.isEmpty())
        variables << Variable{"TRAINYARD_BASE_MODEL", job.spec.baseModel};
    for (const DataSource& source : job.spec.dataSources()) {
        for (const QString& name : source.names())
            variables << Variable{dataVariable(name), dataPathOf(source, folders)};
    }
    return variables;
}

/// What the task's own processes may use. A launcher's are the ranks of all workers.
Compute usableBy(const QList<PlannedTask>& tasks, qsizetype task)
{
    if (tasks.value(task).role != Role::Launcher)
        return tasks.value(task).compute;
    Compute all{.resources = totalOf(tasks)};
    for (const PlannedTask& other : tasks)
        all.sharedMemory += other.compute.sharedMemory;
    return all;
}

std::string pythonFile(const QString& name)
{
    return QResource(":/python/" + name).uncompressedData().toStdString();
}

void addRankChecks(run::Launch& launch, qsizetype tasks)
{
    launch.variables.emplace_back("_TRAINYARD_TASKS", std::to_string(tasks));
    launch.files["python/ranks/trainyard_ranks.py"] = pythonFile("trainyard_ranks.py");
    const std::string package = "python/ranks/trainyard_ranks-1.dist-info/";
    launch.files[package + "METADATA"] = "Metadata-Version: 2.1\nName: trainyard-ranks\nVersion: 1\n";
    launch.files[package + "entry_points.txt"] = R"([lightning.pytorch.callbacks_factory]
trainyard = trainyard_ranks:lightning_callbacks
[pytorch_lightning.callbacks_factory]
trainyard = trainyard_ranks:pytorch_lightning_callbacks
)";
}

/// A script that is not told the checkpoint's path looks for it where the job that it comes from had saved it.
QString formerPlaceOf(const Job& job)
{
    static const QRegularExpression inJob(R"(.*/j-[0-9a-f]{12}(?:-\d+)?/((work|output)/.+))");
    const QRegularExpressionMatch match = inJob.match(job.spec.checkpointPolicy().from);
    const bool isTold = job.spec.resume.isEmpty() || job.spec.resume.join(' ').contains(run::checkpointPlaceholder);
    if (isTold || !match.hasMatch() || (match.captured(2) == "work" && !job.spec.workdir.isEmpty()))
        return {};
    return job.outputFolder.section('/', 0, -2) + '/' + match.captured(1);
}

run::Duty runnerDuty(Duty duty)
{
    if (duty == Duty::Works)
        return run::Duty::Works;
    if (duty == Duty::Serves)
        return run::Duty::Serves;
    return run::Duty::WorksOrIdles;
}

} // namespace

quint64 markerOf(const Job& job, const QString& task)
{
    const TaskKey first{job.id, job.firstOfRestarts(), task};
    const QByteArray digest = QCryptographicHash::hash(first.toString().toUtf8(), QCryptographicHash::Sha256);
    return sys::ProcessScope::markerFrom(qFromLittleEndian<quint64>(digest.constData())) + job.restartsUsed();
}

TaskOrders::TaskOrders(const Job& job, const JobFiles& files, const Account& account)
    : m_job(job), m_files(files), m_account(account), m_planned(job.spec.tasks()),
      m_rendezvous{.jobId = job.id,
                   .type = job.spec.deployment.value_or(Deployment{}).type,
                   .masterPort = job.current().masterPort}
{
    const QList<Task>& tasks = job.current().tasks;
    const bool isOneNode = std::ranges::count(tasks, tasks.value(0).node, &Task::node) == tasks.size();
    const QString loopback = m_rendezvous.type == DeploymentType::Mpi ? "localhost" : "127.0.0.1";
    for (qsizetype i = 0; i < tasks.size(); ++i)
        m_rendezvous.tasks << Placement{m_planned.value(i), isOneNode ? loopback : tasks[i].node, tasks[i].port};
}

QList<int> TaskOrders::gpusOf(qsizetype task) const
{
    const QList<Task>& tasks = m_job.current().tasks;
    QList<int> gpus;
    for (const Task& holder : m_planned[task].role == Role::Launcher ? tasks : tasks.sliced(task, 1))
        gpus << holder.gpus;
    return gpus;
}

/// The job's own variables win over those of the rendezvous.
QList<Variable> TaskOrders::variablesOf(qsizetype task, const TaskFolder& folder) const
{
    Rendezvous rendezvous = m_rendezvous;
    rendezvous.hostFileFolder = fromUtf8(folder.path);
    QList<Variable> variables = rendezvous.variablesOf(task);
    // Otherwise Gloo and NCCL would go by the host's name, which need not resolve, and listen on the network.
    if (m_planned.size() > 1 && m_rendezvous.tasks.first().host == "127.0.0.1")
        variables << Variable{"GLOO_SOCKET_IFNAME", "lo"} << Variable{"NCCL_SOCKET_IFNAME", "lo"};
    variables.removeIf(
        [this](const Variable& given) { return std::ranges::count(m_job.spec.env, given.name, &Variable::name) > 0; });

    QStringList gpus; // A container has only its own, and numbers them from 0.
    for (const int index : gpusOf(task))
        gpus << QString::number(m_job.spec.isInContainer() ? gpus.size() : index);
    return variables + m_job.spec.env + jobVariables(m_job, m_files.foldersOf(m_job))
           + QList<Variable>{{"TRAINYARD_TASK", m_planned[task].name()}, {"CUDA_VISIBLE_DEVICES", gpus.join(',')}};
}

void TaskOrders::addFolders(run::Launch& launch) const
{
    const JobSpec& spec = m_job.spec;
    launch.workdir = spec.startFolder(m_job.workFolder).toStdString();
    launch.foldersToMake = launch.ownFolders = {m_job.outputFolder.toStdString(), m_job.checkpointFolder.toStdString()};
    for (const Output& output : spec.outputs) {
        if (output.from.startsWith("{output}/") && output.from.endsWith('/'))
            launch.foldersToMake.push_back(
                QDir::cleanPath(m_job.outputFolder + '/' + output.from.section('/', 1)).toStdString());
    }
    if (!spec.snapshot.isEmpty()) {
        launch.codeSource = m_files.snapshot(spec.snapshot).toStdString();
        launch.codeTarget = m_job.workFolder.toStdString();
        if (spec.code.as<LocalPath>())
            launch.codeOrigin = spec.code.folder().toStdString();
    } else if (spec.workdir.isEmpty()) {
        launch.foldersToMake.push_back(launch.workdir);
    }
    (spec.workdir.isEmpty() ? launch.ownFolders : launch.sharedFolders).push_back(launch.ownFolder());
    for (const QString& folder : namedLogFolders(m_job, m_account.home())) {
        if (!folder.startsWith(m_files.homeOf(m_job)))
            launch.sharedFolders.push_back(folder.toStdString());
    }
    if (spec.isInContainer() && isAbsolute(spec.logdir)) // A folder that is made is also mounted.
        launch.foldersToMake.push_back(spec.logdir.toStdString());
    for (const PlannedTask& task : m_planned)
        launch.storageBytes += task.compute.storage;
}

void TaskOrders::addLifeCycle(run::Launch& launch) const
{
    const JobSpec& spec = m_job.spec;
    const Allowance allowance = Allowance::of(m_job);
    launch.stopGraceMs = spec.stopGrace.value_or(defaultStopGrace).count();
    launch.timeLimitMs = allowance.running.value_or(Duration(0)).count();
    launch.costLimitMs = allowance.holding.value_or(Duration(0)).count();
    launch.idleTimeoutMs = spec.idleTimeout.value_or(Duration(0)).count();
    launch.filesFrom = spec.filesFrom.toStdString();
    launch.restartsLeft = spec.maxRestarts.value_or(0) - m_job.restartsUsed();
    for (const PlannedTask& task : m_planned.size() > 1 ? m_planned : QList<PlannedTask>())
        launch.team.push_back({task.name().toStdString(), runnerDuty(task.duty)});
    if (const CheckpointPolicy policy = spec.checkpointPolicy(); launch.leads)
        launch.checkpoints = {m_job.checkpointFolder.toStdString(), policy.keep.value_or(0), policy.from.toStdString(),
                              formerPlaceOf(m_job).toStdString()};
    for (const QString& argument : spec.resume)
        launch.resume.push_back(argument.toStdString());
}

TaskOrder TaskOrders::orderFor(qsizetype task) const
{
    const JobSpec& spec = m_job.spec;
    const TaskKey key{m_job.id, m_job.current().number, m_planned[task].name()};
    const TaskFolder folder{m_files.runFolderAtWork(m_job, key), &m_account};
    const bool idles = m_rendezvous.type == DeploymentType::Mpi && m_planned[task].role == Role::Worker;
    const Invocation invocation =
        idles ? Invocation{idleMpiWorker} : abortingOnError(invocationOf(spec, m_files.foldersOf(m_job)), spec);
    const Environment environment = spec.environment.value_or(Environment{});
    const QList<int> gpus = gpusOf(task);

    run::Launch launch{.id = key.toString().toStdString(),
                       .script = invocation.script.toStdString(),
                       .environmentKind = keyOf(environment.kind.value_or(EnvironmentKind::Host)).toStdString(),
                       .environmentPath = environment.path.toStdString(),
                       .baseVariables = asBytes(baseVariables(spec, m_files, m_account)),
                       .variables = asBytes(variablesOf(task, folder)),
                       .umask = spec.shell.value_or(CallerShell{}).umask.value_or(022) & 077,
                       .gpus = {gpus.begin(), gpus.end()},
                       .marker = markerOf(m_job, key.task),
                       .hasSecrets = hasSecrets(spec),
                       .job = m_job.id.toStdString(),
                       .attempt = key.attempt,
                       .task = key.task.toStdString(),
                       .leads = task == 0};
    for (const QString& argument : invocation.arguments)
        launch.arguments.push_back(argument.toStdString());
    const QMap<QString, QString> hostFiles = m_rendezvous.hostFiles();
    for (const auto& [name, text] : hostFiles.asKeyValueRange())
        launch.files[name.toStdString()] = text.toStdString();
    if (m_planned.size() > 1
        && (m_rendezvous.type == DeploymentType::MasterWorker || m_rendezvous.type == DeploymentType::Collective
            || m_rendezvous.type == DeploymentType::ServerWorker))
        addRankChecks(launch, m_planned.size());
    launch.files[run::pythonHookFile] = pythonFile("sitecustomize.py");
    launch.files["python/trainyard_recording.py"] = pythonFile("trainyard_recording.py");
    addFolders(launch);
    addLifeCycle(launch);
    addProvisions(launch, m_job, usableBy(m_planned, task), m_files, m_account);
    return {m_job.id, folder, launch};
}

void routeMpiThrough(run::Launch& launch, const std::string& mailbox, const QString& runner, bool hostsRanks)
{
    const std::string agent = mailbox + '/' + run::mpiAgentName;
    // The job's own variables come later, and win.
    launch.variables.insert(launch.variables.begin(), {{run::mpiMailboxVariable, mailbox},
                                                       {"OMPI_MCA_plm_rsh_agent", agent},
                                                       {"OMPI_MCA_plm_rsh_no_tree_spawn", "1"},
                                                       {"PRTE_MCA_plm_ssh_agent", agent},
                                                       {"PRTE_MCA_plm_ssh_no_tree_spawn", "1"},
                                                       {"HYDRA_LAUNCHER", "rsh"},
                                                       {"HYDRA_LAUNCHER_EXEC", agent},
                                                       {"I_MPI_HYDRA_BOOTSTRAP", "rsh"},
                                                       {"I_MPI_HYDRA_BOOTSTRAP_EXEC", agent}});
    if (hostsRanks)
        launch.script = ("echo 'Ranks run here, and the log of launcher-0 has their output.'\nexec "
                         + shellQuote(runner) + " mpi-host")
                            .toStdString();
}

QList<SampledTask> sampledTasks(const Job& job, const Attempt& attempt, const JobFiles& files)
{
    const QList<PlannedTask> planned = job.spec.tasks();
    QList<SampledTask> tasks;
    for (const Task& task : attempt.tasks)
        tasks << SampledTask{files.runFolder({job.id, attempt.number, task.name}), task.name, task.gpus,
                             usableBy(planned, tasks.size()).resources.value_or(Resources{})};
    return tasks;
}

bool hasSecrets(const JobSpec& spec)
{
    return spec.shell || !hiddenParameters(spec).isEmpty() || std::ranges::any_of(referencesOf(spec), isTaskCredential);
}

QList<Parameter> hiddenParameters(const JobSpec& spec)
{
    QList<Parameter> hidden = spec.parameters;
    hidden.removeIf(
        [&spec](const Parameter& parameter) { return !spec.isSensitive(parameter.name) || parameter.isFlag(); });
    return hidden;
}

/// A webhook's credential is for the server alone.
bool isTaskCredential(const Reference& reference)
{
    return reference.kind == LibraryKind::Credential && !reference.field.startsWith("webhooks");
}

} // namespace ty::server
