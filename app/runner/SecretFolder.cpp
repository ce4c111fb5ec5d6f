#include "app/runner/SecretFolder.h"

#include "app/runner/format/Masker.h"
#include "app/runner/format/Snapshot.h"
#include "app/runner/system/Text.h"

#include <filesystem>

namespace ty::runner {
namespace {

namespace fs = std::filesystem;

/// A larger file is a result, whatever it started as.
constexpr std::int64_t largestSecret = 1 << 20;

void settle(const Errand& errand, const std::string& path, std::string_view given)
{
    const fs::path hidden = fs::path(errand.launch.secretFolder()) / path;
    const fs::path inCopy = fs::path(errand.launch.ownFolder()) / path;
    const std::string link = run::SnapshotEntry::forSecretFile(path).content;
    std::error_code fault;
    const bool isLinked = fs::read_symlink(inCopy, fault) == link;
    // An editor such as `sed -i` puts a new file in the link's place.
    const sys::File file = sys::File::openRegular(isLinked ? hidden : inCopy);
    if (!file)
        return;
    const std::string content = file.readAt(0, largestSecret);
    const bool isUnchanged = content == given;
    const bool holdsSecret =
        file.size() < largestSecret && run::Masker::apply(errand.secrets.masks, content) != content;
    if (!isUnchanged && !holdsSecret) {
        if (isLinked)
            fs::rename(hidden, inCopy, fault);
        return;
    }
    if (!isUnchanged)
        errand.note(run::EventType::Warning,
                    "The job's changes to " + sys::inQuotes(path) + " are not kept, since the file holds a secret.");
    if (!isLinked && fs::remove(inCopy, fault))
        fs::create_symlink(link, inCopy, fault);
}

} // namespace

void placeSecretFiles(const Errand& errand)
{
    keepWrittenSecretFiles(errand); // The last attempt's runner may have been killed.
    const fs::path folder = errand.launch.secretFolder();
    for (const auto& [path, bytes] : errand.secrets.files) {
        fs::create_directories((folder / path).parent_path());
        fs::permissions(folder, fs::perms::owner_all);
        if (!sys::writeAtomically(folder / path, {bytes.data(), bytes.size()}))
            sys::throwLastError(folder / path);
    }
}

void keepWrittenSecretFiles(const Errand& errand)
{
    for (const auto& [path, bytes] : errand.secrets.files)
        settle(errand, path, {bytes.data(), bytes.size()});
}

} // namespace ty::runner
