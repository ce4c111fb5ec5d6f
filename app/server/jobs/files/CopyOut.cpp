#include "app/server/jobs/files/CopyOut.h"

#include "app/common/system/Copy.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/snapshot/CodeFolder.h"

#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

bool copyFileOut(const sys::File& source, const QString& to, const struct stat& status)
{
    const sys::File copy = sys::File::open(to.toStdString(), O_WRONLY | O_CREAT | O_EXCL);
    return source && copy && source.size() == status.st_size && sys::copyBytes(source, copy)
           && ::fchmod(copy.fd(), (status.st_mode & 0755) | 0600) == 0
           && ::futimens(copy.fd(), std::array{status.st_mtim, status.st_mtim}.data()) == 0;
}

} // namespace

Result<> copyOut(const Account& account, const QString& from, const QString& to)
{
    QStringList entries{""};
    qint64 bytes = 0;
    for (qsizetype i = 0; i < entries.size(); ++i) {
        const QString entry = entries[i];
        const struct stat status = account.statusOf((from + entry).toStdString());
        bytes += S_ISREG(status.st_mode) ? std::min<qint64>(status.st_size, limits::snapshotBytes + 1) : 0;
        if (bytes > limits::snapshotBytes || entries.size() > limits::snapshotFiles)
            return codeError(snapshotLimits(), ErrorCode::TooLarge);

        const QByteArray target = (to + entry).toUtf8();
        bool copied = false;
        if (S_ISDIR(status.st_mode))
            copied = ::mkdir(target, 0755) == 0;
        else if (i > 0 && S_ISLNK(status.st_mode))
            copied = ::symlink(account.linkTarget(from + entry).toUtf8(), target) == 0;
        else if (i > 0)
            copied = copyFileOut(account.openRegular((from + entry).toStdString()), to + entry, status);
        if (!copied)
            return codeError(Tr::tr("%1 could not be copied.").arg(inQuotes('.' + entry)));
        for (const QString& name : S_ISDIR(status.st_mode) ? account.list(from + entry) : QStringList()) {
            if (!QStringList{"", ".", "..", ".git"}.contains(name) && !name.contains('/') && !name.contains(QChar(0)))
                entries << entry + '/' + name;
        }
    }
    return {};
}

} // namespace ty::server
