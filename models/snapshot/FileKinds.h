#pragma once

#include <QString>

// What the names in a project say about its files and folders.

namespace ty {

/// What a folder is for. A folder whose name says nothing has the purpose of the one above it.
enum class FolderRole { Code, Data, Results, Logs };

FolderRole roleOfFolder(const QString& name, FolderRole above);
/// For the folder that an option such as `--out_dir` names. Code if the option says nothing.
FolderRole roleOfOption(const QString& option);

enum class Likelihood { No, Possibly, Probably, Surely };

/// Whether a file in such a folder holds a model's weights. Any name that does not say data is possibly a model's.
Likelihood isModelFile(const QString& name, FolderRole role);
/// The same with the file's size, which must be a model's where the name leaves it open.
Likelihood isModelFile(const QString& name, FolderRole role, qint64 size);

bool isEventFile(const QString& name);
/// A log, a tracker's store or a tool's cache, which an earlier run has left.
bool isLeftover(const QString& name, bool isFolder, FolderRole role);

bool isPrivateKey(const QString& name);
/// Such as `.env`.
bool mayHoldSecrets(const QString& name);
/// Either of the two, by its own name or that of a folder such as `.aws`.
bool isSecretFile(const QString& path);

} // namespace ty
