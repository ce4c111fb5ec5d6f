#include "app/cli/support/Submitting.h"

#include "app/cli/support/Output.h"
#include "app/cli/support/Prompt.h"
#include "models/client/platform/System.h"
#include "models/client/transfer/Placement.h"
#include "models/client/transfer/Submit.h"
#include "models/core/Paths.h"
#include "models/domain/launch/CallerShell.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/JobFields.h"
#include "models/presentation/EstimateDetails.h"
#include "models/snapshot/CodeFolder.h"
#include "models/snapshot/Project.h"

#include "models/domain/job/JobWorkspace.h"
#include <QRegularExpression>

namespace ty::cli {
namespace {

/// This process's umask and variables, less those of the login session. Warns of variables that it cannot pass on.
CallerShell ownShell()
{
    QStringList variables;
    QStringList garbled;
    for (const QByteArray& variable : ownVariables()) {
        if (isUtf8(variable.toStdString()))
            variables << QString::fromUtf8(variable);
        else
            garbled << QString::fromUtf8(variable);
    }
    for (const QString& variable : withoutSession(garbled))
        printWarning(Tr::tr("The job does not get %1, which is not valid UTF-8.").arg(variable.section('=', 0, 0)));

    return {withoutSession(variables), ownUmask()};
}

QString placeOf(const JobSpec& spec)
{
    if (spec.code.isEmpty())
        return spec.hasFolder() ? spec.workdir : Tr::tr("an empty folder");
    if (spec.startIn.isEmpty())
        return Tr::tr("a copy of %1").arg(spec.code.text());
    return Tr::tr("%1, in a copy of %2").arg(spec.startIn, spec.code.text());
}

void printPlan(const JobPlan& plan)
{
    const JobSpec& spec = plan.spec;
    QStringList names;
    QStringList commands;
    for (const PlannedJob& job : plan.sweep.isEmpty() ? QList<PlannedJob>{{spec.name, plan.commandLine}} : plan.sweep) {
        names << job.name;
        commands << job.commandLine;
    }
    QList<QStringList> rows{
        {Tr::tr("Name"), names.join('\n')}, {Tr::tr("Would run"), commands.join('\n')}, {Tr::tr("In"), placeOf(spec)}};
    rows << rowsOf(setUpDetails({.id = "ID", .spec = spec}));
    rows << rowsOf(estimateDetails(plan.estimate, plan.wait ? JobStatus::Queued : JobStatus::Running));
    if (plan.modelMemory)
        rows << QStringList{Tr::tr("Model needs"),
                            (spec.resources().gpus > 0 ? Tr::tr("About %1 on each GPU") : Tr::tr("About %1"))
                                .arg(formatSize(*plan.modelMemory))};
    printTable(rows << QStringList{
                   Tr::tr("Start"),
                   plan.wait.value_or(spec.isOnCluster() ? Tr::tr("When the cluster has room.") : Tr::tr("At once."))});
    if (!plan.script.isEmpty())
        printLine('\n' + plan.script.trimmed());
    if (!plan.warning.isEmpty())
        printWarning(plan.warning);
}

/// Says how to bring to the cluster what is missing there.
Error withRemedies(Session& session, const JobSpec& spec, const Error& error)
{
    static const QRegularExpression dataPath(R"(^data\[(\d+)\]\.path\z)");
    if (!spec.isOnCluster() || error.fields.isEmpty())
        return error;
    const Library library = libraryFor(session, spec);
    QList<FieldError> errors;
    const JobSpec job = library.resolve(spec, errors);
    const QString cluster = shellQuote(job.cluster);
    const LibraryItem* place = library.find(LibraryKind::Cluster, job.cluster);
    if (!place || !place->access.capabilities().hasSharedDisk)
        return error;
    const QString environment = job.environment.value_or(Environment{}).name;
    errors = error.fields;
    for (FieldError& problem : errors) {
        const QRegularExpressionMatch data = dataPath.match(problem.field);
        const QString source = job.dataSources().value(data.captured(1).toInt()).name;
        if (data.hasMatch() && library.find(LibraryKind::Data, source, job.project))
            problem.message += Tr::tr("\n  Upload it: trainctl data upload %1 --cluster %2\n  Or say where it is: "
                                      "trainctl data edit %1 --at %2=PATH")
                                   .arg(shellQuote(source), cluster);
        else if (data.hasMatch())
            problem.message += Tr::tr("\n  Upload it: trainctl upload FOLDER PATH --cluster %1").arg(cluster);
        else if (problem.field == "environment.path")
            problem.message += Tr::tr("\n  Build it: trainctl environment build %1 environment.yml --cluster %2\n  Or "
                                      "say where it is: trainctl environment edit %1 --at %2=PATH")
                                   .arg(shellQuote(environment.isEmpty() ? "NAME" : environment), cluster);
    }
    return Error::at(errors, error.code);
}

/// What a script may miss in its copy of the code, and what other users can see.
void printWarnings(Session& session, const JobSpec& spec)
{
    const bool hasOwnCode = spec.code.as<LocalPath>();
    if (hasOwnCode && isNoProject(spec.code.text()))
        printNote(Tr::tr("%1 is not copied as a whole. The job gets only what its command names, with the scripts "
                         "beside that.")
                      .arg(spec.code.text()));
    if (hasOwnCode && (!session.api().locator().isPersonal() || hasOwnDisk(libraryFor(session, spec), spec.cluster))) {
        QStringList staying;
        for (const BulkyEntry& entry : bulkyEntries(CodeFolder::of(spec, CodeFolder::Use::Elsewhere))) {
            if (entry.kind != BulkyEntry::Kind::Results && staying.size() < 5)
                staying << inQuotes(entry.path);
        }
        if (!staying.isEmpty())
            printNote(Tr::tr("Large data and keys are not sent: %1. The job finds them only if its computer "
                             "has the same paths. Otherwise make them a data source or a credential.")
                          .arg(staying.join(", ")));
    }
    if (std::ranges::any_of(spec.parameters, [&](const Parameter& p) { return spec.isSensitive(p.name); }))
        printNote(sensitiveWarning());
}

void printHints(Session& session, const Job& job)
{
    printLine(Tr::tr("Submitted %1.").arg(inQuotes(job.group.isEmpty() ? job.spec.name : job.groupName))
                  + (job.status() == JobStatus::Queued ? ' ' + job.current().reason.text : QString()),
              stderr);
    const QString place = job.spec.isOnCluster() ? Tr::tr(" on %1").arg(job.spec.cluster) : QString();
    if (!job.group.isEmpty() && job.spec.workdir.isEmpty())
        printLine(Tr::tr("Each job has a folder of its own%1, which “trainctl path JOB” prints.").arg(place), stderr);
    else if (job.spec.workdir.isEmpty())
        printLine(Tr::tr("Its folder%1 is %2").arg(place, job.workFolder), stderr);
    if (job.spec.templateName == workspaceTemplate)
        printLine(Tr::tr("Once it runs, use “trainctl connect %1” for a shell, add “--tool jupyterlab” for a notebook, "
                         "or see “trainctl ssh --config” for VS Code.")
                      .arg(shellQuote(job.spec.name)),
                  stderr);
    if (const Result<ServerInfo> info = session.api().serverInfo().wait();
        info && !job.spec.isOnCluster() && !info->machine.gpus.isEmpty() && totalOf(job.spec.tasks()).gpus == 0)
        printLine(Tr::tr("It asked for no GPU, so it sees none. Ask with --gpus, or compute.gpus in a job file."),
                  stderr);
}

} // namespace

Submitting Submitting::declare(Command& command)
{
    KeyOptions keys;
    keys.add(command, "--cluster NAME", "cluster", "The cluster to run on (default: the server's computer)");
    keys.add(command, "--partition NAME", "slurm.partition", "The Slurm partition");
    keys.add(command, "--account NAME", "slurm.account", "The Slurm account to charge");
    keys.add(command, "--qos NAME", "slurm.qos", "The Slurm quality of service");
    keys.add(command, "--constraint FEATURES", "slurm.constraint", "Features that Slurm's nodes must have");
    keys.add(command, "--nodes N", "slurm.nodes", "Over how many of Slurm's nodes the tasks are spread");
    keys.addSlurmLists(command, "slurm.");
    keys.add(command, "--priority-class NAME", "kubernetes.priorityClass", "The Kubernetes priority class");
    keys.add(command, "--queue NAME", "kubernetes.queue", "The Kueue queue, on Kubernetes");
    keys.add(command, "--pull-secret NAME", "kubernetes.pullSecret",
             "An image pull secret of the Kubernetes namespace");
    keys.add(command, "--runtime-class NAME", "kubernetes.runtimeClass", "Kubernetes runtime class, such as nvidia");
    keys.add(command, "--node-selector LABELS", "kubernetes.nodeSelector",
             "Labels that Kubernetes' nodes must have, as a=1,b=2");
    keys.add(command, "--tolerations LIST", "kubernetes.tolerations", "Kubernetes taints to tolerate, with commas");
    return {command.flag("--dry-run", "Check the job and show what would run, without creating it"),
            command.flag("-f,--follow", "Print the log until the job ends, and exit 0 only if it completed"),
            command.json(), keys};
}

Result<JobSpec> Submitting::placement() const
{
    return readJobSpec(placeKeys.changed(DocumentNode::map()));
}

Result<int> Submitting::submit(Session& session, JobSpec spec, const QString& folder, Naming naming) const
{
    if (follow && json)
        return followWithJson();
    TRY(session.connect());
    Api& api = session.api();
    const bool isHere = api.locator().isPersonal();
    if (spec.filesFrom.isEmpty() || !spec.shell) // A workspace on another job has that one's.
        spec.shell = isHere ? ownShell() : portablePart(ownShell());
    if (dryRun) {
        if (const auto free = naming == Naming::FirstFree ? api.freeName(spec.project, spec.name).wait() : Error{})
            spec.name = free->name;
        if (!isHere) {
            const Result<ServerInfo> server = api.serverInfo().wait();
            const Result<Page<LibraryItem>> library = api.wholeLibrary().wait();
            if (server && library)
                spec = withCodeToUpload(spec, {library->items}, server->member, folder);
        }
        const Result<JobPlan> plan = api.plan(spec, isHere ? folder : QString()).wait();
        if (!plan)
            return withRemedies(session, spec, plan.error());
        printWarnings(session, plan->spec);
        printTextOrJson(json, *plan, printPlan);
        return 0;
    }
    StatusLine line;
    const SubmitProgress progress = [&line](const QString& activity) { line.show(activity); };
    const Result<Job> job =
        (naming == Naming::FirstFree ? submitUnderFreeName : submitJob)(api, spec, folder, progress).wait();
    line.show({});
    if (!job)
        return withRemedies(session, spec, job.error());
    const QList<Job> jobs = TRY(job->group.isEmpty() ? QList{*job} : session.findJobs({job->group}, {}));
    if (!json) {
        for (const Job& each : jobs)
            printLine(each.id, follow ? stderr : stdout);
    } else if (job->group.isEmpty()) {
        printJson(*job);
    } else {
        printJson(jobs);
    }
    printWarnings(session, job->spec);
    if (const QString warning = rendezvousWarning(job->spec); !warning.isEmpty())
        printWarning(warning);
    printHints(session, *job);
    return follow ? session.followToEnd(jobs) : 0;
}

Library libraryFor(Session& session, const JobSpec& spec)
{
    const bool mayLeave =
        spec.isOnCluster() || !spec.templateName.isEmpty() || (spec.compute && !spec.compute->resources);
    const Result<Page<LibraryItem>> page =
        mayLeave && session.connect() ? session.api().wholeLibrary().wait() : Error{};
    return {page ? page->items : QList<LibraryItem>()};
}

JobSpec withVisibleGpus(JobSpec spec)
{
    // CUDA reads the list up to the first entry that is no device, as -1 is.
    static const QRegularExpression device(R"(^\s*(\d+|(GPU|MIG)-\S+)\s*\z)");
    const QString visible = qEnvironmentVariable("CUDA_VISIBLE_DEVICES");
    const QStringList entries = visible.split(',');
    const auto end = std::ranges::find_if_not(entries, [](const QString& entry) { return entry.contains(device); });
    const int count = static_cast<int>(end - entries.begin());

    // Inside a job, the variable names that job's own GPUs.
    const bool hasSize = (spec.compute && !spec.compute->resources && !spec.compute->name.isEmpty())
                         || (!spec.compute && !spec.templateName.isEmpty());
    if (count == 0 || hasSize || qEnvironmentVariableIsSet("TRAINYARD_JOB_ID"))
        return spec;
    const int tasks = static_cast<int>(spec.deployment.value_or(Deployment{}).taskCount());
    Resources resources = spec.resources();
    resources.gpus = std::max(count / std::max(tasks, 1), 1);
    spec.compute = spec.compute.value_or(Compute{});
    spec.compute->resources = resources;
    printNote(Tr::tr("Since CUDA_VISIBLE_DEVICES is %1, the job asks for %2. The queue chooses which.")
                  .arg(visible, counted(totalOf(spec.tasks()).gpus, "GPU", "GPUs")));
    return spec;
}

} // namespace ty::cli
