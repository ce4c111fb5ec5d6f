#include "models/client/session/Doctor.h"

#include "models/core/Text.h"
#include "models/core/Version.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QStandardPaths>

namespace ty {
namespace {

using Findings = QList<Finding>;

Finding checkPrograms()
{
    const QString subject = Tr::tr("Installation");
    const QString folder = QCoreApplication::applicationDirPath();
    for (const char* name : {"trainyard-server", "trainyard-runner"}) {
        if (!QFileInfo(folder + '/' + name).isExecutable())
            return {subject, Health::Problem, Tr::tr("%1 is missing from %2, or cannot be run.").arg(name, folder),
                    Tr::tr("Install Trainyard again, and keep its programs together.")};
    }
    return {subject, Health::Ok, Tr::tr("Trainyard %1 in %2").arg(buildVersion, folder)};
}

Finding checkHelpers()
{
    QStringList missing;
    for (const char* name : {"bash", "curl", "git"}) {
        if (QStandardPaths::findExecutable(name).isEmpty())
            missing << name;
    }
    const QString subject = Tr::tr("Other programs");
    if (missing.isEmpty())
        return {subject, Health::Ok, Tr::tr("bash, curl and git are installed.")};
    return {subject, Health::Warning, Tr::tr("Not installed: %1.").arg(missing.join(", ")),
            Tr::tr("Install them with your package manager or conda. Environments need bash, downloads need curl, "
                   "and a job's commit needs git.")};
}

Finding checkServer(const ServerInfo& info, const ServerLocator& locator)
{
    const QString text = Tr::tr("Version %1, with its data in %2").arg(info.version, info.dataFolder);
    if (const std::optional<QString> advice = upgradeAdvice(buildVersion, info.version, locator.isPersonal()))
        return {Tr::tr("Server"), Health::Problem, text, *advice};
    if (info.machine.queuePaused)
        return {Tr::tr("Server"), Health::Warning, Tr::tr("The queue is paused, so no job starts."),
                Tr::tr("Run: trainctl queue resume")};
    return {Tr::tr("Server"), Health::Ok, text};
}

Finding checkDisk(const Result<DiskUse>& disk)
{
    const QString subject = Tr::tr("Disk");
    if (!disk)
        return {subject, Health::Problem, disk.error().message, Tr::tr("See server.log in the data folder.")};
    const QString text = Tr::tr("%1 free in %2").arg(formatSize(disk->freeBytes), disk->jobsFolder);
    if (disk->freeBytes >= 10 * GiB) // Room for one ready environment.
        return {subject, Health::Ok, text};
    return {subject, disk->freeBytes < GiB ? Health::Problem : Health::Warning, text,
            Tr::tr("Free space with trainctl disk clean, or choose a larger disk with trainctl disk folder.")};
}

Findings checkGpus(const Machine& machine)
{
    if (!machine.gpuProblem.isEmpty())
        return {{Tr::tr("GPUs"), Health::Problem, machine.gpuProblem,
                 Tr::tr("Run nvidia-smi to see the cause. After a driver update, restart the computer.")}};
    if (machine.gpus.isEmpty())
        return {{Tr::tr("GPUs"), Health::Ok, Tr::tr("None found, so jobs on this computer use the CPU.")}};
    Findings findings;
    for (const Gpu& gpu : machine.gpus) {
        const QString subject = Tr::tr("GPU %1").arg(gpu.index);
        if (gpu.isOffered())
            findings << Finding{subject, Health::Ok, gpu.name};
        else if (gpu.mode == GpuMode::Normal)
            findings << Finding{subject, Health::Warning,
                                Tr::tr("%1 uses it outside Trainyard, so no job gets it.").arg(gpu.outsidersText()),
                                Tr::tr("End that process, or run: trainctl nodes share %1").arg(gpu.index)};
        else
            findings << Finding{subject, Health::Warning, Tr::tr("It has been withdrawn, so no job gets it."),
                                Tr::tr("Run: trainctl nodes restore %1").arg(gpu.index)};
    }
    return findings;
}

/// The server checks a job in this environment, as it would at submission.
Async<Finding> checkEnvironment(Owner owner, Api& api, LibraryItem item)
{
    const QString subject = Tr::tr("Environment %1").arg(item.name);
    const JobSpec trial{.name = "doctor",
                        .project = item.project,
                        .environment = Environment{item.name},
                        .workdir = noFolder,
                        .command = {"true"}};
    const Result<JobPlan> plan = co_await api.plan(trial).on(owner);
    for (const FieldError& error : plan ? QList<FieldError>() : plan.error().fields) {
        if (error.field.startsWith("environment"))
            co_return Finding{subject, Health::Problem, error.message,
                              Tr::tr("Correct it with trainctl environment edit, or delete it.")};
    }
    co_return Finding{subject, Health::Ok,
                      item.software.isEmpty() ? Tr::tr("Ready") : item.software.mid(0, 3).join(", ")};
}

Async<Finding> checkCluster(Owner owner, Api& api, QString name)
{
    const QString subject = Tr::tr("Cluster %1").arg(name);
    const QString remedy = Tr::tr("To sign in, or to see each step, run: trainctl cluster test %1").arg(name);
    const Result<ClusterStatus> status = co_await api.testCluster(name).on(owner);
    if (!status)
        co_return Finding{subject, Health::Problem, status.error().firstMessage(), remedy};
    if (status->prompt)
        co_return Finding{subject, Health::Warning, Tr::tr("ssh asks for a password or a code."), remedy};
    if (const ClusterStep* failed = status->failedStep())
        co_return Finding{subject, Health::Problem, failed->message, remedy};
    if (status->state != ClusterState::Ready)
        co_return Finding{subject, Health::Problem, status->message, remedy};
    co_return Finding{subject, Health::Ok, status->inventory()};
}

bool isLocalEnvironment(const LibraryItem& item)
{
    if (item.kind != LibraryKind::Environment || item.builtIn || item.spec.hasRecipe())
        return false;
    const Environment& environment = *item.spec.environment;
    return environment.locations.isEmpty()
           || (!environment.path.isEmpty() && !environment.locations.values().contains(environment.path));
}

Async<Result<Findings>> examine(Owner owner, Api& api)
{
    Findings findings;
    if (api.locator().isPersonal())
        findings << checkPrograms() << checkHelpers();
    const Result<> started = co_await api.locator().ensureRunning().on(owner);
    Result<ServerInfo> info = started ? Result(ServerInfo{}) : started.error();
    if (started)
        info = co_await api.serverInfo().on(owner);
    if (!info) {
        const QString remedy = api.locator().isPersonal()
                                   ? Tr::tr("See server.log in %1.").arg(api.locator().data.path)
                                   : Tr::tr("Check the address and your network, or sign in again: trainctl login");
        findings << Finding{Tr::tr("Server"), Health::Problem, info.error().message, remedy};
        co_return findings;
    }
    findings << checkServer(*info, api.locator());
    findings << checkDisk(co_await api.disk().on(owner));
    findings << checkGpus(info->machine);

    const Result<Page<LibraryItem>> library = co_await api.wholeLibrary().on(owner);
    const QList<LibraryItem> items = library ? library->items : QList<LibraryItem>();
    for (const LibraryItem& item : items) {
        if (isLocalEnvironment(item))
            findings << co_await checkEnvironment(owner, api, item);
    }
    for (const LibraryItem& item : items) {
        if (item.kind == LibraryKind::Cluster && item.access.isCluster() && !info->member.whyNotWork())
            findings << co_await checkCluster(owner, api, item.name);
    }
    co_return findings;
}

} // namespace

Call<QList<Finding>> runDoctor(Api& api)
{
    return defer([&api](const Owner& owner) { return examine(owner, api); });
}

} // namespace ty
