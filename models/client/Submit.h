#pragma once

#include "models/client/Api.h"
#include "models/domain/Document.h"

namespace ty {

/// Hears what the submission is busy with, as a phrase for the user.
using SubmitProgress = std::function<void(const QString&)>;

/// Checks the job, uploads its code if it has any, and creates it. A reply that is lost never doubles the job.
Call<Job> submitJob(Api& api, const JobSpec& spec, const QString& folder = {}, const SubmitProgress& progress = {});

/// The same, under the first free name from the spec's own on, also when others submit at the same moment.
Call<Job> submitUnderFreeName(Api& api, const JobSpec& spec, const QString& folder = {},
                              const SubmitProgress& progress = {});

struct JobFile {
    JobSpec spec; ///< With absolute paths.
    QString folder;
    Node document; ///< For the lines of errors.
};

struct DocumentFile {
    Node document;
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

} // namespace ty
