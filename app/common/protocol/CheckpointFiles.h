#pragma once

#include "app/common/system/File.h"

// What the names and the ends of files say about checkpoints.
namespace ty::run {

/// `path` is relative, so that only the job's own folder names count.
bool isModelFile(const fs::path& path);
/// Whether a `.zip` is a model, as those of stable-baselines3 are.
bool isModelArchive(const fs::path& file);
bool mayHoldCheckpoints(const fs::path& folder);

/// A folder such as `checkpoint-500` or `global_step500`.
bool isNumberedCheckpoint(const fs::path& folder);
/// One of Orbax, of torch.distributed.checkpoint, or a SavedModel.
bool isShardedCheckpoint(const fs::path& folder);
/// What `save_pretrained()` leaves.
bool isSavedModel(const fs::path& folder);

/// The same for all files of one checkpoint.
std::string groupOf(const fs::path& file);
/// Whether a script would name another file of the checkpoint, and not this one.
bool isCompanion(const fs::path& file);

/// A model without the state of its training.
bool isExport(const fs::path& path, const std::vector<std::string>& files);
/// Such as `best.pt` and `ema_weights.pt`, which scripts save beside the file that they resume from.
bool isSideFile(const fs::path& path);
/// Such as a log that lies among the checkpoints.
bool isNoState(const fs::path& path);

bool hasAllParts(const fs::path& path, const std::vector<std::string>& files);
/// False if the file's format shows that it was cut off.
bool hasItsEnd(const std::string& file);

} // namespace ty::run
