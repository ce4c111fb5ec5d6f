#pragma once

#include "models/document/KeyTable.h"
#include "models/domain/spec/MergeRules.h"

namespace ty {

/// One key of the job file. This table is what reads, writes and merges job files and API bodies, labels the forms, and
/// is held against the manual and the OpenAPI file by the tests.
struct JobField : Key<JobSpec> {
    QString label;
    QString help;
    MergeRule merge;
};

const QList<JobField>& jobFields();
/// `key` must be in the table.
const JobField& jobField(const QString& key);

/// Checks the form of each value. Whether the job can run is for `checkSpec` and the server to say.
Result<JobSpec> readJobSpec(const DocumentNode& document);
DocumentNode writeJobSpec(const JobSpec& spec);

} // namespace ty
