#include "models/snapshot/Weighing.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/core/Units.h"

#include <deque>

namespace ty {
namespace {

constexpr qint64 crowd = 10'000;
constexpr qint64 mostLookedAt = 2 * crowd;
/// Beyond these, files whose names leave it open are rather a data set of tensors than models.
constexpr qint64 mostUnnamedModels = 100;
constexpr qint64 mostDoubtfulBytes = 2 * GiB;

} // namespace

FolderWeight weighFolder(const std::filesystem::path& folder, FolderRole role, const Weight& limit)
{
    namespace fs = std::filesystem;
    FolderWeight found;
    qint64 unnamedModels = 0;
    qint64 doubtfulBytes = 0;
    std::deque<std::pair<fs::path, FolderRole>> due{{folder, role}};
    for (; !due.empty() && !found.holdsWork && found.weight.files < mostLookedAt; due.pop_front()) {
        const auto [path, pathRole] = due.front();
        qint64 count = 0;
        bool hasCode = false;
        std::error_code error;
        for (fs::directory_iterator entry(path, error), end; !error && entry != end && ++count <= crowd;
             entry.increment(error)) {
            const QString name = fromUtf8(entry->path().filename().native());
            std::error_code gone;
            ++found.weight.files;
            if (entry->is_directory(gone)) { // A link that leads in a circle only uses up the count.
                if (name != ".git")
                    due.emplace_back(entry->path(), roleOfFolder(name, pathRole));
                continue;
            }
            Likelihood isModel = isModelFile(name, pathRole);
            const bool needsSize = isModel == Likelihood::Possibly || !found.weight.exceeds(limit);
            const qint64 size =
                needsSize && entry->is_regular_file(gone) ? static_cast<qint64>(entry->file_size(gone)) : 0;
            if (isModel == Likelihood::Possibly)
                isModel = isModelFile(name, pathRole, size);
            found.weight.bytes += size;
            unnamedModels += isModel == Likelihood::Possibly || isModel == Likelihood::Probably ? 1 : 0;
            doubtfulBytes += isModel == Likelihood::Possibly ? size : 0;
            hasCode |= isCodeName(name);
            found.holdsWork |= isModel == Likelihood::Surely || isEventFile(name);
        }
        // A script among a crowd of files only fetched or describes them.
        const bool isCrowded = count > crowd && !fs::exists(path / "__init__.py", error);
        found.weight.files += count > crowd ? 1 : 0;
        found.holdsWork |= hasCode && !isCrowded;
        found.isCrowded |= isCrowded && path == folder;
    }
    found.holdsWork |= unnamedModels > 0 && unnamedModels <= mostUnnamedModels && doubtfulBytes <= mostDoubtfulBytes;
    return found;
}

} // namespace ty
