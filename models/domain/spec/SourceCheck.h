#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty {

/// What is wrong with the data sources, outputs and links of a spec or a part of one.
void checkSources(const JobSpec& spec, QList<FieldError>& errors);
/// What is wrong with them in a whole job: their places, and their clashes.
void checkSourcePlaces(const JobSpec& spec, QList<FieldError>& errors);

/// A password or a token in a URL would be stored, shown and put on a command line.
std::optional<QString> urlSecretError(const QString& url);

} // namespace ty
