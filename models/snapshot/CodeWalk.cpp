#include "models/snapshot/CodeWalk.h"

#include "models/core/Limits.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/snapshot/Project.h"

#include <QDir>

#include <sys/stat.h>
#include <unistd.h>

namespace ty {
namespace {

namespace fs = std::filesystem;

constexpr Weight largestUnlinked{100 * MiB, 10'000};
constexpr Weight largestUnlinkedData{16 * MiB, 1'000};

QString textOf(const fs::path& path)
{
    return fromUtf8(path.native());
}

void addWithFoldersAbove(std::unordered_set<std::string>& paths, fs::path path)
{
    while (!path.empty() && paths.insert(path.native()).second)
        path = path.parent_path();
}

bool hasEntry(const fs::path& folder, const char* name)
{
    std::error_code unreadable;
    return fs::exists(folder / name, unreadable);
}

bool isInstalled(const fs::path& folder)
{
    return folder.filename() == "node_modules" || folder.filename() == ".pixi" || hasEntry(folder, "pyvenv.cfg")
           || hasEntry(folder, "conda-meta");
}

bool isTrainyards(const fs::path& folder)
{
    return hasEntry(folder, "trainyard.db") || hasEntry(folder, "snapshots/.objects");
}

std::vector<fs::path> sortedNamesIn(const fs::path& folder)
{
    std::vector<fs::path> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.push_back(entry.path().filename());
        if (std::ssize(names) > limits::snapshotFiles)
            break;
    }
    std::ranges::sort(names);
    return names;
}

} // namespace

CodeWalk::CodeWalk(const CodeFolder& code, StillWanted isWanted)
    : m_code(code), m_root(fs::canonical(code.path.toStdString())), m_isWanted(std::move(isWanted))
{
    addWithFoldersAbove(m_entered, code.startIn.toStdString());
    for (const QString& path : code.taken)
        addWithFoldersAbove(m_entered, fs::path(path.toStdString()).parent_path());
    for (const QString& path : code.named.keys()) {
        // Not the log that the job will write anew.
        if (code.named[path] != FolderRole::Results || !isLeftover(path.section('/', -1), false, FolderRole::Code))
            addWithFoldersAbove(m_askedFor, path.toStdString());
        if (isCodeName(path) || code.named[path] == FolderRole::Results)
            addWithFoldersAbove(m_entered, fs::path(path.toStdString()).parent_path());
    }
    const Place top{.source = m_root};
    if (code.use != CodeFolder::Use::Whole && isNoProject(code.path))
        takeNamed(top);
    else
        visit(top);
    if (code.use != CodeFolder::Use::Whole)
        linkExcessSecrets();
}

/// On another computer a missing file could pass unnoticed, and through a link a job would overwrite an earlier result.
/// Those stay among the entries, so that the snapshot is refused.
void CodeWalk::linkExcessSecrets()
{
    const QStringList paths = SecretFiles::among(projectFilesOf(entries)).excess;
    const QSet<QString> excess(paths.begin(), paths.end());
    if (excess.isEmpty())
        return;
    for (const CodeEntry& entry : std::exchange(entries, {})) {
        const bool isHidden = entry.path.filename().native().starts_with('.');
        const bool isReachable = m_code.use == CodeFolder::Use::Here && !entry.isResult;
        if (excess.contains(textOf(entry.path)) && (isHidden || isReachable))
            link(entry, BulkyEntry::Kind::Secret);
        else
            entries.push_back(entry);
    }
}

QList<ProjectFile> projectFilesOf(const std::vector<CodeEntry>& entries)
{
    QList<ProjectFile> files;
    for (const CodeEntry& entry : entries) {
        if (entry.kind == CodeEntry::Kind::File)
            files << ProjectFile{textOf(entry.path), entry.mode, entry.size};
        else if (entry.kind == CodeEntry::Kind::Folder)
            files << ProjectFile{textOf(entry.path), S_IFDIR | entry.mode};
    }
    return files;
}

/// Of a home, only what the command names is taken: a script with its project, or with the scripts beside it.
void CodeWalk::takeNamed(const Place& top)
{
    QStringList paths;
    for (const QString& path : m_code.named.keys()) {
        if (path.startsWith('.') || !QFileInfo::exists(m_code.path + '/' + path))
            continue;
        const QString project = projectAbove(QFileInfo(m_code.path + '/' + path).path());
        if (!isCodeName(path)) {
            paths << path;
        } else if (!isNoProject(project)) {
            paths << QDir(m_code.path).relativeFilePath(project);
        } else {
            for (const QFileInfo& entry : QDir(project).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
                // A settings file in the home may be anything, so it is not sent to another computer unasked.
                const bool isHere = m_code.use == CodeFolder::Use::Here;
                if (isCodeName(entry.fileName()) || (isHere && isSourceName(entry.fileName()))
                    || QDir(entry.filePath()).exists("__init__.py"))
                    paths << QDir(m_code.path).relativeFilePath(entry.filePath());
            }
        }
    }
    paths.sort();
    QStringList taken;
    std::unordered_set<std::string> made;
    for (const QString& path : std::as_const(paths)) {
        if (std::ranges::any_of(taken, [&path](const QString& above) { return liesIn(path, above); }))
            continue;
        taken << path;
        Place place = top;
        for (const fs::path& step : fs::path(path.toStdString()).parent_path()) {
            place = {place.path / step, fs::canonical(place.source / step), roleOfFolder(textOf(step), place.role)};
            if (made.insert(place.path).second)
                entries.push_back({CodeEntry::Kind::Folder, place.path});
        }
        std::vector<Candidate> candidates;
        sortOut(place, fs::path(path.toStdString()).filename(), candidates);
        settle(place, candidates);
    }
}

void CodeWalk::visit(Place place)
{
    const std::vector<fs::path> names = sortedNamesIn(place.source);
    if (std::ranges::binary_search(names, fs::path(ignoreFileName.data())))
        place.leftOut.add(textOf(place.source / ignoreFileName.data()), textOf(place.path / ""));
    if (m_code.use != CodeFolder::Use::Whole && std::ranges::binary_search(names, fs::path(".git"))
        && !place.leftOut.ignores(textOf(place.path / ".git"), true))
        noteRepository(place);

    // What lies beside a model, such as its vocabulary, is needed to load it.
    const auto isModel = [](const fs::path& name) {
        return isModelFile(textOf(name), FolderRole::Logs) >= Likelihood::Probably;
    };
    if (place.role == FolderRole::Logs && std::ranges::any_of(names, isModel))
        place.role = FolderRole::Results;

    m_openFolders.push_back(place.source);
    std::vector<Candidate> candidates;
    for (const fs::path& name : names) {
        if (!mustStop())
            sortOut(place, name, candidates);
    }
    settle(place, std::move(candidates));
    m_openFolders.pop_back();
}

void CodeWalk::noteRepository(const Place& place)
{
    const std::optional<GitRecord> record = GitRecord::of(place.source);
    if (!record)
        return;
    for (const std::string& file : record->trackedFiles()) {
        addWithFoldersAbove(m_askedFor, place.path / file);
        if (isSourceName(fromUtf8(file)))
            addWithFoldersAbove(m_withTrackedCode, place.path / file);
    }
    repositories.emplace_back(place.path, *record);
}

void CodeWalk::sortOut(const Place& place, const fs::path& name, std::vector<Candidate>& candidates)
{
    const fs::path source = place.source / name;
    const QString path = textOf(place.path / name);
    std::error_code gone;
    if (name == ".git" || name == "__pycache__" || m_code.taken.contains(path)
        || place.leftOut.ignores(path, fs::is_directory(source, gone)))
        return;
    const std::optional<CodeEntry> entry =
        fs::is_symlink(source, gone) ? resolveLink(place, name) : CodeEntry::of(place.path / name, source);
    if (!entry)
        return;

    const bool isFolder = entry->kind == CodeEntry::Kind::Folder;
    if (m_code.use == CodeFolder::Use::Whole) {
        if (!isFolder || (!isInstalled(entry->source) && !isTrainyards(entry->source)))
            copy(place, *entry, false);
    } else if (::access(entry->source.c_str(), isFolder ? R_OK | X_OK : R_OK) != 0) {
        link(*entry, std::nullopt); // The job then fails as it would have in place, and only if it needs this.
    } else if (mustStayAtHome(*entry)) {
        link(*entry, BulkyEntry::Kind::Secret);
    } else if (isFolder) {
        sortOutFolder(place, *entry, candidates);
    } else {
        sortOutFile(place, *entry, candidates);
    }
}

/// A link within the project stays one, and leads into the copy. What lies outside counts as if it were in the link's
/// place, or a job would write through `out -> /scratch/out`. Gives that, unless the link has been taken as it is.
std::optional<CodeEntry> CodeWalk::resolveLink(const Place& place, const fs::path& name)
{
    const fs::path source = place.source / name;
    std::error_code error;
    const fs::path written = fs::read_symlink(source, error);
    if (error)
        return std::nullopt;
    const fs::path real = fs::weakly_canonical(place.source / written, error);
    CodeEntry kept{CodeEntry::Kind::Link, place.path / name, written};
    const fs::path inCopy = (place.path / written).lexically_normal();
    const bool staysInside = written.is_relative() && *inCopy.begin() != ".." && place.source == m_root / place.path;
    const bool leadsAbove = std::ranges::any_of(
        m_openFolders, [&real](const fs::path& open) { return liesIn(textOf(open), textOf(real)); });

    if (staysInside || error || m_code.use == CodeFolder::Use::Whole) {
        kept.source = written;
    } else if (liesIn(textOf(real), textOf(m_root))) {
        kept.source = real.lexically_relative(m_root / place.path);
    } else if (!leadsAbove && !textOf(real).contains("/.") && !isNoProject(textOf(real)) && fs::exists(real, error)) {
        return CodeEntry::of(kept.path, real);
    } else { // A link that somebody else wrote must not bring a hidden folder of the home into the snapshot.
        kept.source = real;
    }
    entries.push_back(kept);
    return std::nullopt;
}

void CodeWalk::sortOutFolder(const Place& place, const CodeEntry& folder, std::vector<Candidate>& candidates)
{
    const FolderRole role = roleOf(place, folder);
    if (isTrainyards(folder.source))
        return;
    if (isInstalled(folder.source)) {
        link(folder, std::nullopt);
        return;
    }
    if (isLeftover(textOf(folder.path.filename()), true, role) && !m_askedFor.contains(folder.path)
        && !hasEntry(folder.source, "__init__.py")) {
        // `wandb offline` keeps its choice here.
        if (const std::optional<CodeEntry> settings =
                CodeEntry::of(folder.path / "settings", folder.source / "settings"))
            entries.insert(entries.end(), {folder, *settings});
        return;
    }
    if (m_entered.contains(folder.path) || role == FolderRole::Results || role == FolderRole::Logs) {
        copy(place, folder, false);
        return;
    }
    if (place.isSmall) {
        copy(place, folder, true);
        return;
    }
    const FolderWeight found = weighFolder(folder.source, role, largestCopied(role));
    if (found.holdsWork || (m_withTrackedCode.contains(folder.path) && !found.isCrowded))
        copy(place, folder, false);
    else
        candidates.push_back({folder, found.weight, role == FolderRole::Data});
}

void CodeWalk::sortOutFile(const Place& place, CodeEntry file, std::vector<Candidate>& candidates)
{
    const QString name = textOf(file.path.filename());
    if (isLeftover(name, false, place.role) && !m_askedFor.contains(file.path))
        return;
    file.isResult = place.role == FolderRole::Results || isModelFile(name, place.role, file.size) != Likelihood::No
                    || m_code.named.value(textOf(file.path)) == FolderRole::Results;
    if (file.isResult || place.isSmall || isSourceName(name))
        copy(place, file, true);
    else
        candidates.push_back({file, {file.size, 1}, place.role == FolderRole::Data});
}

/// Links the largest, until the rest is small.
void CodeWalk::settle(const Place& place, std::vector<Candidate> candidates)
{
    const auto heft = [](const Candidate& candidate) {
        return candidate.weight.bytes + candidate.weight.files * (largestUnlinked.bytes / largestUnlinked.files);
    };
    std::ranges::stable_sort(candidates, {}, heft);
    Weight copied;
    for (const Candidate& candidate : candidates) {
        const Weight together{copied.bytes + candidate.weight.bytes, copied.files + candidate.weight.files};
        const Weight limit = largestCopied(candidate.isData ? FolderRole::Data : FolderRole::Code);
        if (mustStop())
            return;
        if (candidate.weight.exceeds(limit) || together.exceeds(largestUnlinked)) {
            link(candidate.entry, BulkyEntry::Kind::Data);
        } else {
            copied = together;
            copy(place, candidate.entry, true);
        }
    }
}

void CodeWalk::copy(const Place& place, const CodeEntry& entry, bool isSmall)
{
    const size_t at = entries.size();
    entries.push_back(entry);
    if (entry.kind != CodeEntry::Kind::Folder) {
        if (m_code.use == CodeFolder::Use::Whole)
            entries[at].isResult = isModelFile(textOf(entry.path.filename()), place.role, entry.size) != Likelihood::No;
        return;
    }
    const FolderRole role = roleOf(place, entry);
    visit({entry.path, entry.source, role, place.leftOut, isSmall});
    // A script may count on `logs/` being there, but not on an earlier run's folder in it.
    std::error_code gone;
    const bool isOfEarlierRun = place.role == FolderRole::Logs || place.role == FolderRole::Results;
    if (isOfEarlierRun && entries.size() == at + 1 && !m_entered.contains(entry.path)
        && !fs::is_empty(entry.source, gone))
        entries.pop_back();
}

void CodeWalk::link(const CodeEntry& entry, std::optional<BulkyEntry::Kind> kind)
{
    entries.push_back({CodeEntry::Kind::Link, entry.path, m_code.path.toStdString() / entry.path});
    if (kind)
        linked << BulkyEntry{textOf(entry.path), *kind, entry.kind == CodeEntry::Kind::Folder};
}

FolderRole CodeWalk::roleOf(const Place& place, const CodeEntry& folder) const
{
    const FolderRole byName = roleOfFolder(textOf(folder.path.filename()), place.role);
    const FolderRole byOption = m_code.named.value(textOf(folder.path));
    if (byName == FolderRole::Logs && hasEntry(folder.source, "__init__.py"))
        return FolderRole::Code;
    return byOption == FolderRole::Code || byName == FolderRole::Logs ? byName : byOption;
}

Weight CodeWalk::largestCopied(FolderRole role) const
{
    return role == FolderRole::Data && m_code.use == CodeFolder::Use::Here ? largestUnlinkedData : largestUnlinked;
}

/// A small secret file that is no private key goes along, and the server seals it.
bool CodeWalk::mustStayAtHome(const CodeEntry& entry) const
{
    const QString name = textOf(entry.path.filename());
    const bool isSealable = entry.kind == CodeEntry::Kind::File && entry.size <= largestSecretFile;
    if (isSealable && holdsPrivateKey(textOf(entry.source), entry.size))
        return true;
    return isPrivateKey(name)
           || (!isSealable && mayHoldSecrets(name) && (name.startsWith('.') || isIgnoredByGit(entry)));
}

bool CodeWalk::isIgnoredByGit(const CodeEntry& entry) const
{
    IgnoreRules rules;
    rules.add(m_code.path + "/.git/info/exclude", {});
    fs::path above;
    for (const fs::path& step : entry.path) {
        rules.add(textOf(m_root / above / ".gitignore"), textOf(above / ""));
        above /= step;
        if (rules.ignores(textOf(above), above != entry.path || entry.kind == CodeEntry::Kind::Folder))
            return true;
    }
    return false;
}

bool CodeWalk::mustStop()
{
    wasCancelled = wasCancelled || (m_isWanted && !m_isWanted());
    return wasCancelled || std::ssize(entries) > limits::snapshotFiles;
}

} // namespace ty
