#pragma once

#include "app/runner/transfer/TransferContext.h"

#include <filesystem>

namespace ty::runner {

/// One source's place in the cache, which this process has to itself while the object exists. A download goes into a
/// draft, and is seen by others only once it is whole.
class CacheEntry {
public:
    /// Waits while another task fills the same entry.
    CacheEntry(const TransferContext& context, const run::Source& source);
    /// For anything else that `key` identifies. `waiting` is shown as the progress meanwhile.
    CacheEntry(const TransferContext& context, std::string name, const std::string& key, const std::string& waiting);
    /// Removes the draft, and the entry if nothing is in it.
    ~CacheEntry();

    /// The newest whole download. Empty if there is none.
    const std::filesystem::path& folder() const { return m_folder; }
    /// What tells that download from another version of the source, such as a commit.
    const std::string& version() const { return m_version; }

    /// A folder for the download. Its siblings may be used as scratch space.
    std::filesystem::path beginDraft() const;
    /// Makes the draft the newest download, and removes older ones that no running task uses.
    void publish(const std::string& version);

    /// For what cannot be moved once it is made: a folder at its final place, which counts only after adopt().
    std::filesystem::path beginInPlace(const run::RunFolder& task) const;
    /// Makes the folder the newest, and removes older ones that no running task uses.
    void adopt(const std::filesystem::path& folder, const std::string& version);

    /// Removes what killed and stopped tasks of this node left unfinished.
    static void discardDrafts(const run::Launch& launch);

private:
    void removeUnusedBut(const std::filesystem::path& kept) const;

    const run::Launch& m_launch;
    std::string m_name;
    std::filesystem::path m_root;
    std::filesystem::path m_draft;
    sys::File m_lock;
    std::filesystem::path m_folder;
    std::string m_version;
};

} // namespace ty::runner
