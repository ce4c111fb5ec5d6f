#include "app/server/jobs/files/JobSweeper.h"

#include "app/server/host/Log.h"
#include "models/core/Background.h"
#include "models/domain/job/JobName.h"

#include <QFileInfo>

namespace ty::server {

JobSweeper::JobSweeper(JobStore& store, JobRepository& repository, EngineRegistry& engines, Snapshots snapshots,
                       JobFiles files)
    : m_store(store), m_repository(repository), m_engines(engines), m_snapshots(std::move(snapshots)),
      m_files(std::move(files))
{
    connect(&repository, &JobRepository::purging, this,
            [this](const Job& job) { m_snapshotsOfRemoved.insert(job.id, job.spec.snapshot); });
    connect(&repository, &JobRepository::reverted, this, [this] {
        m_snapshotsOfRemoved.removeIf([this](const QHash<QString, QString>::iterator& entry) {
            return m_repository.findAnywhere(entry.key()).has_value();
        });
    });
    connect(&repository, &JobRepository::removed, this, [this](const QString& id) {
        if (m_snapshotsOfRemoved.contains(id)) // Otherwise the job has only gone into the trash.
            removeFiles(id);
    });
    connect(&repository, &JobRepository::changed, this, &JobSweeper::discardCheckpoints);
    for (const QString& id : store.foldersToRemove())
        removeFiles(id);
    m_snapshots.discardUnclaimed(store);
}

void JobSweeper::discardCheckpoints(const Job& changed)
{
    if (!changed.current().discardsCheckpoints || !hasEnded(changed.status()))
        return;
    std::optional<Job> job = m_repository.find(changed.id);
    if (!job || !std::exchange(job->current().discardsCheckpoints, false))
        return;
    m_repository.save(*job);
    // As a whole, since the job may have put a link in its place, which must not be followed.
    const auto remove = [account = m_engines.filesOf(*job), folder = job->checkpointFolder] {
        return account && account->remove(folder) && account->makeFolders(folder);
    };
    inBackground(remove).then(this, [this, job = *job](bool isGone) {
        if (isGone)
            m_repository.addNotice(job, tr("Removed the checkpoints, as the Stop asked."));
        else
            m_repository.addNotice(job, tr("The checkpoints could not be removed."), EventLevel::Warning);
    });
}

void JobSweeper::keepFilesFor(QObject* holder)
{
    ++m_holders;
    connect(holder, &QObject::destroyed, this, [this] {
        --m_holders;
        for (const QString& id : m_store.foldersToRemove())
            removeFiles(id);
    });
}

void JobSweeper::removeFiles(const QString& id)
{
    if (m_holders > 0)
        return;
    if (const QString snapshot = m_snapshotsOfRemoved.take(id); !snapshot.isEmpty() && !m_store.usesSnapshot(snapshot))
        m_snapshots.discard(snapshot);
    if (!isJobId(id))
        return;
    inBackground([folder = m_files.folder(id), &owner = m_files.ownerOf(id)] {
        return owner.remove(folder) || !QFileInfo::exists(folder);
    }).then(this, [this, id](bool removed) {
        if (removed)
            m_store.markFolderRemoved(id);
        else
            qCWarning(logStorage, "%s could not be removed; the next start tries again",
                      qUtf8Printable(m_files.folder(id)));
    });
}

} // namespace ty::server
