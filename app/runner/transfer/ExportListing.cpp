#include "app/runner/transfer/ExportListing.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>

namespace ty::runner {
namespace {

fs::path resolved(const fs::path& path)
{
    std::error_code unreadable;
    const fs::path real = fs::weakly_canonical(path, unreadable);
    return real.has_filename() ? real : real.parent_path();
}

bool liesIn(const fs::path& path, const fs::path& folder)
{
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool liesInAny(const fs::path& path, const std::vector<fs::path>& folders)
{
    return std::ranges::any_of(folders, [&path](const fs::path& folder) { return liesIn(path, folder); });
}

bool isAnyOf(const fs::path& folder, const std::vector<fs::path>& others)
{
    std::error_code absent;
    return std::ranges::any_of(others, [&](const fs::path& other) { return fs::equivalent(folder, other, absent); });
}

class ExportWalk {
public:
    ExportWalk(const run::Launch& launch, const run::Secrets& secrets, const run::Export& what, std::int64_t jobStartMs)
        : m_secrets(secrets), m_jobStartMs(jobStartMs), m_workdir(resolved(launch.workdir)),
          m_ownFolders{resolved(what.from)}
    {
        for (const std::string& folder : launch.ownFolders)
            m_ownFolders.push_back(resolved(folder));
        if (!launch.cacheFolder.empty())
            m_cache = resolved(launch.cacheFolder);
        m_secretFolder = resolved(launch.secretFolder());
        for (const run::Export& other : launch.exports) {
            if (other.to.kind == "path")
                m_destinations.emplace_back(other.to.location);
        }
        m_listing.holdsDestination = what.to.kind == "path" && liesIn(resolved(what.to.location), resolved(what.from));
        walk(what.from, {}, false);
    }

    const ExportListing& listing() const { return m_listing; }

private:
    void walk(const fs::path& folder, const fs::path& relative, bool isBehindLink)
    {
        m_openFolders.push_back(folder);
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            visit(entry->path(), relative / entry->path().filename(), isBehindLink);
        if (error && error != std::errc::no_such_file_or_directory) // The job may delete a checkpoint at any moment.
            throw fs::filesystem_error("list", folder, error);
        m_openFolders.pop_back();
    }

    void visit(fs::path path, const fs::path& relative, bool isBehindLink)
    {
        std::error_code error;
        if (fs::is_symlink(path, error)) {
            path = fs::canonical(path, error);
            if (error || !isTheJobs(path)) {
                m_listing.omittedLinks.push_back(relative);
                return;
            }
            isBehindLink = true;
        }
        if (run::isSecretCopy(path, m_secrets.files))
            return;
        const fs::file_status status = fs::status(path, error);
        if (error && error != std::errc::no_such_file_or_directory)
            throw fs::filesystem_error("list", path, error);
        if (fs::is_regular_file(status) && isBehindLink)
            m_listing.linkedFiles.push_back(relative);
        else if (fs::is_regular_file(status))
            m_listing.files.push_back(relative);
        else if (fs::is_directory(status) && !isDestination(path) && !(isBehindLink && isAnyOf(path, m_openFolders)))
            walk(path, relative, isBehindLink);
    }

    bool isDestination(const fs::path& folder) const
    {
        std::error_code absent;
        return isAnyOf(folder, m_destinations)
               || (m_listing.holdsDestination && fs::exists(folder / exportMark, absent));
    }

    bool isTheJobs(const fs::path& target) const
    {
        if (liesInAny(target, m_ownFolders))
            return true;
        struct statx status = {};
        if (liesIn(target, m_cache) || liesIn(target, m_secretFolder)
            || ::statx(AT_FDCWD, target.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
            return false;
        const auto isNew = [this](const statx_timestamp& time) {
            return time.tv_sec * 1000 + time.tv_nsec / 1'000'000 >= m_jobStartMs;
        };
        // A data folder's time changes when a script writes an index into it.
        if (S_ISDIR(status.stx_mode) && (status.stx_mask & STATX_BTIME) != 0)
            return isNew(status.stx_btime);
        return isNew(status.stx_mtime) && (S_ISREG(status.stx_mode) || liesIn(target, m_workdir));
    }

    const run::Secrets& m_secrets;
    std::int64_t m_jobStartMs = 0;
    fs::path m_workdir;
    std::vector<fs::path> m_ownFolders;
    fs::path m_cache; ///< Downloads are new too.
    std::vector<fs::path> m_destinations;
    fs::path m_secretFolder;
    std::vector<fs::path> m_openFolders; ///< A link to one of these is a loop.
    ExportListing m_listing;
};

} // namespace

ExportListing ExportListing::of(const TransferContext& context, const run::Export& what, std::int64_t jobStartMs)
{
    return ExportWalk(context.launch, context.secrets, what, jobStartMs).listing();
}

} // namespace ty::runner
