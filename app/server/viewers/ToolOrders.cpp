#include "app/server/viewers/ToolOrders.h"

#include "app/common/system/ProcessScope.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/jobs/files/JobTree.h"
#include "models/core/Text.h"

#include <QRandomGenerator>

namespace ty::server {
namespace {

/// What the job's recipe has built on this computer, if that is still in the cache.
Environment builtEnvironmentOf(const Job& job, const JobFiles& files)
{
    return {.kind = EnvironmentKind::Host, .path = fromUtf8(files.packagesOf(job).prefix()) + "/bin"};
}

} // namespace

Result<ToolProcess::Order> ToolOrders::inJob(const ToolRecipe& recipe, const Job& job, int port) const
{
    if (!recipe.command.isEmpty() && recipe.authorization.isEmpty())
        return Error::at(
            {{"tool", Tr::tr("A tool that runs in a job shares its network, so it needs a token of its own. "
                             "Give it an “authorization”.")}});
    const QString task = job.spec.taskNames().first();
    const TaskFolder folder = TRY(engines.exec(job, {job.id, job.current().number, task}));
    const run::Secrets own = TRY(secrets.of(job));
    return ToolProcess::Order{
        recipe,
        folder,
        {.idleTimeoutMs = job.spec.idleTimeout.value_or(Duration(0)).count(), .marker = markerOf(job, task)},
        hasSecrets(job.spec) ? std::optional(own) : std::nullopt,
        {},
        port};
}

Result<ToolProcess::Order> ToolOrders::forFiles(const Member& member, const ToolRecipe& recipe, const Viewer& viewer,
                                                const QList<Job>& jobs) const
{
    const Account& account = files.accounts->named(member.account);
    TRY(files.accounts->prepare(account));
    const QString folder = account.storage().scratch() + '/' + viewer.id;
    const QString logdir = folder + "/logs";
    QStringList targets;
    for (const Job& job : viewer.folder.isEmpty() ? QList<Job>() : jobs) {
        if (job.spec.isOnCluster())
            return Error::at({{"folder", Tr::tr("The files of %1 are on %2, and only its event files are copied here. "
                                                "Download the folder, or use a tool that runs in the job.")
                                             .arg(inQuotes(job.spec.name), job.spec.cluster)}});
        const Result<QString> real = JobTree(job, files, account).resolve(viewer.folder);
        if (!real || account.inspect(*real).kind != PathInfo::Kind::Folder)
            return Error::at({{"folder", inQuotes(job.spec.name) + ": "
                                             + (real ? Tr::tr("%1 is not a folder.").arg(inQuotes(viewer.folder))
                                                     : real.error().firstMessage())}});
        targets << *real;
    }
    account.makeFolders(targets.size() == 1 ? folder : logdir);
    for (qsizetype i = 0; i < targets.size(); ++i)
        account.link(logdirOf(viewer, logdir, i), targets[i]);

    const Environment environment = environmentWith(member, recipe.program, jobs.first());
    run::Launch launch{.id = viewer.id.toStdString(),
                       .workdir = folder.toStdString(),
                       .environmentKind = keyOf(*environment.kind).toStdString(),
                       .environmentPath = environment.path.toStdString(),
                       .variables = {{"CUDA_VISIBLE_DEVICES", ""}},
                       .marker = sys::ProcessScope::markerFrom(QRandomGenerator::system()->generate64())};
    launch.baseVariables = asBytes(account.loginVariables());
    return ToolProcess::Order{.recipe = recipe,
                              .folder = {{folder.toStdString()}, &account},
                              .launch = launch,
                              .logdir = logdir,
                              .isPrivate = recipe.authorization.isEmpty()};
}

/// The job's own if that has the program, or the folder of its interpreter, or else any of the library's.
Environment ToolOrders::environmentWith(const Member& member, const QString& program, const Job& job) const
{
    const Account& account = files.accounts->named(member.account);
    // Another member's job must not choose the program that runs as this one.
    const bool isOwn = !member.whyNotEnter(job.owner, job.spec.project);
    QList<Environment> candidates{isOwn ? job.spec.environment.value_or(Environment{}) : Environment{}};
    if (isOwn && job.spec.hasRecipe())
        candidates = {builtEnvironmentOf(job, files)};
    if (const QString first = job.spec.command.arguments.value(0, job.spec.command.script.section(' ', 0, 0));
        isOwn && isAbsolute(first))
        candidates << Environment{.kind = EnvironmentKind::Host, .path = first.section('/', 0, -2)};
    const Library library = libraries.seenBy(member);
    for (const LibraryItem& item : library.usableIn(LibraryKind::Environment, job.spec.project)) {
        if (library.isTrusted(item))
            candidates << *item.spec.environment;
    }
    for (const Environment& environment : std::as_const(candidates)) {
        const QString folder = environment.path + (environment.kind == EnvironmentKind::Host ? "/" : "/bin/");
        if (environment.kind != EnvironmentKind::Container && !environment.path.isEmpty()
            && account.inspect(folder + program).isExecutable)
            return environment;
    }
    return {.kind = EnvironmentKind::Host, .path = account.findProgram(program).section('/', 0, -2)};
}

QString logdirOf(const Viewer& viewer, const QString& logdir, qsizetype index)
{
    const QString name = QString(viewer.jobNames[index]).replace('/', '-').left(60);
    const auto isTwin = [&name](const QString& other) { return QString(other).replace('/', '-').left(60) == name; };
    const bool isPlain = std::ranges::count_if(viewer.jobNames, isTwin) == 1 && !name.startsWith('.');
    if (viewer.jobs.size() == 1)
        return logdir;
    return logdir + '/' + (isPlain ? name : viewer.jobs[index] + ' ' + name);
}

} // namespace ty::server
