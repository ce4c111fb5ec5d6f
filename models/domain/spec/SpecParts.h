#pragma once

#include "models/domain/spec/JobSpec.h"
#include "models/document/KeyTable.h"

// The parts of a job that can also be library items. Each is a name, or keys with values.
namespace ty {

const QList<Key<Environment>>& environmentKeys();
Environment readEnvironment(const FieldReader& in);
Node writeEnvironment(const Environment& environment);

const QList<Key<Compute>>& computeKeys();
Compute readCompute(const FieldReader& in);
Node writeCompute(const Compute& compute);

const QList<Key<DataSource>>& dataSourceKeys();
DataSource readDataSource(const FieldReader& in);
Node writeDataSource(const DataSource& source);

Output readOutput(const FieldReader& in);
Node writeOutput(const Output& output);

} // namespace ty
