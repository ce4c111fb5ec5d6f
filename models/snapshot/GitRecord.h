#pragma once

#include "models/snapshot/CodeEntry.h"

#include <QSet>
#include <QStringList>

#include <map>
#include <vector>

// All of this runs git, so call it from a worker thread.

namespace ty {

/// A repository in a project, from which a small `.git` is made for the job's copy. In that, `git rev-parse HEAD`,
/// `git diff`, `git status` and `git describe` answer as they do here.
class GitRecord {
public:
    /// The snapshot's entries by their paths in the repository.
    using Copied = std::map<std::string, const CodeEntry*>;

    /// Nothing if git is not installed, or does not take `folder` for the top of a repository.
    static std::optional<GitRecord> of(const std::filesystem::path& folder);

    /// Relative to the repository.
    std::vector<std::string> trackedFiles() const;

    /// Writes the `.git` into the new folder `target`.
    Result<> write(const std::filesystem::path& target, const Copied& copied) const;

private:
    struct Tracked {
        std::string path;
        QByteArray object;
        bool isSubmodule = false;
    };

    Result<> writeIndex(const std::filesystem::path& target, const Copied& copied) const;
    Result<> writeHistory(const std::filesystem::path& target, QSet<QByteArray>& objects) const;
    void addContents(const std::filesystem::path& target, const Copied& copied, QSet<QByteArray>& objects) const;

    std::filesystem::path m_folder;
    std::filesystem::path m_gitFolder;
    QByteArray m_commit; ///< Empty before the first.
    QByteArray m_tree;
    std::vector<Tracked> m_tracked;
};

/// The nearest folder at or above this one that has a `.git`. Empty if there is none.
QString repositoryOf(const QString& folder);

/// The commit that the folder is at, with "-dirty" if tracked files differ from it. Empty outside a repository.
QString commitOf(const QString& folder);

/// Whether a file is what Git LFS leaves in the place of one that it has not fetched.
bool isLfsPointer(const CodeEntry& file);

} // namespace ty
