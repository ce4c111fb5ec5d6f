#pragma once

#include "models/domain/spec/JobSpec.h"
#include "models/snapshot/CodeEntry.h"
#include "models/snapshot/FileKinds.h"

#include <QHash>
#include <QTemporaryDir>

#include <memory>
#include <vector>

// What of a project goes into a snapshot. All of this blocks on the disk, so call it from a worker thread.

namespace ty {

/// The file whose patterns name what a snapshot leaves out, as those of a .gitignore do.
inline constexpr QLatin1String ignoreFileName(".trainyardignore");

struct CodeFolder {
    enum class Use {
        Here,      ///< The job runs on this disk, so it can reach what is linked.
        Elsewhere, ///< It may not, so more is copied.
        Whole      ///< The folder is a clone or a download, which is gone afterwards. Nothing is linked.
    };

    QString path;
    Use use = Use::Here;
    /// The job's own links and data sources take these places, so they are never entered. Like those below, relative.
    QStringList taken;
    QString startIn;
    /// What the command names, with the role that its option gives it.
    QHash<QString, FolderRole> named;

    /// Of a spec whose `code` is a folder on this computer.
    static CodeFolder of(const JobSpec& spec, Use use);
};

/// A part of a project that is no ordinary code.
struct BulkyEntry {
    enum class Kind {
        Data,   ///< Is linked.
        Secret, ///< Is linked, so that no snapshot holds it.
        Results ///< Is copied, and is large.
    };

    QString path;
    Kind kind = Kind::Data;
    bool isFolder = false;
    qint64 bytes = 0; ///< Of results.

    bool operator==(const BulkyEntry&) const = default;
};

struct CodeListing {
    std::vector<CodeEntry> entries;          ///< A folder comes before what is in it.
    std::shared_ptr<QTemporaryDir> gitFiles; ///< Holds the sources of the entries in `.git`.
};

/// Code, small files and models are to be copied, and data is linked to where it is. What earlier runs logged is left
/// out. Past the limits of a snapshot it refuses, naming the largest entries.
Result<CodeListing> listCode(const CodeFolder& code, const StillWanted& isWanted = {});

/// What listCode() would link, and the large results that it would copy.
QList<BulkyEntry> bulkyEntries(const CodeFolder& code, const StillWanted& isWanted = {});

} // namespace ty
