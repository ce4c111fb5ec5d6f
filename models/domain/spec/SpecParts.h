#pragma once

#include "models/document/KeyTable.h"
#include "models/domain/spec/JobSpec.h"

// The parts of a job that can also be library items. Each is a name, or keys with values.
namespace ty {

const QList<Key<Environment>>& environmentKeys();
Environment readEnvironment(const FieldReader& in);
DocumentNode writeEnvironment(const Environment& environment);

const QList<Key<Compute>>& computeKeys();
Compute readCompute(const FieldReader& in);
DocumentNode writeCompute(const Compute& compute);

const QList<Key<DataSource>>& dataSourceKeys();
DataSource readDataSource(const FieldReader& in);
DocumentNode writeDataSource(const DataSource& source);

Output readOutput(const FieldReader& in);
DocumentNode writeOutput(const Output& output);

} // namespace ty
