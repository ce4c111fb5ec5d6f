#include "models/client/transfer/LocalFiles.h"

#include "models/core/Limits.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecPaths.h"

#include <QDir>
#include <QSaveFile>

namespace ty {

Result<QByteArray> readSmallFile(const QString& path)
{
    QFile file(path);
    if (QFileInfo(path).isDir())
        return Error{ErrorCode::Invalid, Tr::tr("%1 is a folder, not a file.").arg(inQuotes(path))};
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return Error{ErrorCode::NotFound, Tr::tr("%1 could not be read: %2.").arg(inQuotes(path), file.errorString())};

    QByteArray bytes;
    for (QByteArray piece; bytes.size() <= limits::documentBytes && !(piece = file.read(64 * KiB)).isEmpty();)
        bytes += piece;
    return bytes;
}

Result<DocumentFile> readDocumentFile(const QString& path)
{
    const QByteArray bytes = TRY(readSmallFile(path));
    const DocumentNode document = TRY(parseDocument(bytes));
    const bool hasFolder = path != "-" && !path.startsWith("/dev/") && QFileInfo(path).isFile();
    return DocumentFile{document, hasFolder ? QFileInfo(path).absolutePath() : QDir::currentPath()};
}

Result<JobFile> readJobFile(const QString& path, const QString& serversHome,
                            const std::function<JobSpec(const JobSpec&)>& direct)
{
    const DocumentFile file = TRY(readDocumentFile(path));
    const Result<JobSpec> spec = readJobSpec(file.document);
    if (!spec)
        return withLines(spec.error(), file.document);
    return JobFile{withAbsolutePaths(direct ? direct(*spec) : *spec, file.folder, serversHome), file.folder,
                   file.document};
}

QString kindOfEnvironmentAt(const QString& folder)
{
    if (QFileInfo::exists(folder + "/conda-meta"))
        return "conda";
    if (QFileInfo::exists(folder + "/pyvenv.cfg"))
        return "venv";
    return "";
}

bool isJsonFile(const QString& path)
{
    return path.endsWith(".json", Qt::CaseInsensitive);
}

Result<> saveFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    file.setDirectWriteFallback(true);
    if (file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit())
        return {};
    return writeError(file);
}

Error writeError(const QFileDevice& file)
{
    return {ErrorCode::Storage, notWritten(inQuotes(file.fileName()), file.errorString())};
}

} // namespace ty
