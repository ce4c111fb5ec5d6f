#pragma once

#include "models/document/Document.h"
#include "models/domain/spec/JobSpec.h"

#include <QFileDevice>

// Files on the user's own computer.
namespace ty {

struct JobFile {
    JobSpec spec; ///< With absolute paths.
    QString folder;
    DocumentNode document; ///< For the lines of errors.
};

struct DocumentFile {
    DocumentNode document;
    QString folder; ///< What its paths are relative to.
};

/// For these, `-` is standard input, with the current folder. They stop reading just past the limit of a document.
Result<QByteArray> readSmallFile(const QString& path);
Result<DocumentFile> readDocumentFile(const QString& path);
/// `direct` may send the job to a cluster, which changes what its paths mean.
Result<JobFile> readJobFile(const QString& path, const QString& serversHome = {},
                            const std::function<JobSpec(const JobSpec&)>& direct = {});

/// "venv", "conda" or nothing. It looks at the disk.
QString kindOfEnvironmentAt(const QString& folder);
bool isJsonFile(const QString& path);
Result<> saveFile(const QString& path, const QByteArray& bytes);
/// Says why this file could not be written.
Error writeError(const QFileDevice& file);

} // namespace ty
