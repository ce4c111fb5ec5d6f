#include "models/readers/Reader.h"

#include "models/readers/Words.h"

#include <algorithm>

#include <unistd.h>

namespace ty::readers {

std::string_view OpenFile::read(std::int64_t offset, std::int64_t length, std::string& buffer) const
{
    const auto wanted = static_cast<size_t>(std::max<std::int64_t>(0, std::min(length, size - offset)));
    buffer.resize(std::max(buffer.size(), wanted));
    const ssize_t count = ::pread(fd, buffer.data(), wanted, offset);
    return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(0, count))};
}

std::string OpenFile::read(std::int64_t offset, std::int64_t length) const
{
    std::string buffer;
    buffer.resize(read(offset, length, buffer).size());
    return buffer;
}

bool isEventFile(std::string_view path)
{
    return fileNameOf(path).find("tfevents") != std::string_view::npos;
}

std::unique_ptr<Reader> readerFor(const std::string& path, const RunFilter& filter)
{
    const std::string name = inLowerCase(fileNameOf(path));
    if (isEventFile(name))
        return makeEventReader();
    if (name.starts_with("vdlrecords.") && name.ends_with(".log"))
        return makeVisualDlReader();
    if (name.ends_with(".wandb"))
        return makeWandbReader();
    if (name.starts_with("ml") && (name.ends_with(".db") || name.ends_with(".sqlite")))
        return makeMlflowDatabaseReader(filter);
    if (std::unique_ptr<Reader> reader = makeMlflowFileReader(path))
        return reader;
    // The other files of these trackers are copies, or describe the machine.
    const std::vector<std::string_view> folders = split(folderOf(path), '/');
    const auto isInTrackers = [](std::string_view folder) {
        return folder.starts_with("offline-run-") || folder.starts_with("run-2")
               || isOneOf(folder, {"mlruns", "mlartifacts"});
    };
    if (std::ranges::any_of(folders, isInTrackers) || folders.back() == "wandb")
        return nullptr;
    if (isOneOf(name, {"hparams.yaml", "args.yaml", "args.json", "opt.yaml"}) || path.ends_with("/.hydra/config.yaml"))
        return makeSettingsReader();
    if (name.ends_with(".csv") || name.ends_with(".tsv") || name == "progress.txt")
        return makeCsvReader();
    if (name.ends_with(".jsonl") || name.ends_with(".ndjson") || name == "trainer_state.json")
        return makeJsonReader();
    if ((name.ends_with(".json") || name.ends_with(".txt") || name.ends_with(".log")) && isNamedLikeMetrics(name))
        return makeJsonReader();
    return nullptr;
}

} // namespace ty::readers
