#include "app/server/curves/JobStores.h"

#include "app/server/host/LogFolders.h"
#include "models/core/Text.h"
#include "models/readers/Store.h"

#include <QDir>

namespace ty::server {

void JobStores::leaveOut(const Job& job, const QList<Attempt>& later)
{
    m_until = later.first().queuedAt;
    for (const Attempt& attempt : later) {
        for (qsizetype task = 0; task < attempt.tasks.size(); ++task) {
            const TaskFolder folder = m_files.runFolder({job.id, attempt.number, attempt.tasks[task].name});
            for (const QString& path : newlyListedFiles(folder, m_stores[{attempt.number, task}]))
                m_laterFiles << path;
        }
    }
}

void JobStores::update(const Job& job, const std::atomic_bool& cancelled)
{
    for (const Attempt& attempt : job.attempts) {
        for (qsizetype task = 0; task < attempt.tasks.size(); ++task)
            updateTask(job, attempt, task, cancelled);
    }
    if (!cancelled)
        findUnlistedFiles(job);
}

QStringList JobStores::newlyListedFiles(const TaskFolder& folder, TaskStore& store) const
{
    std::string paths = folder.read(folder.eventFiles()).readAt(store.listedBytes, 4 * MiB);
    paths.resize(paths.rfind('\0') + 1);
    store.listedBytes += std::ssize(paths);
    return fromUtf8(paths).split(QChar(0), Qt::SkipEmptyParts);
}

void JobStores::updateTask(const Job& job, const Attempt& attempt, qsizetype task, const std::atomic_bool& cancelled)
{
    const TaskFolder folder = m_files.runFolder({job.id, attempt.number, attempt.tasks[task].name});
    TaskStore& store = m_stores[{attempt.number, task}];
    // The list comes first, since a runner makes its store before it lists anything.
    const QStringList listed = newlyListedFiles(folder, store);
    const sys::File file = folder.read(folder.store());
    for (const QString& path : listed) {
        if (const auto source = addEventFile(job, path, folder.keptEventFile(path.toStdString())); source && !file)
            store.listed.add(*source);
    }
    if (file) {
        const auto take = [&](std::string_view record) {
            m_results.take(readers::findingsInRecord(record), attempt.number, task);
        };
        for (bool hasMore = true; hasMore && !cancelled;)
            hasMore = store.records.scan({file.fd(), file.size()}, take);
        if (const std::string damage = store.records.takeWarning(folder.store()); !damage.empty())
            m_results.take({.warning = damage});
        return;
    }
    store.listed.update([&](const readers::Findings& findings) {
        m_results.take(findings, attempt.number, task);
        store.unsaved += readers::storeRecordsOf(findings);
    });
    if (hasEnded(attempt.status) && !store.unsaved.empty())
        folder.owner->writeAtomically(folder.store(), std::exchange(store.unsaved, {}));
}

std::optional<readers::Extraction::Source> JobStores::addEventFile(const Job& job, const QString& path,
                                                                   const std::string& kept)
{
    const QString folder = path.section('/', 0, -2);
    if (!readers::isEventFile(path.toStdString()) || path != QDir::cleanPath(path))
        return std::nullopt;
    std::vector<std::string> roots;
    for (const QString& root : QStringList{job.outputFolder, job.checkpointFolder, job.workFolder}
                                   + namedLogFolders(job, m_files.accountOf(job).home()))
        roots.push_back(root.toStdString());
    if (job.spec.isOnCluster()) // The copy is the job's own, wherever the home on the cluster is.
        roots.push_back(folder.section('/', 0, -2).toStdString());
    const std::optional<std::string> run = m_runNames.of(folder.toStdString(), roots);
    if (!run)
        return std::nullopt;
    m_eventFiles.insert(m_files.copyOf(job, path), fromUtf8(*run));
    const auto open = [&account = m_files.accountOf(job), kept](const std::string& file, int flags) {
        if (sys::File original = account.open(file, flags); original || kept.empty())
            return original.release();
        return account.open(kept, flags).release();
    };
    return readers::Extraction::Source{.path = m_files.copyOf(job, path).toStdString(), .folder = *run, .open = open};
}

/// A runner looks only so far, and one that is killed leaves its work undone.
void JobStores::findUnlistedFiles(const Job& job)
{
    const int ended = job.current().number - (hasEnded(job.status()) ? 0 : 1);
    if (std::exchange(m_walkedAfter, ended) == ended || job.spec.isOnCluster())
        return;
    readers::Extraction unlisted;
    for (const QString& folder : {job.outputFolder, job.checkpointFolder}) {
        for (const QString& path : m_files.accountOf(job).filesBelow(folder, "tfevents")) {
            // An event file's name has the second at which it was created.
            const double createdAt = path.section("tfevents.", -1).section('.', 0, 0).toDouble();
            if (m_laterFiles.contains(path) || (m_until && createdAt * 1000 > static_cast<double>(toEpochMs(*m_until))))
                continue;
            const auto source = addEventFile(job, path, {});
            if (source && hasEnded(job.status())
                && !m_results.hasEventFile(path.section('/', -1), fromUtf8(source->folder)))
                unlisted.add(*source);
        }
    }
    unlisted.finish([&](const readers::Findings& findings) { m_results.take(findings, ended); });
}

} // namespace ty::server
