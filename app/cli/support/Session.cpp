#include "app/cli/support/Session.h"

#include "app/cli/support/Output.h"
#include "models/client/session/ServerProfiles.h"
#include "models/domain/job/JobName.h"

#include "models/core/Version.h"
#include <QDeadlineTimer>
#include <QThread>
#include <QTimer>

namespace ty::cli {

Api& Session::api()
{
    if (m_api)
        return *m_api;
    const ServerProfiles profiles;
    ServerLocator named = ServerLocator::standard();
    QString url;
    if (named.remote)
        url = named.remote->url;
    else if (qEnvironmentVariableIsEmpty("TRAINYARD_HOME"))
        url = profiles.current();
    if (!named.remote || (named.remote->token.isEmpty() && named.remote->fingerprint.isEmpty()))
        return m_api.emplace(*profiles.locate(url).wait());
    if (named.remote->fingerprint.isEmpty())
        named.remote->fingerprint = profiles.find(url).fingerprint;
    return m_api.emplace(named);
}

Result<> Session::connect()
{
    return api().locator().ensureRunning().wait();
}

void Session::warnOfOtherRelease() const
{
    if (!m_api)
        return;
    if (const std::optional<QString> advice =
            upgradeAdvice(buildVersion, m_api->transport().serverRelease(), m_api->locator().isPersonal()))
        printWarning(*advice);
}

Result<Named> Session::find(const QString& word, const QString& project)
{
    TRY(connect());
    if (!isJobId(word))
        return findNamed(api(), word, project);
    const Job job = TRY(api().job(word).wait());
    return Named{{job}};
}

Result<Job> Session::findJob(const QString& job, const QString& project)
{
    const Named named = TRY(find(job, project));
    if (named.isSweep)
        return Error{ErrorCode::NotFound, Tr::tr("%1 is a sweep. Name one of its jobs, such as %2.")
                                              .arg(inQuotes(job), inQuotes(named.jobs.first().spec.name))};
    return named.jobs.first();
}

Result<QList<Job>> Session::findJobs(const QStringList& words, const QString& project)
{
    QList<Job> jobs;
    for (const QString& word : words) {
        const Named named = TRY(find(word, project));
        jobs << named.jobs;
    }
    return jobs;
}

bool Session::recovers(const Error& error, int& failures)
{
    if (error.code != ErrorCode::Unreachable || ++failures > 20)
        return false;
    QThread::msleep(100UL * failures);
    return static_cast<bool>(connect());
}

Result<Job> Session::waitForEnd(const QString& id, Duration timeout)
{
    const QDeadlineTimer deadline =
        timeout == Duration(0) ? QDeadlineTimer(QDeadlineTimer::Forever) : QDeadlineTimer(timeout);
    for (int failures = 0;;) {
        Result<Job> job =
            Call<Job>([&](QObject* owner, const Call<Job>::Done& done) {
                auto* clock = new QTimer(owner);
                QObject::connect(clock, &QTimer::timeout, owner, [=] {
                    if (deadline.hasExpired())
                        done(Error{ErrorCode::Cancelled,
                                   Tr::tr("The job has not ended after %1.").arg(formatDuration(timeout))});
                });
                if (!deadline.isForever())
                    clock->start(std::chrono::milliseconds(50));
                const auto notice = [&failures, done](const ServerEvent& event) {
                    failures = 0;
                    if (const auto changed = event.type == "job" ? fromJson<Job>(event.data) : Error{};
                        changed && hasEnded(changed->status()))
                        done(changed);
                    else if (event.type == "deleted")
                        done(Error{ErrorCode::NotFound, Tr::tr("The job was deleted.")});
                };
                api().watchJob(id, notice).then(owner, [done](const Result<>& ended) {
                    done(ended ? Error{ErrorCode::Unreachable, Tr::tr("The connection to the server was lost.")}
                               : ended.error());
                });
            }).wait();
        if (job || !recovers(job.error(), failures))
            return job;
    }
}

Result<> Session::printLog(const LogSource& log, LogRange range)
{
    for (int failures = 0;;) {
        const auto print = [&](const QByteArray& bytes) {
            failures = 0;
            range.offset += bytes.size();
            return printBytes(bytes);
        };
        Result<> printed = api().logBytes(log, range, print).wait();
        if (printed || !recovers(printed.error(), failures))
            return printed;
    }
}

Result<> Session::followLog(LogSource log, const QString& grep)
{
    for (int failures = 0;; ++log.attempt) {
        TRY(printLog(log, {true, grep}));
        Result<Job> job = api().job(log.job).wait();
        while (!job && recovers(job.error(), failures))
            job = api().job(log.job).wait();
        if (!job)
            return job.error();
        if (job->attempts.value(log.attempt).origin == AttemptOrigin::User)
            return {};
        const Attempt ended = job->attempts[log.attempt - 1];
        printLine((ended.status == JobStatus::Failed ? Tr::tr("Attempt %1 failed. %2 Attempt %3 follows.")
                                                     : Tr::tr("Attempt %1 was stopped. %2 Attempt %3 follows."))
                      .arg(QString::number(log.attempt), ended.reason.text, QString::number(log.attempt + 1)),
                  stderr);
    }
}

Result<int> Session::followToEnd(const QList<Job>& jobs)
{
    int exitCode = 0;
    for (const Job& job : jobs) {
        TRY(followLog({job.id, 1}));
        const Job ended = TRY(waitForEnd(job.id));
        exitCode |= reportEnd(ended, stderr);
    }
    return exitCode;
}

} // namespace ty::cli
