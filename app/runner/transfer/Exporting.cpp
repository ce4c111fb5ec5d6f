#include "app/runner/transfer/Exporting.h"

#include "app/runner/transfer/ExportListing.h"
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
    std::error_code error;
    fs::copy_file(from, draft, error);
    if (error) {
        fs::remove(draft);
        if (fs::exists(from)) // The job may delete an old checkpoint at any moment.
            throw fs::filesystem_error("copy", to, error);
        return;
    }
    fs::last_write_time(draft, written, error); // Some network shares refuse this.
    fs::rename(draft, to);
}

void copyFolder(const run::Launch& launch, const run::Export& what, const ExportListing& listing)
{
    const fs::path from = what.from;
    const fs::path to = what.to.location;
    if (std::error_code absent; listing.holdsDestination && !fs::equivalent(from, to, absent)) {
        fs::create_directories(to);
        sys::createFile(to / exportMark);
    }
    for (const std::vector<fs::path>* files : {&listing.files, &listing.linkedFiles}) {
        for (const fs::path& file : *files)
            copyIfChanged(launch, from / file, to / file);
    }
}

} // namespace

std::optional<std::vector<fs::path>> exportOutput(const TransferContext& context, const run::Export& what,
                                                  std::int64_t jobStartMs)
{
    if (!fs::exists(what.from))
        return std::nullopt;
    const bool isFolder = fs::is_directory(what.from);
    const ExportListing listing = isFolder ? ExportListing::of(context, what, jobStartMs) : ExportListing();
    if (what.to.kind != "path")
        uploadToBucket(context, what, listing);
    else if (isFolder)
        copyFolder(context.launch, what, listing);
    else
        copyIfChanged(context.launch, what.from, fs::path(what.to.location) / what.as);
    return listing.omittedLinks;
}

} // namespace ty::runner
