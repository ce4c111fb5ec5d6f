#include "app/common/protocol/CheckpointFiles.h"

#include "app/common/system/Text.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace ty::run {
namespace {

using Names = std::initializer_list<std::string_view>;

bool isAmong(std::string_view name, Names names)
{
    return std::ranges::find(names, name) != names.end();
}

bool hasPartAmong(std::string_view text, Names parts)
{
    return std::ranges::any_of(parts, [text](std::string_view part) { return text.find(part) != std::string::npos; });
}

std::string lowerNameOf(const fs::path& path)
{
    return sys::lowerCase(path.filename());
}

bool hasEntry(const fs::path& folder, Names names)
{
    return std::ranges::any_of(names, [&folder](std::string_view name) { return sys::exists(folder / name); });
}

template <class Number>
Number numberIn(const std::string& bytes, size_t offset)
{
    Number number = 0;
    if (offset + sizeof number <= bytes.size())
        std::memcpy(&number, &bytes[offset], sizeof number);
    return number;
}

/// Of `model-00001-of-00004.safetensors` and `x.data-00000-of-00002`: where `-00001-of-00004` starts.
size_t shardMarkIn(const std::string& name)
{
    const size_t of = name.rfind("-of-");
    const size_t start = of == std::string::npos || of == 0 ? of : name.find_last_not_of("0123456789", of - 1);
    return start + 1 < of ? start : std::string::npos;
}

constexpr std::array<std::string_view, 9> companionWords{"optimizer", "optim",  "opt", "scheduler", "sched",
                                                         "rng",       "scaler", "ema", "trainer"};

} // namespace

bool isModelFile(const fs::path& path)
{
    const std::string name = lowerNameOf(path);
    const std::string ending = fs::path(name).extension();
    if (name.starts_with('.'))
        return false;
    if (isAmong(ending, {".ckpt", ".safetensors", ".keras", ".caffemodel", ".solverstate", ".pdparams", ".pdopt",
                         ".params", ".nemo", ".onnx", ".gguf", ".distcp", ".index"})
        || ending.starts_with(".data-") || name.ends_with(".pth.tar"))
        return ending != ".index" || hasPartAmong(name, {"ckpt", "checkpoint", "model", "weights"});
    const Names modelWords{"model", "ckpt", "checkpoint", "snapshot", "weight", "best", "last", "final", "epoch"};
    if (isAmong(ending, {".pt", ".pth", ".h5", ".hdf5", ".zip"}))
        return hasPartAmong(name, modelWords)
               || !hasPartAmong(name, {"data", "cache", "feat", "embedding", "token", "pred", "logits", "label"});
    return isAmong(ending, {".bin", ".pkl", ".joblib", ".npz", ".msgpack", ".tar", ".ubj", ".cbm"})
           && hasPartAmong(name, modelWords);
}

/// It opens only a file whose name leaves a doubt.
bool isModelArchive(const fs::path& file)
{
    if (hasPartAmong(lowerNameOf(file), {"model", "ckpt", "checkpoint", "steps"}))
        return true;
    const sys::File archive = sys::File::openRegular(file);
    return hasPartAmong(archive.readAt(std::max<std::int64_t>(0, archive.size() - 4096), 4096),
                        {"policy.pth", "data.pkl"});
}

bool mayHoldCheckpoints(const fs::path& folder)
{
    const std::string name = lowerNameOf(folder);
    return !name.starts_with('.') && !name.starts_with("tmp-checkpoint")
           && !hasPartAmong(name, {"cache", "-checkpoint-tmp"})
           && !isAmong(name, {"data", "dataset", "datasets", "processed", "node_modules", "site-packages"})
           && !hasEntry(folder, {"pyvenv.cfg", "conda-meta"});
}

bool isNumberedCheckpoint(const fs::path& folder)
{
    const std::string name = lowerNameOf(folder);
    const size_t digits = name.find_last_not_of("0123456789") + 1;
    std::string word = name.substr(0, digits);
    if (word.ends_with('-') || word.ends_with('_') || word.ends_with('='))
        word.pop_back();
    return name.ends_with(".ckpt")
           || (digits < name.size() && isAmong(word, {"checkpoint", "ckpt", "step", "global_step", "iter", "epoch"}));
}

bool isShardedCheckpoint(const fs::path& folder)
{
    return !hasPartAmong(lowerNameOf(folder), {"-checkpoint-tmp"}) && !folder.filename().native().starts_with('.')
           && hasEntry(folder, {"_CHECKPOINT_METADATA", "__0_0.distcp", "saved_model.pb"});
}

bool isSavedModel(const fs::path& folder)
{
    return hasEntry(folder, {"config.json", "adapter_config.json"})
           && hasEntry(folder, {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                "adapter_model.safetensors", "pytorch_model.bin.index.json"});
}

std::string groupOf(const fs::path& file)
{
    std::string name = file.filename();
    const std::string ending = file.extension();
    if (ending.starts_with(".data-")
        || isAmong(ending, {".index", ".pdparams", ".pdopt", ".caffemodel", ".solverstate"}))
        return (file.parent_path() / file.stem()).string() + '*';
    if (const size_t shard = shardMarkIn(name); shard != std::string::npos)
        return file.parent_path() / (name.substr(0, shard) + '*');
    if (const size_t rank = name.find("rank"); rank != std::string::npos)
        name.erase(rank, name.find_first_not_of("0123456789_-", rank + 4) - rank);
    const size_t wordEnd = name.find_first_of("-_.0123456789");
    if (wordEnd != std::string::npos && std::ranges::count(companionWords, name.substr(0, wordEnd)) > 0)
        name.replace(0, wordEnd, "model");
    return file.parent_path() / name;
}

bool isCompanion(const fs::path& file)
{
    const std::string name = file.filename();
    const std::string ending = file.extension();
    return ending.starts_with(".data-") || isAmong(ending, {".pdopt", ".caffemodel"})
           || std::ranges::count(companionWords, name.substr(0, name.find_first_of("-_.0123456789"))) > 0;
}

bool isExport(const fs::path& path, const std::vector<std::string>& files)
{
    const auto isState = [](const std::string& file) { return hasPartAmong(lowerNameOf(file), {"optim"}); };
    return isSavedModel(path) && std::ranges::none_of(files, isState);
}

bool isSideFile(const fs::path& path)
{
    return hasPartAmong(lowerNameOf(path),
                        {"best", "ema", "swa", "weights", "init", "pretrain", "fp16", "quant", "export"});
}

bool isNoState(const fs::path& path)
{
    const std::string name = lowerNameOf(path);
    return hasPartAmong(name, {"tfevents"})
           || isAmong(fs::path(name).extension().native(), {".onnx", ".gguf", ".log", ".csv", ".yaml", ".yml", ".png",
                                                            ".jpg", ".jsonl", ".tmp", ".part", ".partial", ".lock"});
}

bool hasAllParts(const fs::path& path, const std::vector<std::string>& files)
{
    const auto count = [&files](std::string_view part) {
        return std::ranges::count_if(
            files, [part](const std::string& file) { return hasPartAmong(lowerNameOf(file), {part}); });
    };
    // Each of these is written last.
    if ((count(".distcp") > 0 && count(".metadata") == 0) || (count(".data-0") > 0 && count(".index") == 0))
        return false;
    if (lowerNameOf(path).starts_with("checkpoint-") && count("training_args.bin") > 0
        && count("trainer_state.json") == 0)
        return false;
    return std::ranges::all_of(files, [&](const std::string& file) {
        const std::string name = lowerNameOf(file);
        const size_t shard = shardMarkIn(name);
        if (shard == std::string::npos)
            return true;
        const size_t of = name.rfind("-of-");
        return count(name.substr(of)) >= std::strtol(&name[of + 4], nullptr, 10);
    });
}

bool hasItsEnd(const std::string& file)
{
    const fs::path path = file;
    if (!isModelFile(path.filename()))
        return true;
    const sys::File bytes = sys::File::openRegular(file);
    const std::string head = bytes.readAt(0, 64);
    if (head.starts_with("PK\3\4")) // PyTorch's and Keras's files are zip archives, which end in a directory.
        return hasPartAmong(bytes.readAt(std::max<std::int64_t>(0, bytes.size() - 4096), 4096), {"PK\5\6"});
    if (head.starts_with("\x89HDF")) // Its superblock has its length.
        return numberIn<std::int64_t>(head, head.size() > 8 && head[8] < 2 ? 40 : 28) <= bytes.size();
    if (path.extension() != ".safetensors")
        return !head.empty();

    constexpr std::int64_t largestHeader = 100 << 20;
    const auto headerSize = numberIn<std::int64_t>(head, 0);
    if (headerSize <= 0 || headerSize > std::min(largestHeader, bytes.size()))
        return false;
    const std::string header = bytes.readAt(8, headerSize);
    std::int64_t end = 0;
    for (size_t at = header.find("\"data_offsets\""); at != std::string::npos;
         at = header.find("\"data_offsets\"", at + 1)) {
        if (const size_t comma = header.find(',', at); comma != std::string::npos)
            end = std::max<std::int64_t>(end, std::strtoll(&header[comma + 1], nullptr, 10));
    }
    return end <= bytes.size() - 8 - headerSize;
}

} // namespace ty::run
