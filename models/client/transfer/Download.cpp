#include "models/client/transfer/Download.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>

namespace ty {
namespace {

using DownloadProgress = std::function<void(const DownloadState&)>;

struct Download {
    Api& api;
    QString job;
    DownloadProgress progress;
    DownloadState state;
};

/// A file that is cut short leaves nothing behind.
Async<Result<>> fetchFile(Owner owner, Download& download, FileEntry entry, QString place)
{
    QSaveFile file(place);
    if (!file.open(QIODevice::WriteOnly))
        co_return writeError(file);
    const auto take = [&file, &state = download.state,
                       progress = download.progress](const QByteArray& bytes) -> Result<> {
        if (file.write(bytes) != bytes.size())
            return writeError(file);
        state.bytes += bytes.size();
        if (progress) // This comes last, since it may cancel the download.
            progress(DownloadState(state));
        return {};
    };
    CO_TRY(co_await download.api.fileBytes(download.job, entry.path, entry.size, take).on(owner));
    if (file.pos() != entry.size)
        co_return Error{ErrorCode::Conflict,
                        Tr::tr("%1 did not arrive whole. The job may be rewriting it.").arg(inQuotes(entry.path))};
    if (entry.isExecutable)
        file.setPermissions(file.permissions() | QFile::ExeOwner);
    if (!file.commit())
        co_return writeError(file);
    ++download.state.files;
    co_return {};
}

Async<Result<DownloadState>> fetchTree(Owner owner, Download download, QString path, FileScope scope, QString target)
{
    QList<FileEntry> entries = CO_TRY(co_await download.api.files(download.job, path, true, scope).on(owner)).items;
    for (const FileEntry& entry : std::as_const(entries))
        download.state.totalBytes += entry.size;
    if (entries.isEmpty() || entries.first().path != path)
        entries.prepend({path, FileKind::Folder});

    for (const FileEntry& entry : std::as_const(entries)) {
        const QString below = entry.path.mid(path.size());
        const QString place = QDir::cleanPath(target + '/' + below);
        if (entry.kind == FileKind::Other || !entry.path.startsWith(path) || couldLeaveFolder(below))
            download.state.passedOver << entry.path;
        else if (entry.kind == FileKind::File)
            CO_TRY(co_await fetchFile(owner, download, entry, place));
        else if (!QDir().mkpath(place))
            co_return Error{ErrorCode::Storage, Tr::tr("The folder %1 could not be made.").arg(inQuotes(place))};
    }
    co_return download.state;
}

Async<Result<>> saveLog(Owner owner, Api& api, LogSource log, QString path, std::function<void(qint64)> progress)
{
    const auto file = std::make_shared<QSaveFile>(path);
    if (!file->open(QIODevice::WriteOnly))
        co_return writeError(*file);
    const auto write = [file, progress](const QByteArray& bytes) {
        progress(file->pos() + bytes.size());
        return file->write(bytes) == bytes.size() ? Result<>() : writeError(*file);
    };
    CO_TRY(co_await api.logBytes(log, {}, write).on(owner));
    co_return co_await inBackground([file] { return file->commit() ? Result<>() : writeError(*file); }).on(owner);
}

} // namespace

bool couldLeaveFolder(const QString& path)
{
    // Windows also takes a backslash as a separator, drops spaces and dots at the end of a name, and has drives.
    static const QRegularExpression way(R"((^|[/\\])(\.\.[. ]*|[A-Za-z]:)([/\\]|\z)|\0)");
    return path.contains(way);
}

Call<DownloadState> downloadJobFiles(Api& api, const QString& job, const QString& path, FileScope scope,
                                     const LocalPath& target, const DownloadProgress& progress)
{
    QString clean = path; // The server refuses a path with `..`, and says why.
    if (path == ".")
        clean.clear();
    else if (!path.contains(".."))
        clean = QDir::cleanPath(path);
    return defer(
        [=, &api](const Owner& owner) { return fetchTree(owner, {api, job, progress}, clean, scope, target.path); });
}

Call<> downloadLog(Api& api, const LogSource& log, const LocalPath& target, const std::function<void(qint64)>& progress)
{
    return defer([=, &api](const Owner& owner) { return saveLog(owner, api, log, target.path, progress); });
}

} // namespace ty
