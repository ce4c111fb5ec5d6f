#include "app/cli/support/Submitting.h"

#include "app/cli/support/Following.h"
#include "app/cli/support/Output.h"
#include "app/cli/support/OwnShell.h"
#include "app/cli/support/Prompt.h"
#include "models/client/transfer/Placement.h"
#include "models/client/transfer/Submit.h"
#include "models/core/Paths.h"
#include "models/domain/launch/CallerShell.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/JobFields.h"
#include "models/presentation/EstimateDetails.h"
#include "models/presentation/JobDetails.h"
#include "models/snapshot/CodeFolder.h"
#include "models/snapshot/Project.h"

#include <QDir>
#include <QRegularExpression>

namespace ty::cli {
namespace {

QString placeOf(const JobSpec& spec)
{
    if (spec.code.isEmpty())
        return spec.hasFolder() ? spec.workdir : Tr::tr("an empty folder");
    if (spec.startIn.isEmpty())
        return Tr::tr("a copy of %1").arg(spec.code.text());
    return Tr::tr("%1, in a copy of %2").arg(spec.startIn, spec.code.text());
}

Result<int> printPlan(const Result<JobPlan>& plan, bool json)
{
    if (!plan)
        return plan.error();
    if (json) {
        printJson(*plan);
        return 0;
    }
    const JobSpec& spec = plan->spec;
    QStringList names;
    QStringList commands;
    for (const PlannedJob& job :
         plan->sweep.isEmpty() ? QList<PlannedJob>{{spec.name, plan->commandLine}} : plan->sweep) {
        names << job.name;
        commands << job.commandLine;
    }
    QList<QStringList> rows{
        {Tr::tr("Name"), names.join('\n')}, {Tr::tr("Would run"), commands.join('\n')}, {Tr::tr("In"), placeOf(spec)}};
    rows << rowsOf(setUpDetails({.id = "ID", .spec = spec}));
    rows << rowsOf(estimateDetails(plan->estimate, plan->wait ? JobStatus::Queued : JobStatus::Running));
    printTable(rows << QStringList{Tr::tr("Start"),
                                   plan->wait.value_or(spec.isOnCluster() ? Tr::tr("When the cluster has room.")
                                                                          : Tr::tr("At once."))});
    if (!plan->script.isEmpty())
        printLine('\n' + plan->script.trimmed());
    if (!plan->warning.isEmpty())
        printLine(Tr::tr("warning: %1").arg(plan->warning), stderr);
    return 0;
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
    errors = error.fields;
    for (FieldError& problem : errors) {
        const QRegularExpressionMatch data = dataPath.match(problem.field);
        const QString source = job.dataSources().value(data.captured(1).toInt()).name;
        const QString environment = job.environment.value_or(Environment{}).name;
        QString subject = environment;
        if (data.hasMatch())
            subject = source;
        else if (environment.isEmpty())
            subject = "NAME";
        const QString name = shellQuote(subject);
        if (data.hasMatch() && library.find(LibraryKind::Data, source, job.project))
            problem.message += Tr::tr("\n  Upload it: trainctl data upload %1 --cluster %2\n  Or say where it is: "
                                      "trainctl data edit %1 --at %2=PATH")
                                   .arg(name, cluster);
        else if (data.hasMatch())
            problem.message += Tr::tr("\n  Upload it: trainctl upload FOLDER PATH --cluster %1").arg(cluster);
        else if (problem.field == "environment.path")
            problem.message += Tr::tr("\n  Build it: trainctl environment build %1 environment.yml --cluster %2\n  Or "
                                      "say where it is: trainctl environment edit %1 --at %2=PATH")
                                   .arg(name, cluster);
    }
    return Error::at(errors, error.code);
}

/// What a script may miss in its copy of the code, and what other users can see.
void printWarnings(Session& session, const JobSpec& spec)
{
    const bool hasOwnCode = spec.code.as<LocalPath>();
    if (hasOwnCode && isNoProject(spec.code.text()))
        printLine(
            Tr::tr("note: %1 is not copied as a whole. The job gets only what its command names, with the scripts "
                   "beside that.")
                .arg(spec.code.text()),
            stderr);
    if (hasOwnCode && (!session.api().locator().isPersonal() || hasOwnDisk(libraryFor(session, spec), spec.cluster))) {
        QStringList staying;
        for (const BulkyEntry& entry : bulkyEntries(CodeFolder::of(spec, CodeFolder::Use::Elsewhere))) {
            if (entry.kind != BulkyEntry::Kind::Results && staying.size() < 5)
                staying << inQuotes(entry.path);
        }
        if (!staying.isEmpty())
            printLine(Tr::tr("note: Large data and keys are not sent: %1. The job finds them only if its computer "
                             "has the same paths. Otherwise make them a data source or a credential.")
                          .arg(staying.join(", ")),
                      stderr);
    }
    if (std::ranges::any_of(spec.parameters, [&](const Parameter& p) { return spec.isSensitive(p.name); }))
        printLine(Tr::tr("note: %1").arg(sensitiveWarning()), stderr);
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
    if (const Result<ServerInfo> info = session.api().serverInfo().wait();
        info && !job.spec.isOnCluster() && !info->machine.gpus.isEmpty() && totalOf(job.spec.tasks()).gpus == 0)
        printLine(Tr::tr("It asked for no GPU, so it sees none. Ask with --gpus, or compute.gpus in a job file."),
                  stderr);
}

} // namespace

Submitting Submitting::declare(Command& command)
{
    KeyOptions keys;
    keys.add(command, "--cluster", "cluster", "Where it runs. By default the server's computer");
    keys.add(command, "--partition", "slurm.partition", "On Slurm");
    keys.add(command, "--account", "slurm.account", "The Slurm account to charge");
    keys.add(command, "--qos", "slurm.qos", "On Slurm");
    keys.add(command, "--constraint", "slurm.constraint", "Features that Slurm's nodes must have");
    keys.add(command, "--nodes", "slurm.nodes", "Over how many of Slurm's nodes the tasks are spread");
    keys.addSlurmLists(command, "slurm.");
    keys.add(command, "--priority-class", "kubernetes.priorityClass", "On Kubernetes");
    keys.add(command, "--queue", "kubernetes.queue", "Of Kueue, on Kubernetes");
    keys.add(command, "--pull-secret", "kubernetes.pullSecret", "One that the Kubernetes namespace has");
    keys.add(command, "--runtime-class", "kubernetes.runtimeClass", "Kubernetes runtime class, such as nvidia");
    keys.add(command, "--node-selector", "kubernetes.nodeSelector",
             "Labels that Kubernetes' nodes must have, as a=1,b=2");
    keys.add(command, "--tolerations", "kubernetes.tolerations", "Taints that do not keep it off a node, with commas");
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
        if (plan)
            printWarnings(session, plan->spec);
        return printPlan(plan ? plan : withRemedies(session, spec, plan.error()), json);
    }
    StatusLine line;
    const SubmitProgress progress = [&line](const QString& activity) { line.show(activity); };
    const Result<Job> job =
        (naming == Naming::FirstFree ? submitUnderFreeName : submitJob)(api, spec, folder, progress).wait();
    line.show({});
    if (!job)
        return withRemedies(session, spec, job.error());
    const QList<Job> jobs = TRY(job->group.isEmpty() ? QList{*job} : session.findJobs({job->group}, {}));
    if (json) {
        if (job->group.isEmpty())
            printJson(*job);
        else
            printJson(jobs);
    }
    for (const Job& each : json ? QList<Job>() : jobs)
        printLine(each.id, follow ? stderr : stdout);
    printWarnings(session, job->spec);
    if (const QString warning = rendezvousWarning(job->spec); !warning.isEmpty())
        printLine(Tr::tr("warning: %1").arg(warning), stderr);
    printHints(session, *job);
    int exitCode = 0;
    for (const Job& each : follow ? jobs : QList<Job>()) {
        const int ended = TRY(followToEnd(session, each));
        exitCode |= ended;
    }
    return exitCode;
}

Library libraryFor(Session& session, const JobSpec& spec)
{
    const bool mayLeave =
        spec.isOnCluster() || !spec.templateName.isEmpty() || (spec.compute && !spec.compute->resources);
    const Result<Page<LibraryItem>> page =
        mayLeave && session.connect() ? session.api().wholeLibrary().wait() : Error{};
    return {page ? page->items : QList<LibraryItem>()};
}

} // namespace ty::cli
