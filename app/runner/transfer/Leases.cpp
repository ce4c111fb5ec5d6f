#include "app/runner/transfer/Leases.h"

#include "app/runner/transfer/Digest.h"

#include <fcntl.h>
#include <sys/file.h>

namespace ty::runner {
namespace {

/// The processes of another node cannot be seen, so there the task's files must tell.
bool isRunning(run::RunFolder folder, const std::string& ownNode)
{
    while (const auto claim = run::read<run::Claim>(folder.claim())) {
        if (claim->node == ownNode)
            return claim->runner.isAlive();
        const auto result = run::read<run::TaskResult>(folder.result());
        if (!result || !result->restarts)
            return !result && !sys::exists(folder.lost());
        folder = folder.inAttempt(std::stoi(fs::path(folder.attempt()).filename()) + 1);
    }
    return false;
}

} // namespace

Leases::Leases(const run::Launch& launch)
    : m_root(launch.cacheFolder + ".leases"), m_own(launch.id), m_node(launch.node)
{
    fs::create_directories(m_root);
    m_lock = sys::File::open(m_root + "/lock", O_RDWR | O_CREAT); // That of a folder would not reach other nodes.
    ::flock(m_lock.fd(), LOCK_EX);
}

fs::path Leases::folderFor(const std::string& path) const
{
    return m_root + '/' + shortDigest(path);
}

void Leases::take(const std::string& path, const run::RunFolder& folder) const
{
    if (!isHeldByOthers(path))
        forget(path);
    fs::create_directories(folderFor(path));
    std::error_code alreadyTaken;
    fs::create_symlink(folder.claim(), folderFor(path) / m_own, alreadyTaken);
}

bool Leases::isKnown(const std::string& path) const
{
    return fs::exists(folderFor(path));
}

bool Leases::isHeldByOthers(const std::string& path) const
{
    std::error_code absent;
    for (const fs::directory_entry& lease : fs::directory_iterator(folderFor(path), absent)) {
        if (lease.path().filename() != m_own && isRunning({fs::read_symlink(lease, absent).parent_path()}, m_node))
            return true;
    }
    return false;
}

void Leases::forget(const std::string& path) const
{
    fs::remove_all(folderFor(path));
}

} // namespace ty::runner
