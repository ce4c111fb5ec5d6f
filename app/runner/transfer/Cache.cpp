#include "app/runner/transfer/Cache.h"

#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/transfer/Digest.h"
#include "app/runner/transfer/Leases.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// Each node has a draft of its own, since some network file systems lock only within a node.
fs::path draftIn(const fs::path& root, const run::Launch& launch)
{
    return root / (launch.node.empty() ? "partial" : "partial-" + shortDigest(launch.node));
}

void clearDraft(const fs::path& root, const run::Launch& launch)
{
    sys::removeTree(draftIn(root, launch));
    ::rmdir(root.c_str());
}

/// A regular file that is open for writing, since only the lock of one reaches other nodes over NFS or Lustre.
sys::File openLockOf(const fs::path& root, const run::Launch& launch)
{
    const fs::path locks = launch.cacheFolder + ".locks";
    fs::create_directories(locks);
    return sys::File::open(locks / root.filename(), O_RDWR | O_CREAT);
}

/// The files only: many scripts write an index beside their data.
void makeReadOnly(const fs::path& folder)
{
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_symlink() && entry.is_regular_file())
            fs::permissions(entry, fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                            fs::perm_options::remove);
    }
}

/// A checksum names the content, whatever signature the URL carries today. With the login in the key, a task gets
/// nothing from the cache that it could not have downloaded.
std::string cacheKeyOf(const TransferContext& context, const run::Source& source)
{
    const run::Login* login = context.login(source.credential);
    std::string form = "whole";
    if (source.unpacks)
        form = "unpacked";
    else if (source.goesByName)
        form.clear();
    std::string key;
    for (const std::string& part :
         {source.kind,
          source.checksum.empty() ? context.locationOf(source) : source.location.substr(0, source.location.find('?')),
          source.checksum, source.ref, source.endpoint, form, login ? source.credential + '/' + login->username : ""})
        key += part + '\n';
    return key;
}

} // namespace

CacheEntry::CacheEntry(const TransferContext& context, const run::Source& source)
    : CacheEntry(context, source.name, cacheKeyOf(context, source),
                 "Waiting for another job's download of " + sys::inQuotes(source.name) + '.')
{
}

CacheEntry::CacheEntry(const TransferContext& context, std::string name, const std::string& key,
                       const std::string& waiting)
    : m_launch(context.launch), m_name(std::move(name)), m_root(m_launch.cacheFolder + '/' + shortDigest(key)),
      m_draft(draftIn(m_root, m_launch)), m_lock(openLockOf(m_root, m_launch))
{
    if (!m_lock)
        sys::throwLastError(m_root);
    if (::flock(m_lock.fd(), LOCK_EX | LOCK_NB) != 0) {
        context.progress(waiting, -1);
        ::flock(m_lock.fd(), LOCK_EX);
    }
    const std::string latest = sys::readSmallFile(m_root / "latest").value_or("");
    if (const size_t end = latest.find('\n');
        end != std::string::npos && fs::is_directory(m_root / latest.substr(0, end))) {
        m_folder = m_root / latest.substr(0, end);
        m_version = latest.substr(end + 1);
    }
}

CacheEntry::~CacheEntry()
{
    if (std::error_code absent; m_folder.empty() && fs::exists(m_root / "name", absent)) {
        sys::removeTree(m_draft);
        if (std::distance(fs::directory_iterator(m_root, absent), {}) == 1)
            fs::remove(m_root / "name", absent);
    }
    clearDraft(m_root, m_launch);
}

fs::path CacheEntry::beginDraft() const
{
    if (!sys::removeTree(m_draft))
        sys::throwLastError(m_draft);
    fs::create_directories(m_draft / "data");
    return m_draft / "data";
}

void CacheEntry::publish(const std::string& version)
{
    const fs::path folder = m_root / std::to_string(run::wallClockMs());
    makeReadOnly(m_draft / "data");
    fs::rename(m_draft / "data", folder);
    adopt(folder, version);
}

fs::path CacheEntry::beginInPlace(const run::RunFolder& task) const
{
    removeUnusedBut(m_folder); // What a stopped task has left half done.
    fs::path folder = m_root / std::to_string(run::wallClockMs());
    Leases(m_launch).take(folder, task);
    fs::create_directories(folder);
    sys::writeAtomically(m_root / "name", m_name);
    return folder;
}

void CacheEntry::adopt(const fs::path& folder, const std::string& version)
{
    ::syncfs(m_lock.fd()); // Or a power cut could leave empty files under a name that says they are whole.
    if (!sys::writeAtomically(m_root / "latest", folder.filename().string() + '\n' + version))
        sys::throwLastError(m_root);
    sys::writeAtomically(m_root / "name", m_name); // For the list of what takes the disk.
    m_folder = folder;
    m_version = version;
    removeUnusedBut(m_folder);
}

/// Moves them into the draft, which goes with this object.
void CacheEntry::removeUnusedBut(const fs::path& kept) const
{
    fs::create_directories(m_draft);
    const Leases leases(m_launch);
    for (const fs::path& older : std::vector<fs::path>(fs::directory_iterator(m_root), {})) {
        if (fs::is_directory(older) && older != kept && !older.filename().native().starts_with("partial")
            && !leases.isHeldByOthers(older)) {
            fs::rename(older, m_draft / ("old-" + older.filename().string()));
            leases.forget(older);
        }
    }
}

void CacheEntry::discardDrafts(const run::Launch& launch)
{
    std::error_code absent;
    for (const fs::directory_entry& root : fs::directory_iterator(launch.cacheFolder, absent)) {
        if (root.path().filename().native().starts_with('.'))
            continue;
        if (const sys::File lock = openLockOf(root, launch); ::flock(lock.fd(), LOCK_EX | LOCK_NB) == 0)
            clearDraft(root, launch);
    }
}

} // namespace ty::runner
