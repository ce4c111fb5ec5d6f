#include "app/server/jobs/submit/SourceProbe.h"

#include "app/server/engines/launch/Provisioning.h"
#include "app/server/host/PathChecks.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "models/core/Text.h"

#include <QProcess>

namespace ty::server {
namespace {

struct ProbeRequest {
    QString action;
    DataSource source;
    QString project;
    QString folder;
    Duration timeout;
};

/// Gives what the runner prints. The cause of a failure is part of a sentence.
void askRunner(const SourceProbe& probe, const ProbeRequest& request, QObject* owner,
               const std::function<void(const Result<QString>&)>& done)
{
    const JobSpec spec{.project = request.project, .data = QList{request.source}};
    const Result<run::Secrets> secrets = secretsFor(spec, {}, {}, probe.library, probe.actor.member.name);
    const QList<FieldError> errors = secrets ? missingTools(spec, probe.actor.account) : secrets.error().fields;
    if (!errors.isEmpty()) {
        done(Error{ErrorCode::Invalid, errors.first().message.chopped(1)});
        return;
    }
    run::Launch launch = launchForSource(request.source, probe.actor.account);
    launch.workdir = request.folder.toStdString();

    auto* process = new QProcess;
    configureProbe(*process, probe.actor.account, request.action);
    const auto finish = [process, owner, done](const Result<QString>& result) {
        process->disconnect(owner);
        done(result);
    };
    QObject::connect(
        process, &QProcess::finished, owner,
        [process, finish, timeout = request.timeout](int code, QProcess::ExitStatus status) {
            const QString text = QString::fromUtf8(process->readAllStandardOutput());
            if (status == QProcess::CrashExit)
                finish(Error{ErrorCode::Invalid, Tr::tr("there was no answer within %1").arg(formatDuration(timeout))});
            else
                finish(code == 0 ? Result(text) : Error{ErrorCode::Invalid, text});
        });
    QObject::connect(process, &QProcess::errorOccurred, owner, [process, finish](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            finish(Error{ErrorCode::Internal, process->errorString()});
    });
    QObject::connect(owner, &QObject::destroyed, process,
                     [process, &account = probe.actor.account] { account.retire(process, {}); });
    process->start();
    probe.actor.account.retire(process, request.timeout);
    process->write(QByteArray::fromStdString(run::serialize(*secrets) + run::serialize(launch)));
    process->closeWriteChannel();
}

} // namespace

void SourceProbe::test(const DataSource& source, const QString& project, QObject* owner,
                       const std::function<void(const ConnectionTest&)>& done) const
{
    if (source.isVolume()) {
        done({false, Tr::tr("Only a pod can try this, so the first job that uses it will tell.")});
    } else if (source.isRemote()) {
        askRunner(*this, {"test", source, project, {}, std::chrono::seconds(45)}, owner,
                  [done](const Result<QString>& answer) {
                      const QString cause = answer ? QString() : answer.error().message;
                      done(answer ? ConnectionTest{true, *answer}
                                  : ConnectionTest{false, cause.left(1).toUpper() + cause.mid(1) + '.'});
                  });
    } else if (const std::optional<QString> error = pathError(actor.account, source.path, true)) {
        done({false, *error});
    } else if (const PathInfo info = actor.account.inspect(source.path); !info.isReadable) {
        done({false, Tr::tr("You have no permission to read %1.").arg(inQuotes(source.path))});
    } else {
        QString message = Tr::tr("The folder can be read, but not written.");
        if (info.kind == PathInfo::Kind::File)
            message = Tr::tr("The file can be read.");
        else if (info.isWritable)
            message = Tr::tr("The folder can be read and written.");
        done({true, message});
    }
}

Call<QString> SourceProbe::checkOut(const DataSource& source, const QString& project, const QString& folder) const
{
    return Call<QString>([=, *this](QObject* owner, const Call<QString>::Done& done) {
        askRunner(*this, {"checkout", source, project, folder, std::chrono::minutes(10)}, owner,
                  [done, isGit = source.kind == DataKind::Git](const Result<QString>& commit) {
                      const QString failure = isGit ? Tr::tr("The code could not be cloned: %1.")
                                                    : Tr::tr("The code could not be fetched: %1.");
                      done(commit ? commit : Error::at({{"code", failure.arg(commit.error().message)}}));
                  });
    });
}

} // namespace ty::server
