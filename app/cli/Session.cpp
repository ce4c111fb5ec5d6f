#include "app/cli/Session.h"

#include "app/cli/Output.h"
#include "models/client/ServerBook.h"
#include "models/domain/JobName.h"

#include <QDeadlineTimer>
#include <QThread>
#include <QTimer>

namespace ty::cli {

Api& Session::api()
{
    if (m_api)
        return *m_api;
    const ServerBook book;
    const ServerLocator named = ServerLocator::standard();
    const QString url = named.remote                                    ? named.remote->url
                        : qEnvironmentVariableIsEmpty("TRAINYARD_HOME") ? book.current()
                                                                        : QString();
    if (named.remote && (!named.remote->token.isEmpty() || !named.remote->fingerprint.isEmpty())) {
        ServerLocator locator = named;
        locator.remote->fingerprint =
            named.remote->fingerprint.isEmpty() ? book.find(url).fingerprint : named.remote->fingerprint;
        return m_api.emplace(locator);
    }
    return m_api.emplace(*book.locate(url).wait());
}

Result<> Session::connect()
{
    return api().locator().ensureRunning().wait();
}

Result<Job> Session::findJob(const QString& job, const QString& project)
{
    if (const Result<> connected = connect(); !connected)
        return connected.error();
    if (isJobId(job))
        return api().job(job).wait();
    const Result<Page<Job>> named = job.isEmpty() ? Page<Job>{} : api().jobs({.name = job, .project = project}).wait();
    if (!named)
        return named.error();
    if (named->items.size() == 1)
        return named->items.first();
    if (named->items.size() > 1)
        return Error{ErrorCode::Conflict,
                     Tr::tr("Several projects have a job named %1. Say which with --project.").arg(inQuotes(job))};

    QStringList names;
    if (const Result<Page<Job>> recent = api().jobs({.project = project, .limit = 200}).wait()) {
        for (const Job& other : recent->items)
            names << other.spec.name;
    }
    return Error{ErrorCode::NotFound, Tr::tr("There is no job named %1.").arg(inQuotes(job))
                                          + (names.isEmpty() ? QString() : suggestion(job, names))};
}

Result<QList<Job>> Session::findJobs(const QStringList& words, const QString& project)
{
    QList<Job> jobs;
    for (const QString& word : words) {
        const Result<Job> one = findJob(word, project);
        const bool maybeSweep = !one && !word.isEmpty() && one.error().code == ErrorCode::NotFound;
        const Result<QList<Job>> sweep =
            maybeSweep ? api().allJobs({.project = project, .group = word}).wait() : QList<Job>();
        if (!sweep)
            return sweep.error();
        QList<Job> members = *sweep;
        if (!one && members.isEmpty())
            return one.error();
        if (!one && std::ranges::count(members, members.first().group, &Job::group) != members.size())
            return Error{
                ErrorCode::Conflict,
                Tr::tr("Several projects have a sweep named %1. Say which with --project.").arg(inQuotes(word))};
        std::ranges::reverse(members);
        jobs << (one ? QList{*one} : members);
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
        Result<> printed = api()
                               .logBytes(log, range,
                                         [&](const QByteArray& bytes) {
                                             failures = 0;
                                             range.offset += bytes.size();
                                             return printBytes(bytes);
                                         })
                               .wait();
        if (printed || !recovers(printed.error(), failures))
            return printed;
    }
}

Result<> Session::followLog(LogSource log, const QString& grep)
{
    for (int failures = 0;; ++log.attempt) {
        if (Result<> printed = printLog(log, {true, grep}); !printed)
            return printed;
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

Result<int> Session::forEachJob(const QStringList& jobs, const QString& project, bool json,
                                const std::function<Result<Job>(const Job&, bool)>& act, const QString& doneWord)
{
    if (jobs.isEmpty())
        return Error{ErrorCode::Invalid, Tr::tr("Say which job.")};
    QList<Job> done;
    bool hasFailed = false;
    for (const QString& name : jobs) {
        const Result<QList<Job>> found = findJobs({name}, project);
        if (!found)
            printError(found.error());
        hasFailed |= !found;
        for (const Job& each : found ? *found : QList<Job>()) {
            const bool isSweep = each.id != name && each.spec.name != name && !each.group.isEmpty();
            const Result<Job> job = act(each, isSweep);
            if (!job)
                printError(job.error(), isSweep ? each.spec.name : name);
            else if (!json)
                printLine(job->spec.name + ": " + (doneWord.isEmpty() ? keyOf(job->status()) : doneWord));
            if (job)
                done << *job;
            hasFailed |= !job;
        }
    }
    if (json)
        printJson(done);
    return hasFailed ? 1 : 0;
}

} // namespace ty::cli
