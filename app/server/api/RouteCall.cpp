#include "app/server/api/RouteCall.h"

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
        return {files.runFolder(task(job))};
    const QStringList names = job.spec.taskNames();
    const int number = attempt(job);
    if (names.size() == 1)
        return {files.runFolder({job.id, number, names.first()})};
    TaskLogs merged{.folder = files.runFolder({job.id, number, allTasks}),
                    .isFinal = hasEnded(job.attempts.value(number - 1).status)};
    for (const QString& name : names)
        merged.parts << TaskLogs::Part{name, files.runFolder({job.id, number, name})};
    return merged;
}

void RouteCall::audit(const QString& action, const Job& job, const QString& message) const
{
    auditJob(auditLog, caller, action, job, message);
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
    const Result<LibraryItem> item = libraries.find(member, {LibraryKind::Project, text("project")});
    return item ? Result(item->name) : Error::at({{"project", item.error().message}});
}

Result<> forbid(const std::optional<QString>& why)
{
    return why ? Error{ErrorCode::Forbidden, *why} : Result<>();
}

Result<> RouteCall::send(const Result<http::Response>& answer) const
{
    const http::Response response = TRY(answer);
    if (exchange.request().method == "GET")
        exchange.respond(response);
    else
        respondWhenStored(response);
    return {};
}

void RouteCall::respondWhenStored(const http::Response& response) const
{
    database.committed().then(&exchange, [&exchange = exchange, response](const Result<>& saved) {
        exchange.respond(saved ? response : http::Response::problem(saved.error()));
    });
}

void RouteCall::respondCreated(const Job& made) const
{
    http::Response response = http::Response::json(made, 201);
    response.headers.emplace_back("Location", "/api/v1/jobs/" + made.id.toUtf8());
    respondWhenStored(response);
}

} // namespace ty::server
