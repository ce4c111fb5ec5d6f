#include "models/domain/queue/QueueRules.h"

#include "models/document/KeyTable.h"

#include <cmath>

namespace ty {
namespace {

const QList<Key<QueuePolicy>>& queuePolicyKeys()
{
    static const QList<Key<QueuePolicy>> keys{switchKey("preemption", &QueuePolicy::preemption),
                                              durationKey("defaultTimeLimit", &QueuePolicy::defaultTimeLimit),
                                              durationKey("maxTimeLimit", &QueuePolicy::maxTimeLimit)};
    return keys;
}

const QList<Key<Quota>>& quotaKeys()
{
    static const QList<Key<Quota>> keys{
        countKey("gpus", &Quota::gpus), numberKey("cpus", &Quota::cpus), countKey("jobs", &Quota::jobs),
        durationKey("defaultTimeLimit", &Quota::defaultTimeLimit), durationKey("maxTimeLimit", &Quota::maxTimeLimit)};
    return keys;
}

template <class T>
Result<T> readWithTimeLimits(const DocumentNode& document, const QList<Key<T>>& keys)
{
    QList<FieldError> errors;
    const T value = readMap(FieldReader(document, errors), keys, "maxTimeLimit: 2 days");
    for (const auto& [key, limit] :
         {std::pair("defaultTimeLimit", value.defaultTimeLimit), {"maxTimeLimit", value.maxTimeLimit}}) {
        if (limit && *limit < std::chrono::seconds(1))
            errors << FieldError{key, Tr::tr("Give a second or more, or leave it empty.")};
    }
    if (value.maxTimeLimit && value.defaultTimeLimit > value.maxTimeLimit)
        errors << FieldError{"defaultTimeLimit", Tr::tr("The default is longer than the maximum.")};
    return errors.isEmpty() ? Result(value) : Error::at(errors);
}

} // namespace

void Share::add(const Resources& job)
{
    resources += job;
    ++jobs;
}

QString Quota::subject() const
{
    if (name == everyone)
        return scope == QuotaScope::Project ? Tr::tr("Each project") : Tr::tr("Each member");
    return (scope == QuotaScope::Project ? Tr::tr("Project %1") : Tr::tr("Member %1")).arg(inQuotes(name));
}

std::optional<QString> Quota::passedBy(const Share& share) const
{
    if (gpus && share.resources.gpus > *gpus)
        return counted(*gpus, Tr::tr("GPU"), Tr::tr("GPUs"));
    if (cpus && static_cast<double>(share.resources.milliCpus) > std::round(*cpus * 1000))
        return counted(*cpus, Tr::tr("CPU"), Tr::tr("CPUs"));
    if (jobs && share.jobs > *jobs)
        return counted(*jobs, Tr::tr("running job"), Tr::tr("running jobs"));
    return std::nullopt;
}

QList<Quota> QueueRules::quotasOf(const QString& project, const QString& member) const
{
    QList<Quota> binding;
    for (const auto& [scope, name] : {std::pair(QuotaScope::Member, member), {QuotaScope::Project, project}}) {
        std::optional<Quota> found;
        for (const Quota& quota : quotas) {
            if (quota.scope == scope && (quota.name == name || (quota.name == everyone && !found)))
                found = quota;
        }
        if (found)
            binding.emplace_back(*found).name = name;
    }
    return binding;
}

QList<FieldError> QueueRules::admit(JobSpec& spec, const QString& member) const
{
    QList<FieldError> errors;
    std::optional<Duration> usual;
    std::optional<Duration> longest = policy.maxTimeLimit;
    for (const Quota& quota : quotasOf(spec.project, member)) {
        usual = usual ? usual : quota.defaultTimeLimit;
        if (quota.maxTimeLimit)
            longest = std::min(*quota.maxTimeLimit, longest.value_or(Duration::max()));
        if (const std::optional<QString> limit = quota.passedBy({totalOf(spec.tasks()), 1}))
            errors << FieldError{
                "compute",
                Tr::tr("%1 has a quota of %2, which this job alone would pass.").arg(quota.subject(), *limit)};
    }
    usual = usual ? usual : policy.defaultTimeLimit;
    if (!spec.timeLimit && (usual || longest))
        spec.timeLimit = std::min(usual.value_or(Duration::max()), longest.value_or(Duration::max()));
    if (longest && spec.timeLimit > longest)
        errors << FieldError{"timeLimit",
                             Tr::tr("The time limit may be %1 at most here.").arg(formatDuration(*longest))};
    return errors;
}

Result<QueuePolicy> readQueuePolicy(const DocumentNode& document)
{
    return readWithTimeLimits(document, queuePolicyKeys());
}

DocumentNode writeQueuePolicy(const QueuePolicy& policy)
{
    return writeKeys(queuePolicyKeys(), policy);
}

Result<Quota> readQuota(DocumentNode document)
{
    for (const char* listed : {"scope", "name", "used"})
        document.take(listed);
    Result<Quota> quota = readWithTimeLimits(document, quotaKeys());
    if (quota && quota->cpus && *quota->cpus < 0)
        return Error::at({{"cpus", Tr::tr("It must be 0 or more.")}});
    if (quota && *quota == Quota{})
        return Error{ErrorCode::Invalid, Tr::tr("Give at least one limit, or remove the quota.")};
    return quota;
}

DocumentNode writeQuota(const Quota& quota)
{
    return writeKeys(quotaKeys(), quota);
}

} // namespace ty
