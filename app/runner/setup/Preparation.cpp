#include "app/runner/setup/Preparation.h"

#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/protocol/Checkpoints.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/container/Apptainer.h"
#include "app/runner/container/Image.h"
#include "app/runner/setup/CodeCopy.h"
#include "app/runner/transfer/Provision.h"
#include "app/runner/transfer/Remote.h"

#include "app/runner/setup/OtherJobsFiles.h"
#include "app/runner/setup/Recipe.h"
#include <fcntl.h>

namespace ty::runner {
namespace {

void prepareFolders(const run::Launch& launch)
{
    for (const std::string& folder : launch.foldersToMake) {
        fs::create_directories(folder);
        if (const auto room = static_cast<std::int64_t>(fs::space(folder).available); room < launch.storageBytes)
            throw std::runtime_error("it needs " + sys::sizeText(launch.storageBytes) + " of storage, and "
                                     + sys::sizeText(room) + " is free");
    }
}

/// A later attempt has checkpoints of its own.
void copyFirstCheckpoint(const TransferContext& context, const run::RunFolder& folder)
{
    const run::Checkpoints& checkpoints = context.launch.checkpoints;
    if (checkpoints.from.empty())
        return;
    const fs::path draft = checkpoints.folder + "/.trainyard-partial";
    sys::removeTree(draft);
    if (!fs::is_empty(checkpoints.folder))
        return;
    const fs::path name = fs::path(checkpoints.from).filename();
    context.progress("Copying the checkpoint " + sys::inQuotes(name) + '.', -1);
    constexpr fs::copy_options whole = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
    std::vector<std::string> parts = run::companionsOf(checkpoints.from);
    parts.push_back(checkpoints.from);
    fs::create_directory(draft);
    for (const fs::path part : parts) {
        fs::copy(fs::canonical(part), draft / part.filename(), whole);
        if (checkpoints.alsoAt.empty())
            continue;
        const fs::path place = fs::path(checkpoints.alsoAt).replace_filename(part.filename());
        fs::create_directories(place.parent_path());
        // A link could lead to the project's own files.
        if (!fs::canonical(place.parent_path())
                 .native()
                 .starts_with(fs::canonical(checkpoints.folder + "/..").native() + '/'))
            throw std::runtime_error(sys::inQuotes(place.parent_path()) + " is linked to a folder outside the job");
        sys::removeTree(place);
        fs::copy(draft / part.filename(), place, whole);
    }
    std::string names;
    for (const fs::path part : parts) {
        fs::rename(draft / part.filename(), checkpoints.folder / part.filename());
        names += part.filename().string() + '\0';
    }
    sys::writeAtomically(folder.firstCheckpoint(), names);
    fs::remove(draft);
    std::error_code wasNotHeld;
    fs::remove(fs::path(checkpoints.from).replace_filename(run::holdOf(context.launch.job)), wasNotHeld);
    context.note(run::EventType::Notice, "Starts from a copy of the checkpoint " + sys::inQuotes(name) + '.');
}

/// In a pod without a volume, the checkpoints of the last attempt are only where they were exported to.
void restoreCheckpoints(const TransferContext& context)
{
    const run::Source& source = context.launch.restore;
    const std::string& folder = context.launch.checkpoints.folder;
    if (source.location.empty())
        return;
    context.progress("Fetching the checkpoints from " + sys::inQuotes(source.name) + '.', -1);
    if (source.kind != "path")
        downloadFromBucket(context, source, folder);
    else if (fs::exists(source.location))
        fs::copy(source.location, folder, fs::copy_options::recursive | fs::copy_options::skip_existing);
    if (!fs::is_empty(folder) && context.launch.leads)
        context.note(run::EventType::Notice,
                     "Took the last attempt's checkpoints from " + sys::inQuotes(source.name) + '.');
}

} // namespace

void prepareTask(const Entry& entry, const TransferContext& context)
{
    const run::Launch& launch = entry.launch;
    std::pair<const char*, std::string> step{"", "The job's folder could not be prepared"};
    try {
        if (launch.leads || launch.isApart) {
            prepareFolders(launch);
            if (!launch.codeSource.empty())
                makeCopy(context);
            for (const run::Source& source : launch.sources) {
                step = {"data", sys::inQuotes(source.name)
                                    + (source.kind == "path" ? " could not be put in place" : " could not be fetched")};
                provide(context, source, entry.folder);
            }
            step = {"data", "The checkpoint to start from could not be copied"};
            restoreCheckpoints(context);
            copyFirstCheckpoint(context, entry.folder);
            step = {"data", "The other job's files could not be copied"};
            copyOtherJobsFiles(context);
            step = {"environment", "The environment " + sys::inQuotes(launch.packages.recipe) + " could not be built"};
            if (!launch.packages.recipe.empty())
                provideEnvironment(context, entry.folder);
            step = {"image", "The image " + sys::inQuotes(launch.apptainer.image) + " could not be pulled"};
            if (!launch.apptainer.image.empty())
                obtainImageFile(context);
        }
        step = {"image", "The image " + sys::inQuotes(launch.container.image) + " could not be pulled"};
        if (!launch.container.image.empty())
            obtainImage(context);
        context.progress({}, -1);
    } catch (const std::exception& error) {
        entry.note(run::EventType::StartFailed, step.second + ": " + causeOf(error) + '.', step.first);
        throw;
    }
}

void writeTaskFiles(const Entry& entry)
{
    for (const auto& [name, text] : entry.launch.files) {
        const fs::path path = entry.folder.path + '/' + name;
        fs::create_directories(path.parent_path());
        if (sys::writeAll(sys::File::open(path, O_WRONLY | O_CREAT | O_TRUNC).fd(), text) != text.size())
            sys::throwLastError(name);
    }
}

void tidyUp(const run::Launch& launch)
{
    try {
        if (!launch.sources.empty())
            CacheEntry::discardDrafts(launch);
        withdrawLinks(launch);
        if (!launch.packages.folder.empty() && launch.idleTimeoutMs == 0)
            sys::removeTree(launch.packages.added());
    } catch (const fs::filesystem_error&) {
        return; // What is left is harmless, and the next task takes it over.
    }
}

} // namespace ty::runner
