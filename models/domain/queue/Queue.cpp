#include "models/domain/queue/Queue.h"

#include "models/core/Text.h"

namespace ty {
namespace {

QString foreignName()
{
    return Tr::tr("Another project's job");
}

} // namespace

QString QueueEntry::startText(Time at) const
{
    if (!startsAt)
        return Tr::tr("Unknown");
    return *startsAt <= at ? Tr::tr("Now") : formatMoment(*startsAt, at);
}

void Queue::hideFrom(const Member& reader)
{
    for (QueueEntry& entry : items) {
        if (!reader.sees(entry.project) && (!capabilities().isRemote || !entry.isForeign()))
            entry = {.place = entry.place,
                     .name = foreignName(),
                     .urgent = entry.urgent,
                     .resources = entry.resources,
                     .gpuType = entry.gpuType,
                     .reason = {ReasonCode::WaitingInQueue},
                     .queuedAt = at,
                     .schedulerId = entry.schedulerId,
                     .movable = entry.movable};
    }
    for (Booking& booking : timeline) {
        if (!reader.sees(booking.project))
            booking = {{},
                       foreignName(),
                       booking.status == JobStatus::Queued ? booking.status : JobStatus::Running,
                       booking.urgent,
                       booking.gpus,
                       booking.from,
                       booking.to};
    }
}

void NodeReport::hideFrom(const Member& reader)
{
    for (NodeTask& task : tasks) {
        if (!reader.sees(task.project))
            task = {.name = foreignName(), .resources = task.resources, .gpus = task.gpus, .since = task.since};
    }
}

const NodeTask* NodeReport::holderOf(int gpu) const
{
    const auto found = std::ranges::find_if(tasks, [gpu](const NodeTask& task) { return task.gpus.contains(gpu); });
    return found == tasks.end() ? nullptr : &*found;
}

QString NodeReport::stateOf(const Gpu& gpu)
{
    if (gpu.mode == GpuMode::Withdrawn)
        return Tr::tr("Withdrawn");
    if (gpu.inUse)
        return Tr::tr("In use");
    return gpu.isOffered() ? Tr::tr("Free") : Tr::tr("Used outside");
}

QString NodeReport::userOf(const Gpu& gpu) const
{
    const NodeTask* holder = holderOf(gpu.index);
    if (!holder)
        return gpu.outsidersText();
    const QString job =
        std::ranges::count(tasks, holder->id, &NodeTask::id) > 1 ? holder->name + " · " + holder->task : holder->name;
    return gpu.outsiders.isEmpty() ? job : Tr::tr("%1, and from outside %2").arg(job, gpu.outsidersText());
}

QList<NodeTask> NodeTask::of(const Job& job)
{
    const QList<PlannedTask> planned = job.spec.tasks();
    QList<NodeTask> tasks;
    for (const Task& task : job.current().tasks)
        tasks << NodeTask{.id = job.id,
                          .name = job.spec.name,
                          .project = job.spec.project,
                          .owner = job.owner,
                          .task = task.name,
                          .status = job.status(),
                          .resources = planned.value(tasks.size()).resources(),
                          .gpus = task.gpus,
                          .since = job.current().startedAt.value_or(job.createdAt)};
    return tasks;
}

} // namespace ty
