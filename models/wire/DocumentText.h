#pragma once

#include "models/document/Document.h"
#include "models/domain/spec/JobSpec.h"

namespace ty {

/// YAML that parseDocument reads back with the same order and texts.
QByteArray toYaml(const DocumentNode& document);

/// A job file, as YAML or as JSON.
QByteArray jobFileText(const JobSpec& spec, bool asJson);

} // namespace ty
