#include "models/snapshot/CodeFolder.h"

#include "models/core/Limits.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"
#include "models/snapshot/CodeWalk.h"
#include "models/snapshot/SecretFiles.h"

#include <QDir>

namespace ty {
namespace {

namespace fs = std::filesystem;

/// Results from this size on are worth a mention.
constexpr qint64 bulkyResults = 100 * MiB;

using EntryMeasure = std::function<qint64(const CodeEntry&)>;

qint64 bytesOfCode(const CodeEntry& entry)
{
    return entry.isResult ? 0 : entry.size;
}

qint64 bytesOfResults(const CodeEntry& entry)
{
    return entry.isResult ? entry.size : 0;
}

/// The entries at the top of the project, each with all that is below it, largest first.
std::vector<std::pair<fs::path, qint64>> totalsAtTop(const std::vector<CodeEntry>& entries, const EntryMeasure& measure)
{
    std::map<fs::path, qint64> totals;
    for (const CodeEntry& entry : entries)
        totals[*entry.path.begin()] += measure(entry);
    std::vector<std::pair<fs::path, qint64>> largest(totals.begin(), totals.end());
    std::ranges::stable_sort(largest, std::greater(), [](const auto& total) { return total.second; });
    return largest;
}

Result<> checkLimit(const std::vector<CodeEntry>& entries, const EntryMeasure& measure, qint64 limit,
                    const std::function<QString(qint64)>& describe)
{
    qint64 total = 0;
    for (const CodeEntry& entry : entries)
        total += measure(entry);
    if (total <= limit)
        return {};
    QStringList named;
    for (const auto& [path, amount] : totalsAtTop(entries, measure)) {
        if (named.isEmpty() || (named.size() < 3 && amount >= total / 100))
            named << inQuotes(fromUtf8(path.native())) + " (" + describe(amount) + ')';
    }
    return codeError(snapshotLimits() + ' '
                         + Tr::tr("The largest entries are %1. Name what the job does not need in a file %2, link what "
                                  "it only reads (“link” or --link), or run in place.")
                               .arg(named.join(", "), ignoreFileName),
                     ErrorCode::TooLarge);
}

Result<> checkEntries(const std::vector<CodeEntry>& entries)
{
    const auto one = [](const CodeEntry&) { return 1; };
    const auto inFiles = [](qint64 count) {
        return counted(static_cast<double>(count), Tr::tr("file"), Tr::tr("files"));
    };
    TRY(checkLimit(entries, bytesOfCode, limits::snapshotBytes, formatSize));
    TRY(checkLimit(entries, bytesOfResults, limits::snapshotModelBytes, formatSize));
    TRY(checkLimit(entries, one, limits::snapshotFiles, inFiles));
    if (const auto pointer = std::ranges::find_if(entries, isLfsPointer); pointer != entries.end())
        return codeError(Tr::tr("%1 is only a Git LFS pointer, and not the file. Fetch it with “git lfs pull”, or name "
                                "it in a file %2 if the job does not need it.")
                             .arg(inQuotes(fromUtf8(pointer->path.native())), ignoreFileName));
    return SecretFiles::among(projectFilesOf(entries)).checkFit();
}

/// The entries of the `.git` of the repository at `place` in the project, whose files are written into `scratch`.
Result<std::vector<CodeEntry>> gitEntries(const GitRecord& record, const fs::path& place,
                                          const std::vector<CodeEntry>& entries, const fs::path& scratch)
{
    const std::string prefix = place / "";
    GitRecord::Copied copied;
    for (const CodeEntry& entry : entries) {
        if (entry.path.native().starts_with(prefix))
            copied.emplace(entry.path.native().substr(prefix.size()), &entry);
    }
    // No version of these gets into the record.
    for (const QString& secret : SecretFiles::among(projectFilesOf(entries)).sealed)
        copied.erase(fs::path(secret.toStdString()).lexically_relative(place.empty() ? "." : place));
    TRY(record.write(scratch, copied));

    std::vector<fs::path> written(fs::recursive_directory_iterator(scratch), {});
    std::ranges::sort(written);
    std::vector<CodeEntry> added{{CodeEntry::Kind::Folder, place / ".git"}};
    for (const fs::path& file : written) {
        CodeEntry& entry =
            added.emplace_back(CodeEntry::of(place / ".git" / file.lexically_relative(scratch), file).value());
        // So that the same project gives the same snapshot.
        entry.mode = entry.kind == CodeEntry::Kind::Folder ? 0755 : 0644;
        if (file.filename() != "index")
            entry.modifiedNs = 0;
    }
    return added;
}

} // namespace

CodeFolder CodeFolder::of(const JobSpec& spec, Use use)
{
    CodeFolder code{.path = spec.code.folder(), .use = use, .taken = spec.links(), .startIn = spec.startIn};
    const QString start = spec.startFolder(spec.code.folder());
    const auto inProject = [&](const QString& path) {
        const QString full = absolutePath(path, start);
        return full != spec.code.folder() && liesIn(full, spec.code.folder())
                   ? QDir(spec.code.folder()).relativeFilePath(full)
                   : QString();
    };
    for (const DataSource& source : spec.dataSources()) {
        if (!isAbsolute(source.mountAt))
            code.taken << inProject(source.mountAt);
    }
    code.taken.removeAll(QString());
    for (const CommandWord& word : wordsOf(spec)) {
        // The job reaches any other file by its full path, and so where it is.
        const bool isInCopy = (!isAbsolute(word.value) && !word.value.startsWith('~')) || isSourceName(word.value);
        if (const QString path = inProject(word.value); isInCopy && !path.isEmpty())
            code.named.insert(path, isSourceName(path) || isCodeName(word.option) ? FolderRole::Code
                                                                                  : roleOfOption(word.option));
    }
    return code;
}

Result<CodeListing> listCode(const CodeFolder& code, const StillWanted& isWanted)
{
    try {
        CodeWalk walk(code, isWanted);
        if (walk.wasCancelled)
            return Error{ErrorCode::Cancelled, Tr::tr("Cancelled.")};
        TRY(checkEntries(walk.entries));

        CodeListing listing{std::move(walk.entries)};
        if (!walk.repositories.empty())
            listing.gitFiles = std::make_shared<QTemporaryDir>();
        if (listing.gitFiles && !listing.gitFiles->isValid())
            return Error{ErrorCode::Storage,
                         Tr::tr("No temporary folder could be made: %1.").arg(listing.gitFiles->errorString())};
        for (int i = 0; const auto& [place, record] : walk.repositories) {
            const fs::path scratch = listing.gitFiles->filePath(QString::number(i++)).toStdString();
            const std::vector<CodeEntry> added = TRY(gitEntries(record, place, listing.entries, scratch));
            listing.entries.insert(listing.entries.end(), added.begin(), added.end());
        }
        return listing;
    } catch (const fs::filesystem_error& error) {
        return codeError(error);
    }
}

QList<BulkyEntry> bulkyEntries(const CodeFolder& code, const StillWanted& isWanted)
{
    try {
        const CodeWalk walk(code, isWanted);
        QList<BulkyEntry> bulky = walk.linked;
        for (const auto& [path, bytes] : totalsAtTop(walk.entries, bytesOfResults)) {
            if (bytes >= bulkyResults)
                bulky << BulkyEntry{fromUtf8(path.native()), BulkyEntry::Kind::Results,
                                    fs::is_directory(code.path.toStdString() / path), bytes};
        }
        std::ranges::sort(bulky, {}, [](const BulkyEntry& entry) { return std::pair(entry.kind, entry.path); });
        return bulky;
    } catch (const fs::filesystem_error&) {
        return {}; // Taking the snapshot says what is wrong.
    }
}

} // namespace ty
