#include "app/server/jobs/files/FileUsers.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty::server {
namespace {

/// A job's folder is named by its id, so this finds it under any spelling of the folders above it, such as `~`.
QSet<QString> jobFoldersIn(const JobSpec& spec, const QString& commandLine)
{
    QStringList texts{spec.workdir,     spec.snapshot.isEmpty() ? spec.code.text() : QString(),
                      spec.startupFile, spec.baseModel,
                      spec.filesFrom,   spec.checkpointPolicy().from,
                      commandLine,      spec.environment.value_or(Environment{}).path};
    for (const DataSource& source : spec.dataSources())
        texts << source.path;
    for (const Variable& variable : spec.env)
        texts << variable.value;
    static const QRegularExpression folder("/(j-[0-9a-f]{12})");
    QSet<QString> ids;
    for (const QRegularExpressionMatch& match : folder.globalMatch(texts.join('\n')))
        ids << match.captured(1);
    return ids;
}

} // namespace

FileUsers::FileUsers(const JobRepository& repository, const Library& library) : m_repository(repository)
{
    for (const QList<Job>& jobs : {repository.startedHere(), repository.waiting(), repository.onClusters()}) {
        for (const Job& job : jobs)
            note(job);
    }
    connect(&repository, &JobRepository::adding, this, &FileUsers::note);
    connect(&repository, &JobRepository::moving, this, &FileUsers::note);
    for (const LibraryItem& item : library.items) {
        for (const QString& used : jobFoldersIn(item.spec, commandLineOf(item.spec)))
            m_items.insert(used, item);
    }
}

void FileUsers::note(const Job& job)
{
    if (hasEnded(job.status()))
        return;
    for (const QString& used : jobFoldersIn(job.spec, job.commandLine))
        m_jobs.insert(used, job.id);
}

std::optional<QString> FileUsers::whyNeeded(const Job& job) const
{
    const bool hasTeam = !job.account.isEmpty();
    for (const QString& id : m_jobs.values(job.id)) {
        const std::optional<Job> other = m_repository.find(id); // It may have been deleted along with this job.
        if (!other || hasEnded(other->status()) || other->id == job.id || other->account != job.account)
            continue;
        if (hasTeam && other->spec.project != job.spec.project)
            return Tr::tr("A job of %1 in another project has not ended, and uses files of this one.")
                .arg(other->owner);
        return Tr::tr("The job %1 has not ended, and uses files of this one.").arg(inQuotes(other->spec.name));
    }
    for (const LibraryItem& item : m_items.values(job.id)) {
        if (!item.owner.isEmpty() && item.owner != job.owner)
            continue;
        if (hasTeam && !item.project.isEmpty() && item.project != job.spec.project)
            return Tr::tr("An item of %1 in another project uses files of this job.").arg(job.owner);
        return Tr::tr("The %1 %2 uses files of this job. Delete or change that first.")
            .arg(noun(item.kind), inQuotes(item.name));
    }
    return std::nullopt;
}

} // namespace ty::server
