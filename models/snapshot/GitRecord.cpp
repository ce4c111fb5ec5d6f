#include "models/snapshot/GitRecord.h"

#include "models/core/Text.h"
#include "models/core/Units.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

#include <fstream>
#include <future>

namespace ty {
namespace {

namespace fs = std::filesystem;

constexpr int mostCommits = 1000;
/// Files that did not differ have their objects only within this, since those would double the snapshot. git needs
/// one only if the job itself changes the file and then asks for a diff.
constexpr qint64 unchangedBytes = 2 * MiB;
constexpr qint64 largestUnchanged = 128 * KiB;

struct GitCall {
    QStringList arguments;
    QByteArray input;
    fs::path index;      ///< In place of the repository's.
    fs::path outputFile; ///< In place of the reply.
};

Result<QByteArray> askGit(const fs::path& folder, const GitCall& call)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})
        variables.remove(name);
    if (!call.index.empty())
        variables.insert("GIT_INDEX_FILE", fromUtf8(call.index.native()));
    QProcess git;
    git.setProcessEnvironment(variables);
    if (!call.outputFile.empty())
        git.setStandardOutputFile(fromUtf8(call.outputFile.native()));
    git.start("git", QStringList{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null",
                                 "-C", fromUtf8(folder.native())}
                         + call.arguments);
    git.write(call.input);
    git.closeWriteChannel();
    if (git.waitForFinished(300'000) && git.exitStatus() == QProcess::NormalExit && git.exitCode() == 0)
        return git.readAllStandardOutput();
    const QString complaint = QString::fromUtf8(git.readAllStandardError()).simplified();
    return codeError(
        Tr::tr("The git repository %1 could not be read: %2")
            .arg(inQuotes(fromUtf8(folder.native())), complaint.isEmpty() ? git.errorString() : complaint));
}

/// Empty if git fails.
QByteArrayList recordsFrom(const fs::path& folder, const GitCall& call, char separator)
{
    const Result<QByteArray> reply = askGit(folder, call);
    QByteArrayList records = reply ? reply->split(separator) : QByteArrayList();
    records.removeAll(QByteArray());
    return records;
}

void writeGitFile(const fs::path& path, const QByteArray& bytes)
{
    fs::create_directories(path.parent_path());
    if (!std::ofstream(path, std::ios::binary).write(bytes.data(), bytes.size()).flush())
        throw fs::filesystem_error({}, path, std::error_code(errno, std::generic_category()));
}

QByteArray readGitFile(const fs::path& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Only what decides a diff, and the remotes, which trackers note. An address loses its password or token.
QByteArray configFor(const fs::path& folder, bool isSha256)
{
    static const QRegularExpression login(R"(^(https?://)[^/]*@)");
    static const QRegularExpression special(R"((["\\]))");
    // The copy has the files' sizes and times, but not their inodes.
    QString config = QString("[core]\nrepositoryformatversion = %1\ncheckStat = minimal\ntrustctime = false\n")
                         .arg(isSha256 ? 1 : 0);
    if (isSha256)
        config += "[extensions]\nobjectformat = sha256\n";
    const QString wanted = R"(^(core\.(filemode|autocrlf|eol|abbrev)|diff\.[a-z]*prefix|remote\.[^.]+\.url)$)";
    for (const QByteArray& record : recordsFrom(folder, {{"config", "--local", "-z", "--get-regexp", wanted}}, '\0')) {
        const QString setting = QString::fromUtf8(record).replace(special, R"(\\1)");
        const QStringList key = setting.section('\n', 0, 0).split('.');
        const QString section = key.size() == 3 ? key[0] + " \"" + key[1] + '"' : key[0];
        config += QString("[%1]\n%2 = \"%3\"\n")
                      .arg(section, key.last(), setting.section('\n', 1, 1).replace(login, R"(\1)"));
    }
    return config.toUtf8();
}

} // namespace

std::optional<GitRecord> GitRecord::of(const fs::path& folder)
{
    // Before the first commit this fails, and is asked again without HEAD.
    const QStringList whereItIs{"rev-parse", "--absolute-git-dir", "--show-prefix"};
    Result<QByteArray> reply = askGit(folder, {whereItIs + QStringList{"HEAD", "HEAD^{tree}", "--"}});
    if (!reply)
        reply = askGit(folder, {whereItIs});
    const QByteArrayList details = reply ? reply->split('\n') : QByteArrayList();
    if (details.size() < 2 || !details[1].isEmpty())
        return std::nullopt;

    GitRecord record;
    record.m_folder = folder;
    record.m_gitFolder = details[0].toStdString();
    record.m_commit = details.value(2);
    record.m_tree = details.value(3);
    for (const QByteArray& line : recordsFrom(folder, {{"ls-files", "-z", "--stage"}}, '\0')) {
        const qsizetype tab = line.indexOf('\t');
        const QByteArrayList fields = line.first(tab).split(' ');
        record.m_tracked.push_back({line.sliced(tab + 1).toStdString(), fields.value(1), fields.first() == "160000"});
    }
    return record;
}

std::vector<std::string> GitRecord::trackedFiles() const
{
    std::vector<std::string> paths;
    std::ranges::transform(m_tracked, std::back_inserter(paths), &Tracked::path);
    return paths;
}

Result<> GitRecord::write(const fs::path& target, const Copied& copied) const
{
    static const QRegularExpression wildcard(R"(([][*?\\ ]))");
    for (const char* folder : {"objects/pack", "refs/heads"})
        fs::create_directories(target / folder);
    // Most of the time goes to starting git, so what does not depend on the index is asked meanwhile.
    QSet<QByteArray> commits;
    std::future<Result<>> history = std::async(std::launch::async, [&] {
        writeGitFile(target / "config", configFor(m_folder, m_commit.size() == 64));
        return writeHistory(target, commits);
    });

    // A pattern such as `data/` does not match the link that stands for the folder.
    QByteArray excluded = readGitFile(m_gitFolder / "info/exclude") + '\n';
    for (const auto& [path, entry] : copied) {
        if (entry->kind == CodeEntry::Kind::Link && entry->source.is_absolute())
            excluded += '/' + fromUtf8(path).replace(wildcard, R"(\\1)").toUtf8() + '\n';
    }
    writeGitFile(target / "info/exclude", excluded);

    QSet<QByteArray> objects;
    TRY(writeIndex(target, copied));
    addContents(target, copied, objects);
    TRY(history.get());
    objects += commits;
    if (objects.isEmpty())
        return {};

    // In one order, so that the same state gives the same pack, which is then stored once.
    QByteArrayList names = objects.values();
    std::ranges::sort(names);
    const fs::path pack = target / "objects/pack/pack-snapshot.pack";
    TRY(askGit(m_folder, {.arguments = {"pack-objects", "-q", "--stdout", "--window=0"},
                          .input = names.join('\n') + '\n',
                          .outputFile = pack}));
    TRY(askGit(m_folder, {{"index-pack", fromUtf8(pack.native())}}));
    return {};
}

/// A tracked file that is linked or left out would read as changed, so git is told not to look at it.
Result<> GitRecord::writeIndex(const fs::path& target, const Copied& copied) const
{
    const fs::path index = m_gitFolder / "index";
    if (!fs::exists(index))
        return {};
    QByteArray absent;
    for (const Tracked& tracked : m_tracked) {
        const auto found = copied.find(tracked.path);
        if (found != copied.end() && found->second->kind == CodeEntry::Kind::File
            && found->second->source.native().ends_with('/' + tracked.path) && !fs::is_symlink(m_folder / tracked.path))
            continue;
        std::error_code isNoLink;
        const bool isSameLink = found != copied.end() && found->second->kind == CodeEntry::Kind::Link
                                && found->second->source == fs::read_symlink(m_folder / tracked.path, isNoLink);
        const bool isDeleted = !fs::exists(fs::symlink_status(m_folder / tracked.path, isNoLink));
        if (!isSameLink && !isDeleted && !tracked.isSubmodule)
            absent += QByteArray::fromStdString(tracked.path) + '\0';
    }
    // git tells by the index's own time which files may have changed within the same second.
    const fs::file_time_type written = fs::last_write_time(index);
    fs::copy_file(index, target / "index");
    fs::last_write_time(target / "index", written);
    const Result<QByteArray> marked = askGit(m_folder, {{"update-index", "--no-split-index", "--no-untracked-cache",
                                                         "--no-fsmonitor", "--skip-worktree", "-z", "--stdin"},
                                                        absent,
                                                        target / "index"});
    fs::last_write_time(target / "index", written);
    TRY(marked);
    return {};
}

/// The latest commits without their files, and the tags on them.
Result<> GitRecord::writeHistory(const fs::path& target, QSet<QByteArray>& objects) const
{
    const QByteArray branch = recordsFrom(m_folder, {{"symbolic-ref", "-q", "HEAD"}}, '\n').value(0);
    writeGitFile(target / "HEAD", (branch.isEmpty() ? m_commit : "ref: " + branch) + '\n');
    if (m_commit.isEmpty())
        return {};

    const QByteArray history =
        TRY(askGit(m_folder, {{"rev-list", "--parents", "--max-count=" + QString::number(mostCommits), m_commit}}));
    const QByteArrayList commits = history.trimmed().split('\n');
    for (const QByteArray& line : commits)
        objects << line.first(m_commit.size());
    // The repository may be shallow itself, and then lists no parents for its oldest commits.
    QByteArray shallow = readGitFile(m_gitFolder / "shallow");
    for (const QByteArray& line : commits) {
        if (std::ranges::any_of(line.split(' '), [&](const QByteArray& parent) { return !objects.contains(parent); }))
            shallow += line.first(m_commit.size()) + '\n';
    }
    if (!shallow.isEmpty())
        writeGitFile(target / "shallow", shallow);

    QByteArray refs = branch.isEmpty() ? QByteArray() : m_commit + ' ' + branch + '\n';
    for (const QByteArray& line : recordsFrom(
             m_folder, {{"for-each-ref", "--format=%(objectname) %(refname) %(*objectname)", "refs/tags"}}, '\n')) {
        const QByteArrayList fields = line.split(' ');
        if (!objects.contains(fields.first()) && !objects.contains(fields.last()))
            continue;
        objects << fields.first();
        refs += fields.first() + ' ' + fields.value(1) + '\n';
    }
    writeGitFile(target / "packed-refs", refs);
    return {};
}

/// The trees of HEAD, and each version of a file that a diff would show.
void GitRecord::addContents(const fs::path& target, const Copied& copied, QSet<QByteArray>& objects) const
{
    QSet<QByteArray> staged;
    qint64 room = unchangedBytes;
    for (const Tracked& tracked : m_tracked) {
        if (tracked.isSubmodule)
            continue;
        staged << tracked.object;
        const auto found = copied.find(tracked.path);
        if (found != copied.end() && found->second->size <= std::min(room, largestUnchanged)
            && (found->second->kind == CodeEntry::Kind::File || found->second->source.is_relative())) {
            room -= found->second->size;
            objects << tracked.object;
        }
    }
    QSet<QByteArray> committed;
    if (!m_commit.isEmpty()) {
        objects << m_tree;
        for (const QByteArray& line : recordsFrom(m_folder, {{"ls-tree", "-r", "-t", "-z", m_commit}}, '\0')) {
            const QByteArrayList fields = line.first(line.indexOf('\t')).split(' ');
            if (fields.value(1) == "tree")
                objects << fields.last();
            else if (fields.value(1) == "blob")
                committed << fields.last();
        }
    }
    objects += (staged - committed) + (committed - staged);

    // ":MODE MODE OBJECT OBJECT STATUS", and then the path.
    const QByteArrayList changes = recordsFrom(
        m_folder,
        {.arguments = {"diff-files", "-z", "--raw", "--no-abbrev", "--ignore-submodules"}, .index = target / "index"},
        '\0');
    for (qsizetype i = 0; i < changes.size(); i += 2) {
        if (const QByteArray object = changes[i].split(' ').value(2); staged.contains(object))
            objects << object;
    }
}

QString repositoryOf(const QString& folder)
{
    for (QDir above(folder);;) {
        if (above.exists(".git"))
            return above.absolutePath();
        if (!above.cdUp())
            return {};
    }
}

QString commitOf(const QString& folder)
{
    const fs::path path = folder.toStdString();
    if (repositoryOf(folder).isEmpty() || recordsFrom(path, {{"ls-files", "-z"}}, '\0').isEmpty())
        return {};
    const QString commit = recordsFrom(path, {{"rev-parse", "--verify", "HEAD"}}, '\n').value(0);
    const bool isDirty =
        !recordsFrom(path, {{"status", "--porcelain", "--untracked-files=no", "--", "."}}, '\n').isEmpty();
    return isDirty && !commit.isEmpty() ? commit + "-dirty" : commit;
}

bool isLfsPointer(const CodeEntry& file)
{
    static const QRegularExpression pointer(
        R"(\Aversion https://git-lfs\.github\.com/spec/v1\r?\n(ext-.*\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*\z)");
    constexpr qint64 smallest = 120;
    constexpr qint64 largest = 400;
    return file.size >= smallest && file.size <= largest
           && QString::fromLatin1(readGitFile(file.source)).contains(pointer);
}

} // namespace ty
