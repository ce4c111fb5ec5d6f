#pragma once

#include "app/server/access/AuditLog.h"
#include "app/server/host/JobFiles.h"
#include "app/server/http/Exchange.h"
#include "app/server/library/LibraryService.h"
#include "app/server/telemetry/MergedLog.h"
#include "models/core/Background.h"

namespace ty::server {

/// What every request needs: to know whose it is, to be recorded, and to be answered once it is stored.
struct RequestBasics {
    Database& database;
    AuditLog& auditLog;
    LibraryService& libraries;
    const JobFiles& files;
};

/// A request on its way through a route. The readers of query parameters note what is wrong, and check() tells.
class RouteCall : public RequestBasics {
public:
    RouteCall(const RequestBasics& basics, http::Exchange& exchange, Caller caller, Member member,
              const QStringList& ids)
        : RequestBasics(basics), exchange(exchange), caller(std::move(caller)), member(std::move(member)),
          id(ids.value(0)), innerId(ids.value(1))
    {
    }

    const QByteArray& body() const { return exchange.request().body; }
    QString text(const QString& name) const { return exchange.request().query.value(name); }
    bool flag(const QString& name);
    qint64 number(const QString& name, qint64 fallback, qint64 lowest,
                  qint64 highest = std::numeric_limits<qint64>::max() / 2);
    std::optional<Time> time(const QString& name);
    /// One of `words`, in any letter case. By default, the first.
    QString word(const QString& name, const QStringList& words);
    template <KeyedEnum E>
    std::optional<E> choice(const QString& name)
    {
        const std::optional<E> value = fromKey<E>(text(name));
        if (!value && !text(name).isEmpty())
            refuse(name,
                   Tr::tr("%1 is not a choice here.").arg(inQuotes(text(name))) + suggestion(text(name), allKeys<E>()));
        return value;
    }
    void refuse(const QString& name, const QString& message)
    {
        if (std::ranges::count(m_errors, name, &FieldError::field) == 0)
            m_errors << FieldError{name, message};
    }
    Result<> check() const { return m_errors.isEmpty() ? Result<>() : Error::at(m_errors); }

    /// The task that `attempt` and `task` name. By default, the first of the latest attempt.
    TaskKey task(const Job& job);
    /// The same for a log, where `all`, and the default, is the logs of all tasks as one.
    TaskLogs log(const Job& job);
    int attempt(const Job& job);

    void audit(const QString& action, const QString& subject, const QString& message) const
    {
        auditLog.add(caller, action, subject, message);
    }
    void audit(const QString& action, const Job& job, const QString& message) const;
    const Account& account() const { return files.accounts->named(member.account); }
    /// For the steps of a handler, which end when the client goes.
    Owner owner() const { return &exchange; }
    Library library() const { return libraries.seenBy(member); }
    /// The refusal, unless the member may read the log of a job that they see.
    Result<> checkLogRight() const;
    /// The project that `project` names, or else the member's usual one.
    Result<QString> project() const;

    /// Responds with what `work()` or `work(const Cancelled&)` gives on a worker thread.
    template <class Work>
    void respondFromPool(Work work) const
    {
        inBackground(work).then(&exchange, std::bind_front(&http::Exchange::respond, &exchange));
    }
    /// Sends a handler's response, or returns its refusal. Only the response to a GET does not wait for the commit.
    Result<> send(const Result<http::Response>& answer) const;
    /// Nobody hears of a change before it is on disk.
    void respondWhenStored(const http::Response& response) const;
    /// The same with 201 and the new job's address.
    void respondCreated(const Job& made) const;

    http::Exchange& exchange;
    Caller caller;
    Member member;
    QString id; ///< What stood for the first `{…}` of the path.
    QString innerId;
    QString scope; ///< The name of the project that stood for `{project}`, which counts as no id.
    Job job;       ///< Of a route that needs a right to one.

private:
    QList<FieldError> m_errors;
};

/// The refusal, if there is a reason for one.
Result<> forbid(const std::optional<QString>& why);

} // namespace ty::server
