#pragma once

#include "app/server/library/Vault.h"
#include "models/domain/spec/JobSpec.h"

namespace ty::server {

/// The spec with all its values, encrypted. Empty if masked() hides none of them.
QByteArray sealSpec(const JobSpec& spec, const Vault& vault);
/// Nothing if `sealed` is empty, or its key is gone. Of a job from store format 9, only the sensitive parameters.
std::optional<JobSpec> unsealSpec(const QByteArray& sealed, const Vault& vault);

} // namespace ty::server
