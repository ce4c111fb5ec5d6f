#include "app/server/engines/slurm/Reorder.h"

#include "models/core/Text.h"

namespace ty::server::slurm {
namespace {

/// More than 1, since priorities that grow with a job's age are rounded.
constexpr qint64 priorityGap = 2;

qsizetype placeIn(const QList<Record>& queue, const QString& id)
{
    const auto found = std::ranges::find(queue, id, &Record::id);
    return found == queue.end() ? -1 : found - queue.begin();
}

NiceChange changeTo(const Record& job, qint64 priority)
{
    return {job.id, job.nice + job.priority - priority};
}

/// Lifts the job and, where it must, those before it. Lowering jobs would put them behind later submissions.
QList<NiceChange> liftInto(const QList<Record>& queue, qsizetype moved)
{
    if (moved == queue.size() - 1)
        return {changeTo(queue[moved], queue[moved - 1].priority - priorityGap)};
    QList<NiceChange> changes;
    qint64 floor = queue[moved + 1].priority;
    for (qsizetype i = moved; i >= 0 && (i == moved || queue[i].priority <= floor); --i) {
        floor += priorityGap;
        changes.prepend(changeTo(queue[i], floor));
    }
    return changes;
}

/// Gives the job all the priority that it is entitled to, below `limit`, and lowers whichever is then out of its place.
QList<NiceChange> lowerInto(const QList<Record>& queue, qsizetype moved, qint64 limit)
{
    QList<NiceChange> changes;
    qint64 ceiling = moved == 0 ? limit : std::min(limit, queue[moved - 1].priority);
    for (qsizetype i = moved; i < queue.size() && (i == moved || queue[i].priority >= ceiling); ++i) {
        const qint64 own = queue[i].priority + (i == moved ? std::max<qint64>(queue[i].nice, 0) : 0);
        ceiling = own < ceiling ? own : ceiling - priorityGap;
        if (ceiling != queue[i].priority)
            changes << changeTo(queue[i], ceiling);
    }
    return changes;
}

/// The priority of the last job ahead that this one may not pass.
qint64 limitFor(const QList<Record>& queue, const QString& id, const Rights& rights)
{
    qint64 limit = std::numeric_limits<qint64>::max();
    for (const Record& ahead : queue.first(placeIn(queue, id))) {
        if (rights.mustYieldTo(ahead))
            limit = ahead.priority;
    }
    return limit;
}

} // namespace

Result<QList<NiceChange>> planMove(const QList<Record>& queue, const QString& id, const QueueMove& move,
                                   const Rights& rights)
{
    const bool isShared = std::ranges::any_of(queue, [&rights](const Record& job) { return rights.mustYieldTo(job); });
    const Error notAllowed{
        ErrorCode::Forbidden,
        isShared ? Tr::tr("The move was not allowed: only an admin can move or pass the jobs of other members.")
                 : Tr::tr("The move was not allowed: %1 is not one of Slurm's operators, and can only order its "
                          "own jobs among themselves.")
                       .arg(rights.user)};
    const QString anchor = move.before + move.after;
    for (const QString& named : anchor.isEmpty() ? QStringList{id} : QStringList{id, anchor}) {
        const qsizetype place = placeIn(queue, named);
        if (place < 0)
            return Error{ErrorCode::Conflict, Tr::tr("Slurm's job %1 is not waiting.").arg(named)};
        if (queue[place].priority == 0)
            return Error{ErrorCode::Conflict,
                         Tr::tr("Slurm's job %1 is held, so it has no place in the line.").arg(named)};
        if (!rights.mayMove(queue[place]))
            return notAllowed;
    }

    QList<Record> order = queue;
    order.removeIf([&rights](const Record& job) { return !rights.mayMove(job); });
    const qsizetype from = placeIn(order, id);
    const Record job = order.takeAt(from);
    const std::array<qsizetype, 4> steps{0, from - 1, from + 1, order.size()};
    qsizetype wanted = 0;
    if (move.to)
        wanted = steps.at(static_cast<size_t>(*move.to));
    else if (anchor == id)
        wanted = from;
    else
        wanted = placeIn(order, anchor) + (move.after.isEmpty() ? 0 : 1);
    const qsizetype to = std::clamp<qsizetype>(wanted, 0, order.size());
    order.insert(to, job);

    const bool wantsUp = move.to == QueueStep::Top || move.to == QueueStep::Up;
    if (to == from && wantsUp && placeIn(queue, id) > 0 && job.nice <= 0)
        return notAllowed;
    if (to == from && (!wantsUp || placeIn(queue, id) <= 0))
        return QList<NiceChange>();
    const QList<NiceChange> changes =
        rights.isOperator && !isShared ? liftInto(order, to) : lowerInto(order, to, limitFor(queue, id, rights));
    // Slurm gives no job that is not held less than 1, so two jobs down there cannot be told apart.
    for (const NiceChange& change : changes) {
        const Record& changed = queue[placeIn(queue, change.id)];
        if (changed.priority + changed.nice - change.nice < 2)
            return Error{ErrorCode::Conflict,
                         Tr::tr("The move is not possible: these jobs have the lowest priority that Slurm gives.")};
    }
    return changes;
}

} // namespace ty::server::slurm
