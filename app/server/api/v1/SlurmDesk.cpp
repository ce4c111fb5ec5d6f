#include "app/server/api/v1/ClusterDesk.h"

namespace ty::server {
namespace {

/// Answers with what `shape` makes of the queue of the cluster that the call names, once that is up to date.
Result<> respondFromSlurm(const RouteCall& call, const std::function<http::Response(const SlurmQueue&)>& shape)
{
    return call.whenConnected(call.connection(call.text("cluster")),
                              [call, shape](const ClusterConnection& connection) {
                                  SlurmQueue& queue = call.services.clusters.queueAt(connection);
                                  queue.refresh(&call.exchange, [call, shape, &queue](const Result<>& fresh) {
                                      fresh ? call.exchange.respond(shape(queue)) : call.settle(fresh);
                                  });
                                  return Result<>();
                              });
}

void auditSlurmMove(const RouteCall& call, const QString& cluster, const QString& id, const QueueMove& move,
                    bool setsUrgency)
{
    const std::optional<Job> job = call.services.repository.find(id);
    const QString deed = !setsUrgency ? Tr::tr("Moved the job %1 in the queue of %2.")
                         : move.to    ? Tr::tr("Made the job %1 urgent on %2.")
                                      : Tr::tr("Made the job %1 normal on %2.");
    call.audit("job.move", id, deed.arg(job ? inQuotes(job->spec.name) : id, cluster));
}

/// As the caller's own account, so Slurm decides what is allowed.
Result<> moveOnSlurm(const RouteCall& call, const QString& cluster, const QString& job, const QueueMove& move,
                     bool followsUrgent, const std::function<http::Response(const SlurmQueue&)>& shape)
{
    return call.whenConnected(call.connection(cluster), [=](const ClusterConnection& connection) {
        SlurmQueue& queue = call.services.clusters.queueAt(connection);
        return queue.move(call.member, job, move, followsUrgent, &call.exchange, [=, &queue](const Result<>& moved) {
            if (moved) {
                auditSlurmMove(call, cluster, job, move, followsUrgent);
                call.respondWhenStored(shape(queue));
            }
            call.settle(moved);
        });
    });
}

/// `isUrgent` is kept with the job if the move works, for its later attempts.
Result<> moveJobOnSlurm(const RouteCall& call, const QueueMove& move, std::optional<bool> isUrgent = {})
{
    const Job job = call.services.repository.find(call.id).value_or(Job{});
    return moveOnSlurm(call, job.spec.cluster, job.id, move, isUrgent.has_value(),
                       [call, job, isUrgent](const SlurmQueue&) {
                           std::optional<Job> latest = call.services.repository.find(job.id);
                           if (latest && isUrgent && std::exchange(latest->spec.urgent, isUrgent) != isUrgent)
                               call.services.repository.save(*latest);
                           return http::Response::json(latest.value_or(job));
                       });
}

class SlurmDesk : public ClusterDesk {
public:
    Result<> showQueue(RouteCall& call, qsizetype limit) const override
    {
        return respondFromSlurm(call, [call, limit](const SlurmQueue& queue) {
            return http::Response::json(queue.queue(call.member, limit));
        });
    }

    Result<> showNodes(RouteCall& call) const override
    {
        return respondFromSlurm(call, [call](const SlurmQueue&) { return knownNodes(call); });
    }

    Result<> moveInQueue(RouteCall& call, const QString& job, const QueueMove& move) const override
    {
        return moveOnSlurm(call, call.text("cluster"), job, move, false, [call](const SlurmQueue& queue) {
            return http::Response::json(queue.queue(call.member, usualQueueLimit));
        });
    }

    Result<> moveJob(RouteCall& call, const QueueMove& move) const override { return moveJobOnSlurm(call, move); }

    Result<> setUrgent(RouteCall& call, bool isUrgent) const override
    {
        // A move to before itself leaves a job where it is.
        return moveJobOnSlurm(call, isUrgent ? QueueMove{QueueStep::Top} : QueueMove{.before = call.id}, isUrgent);
    }
};

} // namespace

const ClusterDesk& slurmDesk()
{
    static const SlurmDesk desk;
    return desk;
}

} // namespace ty::server
