#include "app/server/viewers/ViewerService.h"

#include "app/server/host/Secret.h"
#include "app/server/viewers/EventFolder.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

constexpr qsizetype mostViewers = 64;

Result<ToolRecipe> recipeNamed(const QString& tool, const DataFolder& data)
{
    const QList<ToolRecipe> recipes = TRY(toolRecipes(data));
    QStringList names;
    for (const ToolRecipe& known : recipes)
        names << known.name.toLower();
    const ToolRecipe recipe = recipes.value(tool.isEmpty() ? 0 : names.indexOf(tool.toLower()));
    if (recipe.name.isEmpty())
        return Error::at({{"tool", Tr::tr("There is no tool %1.").arg(inQuotes(tool)) + suggestion(tool, names)}});
    return recipe;
}

} // namespace

ViewerService::ViewerService(Parts parts) : m_parts(std::move(parts))
{
    connect(&m_parts.repository, &JobRepository::removed, this, [this](const QString& id) {
        const auto isGone = [&](const QString& job) { return job == id || !m_parts.jobs.find(job); };
        stopWhere([&](const RunningViewer& viewer) {
            return viewer.details().jobs.contains(id) && std::ranges::all_of(viewer.details().jobs, isGone);
        });
    });
    connect(&m_parts.repository, &JobRepository::changed, this, [this](const Job& job) {
        if (hasEnded(job.status()) || job.status() < JobStatus::Running)
            stopWhere([&job](const RunningViewer& viewer) {
                return viewer.order().recipe.runsInJob && viewer.details().jobs.contains(job.id);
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
        const Job job = TRY(m_parts.jobs.findSeenBy(member, id));
        std::optional<QString> why = member.whyNotWork();
        if (const std::optional<QString> lost =
                recipe.runsInJob && job.owner == member.name ? member.whyNotActAs(job.account) : std::nullopt)
            return Error{ErrorCode::Forbidden, *lost};
        if (recipe.runsInJob || !request.folder.isEmpty() || !recipe.folder.isEmpty() || job.external)
            why = member.whyNotEnter(job.owner, job.spec.project);
        if (why)
            return Error{ErrorCode::Forbidden, *why};
        if (const std::optional<QString> late =
                recipe.runsInJob ? job.summary().whyNot(JobAction::Connect) : std::nullopt)
            return Error{ErrorCode::Conflict, *late};
        jobs << job;
    }
    return jobs;
}

Result<Viewer> ViewerService::open(const Member& member, const Caller& caller, ViewerRequest request,
                                   const QString& host)
{
    const ToolRecipe recipe = TRY(recipeNamed(request.tool, m_parts.files.data));
    request.jobs.removeDuplicates();
    request.jobs.sort();
    const QList<Job> jobs = TRY(jobsFor(member, request, recipe));

    Viewer wanted{.id = "v-" + newSecret().left(12),
                  .tool = recipe.name,
                  .title = request.port > 0 ? tr("Port %1").arg(request.port) : recipe.brief().title,
                  .jobs = request.jobs,
                  .folder = request.folder.isEmpty() ? recipe.folder : request.folder,
                  .port = request.port,
                  .owner = member.name};
    const auto same = std::ranges::find_if(m_viewers, [&](const RunningViewer* other) {
        const Viewer& details = other->details();
        return m_makers.value(details.id) == caller
               && std::tie(details.tool, details.jobs, details.folder, details.port, details.owner)
                      == std::tie(wanted.tool, wanted.jobs, wanted.folder, wanted.port, wanted.owner);
    });
    RunningViewer* viewer = same == m_viewers.end() ? nullptr : *same;
    if (viewer && viewer->details().state == ViewerState::Failed) // What it lacked may be there by now.
        stopWhere([failed = std::exchange(viewer, nullptr)](const RunningViewer& other) { return &other == failed; });
    if (!viewer && m_viewers.size() >= mostViewers && !member.isSingleUser)
        stopOneUnused(); // Nobody can stop another member's.
    if (!viewer && m_viewers.size() >= mostViewers)
        return Error{ErrorCode::Conflict,
                     tr("There are %1 viewers already, which is the limit. Stop one first.").arg(mostViewers)};
    if (!viewer) {
        for (const Job& job : jobs)
            wanted.jobNames << job.spec.name;
        const ToolProcess::Order order = TRY(recipe.runsInJob ? m_orders.inJob(recipe, jobs.first(), request.port)
                                                              : m_orders.forFiles(member, recipe, wanted, jobs));
        auto made = std::make_unique<RunningViewer>(wanted, order, m_parts.apiToken, this);
        TRY(made->listen(m_parts.ports, host));
        viewer = m_viewers.emplace_back(made.release());
        m_makers.insert(wanted.id, caller);
        connect(viewer, &RunningViewer::changed, this, &ViewerService::changed);
        connect(viewer, &RunningViewer::expired, this, [this, wanted] { std::ignore = stop(wanted.owner, wanted.id); });
        for (qsizetype i = 0; !recipe.runsInJob && wanted.folder.isEmpty() && i < jobs.size(); ++i)
            new EventFolder(m_parts.curves, m_parts.repository, jobs.at(i),
                            {fromUtf8(order.folder.path), logdirOf(wanted, order.logdir, i), *order.folder.owner,
                             m_parts.files.accountOf(jobs.at(i))},
                            viewer);
    }
    viewer->renew();
    if (request.allowShared)
        viewer->allowShared();
    if (request.start)
        viewer->start();
    emit changed();
    return viewer->details();
}

QList<Viewer> ViewerService::list(const QString& owner) const
{
    QList<Viewer> viewers;
    for (const RunningViewer* viewer : m_viewers) {
        if (viewer->details().owner == owner)
            viewers << viewer->details();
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
    TRY(find(owner, id));
    stopWhere([&id](const RunningViewer& other) { return other.details().id == id; });
    return {};
}

void ViewerService::stopOneUnused()
{
    const RunningViewer* oldest = std::ranges::min(m_viewers, {}, [](const RunningViewer* viewer) {
        const ViewerState state = viewer->details().state;
        return std::pair(state == ViewerState::Starting || state == ViewerState::Ready, viewer->details().expiresAt);
    });
    if (oldest->details().state == ViewerState::Idle || oldest->details().state == ViewerState::Failed)
        stopWhere([oldest](const RunningViewer& viewer) { return &viewer == oldest; });
}

void ViewerService::stopAllOf(const QString& owner)
{
    stopWhere([&owner](const RunningViewer& viewer) { return viewer.details().owner == owner; });
}

void ViewerService::stopMadeBy(const Caller& caller)
{
    stopWhere([&](const RunningViewer& viewer) { return m_makers.value(viewer.details().id) == caller; });
}

void ViewerService::stopWhere(const std::function<bool(const RunningViewer&)>& matches)
{
    const qsizetype removed = m_viewers.removeIf([&](RunningViewer* viewer) {
        if (!matches(*viewer))
            return false;
        m_makers.remove(viewer->details().id);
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
