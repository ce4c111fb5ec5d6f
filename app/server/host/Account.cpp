#include "app/server/host/Account.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QDir>
#include <QTimer>

#include <csignal>
#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

namespace ty::server {
namespace {

constexpr QLatin1String systemPath("/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");

/// The server's own PATH is where a program from conda or Homebrew is.
Account::Details ownDetails(const DataFolder& data)
{
    const passwd* entry = ::getpwuid(::getuid());
    return {entry ? QString::fromUtf8(entry->pw_name) : QString::number(::getuid()),
            QDir::homePath(),
            entry ? QString::fromUtf8(entry->pw_shell) : "/bin/sh",
            qEnvironmentVariable("XDG_RUNTIME_DIR"),
            qEnvironmentVariable("PATH"),
            data};
}

} // namespace

PersonalAccount::PersonalAccount(const DataFolder& data, const QString& runnerProgram)
    : Account(ownDetails(data), {runnerProgram})
{
}

QString Account::runtimeFolder() const
{
    return QFileInfo::exists(m_details.runtimeFolder) ? m_details.runtimeFolder : QString();
}

QList<Variable> Account::loginVariables() const
{
    QString path = home() + "/.local/bin:" + systemPath;
    for (const char* folder : {"/usr/local/cuda/bin", "/usr/lib/wsl/lib"}) {
        if (QFileInfo::exists(folder))
            path += ':' + QString(folder);
    }
    return {{"HOME", home()},           {"USER", name()}, {"LOGNAME", name()},
            {"SHELL", m_details.shell}, {"PATH", path},   {"LANG", "C.UTF-8"}};
}

QString Account::findProgram(const QString& name) const
{
    const QString path = home() + "/.local/bin:" + systemPath + ':' + m_details.morePath;
    for (const QString& folder : isAbsolute(name) ? QStringList{""} : path.split(':', Qt::SkipEmptyParts)) {
        const QString program = QDir::cleanPath(folder + '/' + name);
        if (const PathInfo info = inspect(program); info.kind == PathInfo::Kind::File && info.isExecutable)
            return program;
    }
    return {};
}

bool Account::does(const run::Request& request) const
{
    const int error = ask(request).error;
    errno = error;
    return error == 0;
}

PathInfo Account::inspect(const QString& path) const
{
    if (!isAbsolute(path) || path.contains(QChar(0)))
        return {};
    const run::Reply reply = ask({run::Verb::Inspect, path.toStdString()});
    if (reply.error != 0)
        return {.isHidden = reply.error == EACCES};
    const auto may = [&reply](int right) { return (reply.number(1) & right) != 0; };
    return {S_ISDIR(reply.number(0)) ? PathInfo::Kind::Folder : PathInfo::Kind::File, may(R_OK), may(X_OK), may(W_OK)};
}

QStringList Account::list(const QString& folder, qint64 most) const
{
    QStringList names;
    for (const std::string& name : ask({run::Verb::List, folder.toStdString(), most}).words)
        names << fromUtf8(name);
    names.sort();
    return names;
}

QString Account::place() const
{
    return Tr::tr("the server");
}

QList<FileEntry> Account::describe(const QString& path, qint64 most, const QStringList& roots) const
{
    run::Request request{run::Verb::Describe, path.toStdString(), most};
    for (const QString& root : roots)
        request.words.push_back(root.toStdString());
    const run::Reply reply = ask(request);
    QList<FileEntry> entries;
    for (size_t i = 0; reply.error == 0 && i + 4 <= reply.words.size(); i += 4) {
        const struct stat status = {.st_mode = static_cast<mode_t>(reply.number(i + 1)),
                                    .st_size = reply.number(i + 2)};
        entries.emplace_back(fileEntryOf(fromUtf8(reply.words[i]), status)).modifiedAt =
            fromEpochMs(reply.number(i + 3));
    }
    errno = reply.error;
    return entries;
}

QByteArray Account::readSmallFile(const QString& path) const
{
    return QByteArray::fromStdString(openRegular(realPath(path).toStdString()).readAt(0, MiB));
}

sys::File Account::open(const std::string& path, int flags) const
{
    run::Reply reply = ask({run::Verb::Open, path, flags});
    // An account agent could pass a descriptor that took no right to the file, and which the server might open again.
    constexpr int kind = O_PATH | O_ACCMODE;
    if (reply.file && (::fcntl(reply.file.fd(), F_GETFL) & kind) != (flags & kind))
        reply = {EACCES};
    errno = reply.error;
    return std::move(reply.file);
}

sys::File Account::openRegular(const std::string& path, int flags) const
{
    sys::File file = open(path, flags | O_NOFOLLOW);
    if (struct stat status = {}; !file || (::fstat(file.fd(), &status) == 0 && S_ISREG(status.st_mode)))
        return file;
    errno = EINVAL;
    return {};
}

struct stat Account::statusOf(const std::string& path) const
{
    struct stat status = {};
    if (const sys::File place = open(path, O_PATH | O_NOFOLLOW))
        ::fstat(place.fd(), &status);
    return status;
}

QString Account::linkTarget(const QString& path) const
{
    std::string target(PATH_MAX, '\0');
    const sys::File link = open(path.toStdString(), O_PATH | O_NOFOLLOW);
    target.resize(std::max<ssize_t>(::readlinkat(link.fd(), "", target.data(), target.size()), 0));
    return fromUtf8(target);
}

QString Account::realPath(const QString& path) const
{
    return placeOf(open(path.toStdString(), O_PATH));
}

qint64 Account::bytesBelow(const QString& folder) const
{
    return std::max<qint64>(ask({run::Verb::Measure, folder.toStdString()}).number(0), 0);
}

QStringList Account::filesBelow(const QString& folder, const std::string& partOfName) const
{
    QStringList paths;
    for (const std::string& path : ask({run::Verb::Find, folder.toStdString(), 0, partOfName}).words)
        paths << fromUtf8(path);
    return paths;
}

run::FoundCheckpoints Account::checkpointsOf(const Job& job) const
{
    if (job.checkpointFolder.isEmpty())
        return {};
    const run::Inspection inspection =
        holdsResources(job.status()) ? run::Inspection::Names : run::Inspection::Contents;
    const run::Reply reply = ask(
        {run::Verb::Checkpoints, job.checkpointFolder.section('/', 0, -2).toStdString(), static_cast<int>(inspection)});
    return run::parse<run::FoundCheckpoints>(reply.words.empty() ? "" : reply.words.front())
        .value_or(run::FoundCheckpoints{});
}

bool Account::makeFolders(const QString& path, int mode) const
{
    return does({run::Verb::MakeFolders, path.toStdString(), mode});
}

bool Account::writeAtomically(const std::string& path, const std::string& bytes) const
{
    return does({run::Verb::Write, path, 0, bytes});
}

bool Account::rename(const QString& path, const QString& to) const
{
    return does({run::Verb::Rename, path.toStdString(), 0, to.toStdString()});
}

bool Account::link(const QString& path, const QString& target) const
{
    return does({run::Verb::Link, path.toStdString(), 0, target.toStdString()});
}

bool Account::stamp(const QString& path, Time modified, int mode) const
{
    return does({run::Verb::Stamp, path.toStdString(), toEpochMs(modified), std::to_string(mode)});
}

run::Reply Account::storePiece(const QString& path, qint64 offset, std::string bytes, qint64 size, qint64 identity,
                               int mode) const
{
    return ask({run::Verb::Piece,
                path.toStdString(),
                offset,
                std::move(bytes),
                {std::to_string(size), std::to_string(identity), std::to_string(mode)}});
}

bool Account::remove(const QString& path) const
{
    return does({run::Verb::Remove, path.toStdString()});
}

void Account::configureRunner(QProcess& process, const QStringList& arguments) const
{
    QProcessEnvironment environment;
    environment.insert("PATH", systemPath);
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory("/");
    process.setProgram(m_runner.value(0));
    process.setArguments(m_runner.mid(1) + arguments);
}

void Account::sendSignal(qint64 pid, int signal) const
{
    does({run::Verb::Signal, {}, pid, std::to_string(signal)});
}

void Account::retire(QProcess* process, Duration timeout) const
{
    if (process->state() == QProcess::NotRunning)
        process->deleteLater();
    QObject::connect(process, &QProcess::stateChanged, process, [process](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            process->deleteLater();
    });
    QTimer::singleShot(timeout, process, [this, process] { sendSignal(process->processId(), SIGKILL); });
}

std::optional<std::vector<pid_t>> Account::survivorsIn(const sys::ProcessScope& scope) const
{
    const run::Reply reply = ask({run::Verb::Survivors, scope.cgroup, static_cast<qint64>(scope.marker)});
    std::vector<pid_t> pids;
    while (pids.size() < reply.words.size())
        pids.push_back(static_cast<pid_t>(reply.number(pids.size())));
    return reply.error == 0 ? std::optional(pids) : std::nullopt;
}

Time TaskFolder::modifiedAt(const std::string& file) const
{
    return server::modifiedAt(owner->statusOf(file));
}

Time modifiedAt(const struct stat& status)
{
    return fromEpochMs(sys::modifiedMsOf(status));
}

FileEntry fileEntryOf(const QString& path, const struct stat& status)
{
    FileKind kind = FileKind::Other;
    if (S_ISREG(status.st_mode))
        kind = FileKind::File;
    else if (S_ISDIR(status.st_mode))
        kind = FileKind::Folder;
    return {path,
            kind,
            kind == FileKind::File ? status.st_size : 0,
            modifiedAt(status),
            kind == FileKind::File && (status.st_mode & S_IXUSR) != 0,
            (status.st_mode & S_IROTH) != 0};
}

QString placeOf(const sys::File& file)
{
    std::error_code isClosed;
    return fromUtf8(fs::read_symlink("/proc/self/fd/" + std::to_string(file.fd()), isClosed).native());
}

run::Variables asBytes(const QList<Variable>& variables)
{
    run::Variables bytes;
    for (const Variable& variable : variables) {
        if (variable.credential.isEmpty())
            bytes.emplace_back(variable.name.toStdString(), variable.value.toStdString());
    }
    return bytes;
}

} // namespace ty::server
