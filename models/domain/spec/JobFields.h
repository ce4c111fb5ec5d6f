#pragma once

#include "models/document/FieldReader.h"
#include "models/domain/spec/JobSpec.h"

#include <functional>

namespace ty {

/// One key of the job file. This table is what reads and writes job files and API bodies, labels the forms, and is
/// held against the manual and the OpenAPI file by the tests.
struct JobField {
    QString key;
    QString label;
    QString help;
    std::function<void(const FieldReader&, JobSpec&)> read;
    /// Gives a null node when the field is not set.
    std::function<DocumentNode(const JobSpec&)> write;
};

const QList<JobField>& jobFields();
/// `key` must be in the table.
const JobField& jobField(const QString& key);

/// Checks the form of each value. Whether the job can run is for `checkSpec` and the server to say.
Result<JobSpec> readJobSpec(const DocumentNode& document);
DocumentNode writeJobSpec(const JobSpec& spec);

} // namespace ty
