#pragma once

#include "models/domain/spec/JobSpec.h"

#include <QJsonValue>

// The secrets that users type into a job without saying that they are any: known by their names or their shapes.

namespace ty {

/// Whether the name of a variable or an option suggests a secret. `PAD_TOKEN` does not.
bool namesSecret(const QString& name);

/// The secret parts of a variable's or a parameter's value. With no name, those of any text, such as a command.
QStringList secretsIn(const QString& name, const QString& value);
/// The same value with `secretMask` in their places.
QString maskedValue(const QString& name, const QString& value);
QJsonValue maskedJson(const QString& name, const QJsonValue& value);

/// Whoever has a webhook's address can post to it, so only its host stays. Four digits tell two masked ones apart.
QString maskedAddress(const QString& url);

/// Those in its variables, parameters, command and set-up lines.
QStringList secretsIn(const JobSpec& spec);

/// As a job is stored and shown: with those masked, its sensitive parameters and its webhooks too, and without its
/// shell's variables.
JobSpec masked(JobSpec spec);
/// Fills the masks of `spec` in with what stands in their places in `original`. Sensitive parameters stay masked.
JobSpec unmasked(JobSpec spec, const JobSpec& original);
/// The fields that still have a mask where a secret belongs.
QList<FieldError> checkUnmasked(const JobSpec& spec);

} // namespace ty
