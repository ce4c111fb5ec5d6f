#include "app/server/viewers/ViewerService.h"

#include "app/runner/system/Enclosure.h"
#include "app/server/host/Settings.h"
#include "app/server/jobs/ClusterFit.h"
#include "app/server/jobs/JobTree.h"
#include "app/server/jobs/TaskOrders.h"
#include "app/server/jobs/TaskSecrets.h"
#include "app/server/viewers/EventFolder.h"
#include "models/domain/Background.h"
#include "models/domain/Text.h"

#include <QDir>
#include <QRandomGenerator>

namespace ty::server {
namespace {

constexpr qsizetype mostViewers = 64;

Result<ToolRecipe> recipeNamed(const QString& tool, const DataFolder& data)
{
    const Result<QList<ToolRecipe>> recipes = toolRecipes(data);
    if (!recipes)
        return recipes.error();
    QStringList names;
    for (const ToolRecipe& known : *recipes)
        names << known.name.toLower();
    const ToolRecipe recipe = recipes->value(tool.isEmpty() ? 0 : names.indexOf(tool.toLower()));
    if (recipe.name.isEmpty())
        return Error::at({{"tool", Tr::tr("There is no tool %1.").arg(inQuotes(tool)) + suggestion(tool, names)}});
    return recipe;
}

/// With several jobs, each has a folder in what the tool reads.
QString placeOf(const Viewer& viewer, const QString& logdir, qsizetype index)
{
    const QString name = QString(viewer.jobNames[index]).replace('/', '-').left(60);
    const auto isTwin = [&name](const QString& other) { return QString(other).replace('/', '-').left(60) == name; };
    const bool isPlain = std::ranges::count_if(viewer.jobNames, isTwin) == 1 && !name.startsWith('.');
    return viewer.jobs.size() == 1 ? logdir : logdir + '/' + (isPlain ? name : viewer.jobs[index] + ' ' + name);
}

} // namespace

ViewerService::ViewerService(Parts parts) : m_parts(std::move(parts))
{
    connect(&m_parts.ledger, &JobLedger::removed, this, [this](const QString& id) {
        const auto isGone = [&](const QString& job) { return job == id || !m_parts.jobs.find(job); };
        stopWhere([&](const RunningViewer& viewer) {
            return viewer.facts().jobs.contains(id) && std::ranges::all_of(viewer.facts().jobs, isGone);
        });
    });
    connect(&m_parts.ledger, &JobLedger::changed, this, [this](const Job& job) {
        if (hasEnded(job.status()) || job.status() < JobStatus::Running)
            stopWhere([&job](const RunningViewer& viewer) {
                return viewer.order().recipe.runsInJob && viewer.facts().jobs.contains(job.id);
            });
    });
}

Result<QList<Job>> ViewerService::jobsFor(const Member& member, const ViewerRequest& request,
                                          const ToolRecipe& recipe) const
{
    if (request.jobs.isEmpty() || (recipe.runsInJob && request.jobs.size() > 1))
        return Error::at({{"jobs", recipe.runsInJob ? tr("Name one job.") : tr("Name at least one job.")}});
    if (recipe.brief().takesPort != (request.port != 0) || request.port < 0 || request.port > 65535)
        return Error::at({{"port", recipe.brief().takesPort ? tr("Give a port from 1 to 65535.")
                                                            : tr("This tool chooses its own port.")}});
    QList<Job> jobs;
    for (const QString& id : request.jobs) {
        const Result<Job> job = m_parts.jobs.findSeenBy(member, id);
        if (!job)
            return job.error();
        std::optional<QString> why = member.whyNotWork();
        if (const std::optional<QString> lost =
                recipe.runsInJob && job->owner == member.name ? member.whyNotActAs(job->account) : std::nullopt)
            return Error{ErrorCode::Forbidden, *lost};
        if (recipe.runsInJob || !request.folder.isEmpty() || !recipe.folder.isEmpty() || job->external)
            why = member.whyNotEnter(job->owner, job->spec.project);
        if (why)
            return Error{ErrorCode::Forbidden, *why};
        if (const std::optional<QString> late =
                recipe.runsInJob ? job->summary().whyNot(JobAction::Connect) : std::nullopt)
            return Error{ErrorCode::Conflict, *late};
        jobs << *job;
    }
    return jobs;
}

Result<Viewer> ViewerService::open(const Member& member, ViewerRequest request, const QString& host)
{
    const Result<ToolRecipe> named = recipeNamed(request.tool, m_parts.files.data);
    if (!named)
        return named.error();
    const ToolRecipe& recipe = *named;
    request.jobs.removeDuplicates();
    request.jobs.sort();
    const Result<QList<Job>> jobs = jobsFor(member, request, recipe);
    if (!jobs)
        return jobs.error();

    Viewer wanted{.id = "v-" + newSecret().left(12),
                  .tool = recipe.name,
                  .title = request.port > 0 ? tr("Port %1").arg(request.port) : recipe.brief().title,
                  .jobs = request.jobs,
                  .folder = request.folder.isEmpty() ? recipe.folder : request.folder,
                  .port = request.port,
                  .owner = member.name};
    const auto same = std::ranges::find_if(m_viewers, [&wanted](const RunningViewer* other) {
        const Viewer& facts = other->facts();
        return std::tie(facts.tool, facts.jobs, facts.folder, facts.port, facts.owner)
               == std::tie(wanted.tool, wanted.jobs, wanted.folder, wanted.port, wanted.owner);
    });
    RunningViewer* viewer = same == m_viewers.end() ? nullptr : *same;
    if (viewer && viewer->facts().state == ViewerState::Failed) // What it lacked may be there by now.
        stopWhere([failed = std::exchange(viewer, nullptr)](const RunningViewer& other) { return &other == failed; });
    if (!viewer && m_viewers.size() >= mostViewers && !member.isSole)
        stopOneUnused(); // Nobody can stop another member's.
    if (!viewer && m_viewers.size() >= mostViewers)
        return Error{ErrorCode::Conflict,
                     tr("There are %1 viewers already, which is the limit. Stop one first.").arg(mostViewers)};
    if (!viewer) {
        for (const Job& job : *jobs)
            wanted.jobNames << job.spec.name;
        const Result<ToolProcess::Order> order = recipe.runsInJob ? orderInJob(recipe, jobs->first(), request.port)
                                                                  : orderForFiles(member, recipe, wanted, *jobs);
        if (!order)
            return order.error();
        auto made = std::make_unique<RunningViewer>(m_parts.engine, wanted, *order, m_parts.apiToken, this);
        if (const Result<> listens = made->listen(m_parts.ports, host); !listens)
            return listens.error();
        viewer = m_viewers.emplace_back(made.release());
        connect(viewer, &RunningViewer::changed, this, &ViewerService::changed);
        connect(viewer, &RunningViewer::expired, this, [this, wanted] { std::ignore = stop(wanted.owner, wanted.id); });
        for (qsizetype i = 0; !recipe.runsInJob && wanted.folder.isEmpty() && i < jobs->size(); ++i)
            new EventFolder(m_parts.curves, m_parts.ledger, jobs->at(i),
                            {fromUtf8(order->folder.path), placeOf(wanted, order->logdir, i), *order->folder.owner,
                             m_parts.files.accountOf(jobs->at(i))},
                            viewer);
    }
    viewer->renew();
    if (request.allowShared)
        viewer->allowShared();
    if (request.start)
        viewer->start();
    emit changed();
    return viewer->facts();
}

Result<ToolProcess::Order> ViewerService::orderInJob(const ToolRecipe& recipe, const Job& job, int port) const
{
    if (!recipe.command.isEmpty() && recipe.authorization.isEmpty())
        return Error::at({{"tool", tr("A tool that runs in a job shares its network, so it needs a token of its own. "
                                      "Give it an “authorization”.")}});
    const QString task = job.spec.taskNames().first();
    const Result<TaskFolder> folder =
        entranceTo(job, {job.id, job.current().number, task}, m_parts.files, m_parts.sites);
    const Result<run::Secrets> secrets = folder ? m_parts.dispatcher.secretsOf(job) : folder.error();
    if (!secrets)
        return secrets.error();
    return ToolProcess::Order{
        recipe, *folder, {.marker = markerOf(job, task)}, hasSecrets(job.spec) ? std::optional(*secrets) : std::nullopt,
        {},     port};
}

/// The job's own if that has the program, or the folder of its interpreter, or else any of the library's.
Environment ViewerService::environmentWith(const Member& member, const QString& program, const Job& job) const
{
    const Account& account = m_parts.files.accounts->named(member.account);
    // Another member's job must not choose the program that runs as this one.
    const bool isOwn = !member.whyNotEnter(job.owner, job.spec.project);
    QList<Environment> candidates{isOwn ? job.spec.environment.value_or(Environment{}) : Environment{}};
    if (const QString first = job.spec.command.arguments.value(0, job.spec.command.script.section(' ', 0, 0));
        isOwn && first.startsWith('/'))
        candidates << Environment{.kind = EnvironmentKind::Host, .path = first.section('/', 0, -2)};
    const Library library = m_parts.library.seenBy(member);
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

Result<ToolProcess::Order> ViewerService::orderForFiles(const Member& member, const ToolRecipe& recipe,
                                                        const Viewer& viewer, const QList<Job>& jobs) const
{
    const Account& account = m_parts.files.accounts->named(member.account);
    if (const Result<> works = m_parts.files.accounts->prepare(account); !works)
        return works.error();
    const QString folder = account.storage().scratch() + '/' + viewer.id;
    const QString logdir = folder + "/logs";
    QStringList targets;
    for (const Job& job : viewer.folder.isEmpty() ? QList<Job>() : jobs) {
        if (job.spec.isOnCluster())
            return Error::at({{"folder", tr("The files of %1 are on %2, and only its event files are copied here. "
                                            "Download the folder, or use a tool that runs in the job.")
                                             .arg(inQuotes(job.spec.name), job.spec.cluster)}});
        const Result<QString> real = JobTree(job, m_parts.files, account).resolve(viewer.folder);
        if (!real || account.inspect(*real).kind != PathInfo::Kind::Folder)
            return Error::at({{"folder", inQuotes(job.spec.name) + ": "
                                             + (real ? tr("%1 is not a folder.").arg(inQuotes(viewer.folder))
                                                     : real.error().fields.first().message)}});
        targets << *real;
    }
    account.makeFolders(targets.size() == 1 ? folder : logdir);
    for (qsizetype i = 0; i < targets.size(); ++i)
        account.link(placeOf(viewer, logdir, i), targets[i]);

    const Environment environment = environmentWith(member, recipe.program, jobs.first());
    run::Launch launch{.id = viewer.id.toStdString(),
                       .workdir = folder.toStdString(),
                       .environmentKind = keyOf(*environment.kind).toStdString(),
                       .environmentPath = environment.path.toStdString(),
                       .variables = {{"CUDA_VISIBLE_DEVICES", ""}},
                       .marker = sys::Enclosure::markerFrom(QRandomGenerator::system()->generate64())};
    for (const Variable& variable : account.loginVariables())
        launch.baseVariables.emplace_back(variable.name.toStdString(), variable.value.toStdString());
    return ToolProcess::Order{.recipe = recipe,
                              .folder = {{folder.toStdString()}, &account},
                              .launch = launch,
                              .logdir = logdir,
                              .isPrivate = recipe.authorization.isEmpty()};
}

QList<Viewer> ViewerService::list(const QString& owner) const
{
    QList<Viewer> viewers;
    for (const RunningViewer* viewer : m_viewers) {
        if (viewer->facts().owner == owner)
            viewers << viewer->facts();
    }
    return viewers;
}

Result<Viewer> ViewerService::find(const QString& owner, const QString& id) const
{
    const QList<Viewer> viewers = list(owner);
    const auto found = std::ranges::find(viewers, id, &Viewer::id);
    return found == viewers.end() ? Error{ErrorCode::NotFound, tr("There is no viewer %1.").arg(inQuotes(id))}
                                  : Result(*found);
}

Result<> ViewerService::stop(const QString& owner, const QString& id)
{
    if (const Result<Viewer> viewer = find(owner, id); !viewer)
        return viewer.error();
    stopWhere([&id](const RunningViewer& other) { return other.facts().id == id; });
    return {};
}

void ViewerService::stopOneUnused()
{
    const RunningViewer* oldest = std::ranges::min(m_viewers, {}, [](const RunningViewer* viewer) {
        const ViewerState state = viewer->facts().state;
        return std::pair(state == ViewerState::Starting || state == ViewerState::Ready, viewer->facts().expiresAt);
    });
    if (oldest->facts().state == ViewerState::Idle || oldest->facts().state == ViewerState::Failed)
        stopWhere([oldest](const RunningViewer& viewer) { return &viewer == oldest; });
}

void ViewerService::stopAllOf(const QString& owner)
{
    stopWhere([&owner](const RunningViewer& viewer) { return viewer.facts().owner == owner; });
}

void ViewerService::stopWhere(const std::function<bool(const RunningViewer&)>& matches)
{
    const qsizetype removed = m_viewers.removeIf([&](RunningViewer* viewer) {
        if (!matches(*viewer))
            return false;
        viewer->disconnect(this);
        qDeleteAll(viewer->findChildren<EventFolder*>());
        viewer->deleteLater();
        if (!viewer->order().recipe.runsInJob)
            onWorkerThread([folder = viewer->order().folder] { folder.owner->remove(fromUtf8(folder.path)); });
        return true;
    });
    if (removed > 0)
        emit changed();
}

} // namespace ty::server
