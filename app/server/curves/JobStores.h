#pragma once

#include "app/server/host/JobFiles.h"
#include "models/readers/Extraction.h"
#include "models/readers/Records.h"
#include "models/results/StoredResults.h"

namespace ty::server {

/// Follows the stores of one job's tasks, and the event files that they list. It blocks on the disk.
class JobStores {
public:
    explicit JobStores(JobFiles files) : m_files(std::move(files)) {}

    /// For a job whose later attempts have been cut off: what they have written does not count.
    void leaveOut(const Job& job, const QList<Attempt>& later);
    void update(const Job& job, const std::atomic_bool& cancelled);

    StoredResults& results() { return m_results; }
    /// Each event file's run, by the path at which the server reads it.
    const QMap<QString, QString>& eventFiles() const { return m_eventFiles; }

private:
    struct TaskStore {
        readers::RecordScanner records;
        qint64 listedBytes = 0;
        /// For a task without a store, as those of run folder 1 were at first: the server reads its event files.
        readers::Extraction listed;
        std::string unsaved;
    };

    QStringList newlyListedFiles(const TaskFolder& folder, TaskStore& store) const;
    void updateTask(const Job& job, const Attempt& attempt, qsizetype task, const std::atomic_bool& cancelled);
    std::optional<readers::Extraction::Source> addEventFile(const Job& job, const QString& path,
                                                            const std::string& kept);
    void findUnlistedFiles(const Job& job);

    JobFiles m_files;
    StoredResults m_results;
    std::map<std::pair<int, qsizetype>, TaskStore> m_stores; ///< By attempt and task.
    readers::RunNames m_runNames;
    QMap<QString, QString> m_eventFiles;
    int m_walkedAfter = -1; ///< How many attempts had ended when the outputs were last walked.
    /// Only for an earlier attempt: when the next one was queued, and the event files that later ones have listed.
    std::optional<Time> m_until;
    QSet<QString> m_laterFiles;
};

} // namespace ty::server
