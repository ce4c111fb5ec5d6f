#pragma once

#include "app/common/protocol/RunFolder.h"

#include <filesystem>

namespace ty::runner {

/// Records which tasks rely on a path: a download in the cache, or a link in a folder that several jobs run in. A
/// lease lasts as long as its task's runner, so a killed one holds nothing. This object holds a lock, so no other
/// task changes a lease meanwhile.
class Leases {
public:
    explicit Leases(const run::Launch& launch);

    void take(const std::string& path, const run::RunFolder& folder) const;
    /// Whether any task has ever taken it, since it was last forgotten.
    bool isKnown(const std::string& path) const;
    bool isHeldByOthers(const std::string& path) const;
    void forget(const std::string& path) const;

private:
    std::filesystem::path folderFor(const std::string& path) const;

    std::string m_root;
    std::string m_own;
    std::string m_node;
    sys::File m_lock;
};

} // namespace ty::runner
