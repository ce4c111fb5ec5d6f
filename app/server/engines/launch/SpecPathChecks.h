#pragma once

#include "app/server/host/Account.h"
#include "models/domain/spec/JobSpec.h"

namespace ty::server {

// What is wrong with the paths of a resolved spec, as an account sees them. These block.

/// Gives a function that adds an error to `faults`, if there is one.
inline auto noteInto(QList<FieldError>& faults)
{
    return [&faults](const QString& field, const std::optional<QString>& fault) {
        if (fault)
            faults << FieldError{field, *fault};
    };
}

std::optional<QString> startupFault(const Account& account, const QString& file, const QString& folder);
/// Of the environment, the base model, the data and the exports.
QList<FieldError> inputFaults(const Account& account, const JobSpec& spec);
/// Of all paths, for an account on a cluster.
QList<FieldError> pathFaults(const Account& account, JobSpec spec);
/// For an engine that cannot mount volumes.
QList<FieldError> refuseVolumes(const JobSpec& spec);

} // namespace ty::server
