#include "app/runner/setup/SecretFolder.h"

#include "app/common/protocol/Snapshot.h"
#include "app/common/system/Text.h"

namespace ty::runner {
namespace {

/// The time of a file that the job has not written. A runner tells such a file by it without knowing the secrets.
fs::file_time_type timeOfUnchanged()
{
    using namespace std::chrono;
    return file_clock::from_sys(sys_seconds(sys_days(January / 1 / 2000)));
}

bool isChanged(const fs::path& file)
{
    std::error_code absent;
    return fs::last_write_time(file, absent) != timeOfUnchanged() && !absent;
}

/// An editor such as `sed -i` puts a new file in the link's place.
void relink(const run::Launch& launch, const std::string& path)
{
    const fs::path inCopy = fs::path(launch.ownFolder()) / path;
    std::error_code error;
    if (!fs::is_regular_file(fs::symlink_status(inCopy, error)))
        return;
    // A link to a folder of the user's may have taken the place of the file's folder.
    if (fs::canonical(inCopy, error) != fs::canonical(launch.ownFolder(), error) / path)
        return;
    fs::rename(inCopy, fs::path(launch.secretFolder()) / path, error);
    if (!error)
        fs::create_symlink(run::SnapshotEntry::forSecretFile(path).content, inCopy, error);
}

/// Moves the copies that the job has made to its secret files, and leaves links. Gives their paths.
std::vector<std::string> gatherCopies(const run::Launch& launch, const run::Secrets& secrets)
{
    const fs::path home = fs::path(launch.secretFolder()).parent_path();
    std::vector<fs::path> copies;
    std::error_code error;
    for (const fs::path folder : launch.ownFolders) {
        for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
             !error && entry != end; entry.increment(error)) {
            if (run::isSecretCopy(entry->path(), secrets.files))
                copies.push_back(entry->path());
        }
    }
    std::vector<std::string> moved;
    for (const fs::path& copy : copies) {
        const fs::path path = copy.lexically_relative(home);
        const fs::path hidden = launch.secretFolder() / (".copies" / path);
        fs::create_directories(hidden.parent_path(), error);
        fs::rename(copy, hidden, error);
        if (error)
            continue;
        fs::last_write_time(hidden, fs::file_time_type::clock::now(), error); // So that it counts as changed.
        fs::create_symlink(hidden.lexically_relative(copy.parent_path()), copy, error);
        moved.push_back(path);
    }
    return moved;
}

/// Also removes the folders that are then empty.
void removeUnchanged(const fs::path& path)
{
    std::error_code error;
    const bool isFolder = fs::is_directory(fs::symlink_status(path, error));
    if (isFolder) {
        for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(path, error), {}))
            removeUnchanged(entry);
    }
    if (isFolder || !isChanged(path))
        fs::remove(path, error);
}

} // namespace

void placeSecretFiles(const TransferContext& context)
{
    const fs::path folder = context.launch.secretFolder();
    for (const auto& [path, bytes] : context.secrets.files) {
        const fs::path file = folder / path;
        fs::create_directories(file.parent_path());
        fs::permissions(folder, fs::perms::owner_all);
        relink(context.launch, path); // The last attempt's runner may have been killed.
        if (isChanged(file))
            continue;
        if (!sys::writeAtomically(file, {bytes.data(), bytes.size()}))
            sys::throwLastError(file);
        fs::last_write_time(file, timeOfUnchanged());
    }
}

void gatherChangedSecretFiles(const TransferContext& context)
{
    std::vector<std::string> changed;
    for (const auto& [path, bytes] : context.secrets.files) {
        relink(context.launch, path);
        if (isChanged(fs::path(context.launch.secretFolder()) / path))
            changed.push_back(path);
    }
    if (const std::vector<std::string> copies = gatherCopies(context.launch, context.secrets); !copies.empty())
        context.note(run::EventType::Notice, "The job has copied secret files to " + sys::listInQuotes(copies)
                                                 + ". They are no results, so they are now in "
                                                 + context.launch.secretFolder() + "/.copies.");
    if (!changed.empty())
        context.note(run::EventType::Notice, "The job has changed " + sys::listInQuotes(changed)
                                                 + ". Secret files are no results, so its version stays in "
                                                 + context.launch.secretFolder() + ", which only its owner can read.");
}

void removeUnchangedSecretFiles(const run::Launch& launch)
{
    removeUnchanged(launch.secretFolder());
}

} // namespace ty::runner
