#include "app/runner/transfer/Exporting.h"

#include "app/runner/transfer/Remote.h"

namespace ty::runner {
namespace {

namespace fs = std::filesystem;

/// Under another name first, so that a reader never finds half a file. Other tasks copy to the same folder.
void copyIfChanged(const run::Launch& launch, const fs::path& from, const fs::path& to)
{
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(from, gone);
    if (std::error_code absent;
        gone || (fs::last_write_time(to, absent) == written && fs::file_size(to, absent) == fs::file_size(from, gone)))
        return;
    fs::create_directories(to.parent_path());
    const fs::path draft = to.parent_path() / (".trainyard-partial-" + launch.job + '-' + launch.task);
    fs::remove(draft);
    std::error_code fault;
    fs::copy_file(from, draft, fault);
    if (fault) {
        fs::remove(draft);
        if (fs::exists(from)) // The job may delete an old checkpoint at any moment.
            throw fs::filesystem_error("copy", to, fault);
        return;
    }
    fs::last_write_time(draft, written, fault); // Some network shares refuse this.
    fs::rename(draft, to);
}

void copyFolder(const run::Launch& launch, const fs::path& from, const fs::path& to, const fs::path& destination)
{
    std::error_code fault;
    for (const fs::directory_entry& entry : fs::directory_iterator(from, fault)) {
        const fs::file_status status = entry.symlink_status(fault);
        if (fs::is_regular_file(status))
            copyIfChanged(launch, entry, to / entry.path().filename());
        else if (fs::is_directory(status) && entry.path() != destination)
            copyFolder(launch, entry, to / entry.path().filename(), destination);
    }
    if (fault && fault != std::errc::no_such_file_or_directory)
        throw fs::filesystem_error("list", from, fault);
}

} // namespace

bool exportOutput(const Errand& errand, const run::Export& what)
{
    if (!fs::exists(what.from))
        return false;
    if (what.to.kind != "path")
        uploadToBucket(errand, what);
    else if (fs::is_directory(what.from))
        copyFolder(errand.launch, what.from, what.to.location, fs::path(what.to.location).parent_path());
    else
        copyIfChanged(errand.launch, what.from, fs::path(what.to.location) / what.as);
    return true;
}

} // namespace ty::runner
