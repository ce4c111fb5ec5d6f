#pragma once

#include "app/cli/support/JobNames.h"
#include "models/core/Text.h"

namespace ty::cli {

/// What the commands share: the connection to the server, and steps that several of them take.
class Session {
public:
    /// `trailing` is what followed `--`, which no parser has touched.
    explicit Session(QStringList trailing) : m_trailing(std::move(trailing)) {}

    /// The server is the one that TRAINYARD_URL or TRAINYARD_HOME names, else the signed-in one, else the personal one.
    Api& api();
    const QStringList& trailing() const { return m_trailing; }

    /// Starts the personal server if it is not running.
    Result<> connect();
    /// Says which to upgrade, if a server of another release has answered.
    void warnOfOtherRelease() const;
    /// Connects, and waits for the answer.
    template <class T>
    Result<T> ask(const Call<T>& call)
    {
        TRY(connect());
        return call.wait();
    }
    /// Connects, and finds a job or a sweep by its id or its name.
    Result<Named> find(const QString& word, const QString& project);
    /// The same for one job.
    Result<Job> findJob(const QString& job, const QString& project);
    /// The same for several words, each of which may also name a sweep. A sweep's jobs come in their order.
    Result<QList<Job>> findJobs(const QStringList& words, const QString& project);
    /// Rides out a restart of the server. A `timeout` of 0 is none.
    Result<Job> waitForEnd(const QString& id, Duration timeout = {});
    /// Prints the log's bytes, and resumes after a restart of the server.
    Result<> printLog(const LogSource& log, LogRange range);
    /// The same until the job ends, through its restarts and retries.
    Result<> followLog(LogSource log, const QString& grep = {});
    /// Prints each job's log and how it ended. Gives the exit code, which is 0 only if all of them completed.
    Result<int> followToEnd(const QList<Job>& jobs);

private:
    bool recovers(const Error& error, int& failures);

    std::optional<Api> m_api;
    QStringList m_trailing;
};

} // namespace ty::cli
