#include "app/runner/setup/SecretMarks.h"

#include "app/common/protocol/Masker.h"
#include "app/common/system/Child.h"
#include "app/common/system/Text.h"

#include <zlib.h>

namespace ty::runner {
namespace {

/// Sixteen bits tell a job's secrets apart, and are too few to confirm a guess.
std::string markOf(const std::string& secret)
{
    const uLong digest = ::crc32_z(0, reinterpret_cast<const Bytef*>(secret.data()), secret.size()) & 0xFFFF;
    return std::string(run::Masker::mask) + std::to_string(digest) + '*';
}

} // namespace

void markSecretsIn(run::Variables& variables, const run::Secrets& secrets)
{
    for (auto& [name, value] : variables) {
        for (const std::string& secret : secrets.masks) {
            if (secret.size() >= 8) // A shorter one may be any word, such as a folder of PATH.
                value = sys::replaced(value, secret, markOf(secret));
        }
    }
}

void restoreSecretsIn(run::Variables& variables, const run::Secrets& secrets)
{
    for (auto& [name, value] : variables) {
        // Last first, since a short secret may have been found in an earlier one's mark.
        for (auto secret = secrets.masks.rbegin(); secret != secrets.masks.rend(); ++secret)
            value = sys::replaced(value, markOf(*secret), *secret);
    }
}

void restoreOwnSecrets(const run::Secrets& secrets)
{
    run::Variables marked = sys::ownVariables();
    std::erase_if(marked, [](const auto& one) { return one.second.find(run::Masker::mask) == std::string::npos; });
    restoreSecretsIn(marked, secrets);
    sys::setVariables(marked);
}

} // namespace ty::runner
