#include "app/runner/transfer/TransferContext.h"

#include "app/common/system/Text.h"

namespace ty::runner {

const run::Login* TransferContext::login(const std::string& credential) const
{
    return credential.empty() ? nullptr : &secrets.logins.at(credential);
}

std::string TransferContext::locationOf(const run::Source& source) const
{
    return secrets.urls.contains(source.name) ? secrets.urls.at(source.name) : source.location;
}

void TransferContext::reportBytes(const std::string& activity, std::int64_t done, std::int64_t total) const
{
    if (total <= 0)
        progress(activity + (done > 0 ? ": " + sys::sizeText(done) + '.' : "."), -1);
    else
        progress(activity + ": " + sys::sizeText(done) + " of " + sys::sizeText(total) + '.',
                 std::min(1.0, static_cast<double>(done) / static_cast<double>(total)));
}

} // namespace ty::runner
