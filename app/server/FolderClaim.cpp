#include "app/server/FolderClaim.h"

#include "app/server/host/Log.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"

#include <QCoreApplication>
#include <QDir>

#include <fcntl.h>
#include <sys/file.h>

namespace ty::server {
namespace {

bool isAt(const sys::File& file, const QString& path)
{
    struct stat held = {};
    struct stat named = {};
    return ::fstat(file.fd(), &held) == 0 && ::stat(path.toUtf8(), &named) == 0 && held.st_dev == named.st_dev
           && held.st_ino == named.st_ino;
}

bool makeFolders(const DataFolder& data, bool isTeam)
{
    QDir().mkpath(QFileInfo(data.path).path());
    for (const QString& folder : {data.path, data.jobs(), data.snapshots(), data.scratch()}) {
        if (::mkdir(folder.toUtf8(), 0700) != 0 && errno != EEXIST)
            return false;
    }
    // Members pass through these without listing them. In the last two they make folders that only they can enter.
    const std::array<std::pair<QString, mode_t>, 4> modes{
        {{data.path, 0711}, {data.snapshots(), 0711}, {data.jobs(), 01733}, {data.members(), 01733}}};
    for (const auto& [folder, mode] : modes) {
        if (isTeam && ((::mkdir(folder.toUtf8(), 0700) != 0 && errno != EEXIST) || ::chmod(folder.toUtf8(), mode) != 0))
            return false;
    }
    return true;
}

Result<> write(const QString& file, const QByteArray& content)
{
    if (!sys::writeAtomically(file.toStdString(), content.toStdString()))
        return Error{ErrorCode::Storage, notWritten(file, fromUtf8(sys::lastErrorText()))};
    return {};
}

} // namespace

Result<> FolderClaim::take(bool isTeam)
{
    const bool isTeams = QFileInfo::exists(m_data.members());
    if (isTeams && !isTeam)
        return Error{ErrorCode::Invalid,
                     Tr::tr("%1 belongs to a team server, which is not running. Start its service.").arg(m_data.path)};
    if (isTeam && !isTeams && QFileInfo::exists(m_data.database()))
        return Error{
            ErrorCode::Invalid,
            Tr::tr("%1 belongs to a personal server. A team server needs a folder of its own.").arg(m_data.path)};
    if (const std::optional<QString> why = m_data.whyUsedElsewhere())
        return Error{ErrorCode::Invalid, *why};
    const auto failure = [this] {
        return Error{ErrorCode::Storage,
                     Tr::tr("The data folder %1 cannot be used: %2.").arg(m_data.path, fromUtf8(sys::lastErrorText()))};
    };
    if (!makeFolders(m_data, isTeam))
        return failure();
    const Error taken{ErrorCode::Conflict, Tr::tr("A server is already running for %1.").arg(m_data.path)};
    m_folder = sys::File::open(m_data.path.toStdString(), O_RDONLY | O_DIRECTORY);
    if (::flock(m_folder.fd(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return taken;
    if (!lock())
        return m_lockFile && (errno == EAGAIN || errno == EACCES) ? taken : failure();
    return {};
}

bool FolderClaim::lock()
{
    m_lockFile = sys::File::open(m_data.lockFile().toStdString(), O_RDWR | O_CREAT);
    const struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return m_lockFile && ::fcntl(m_lockFile.fd(), F_SETLK, &whole) == 0;
}

Result<> FolderClaim::publish(const QByteArray& address)
{
    m_address = address + '\n';
    m_database = sys::File::open(m_data.database().toStdString(), O_PATH);
    // Whoever removes the whole folder gets the time for it.
    m_settling.setSingleShot(true);
    m_settling.setInterval(std::chrono::milliseconds(300));
    m_settling.callOnTimeout(&m_settling, [this] { mend(); });
    QObject::connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settling, qOverload<>(&QTimer::start));
    const Result<> named = write(m_data.hostFile(), DataFolder::thisHost());
    const Result<> written = named ? write(m_data.addressFile(), m_address) : named;
    m_watcher.addPath(m_data.path);
    return written;
}

void FolderClaim::mend()
{
    if (!isAt(m_database, m_data.database())) {
        qCWarning(logServer, "%s has been removed or moved, so the server ends", qUtf8Printable(m_data.database()));
        QCoreApplication::quit();
        return;
    }
    if (!isAt(m_lockFile, m_data.lockFile()))
        lock();
    if (!QFileInfo::exists(m_data.addressFile()))
        std::ignore = write(m_data.addressFile(), m_address);
}

void FolderClaim::withdraw(bool jobsRun)
{
    if (!isAt(m_folder, m_data.path)) // The files there are another server's.
        return;
    QFile::remove(m_data.addressFile());
    if (!jobsRun)
        QFile::remove(m_data.hostFile());
}

} // namespace ty::server
