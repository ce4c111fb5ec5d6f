#include "app/cli/support/JobNames.h"

#include "app/cli/support/Output.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

namespace ty::cli {
namespace {

constexpr QLatin1String firstSuffix("-1");

Result<> checkOneProject(const QList<Job>& jobs, const QString& word)
{
    const auto isElsewhere = [&jobs](const Job& job) { return job.spec.project != jobs.first().spec.project; };
    if (std::ranges::none_of(jobs, isElsewhere))
        return {};
    const QString message = jobs.first().groupName == word
                                ? Tr::tr("Several projects have a sweep named %1. Say which with --project.")
                                : Tr::tr("Several projects have a job named %1. Say which with --project.");
    return Error{ErrorCode::Conflict, message.arg(inQuotes(word))};
}

/// The jobs that the word may mean, newest first. They are all of one project.
Result<QList<Job>> candidatesFor(Api& api, const QString& word, JobQuery query)
{
    if (word.isEmpty())
        return QList<Job>();
    if (isGroupId(word))
        query.group = word;
    else
        query.series = word;
    QList<Job> jobs = TRY(api.allJobs(query).wait());
    if (jobs.isEmpty() && word.endsWith(firstSuffix) && word != firstSuffix) {
        // Only where other jobs were named after it. `seed-1` is not a job that its user named `seed`.
        query.series = word.chopped(firstSuffix.size());
        jobs = TRY(api.allJobs(query).wait());
        if (!query.deleted && std::ranges::count(jobs, query.series, &Job::series) == 0)
            jobs.clear();
        jobs.removeIf([&query](const Job& job) { return job.spec.name != query.series; });
    }
    const auto isInSweep = [&word](const Job& job) { return job.groupName == word; };
    if (std::ranges::any_of(jobs, [&word](const Job& job) { return job.spec.name == word; }))
        jobs.removeIf(isInSweep);
    else if (std::ranges::any_of(jobs, isInSweep))
        jobs.removeIf(std::not_fn(isInSweep));
    TRY(checkOneProject(jobs, word));
    return jobs;
}

bool namesSweep(const QString& word, const Job& job)
{
    return !job.group.isEmpty() && (job.group == word || job.groupName == word);
}

Error noJobNamed(Api& api, const QString& word, const QString& project)
{
    if (findNamedInTrash(api, word, project))
        return {ErrorCode::NotFound,
                Tr::tr("There is no job named %1, except in the trash. trainctl restore gets it back.")
                    .arg(inQuotes(word))};
    QStringList names;
    if (const Result<Page<Job>> recent = api.jobs({.project = project, .limit = 200}).wait()) {
        for (const Job& other : recent->items)
            names << other.spec.name;
    }
    return {ErrorCode::NotFound, Tr::tr("There is no job named %1.").arg(inQuotes(word))
                                     + (names.isEmpty() ? QString() : suggestion(word, names))};
}

/// On a team server, another member's newer job does not take the name from the caller's own.
Job newestOf(Api& api, const QList<Job>& jobs)
{
    if (std::ranges::count(jobs, jobs.first().owner, &Job::owner) == jobs.size())
        return jobs.first();
    const Result<ServerInfo> server = api.serverInfo().wait();
    const auto own = std::ranges::find(jobs, server ? server->member.name : QString(), &Job::owner);
    return own == jobs.end() ? jobs.first() : *own;
}

/// Whether the user may have meant another job of the series than its newest, and would be sorry.
bool isRisky(JobAction action, const Job& newest, const QList<Job>& series)
{
    if (action == JobAction::Rerun)
        return false;
    if (action == JobAction::Delete || action == JobAction::Purge)
        return true;
    return std::ranges::any_of(series,
                               [&](const Job& job) { return job.id != newest.id && !job.summary().whyNot(action); });
}

Error ambiguity(const QString& word, const QList<Job>& series)
{
    constexpr qsizetype named = 5;
    QStringList names;
    for (const Job& job : series.mid(0, named)) {
        const QString name = job.spec.name == word ? word + firstSuffix : job.spec.name;
        names << QString("%1 (%2)").arg(name, keyOf(job.status()));
    }
    if (series.size() > named)
        names << Tr::tr("%L1 more").arg(series.size() - named);
    return {ErrorCode::Conflict, Tr::tr("%1 is not the name of one job alone. Give the id, or say which you mean: %2.")
                                     .arg(inQuotes(word), names.join(", "))};
}

} // namespace

Result<Named> findNamed(Api& api, const QString& word, const QString& project, std::optional<JobAction> action)
{
    QList<Job> jobs = TRY(candidatesFor(api, word, {.project = project}));
    if (jobs.isEmpty())
        return noJobNamed(api, word, project);
    if (namesSweep(word, jobs.first())) {
        std::ranges::reverse(jobs);
        return Named{jobs, true};
    }
    const Job newest = newestOf(api, jobs);
    if (newest.spec.name == word || newest.series != word)
        return Named{{newest}};
    if (action && isRisky(*action, newest, jobs))
        return ambiguity(word, jobs);
    QString note = Tr::tr("This is %1, the newest job named after %2.").arg(newest.spec.name, inQuotes(word));
    if (std::ranges::any_of(jobs, [&word](const Job& job) { return job.spec.name == word; }))
        note += ' ' + Tr::tr("The first is %1.").arg(word + firstSuffix);
    printNote(note);
    return Named{{newest}};
}

Result<Named> findNamedInTrash(Api& api, const QString& word, const QString& project)
{
    QList<Job> jobs = TRY(candidatesFor(api, word, {.project = project, .deleted = true}));
    jobs.removeIf([&word](const Job& job) { return job.series == word && job.spec.name != word; });
    if (jobs.isEmpty())
        return Error{ErrorCode::NotFound,
                     Tr::tr("The trash has no job named %1. See trainctl list --deleted.").arg(inQuotes(word))};
    const Job last = std::ranges::max(jobs, {}, &Job::deletedAt);
    if (!namesSweep(word, last))
        return Named{{last}};
    jobs.removeIf([&last](const Job& job) { return job.group != last.group; });
    std::ranges::reverse(jobs);
    return Named{jobs, true};
}

} // namespace ty::cli
