#pragma once

#include "app/server/host/Account.h"
#include "models/domain/spec/JobSpec.h"

namespace ty::server {

// What is wrong with the paths of a resolved spec, as an account sees them. These block.

/// Gives a function that adds an error to `errors`, if there is one.
inline auto noteInto(QList<FieldError>& errors)
{
    return [&errors](const QString& field, const std::optional<QString>& error) {
        if (error)
            errors << FieldError{field, *error};
    };
}

std::optional<QString> startupError(const Account& account, const QString& file, const QString& folder);
/// Of the environment, the base model, the data and the exports.
QList<FieldError> inputErrors(const Account& account, const JobSpec& spec);
/// Of all paths, for an account on a cluster.
QList<FieldError> pathErrors(const Account& account, JobSpec spec);
/// For an engine that cannot mount volumes.
QList<FieldError> refuseVolumes(const JobSpec& spec);

} // namespace ty::server
