#include "app/server/api/RouteCall.h"

#include "app/server/engines/ClusterKind.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/document/Document.h"

namespace ty::server {

bool RouteCall::flag(const QString& name)
{
    const QString value = exchange.request().query.value(name, "false").toLower();
    if (!QStringList{"", "true", "1", "false", "0"}.contains(value))
        refuse(name, Tr::tr("Give true or false, not %1.").arg(inQuotes(value)));
    return value != "false" && value != "0";
}

qint64 RouteCall::number(const QString& name, qint64 fallback, qint64 lowest, qint64 highest)
{
    if (text(name).isEmpty())
        return fallback;
    bool isNumber = false;
    const qint64 value = text(name).toLongLong(&isNumber);
    if (!isNumber)
        refuse(name, Tr::tr("%1 is not a whole number.").arg(inQuotes(text(name))));
    else if (value < lowest)
        refuse(name, Tr::tr("It must be %1 or more.").arg(lowest));
    else if (value > highest)
        refuse(name, Tr::tr("It must be %1 or less.").arg(highest));
    return std::clamp(value, lowest, highest);
}

std::optional<Time> RouteCall::time(const QString& name)
{
    if (text(name).isEmpty())
        return std::nullopt;
    const std::optional<Time> value = parseTime(text(name));
    if (!value)
        refuse(name, Tr::tr("%1 is not a time such as 2026-01-31T14:00:00Z.").arg(inQuotes(text(name))));
    return value;
}

QString RouteCall::word(const QString& name, const QStringList& words)
{
    const auto found =
        std::ranges::find_if(words, [typed = text(name)](const QString& one) { return sameKey(one, typed); });
    if (found == words.end() && !text(name).isEmpty())
        refuse(name, Tr::tr("%1 is not a choice here.").arg(inQuotes(text(name))) + suggestion(text(name), words));
    return found == words.end() ? words.first() : *found;
}

int RouteCall::attempt(const Job& job)
{
    const int latest = job.current().number;
    const qint64 attempt = number("attempt", latest, 1);
    if (attempt > latest)
        refuse("attempt", Tr::tr("The job has had %1.").arg(counted(latest, Tr::tr("attempt"), Tr::tr("attempts"))));
    return static_cast<int>(std::min<qint64>(attempt, latest));
}

TaskKey RouteCall::task(const Job& job)
{
    const QStringList names = job.spec.taskNames();
    const QString name = text("task");
    if (!name.isEmpty() && !names.contains(name))
        refuse("task", noSuchTask(name, names));
    return {job.id, attempt(job), names.contains(name) ? name : names.first()};
}

TaskLogs RouteCall::log(const Job& job)
{
    if (!text("task").isEmpty() && text("task") != allTasks)
        return {services.files.runFolder(task(job))};
    const QStringList names = job.spec.taskNames();
    const int number = attempt(job);
    if (names.size() == 1)
        return {services.files.runFolder({job.id, number, names.first()})};
    TaskLogs merged{.folder = services.files.runFolder({job.id, number, allTasks}),
                    .isFinal = hasEnded(job.attempts.value(number - 1).status)};
    for (const QString& name : names)
        merged.parts << TaskLogs::Part{name, services.files.runFolder({job.id, number, name})};
    return merged;
}

void auditJob(AuditLog& log, const Caller& caller, const QString& action, const Job& job, const QString& message)
{
    log.add(caller, action, job.id,
            message.arg(Tr::tr("the job %1 of %2").arg(inQuotes(job.spec.name), inQuotes(job.spec.project))));
}

void RouteCall::audit(const QString& action, const Job& job, const QString& message) const
{
    auditJob(services.audit, caller, action, job, message);
}

Result<> RouteCall::checkLogRight() const
{
    // What a plain sbatch job prints was never meant for a project.
    return forbid(job.external ? member.whyNotEnter(job.owner, job.spec.project) : std::nullopt);
}

Result<QString> RouteCall::project() const
{
    if (text("project").isEmpty())
        return member.usualProject();
    const Result<LibraryItem> item = services.library.find(member, {LibraryKind::Project, text("project")});
    return item ? Result(item->name) : Error::at({{"project", item.error().message}});
}

Result<ClusterConnection*> RouteCall::connection(const QString& cluster) const
{
    if (const std::optional<QString> why = member.whyNotWork())
        return Error::at({{"cluster", *why}}, ErrorCode::Forbidden);
    if (ClusterConnection* found = services.engines.find(cluster, member.account))
        return found;
    return Error::at({{"cluster", Tr::tr("There is no Slurm or Kubernetes cluster named %1.").arg(inQuotes(cluster))
                                      + (services.engines.clusters().isEmpty()
                                             ? QString()
                                             : suggestion(cluster, services.engines.clusters()))}});
}

Result<> RouteCall::whenConnected(const Result<ClusterConnection*>& connection,
                                  const std::function<Result<>(ClusterConnection&)>& proceed) const
{
    if (!connection)
        return connection.error();
    const auto goOn = [call = *this, connection = *connection, proceed] {
        call.settle(connection->status().hasFiles() ? proceed(*connection) : connection->whyAway());
    };
    (*connection)->wake();
    (*connection)->status().hasFiles() ? goOn() : (*connection)->whenSettled(&exchange, goOn);
    return {};
}

Result<> RouteCall::withFilesOf(const Job& job,
                                const std::function<void(std::shared_ptr<const Account>)>& proceed) const
{
    if (const std::shared_ptr<const Account> account = filesOf(job, services.files, services.engines)) {
        proceed(account);
        return {};
    }
    ClusterConnection* connection = services.engines.of(job);
    if (!connection)
        return Error{
            ErrorCode::Conflict,
            Tr::tr("Its files are on the cluster %1, which has been deleted.").arg(inQuotes(job.spec.cluster))};
    return whenConnected(connection, [proceed, job, files = services.files](ClusterConnection& connected) {
        proceed(ClusterKind::of(connected)->filesOf(job, files));
        return Result<>();
    });
}

void RouteCall::settle(const Result<>& outcome) const
{
    if (!outcome)
        exchange.respond(http::Response::problem(outcome.error()));
}

Result<> forbid(const std::optional<QString>& why)
{
    return why ? Error{ErrorCode::Forbidden, *why} : Result<>();
}

void RouteCall::respondWhenStored(const http::Response& response) const
{
    services.database.committed().then(&exchange, [&exchange = exchange, response](const Result<>& saved) {
        exchange.respond(saved ? response : http::Response::problem(saved.error()));
    });
}

void RouteCall::respondCreated(const Job& made) const
{
    http::Response response = http::Response::json(made, 201);
    response.headers.emplace_back("Location", "/api/v1/jobs/" + made.id.toUtf8());
    respondWhenStored(response);
}

void RouteCall::respondFromPool(const std::function<http::Response(const Cancelled&)>& work) const
{
    inBackground(work).then(&exchange, [&exchange = exchange](const http::Response& response) { exchange.respond(response); });
}

} // namespace ty::server
