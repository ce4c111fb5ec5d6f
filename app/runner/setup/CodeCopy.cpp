#include "app/runner/setup/CodeCopy.h"

#include "app/common/protocol/Snapshot.h"
#include "app/common/system/Copy.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/setup/EditableInstalls.h"
#include "app/runner/setup/SecretFolder.h"

#include <fcntl.h>
#include <map>
#include <set>
#include <sys/stat.h>

namespace ty::runner {
namespace {

using EntryKind = run::SnapshotEntry::Kind;

/// A manifest of what has been taken from the copy. What the job itself has deleted is not in it, and stays deleted.
std::string trimmedListOf(const run::Launch& launch)
{
    return launch.ownFolder() + ".trimmed";
}

void copySnapshotFile(const fs::path& from, const run::SnapshotEntry& entry, const fs::path& to)
{
    constexpr std::int64_t second = 1'000'000'000;
    const std::int64_t modifiedNs = std::max<std::int64_t>(entry.modifiedNs, 0);
    const timespec time{modifiedNs / second, modifiedNs % second};
    const sys::File source = sys::File::openRegular(from);
    if (!source)
        sys::throwLastError(from);
    if (source.size() != entry.size)
        throw std::runtime_error("the snapshot's " + sys::inQuotes(entry.path) + " is damaged. Submit the job again");
    const sys::File copy = sys::File::open(to, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
    if (!copy || !sys::copyBytes(source, copy) || ::fchmod(copy.fd(), entry.mode | S_IRUSR) != 0
        || ::futimens(copy.fd(), std::array{time, time}.data()) != 0)
        sys::throwLastError(to);
}

/// A file that already has an entry's path is the job's own, and stays.
void placeEntries(const TransferContext& context, const run::Manifest& entries, const fs::path& folder)
{
    std::int64_t total = 0;
    for (const run::SnapshotEntry& entry : entries)
        total += entry.size;
    std::int64_t done = 0;
    for (const run::SnapshotEntry& entry : entries) {
        const fs::path path = folder / entry.path;
        std::error_code absent;
        if (fs::exists(fs::symlink_status(path, absent)))
            continue;
        if (entry.kind == EntryKind::Folder) {
            fs::create_directories(path);
            fs::permissions(path, static_cast<fs::perms>(entry.mode | S_IRWXU));
        } else if (entry.kind == EntryKind::File) {
            if (entry.size > 16 << 20)
                context.reportBytes("Copying the code", done, total);
            // Among the job's own files it gets another name first, so that half of it is never taken for one.
            const bool isDraft = folder != context.launch.ownFolder();
            const fs::path first = isDraft ? path : path.parent_path() / ".trainyard-partial";
            copySnapshotFile(context.launch.codeSource / fs::path(entry.path), entry, first);
            if (!isDraft)
                fs::rename(first, path);
            done += entry.size;
        } else if (entry.linksToProject(context.launch.codeOrigin) && !fs::exists(entry.content, absent)) {
            context.note(run::EventType::Warning,
                         sys::inQuotes(entry.path) + " is not in the job's folder. It was not copied, and there is no "
                             + sys::inQuotes(entry.content) + " here to link.");
        } else if (entry.standsForSecretFile() && !context.secrets.files.contains(entry.path)) {
            context.note(
                run::EventType::Warning,
                sys::inQuotes(entry.path)
                    + " is not in the job's folder. It may hold secrets, so only the jobs of whoever sent it get it.");
        } else {
            fs::create_symlink(entry.content, path);
        }
    }
}

/// Enters no link and no mount, since what lies there is not the job's.
std::vector<fs::path> pathsBelow(const fs::path& folder)
{
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        if (fs::is_directory(entry->symlink_status()) && sys::isMountPoint(entry->path()))
            entry.disable_recursion_pending();
        else
            paths.push_back(entry->path());
    }
    return paths;
}

void noteLinks(const TransferContext& context, const run::Manifest& manifest)
{
    std::vector<std::string> links;
    for (const run::SnapshotEntry& entry : manifest) {
        if (entry.linksToProject(context.launch.codeOrigin) && sys::exists(entry.content))
            links.push_back(entry.path);
    }
    if (!links.empty())
        context.note(run::EventType::Notice,
                     "Linked and not copied, so shared with the project: " + sys::listInQuotes(links) + '.');
}

/// What a job writes to `../results` from the top of its copy lands beside that. It is moved in among the results, and
/// a link keeps its place for later attempts.
void gatherStrays(const run::Launch& launch)
{
    const fs::path copy = launch.ownFolder();
    std::set<fs::path> ours{"attempts", "output",   "checkpoints",        "mpi",
                            "mirror",   "snapshot", run::secretFilesName, run::packagesFolderName};
    if (launch.isInPod || !launch.sources.empty())
        ours.insert("data");
    const std::vector<fs::path> entries(fs::directory_iterator(copy.parent_path()), {});
    for (const fs::path& entry : entries) {
        const fs::path target = copy / "_above" / entry.filename();
        if (ours.contains(entry.filename()) || entry.stem() == copy.filename() || fs::is_symlink(entry)
            || fs::exists(target))
            continue;
        fs::create_directories(target.parent_path());
        fs::rename(entry, target);
        fs::create_symlink(target.lexically_relative(copy.parent_path()), entry);
    }
}

class Trimming {
public:
    explicit Trimming(const run::Launch& launch) : m_launch(launch), m_folder(fs::canonical(launch.ownFolder()))
    {
        for (const run::SnapshotEntry& entry : run::manifestOf(launch.codeSource))
            m_submitted.emplace(m_folder / entry.path, entry);
    }

    void run()
    {
        const std::vector<fs::path> present = pathsBelow(m_folder);
        keepLinkTargets(present);
        keepLinkTargets(pathsBelow(m_folder.parent_path() / "output"));
        keepLinkTargets(pathsBelow(m_folder.parent_path() / "checkpoints"));

        run::Manifest trimmed;
        for (const fs::path& path : present) {
            const auto submitted = m_submitted.find(path);
            if (submitted != m_submitted.end() && !isKept(path) && isUnchanged(path, submitted->second))
                trimmed.push_back(submitted->second);
        }
        if (!sys::writeAtomically(trimmedListOf(m_launch), run::serializeManifest(trimmed)))
            return;
        for (const fs::path& path : present) {
            if (path.filename() == "__pycache__" && !m_submitted.contains(path))
                sys::removeTree(path);
        }
        const fs::path start = fs::weakly_canonical(m_launch.workdir);
        for (auto entry = trimmed.rbegin(); entry != trimmed.rend(); ++entry) {
            std::error_code holdsResults;
            if (const fs::path path = m_folder / entry->path; path != start)
                fs::remove(path, holdsResults);
        }
    }

private:
    /// A result may be a link, such as `best.pt` to the model that the job started from.
    void keepLinkTargets(const std::vector<fs::path>& paths)
    {
        for (const fs::path& path : paths) {
            std::error_code isNoLink;
            const fs::path target = fs::read_symlink(path, isNoLink);
            const auto submitted = m_submitted.find(path);
            if (isNoLink || (submitted != m_submitted.end() && submitted->second.content == target))
                continue;
            m_linkedTo.insert(fs::weakly_canonical(path, isNoLink));
            // The links on the way there too.
            for (fs::path step = (path.parent_path() / target).lexically_normal(); step.has_relative_path();
                 step = step.parent_path()) {
                if (fs::is_symlink(step, isNoLink))
                    m_linkedTo.insert(step);
            }
        }
    }

    bool isKept(fs::path path) const
    {
        for (; !m_linkedTo.empty() && path != m_folder; path = path.parent_path()) {
            if (m_linkedTo.contains(path))
                return true;
        }
        return false;
    }

    /// A file that the job has written again is a result, even with the same bytes.
    bool isUnchanged(const fs::path& path, const run::SnapshotEntry& entry) const
    {
        struct stat status = {};
        if (::lstat(path.c_str(), &status) != 0)
            return false;
        if (entry.kind == EntryKind::Folder)
            return S_ISDIR(status.st_mode);
        if (entry.kind == EntryKind::Link)
            return S_ISLNK(status.st_mode) && fs::read_symlink(path) == entry.content;
        if (path.native().ends_with("/.git/index")) // Even `git status` rewrites it.
            return true;
        return entry.matches(status.st_size, sys::modifiedNsOf(status))
               && sys::haveSameBytes(sys::File::openRegular(path),
                                     sys::File::openRegular(m_launch.codeSource + '/' + entry.path));
    }

    const run::Launch& m_launch;
    fs::path m_folder;
    std::map<fs::path, run::SnapshotEntry> m_submitted;
    std::set<fs::path> m_linkedTo;
};

} // namespace

void makeCopy(const TransferContext& context)
{
    const run::Launch& launch = context.launch;
    const std::string list = trimmedListOf(launch);
    placeSecretFiles(context);
    if (!fs::exists(launch.ownFolder())) {
        // Under another name first, so that a copy that is cut short is never taken for the code.
        const fs::path draft = launch.ownFolder() + ".partial";
        sys::removeTree(draft);
        fs::create_directories(draft);
        const run::Manifest manifest = run::manifestOf(launch.codeSource);
        try {
            placeEntries(context, manifest, draft);
        } catch (const std::exception&) { // It may be what has filled the disk.
            sys::removeTree(draft);
            throw;
        }
        for (const fs::path data : run::dataBesideProject(launch)) {
            std::error_code isTaken;
            fs::create_symlink(data, draft.parent_path() / data.filename(), isTaken);
        }
        fs::rename(draft, launch.ownFolder());
        noteLinks(context, manifest);
    } else if (const sys::File file = sys::File::openRegular(list)) {
        const std::optional<run::Manifest> trimmed = run::parseManifest(file.readAt(0, file.size()));
        placeEntries(context, trimmed ? *trimmed : run::manifestOf(launch.codeSource), launch.ownFolder());
    }
    fs::remove(list);
    addStartupFiles(launch);
}

void trimCopy(const run::Launch& launch)
{
    if (launch.codeSource.empty())
        return;
    removeUnchangedSecretFiles(launch);
    try {
        removeStartupFiles(launch);
        // With a list, this attempt has ended before it had its copy back.
        if (!fs::exists(trimmedListOf(launch)) && !fs::is_symlink(launch.ownFolder())) {
            pointInstallsAtProject(launch);
            gatherStrays(launch);
            Trimming(launch).run();
        }
    } catch (const fs::filesystem_error&) {
        return; // The copy only takes more room.
    }
    if (launch.isInPod) // The server brings the snapshot again for each attempt.
        sys::removeTree(launch.codeSource);
}

} // namespace ty::runner
