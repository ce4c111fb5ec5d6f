#include "app/server/library/SealedSpec.h"

#include "models/domain/spec/Secrets.h"
#include "models/wire/Wire.h"

namespace ty::server {

QByteArray sealSpec(const JobSpec& spec, const Vault& vault)
{
    if (!spec.shell && masked(spec) == spec)
        return {};
    return vault.seal(toJson(spec));
}

std::optional<JobSpec> unsealSpec(const QByteArray& sealed, const Vault& vault)
{
    const Result<JobSpec> spec = fromJson<JobSpec>(vault.unseal(sealed).value_or(QByteArray()));
    return spec ? std::optional(*spec) : std::nullopt;
}

} // namespace ty::server
