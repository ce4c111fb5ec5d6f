#include "app/server/host/JobDisks.h"

#include "app/common/protocol/Snapshot.h"
#include "app/common/system/File.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"

#include <QDir>

#include <sys/stat.h>
#include <unistd.h>

namespace ty::server {
namespace {

/// A folder on each line, the one for new jobs last.
std::string disksFileOf(const DataFolder& data)
{
    return data.path.toStdString() + "/job-disks";
}

} // namespace

JobDisks::JobDisks(const DataFolder& data) : m_data(data)
{
    for (const QString& folder :
         fromUtf8(sys::readSmallFile(disksFileOf(data)).value_or("")).split('\n', Qt::SkipEmptyParts))
        m_disks << DataFolder{folder == "." ? data.path : folder};
    if (m_disks.isEmpty())
        m_disks << data;
}

QList<DataFolder> JobDisks::all() const
{
    const std::scoped_lock lock(m_mutex);
    return m_disks;
}

QString JobDisks::find(const QString& entry) const
{
    const QList<DataFolder> disks = all();
    for (const DataFolder& disk : disks.first(disks.size() - 1)) {
        if (QFileInfo::exists(disk.path + entry))
            return disk.path + entry;
    }
    return disks.last().path + entry;
}

Result<> JobDisks::prepare(const QString& folder, bool isTeam) const
{
    const auto refusal = [](const QString& message) { return Error::at({{"path", message}}); };
    if (!isAbsolute(folder) || folder.contains('\n'))
        return refusal(Tr::tr("Give the full path of a folder on the server."));
    if (std::ranges::count(all(), folder, &DataFolder::path) > 0 && QFileInfo::exists(DataFolder{folder}.jobs()))
        return {};
    for (const DataFolder& disk : all()) {
        if (folder != disk.path && liesIn(folder, disk.path))
            return refusal(Tr::tr("%1 lies in %2, which has jobs already.").arg(inQuotes(folder), inQuotes(disk.path)));
    }
    // Trainyard removes what no job needs from these two, so they must not be somebody else's.
    const DataFolder disk{folder};
    for (const QString& part : {disk.jobs(), disk.snapshots()}) {
        if (QFileInfo::exists(part) && !QDir(part).isEmpty())
            return refusal(Tr::tr("%1 is not empty. Choose a new folder.").arg(inQuotes(part)));
    }
    QDir().mkpath(folder);
    const std::array<std::pair<QString, mode_t>, 3> parts{{{disk.jobs(), isTeam ? 01733 : 0700},
                                                           {disk.snapshots(), isTeam ? 0711 : 0700},
                                                           {disk.snapshots() + '/' + run::objectsName, 0700}}};
    for (const auto& [part, mode] : parts) {
        if ((::mkdir(part.toUtf8(), 0700) != 0 && errno != EEXIST) || ::chmod(part.toUtf8(), mode) != 0)
            return refusal(notWritten(inQuotes(folder), fromUtf8(sys::lastErrorText())));
    }
    return {};
}

Result<> JobDisks::choose(const QString& folder)
{
    const std::scoped_lock lock(m_mutex);
    QList<DataFolder> disks = m_disks;
    disks.removeIf([&folder](const DataFolder& disk) { return disk.path == folder; });
    disks << DataFolder{folder};
    QString text;
    for (const DataFolder& disk : std::as_const(disks)) // The data folder may be moved.
        text += (disk.path == m_data.path ? "." : disk.path) + '\n';
    if (!sys::writeAtomically(disksFileOf(m_data), text.toStdString()))
        return Error{ErrorCode::Storage, notWritten(fromUtf8(disksFileOf(m_data)), fromUtf8(sys::lastErrorText()))};
    m_disks = disks;
    return {};
}

} // namespace ty::server
