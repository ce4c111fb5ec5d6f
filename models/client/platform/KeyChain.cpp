#include "models/client/platform/KeyChain.h"

#include "models/core/Text.h"

#include <qt6keychain/keychain.h>

namespace ty::keychain {
namespace {

template <class Job, class T, class Prepare, class Take>
Call<T> keyChainCall(const QString& key, Prepare prepare, Take take)
{
    return Call<T>([=](QObject* owner, const typename Call<T>::Done& done) {
        // Over ssh or in a script, D-Bus would start a session of its own, with a key chain that nobody can unlock.
        if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS")) {
            done(Error{ErrorCode::NotFound, Tr::tr("There is no desktop session.")});
            return;
        }
        auto* job = new Job("Trainyard"); // It deletes itself.
        job->setKey(key);
        prepare(*job);
        QObject::connect(job, &QKeychain::Job::finished, owner, [job, take, done] {
            done(job->error() == QKeychain::NoError ? Result<T>(take(*job))
                                                    : Error{ErrorCode::Storage, job->errorString()});
        });
        job->start();
    });
}

constexpr auto noValue = [](const QKeychain::Job&) { return std::monostate(); };

} // namespace

Call<> write(const QString& key, const QString& secret)
{
    return keyChainCall<QKeychain::WritePasswordJob, std::monostate>(
        key, [secret](QKeychain::WritePasswordJob& job) { job.setTextData(secret); }, noValue);
}

Call<QString> read(const QString& key)
{
    return keyChainCall<QKeychain::ReadPasswordJob, QString>(
        key, noValue, [](const QKeychain::ReadPasswordJob& job) { return job.textData(); });
}

Call<> remove(const QString& key)
{
    return keyChainCall<QKeychain::DeletePasswordJob, std::monostate>(key, noValue, noValue);
}

} // namespace ty::keychain
