#include "app/server/api/ReadableFiles.h"

#include "app/server/engines/Mirror.h"
#include "models/domain/Text.h"

#include <sys/stat.h>

namespace ty::server {

Result<QList<FileEntry>> ReadableFiles::list(const QString& path, bool recursive, const Cancelled& cancelled) const
{
    return job.spec.isOnCluster() ? onCluster().list(path, recursive, cancelled)
                                  : JobTree(job, files, reader).list(path, recursive, cancelled);
}

Result<OpenFile> ReadableFiles::open(const QString& path) const
{
    if (job.spec.isOnCluster()) {
        const Result<FileEntry> file = onCluster().find(path);
        if (!file)
            return file.error();
        return OpenFile{
            file->size, [account = account, place = file->path.toStdString()](qint64 offset, qint64 length) {
                const std::optional<QList<FileContent>> piece = readParts(*account, {{place, offset, length}});
                return piece ? piece->first().bytes : std::string();
            }};
    }
    const Result<std::shared_ptr<sys::File>> file = JobTree(job, files, reader).open(path);
    if (!file)
        return file.error();
    if (struct stat status = {}; ::fstat((*file)->fd(), &status) == 0 && S_ISDIR(status.st_mode))
        return pathRefusal(Tr::tr("%1 is a folder.").arg(inQuotes(path)));
    return OpenFile{(*file)->size(),
                    [file = *file](qint64 offset, qint64 length) { return file->readAt(offset, length); }};
}

} // namespace ty::server
