#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty {

struct QueuePolicy {
    bool preemption = false; ///< An urgent job may stop preemptible ones.
    std::optional<Duration> defaultTimeLimit;
    std::optional<Duration> maxTimeLimit;

    bool operator==(const QueuePolicy&) const = default;
};

/// What started jobs hold together.
struct Share {
    Resources resources{0};
    int jobs = 0;

    void add(const Resources& job);
    bool operator==(const Share&) const = default;
};

enum class QuotaScope { Project, Member };
constexpr auto enumKeys(QuotaScope)
{
    return std::array{"projects", "members"};
}

/// As the name of a quota: each project or member that has none of its own.
inline constexpr QLatin1String everyone("*");

/// What is unset is not limited.
struct Quota {
    QuotaScope scope = QuotaScope::Project;
    QString name;
    std::optional<int> gpus;
    std::optional<double> cpus;
    std::optional<int> jobs;
    std::optional<Duration> defaultTimeLimit;
    std::optional<Duration> maxTimeLimit;
    std::optional<Share> used; ///< Only in the server's list, and not for `everyone`.

    bool covers(const QString& project, const QString& member) const
    {
        return name == (scope == QuotaScope::Project ? project : member);
    }
    /// "Project “vision”", "Each member"
    QString subject() const;
    /// The limit that the share exceeds, as in "4 GPUs".
    std::optional<QString> passedBy(const Share& share) const;
    bool operator==(const Quota&) const = default;
};

struct GpuRule {
    QString node; ///< Empty for the server's own computer, whatever it is called.
    int gpu = 0;
    GpuMode mode = GpuMode::Normal;

    bool operator==(const GpuRule&) const = default;
};

/// All that admins have decided about one cluster's queue.
struct QueueRules {
    bool paused = false;
    QueuePolicy policy;
    QList<Quota> quotas;
    QList<GpuRule> gpus;

    /// Those that bind a job, each under the name of its project or member.
    QList<Quota> quotasOf(const QString& project, const QString& member) const;
    /// Gives the job its default time limit, and says what keeps it from ever starting.
    QList<FieldError> admit(JobSpec& spec, const QString& member) const;
    bool operator==(const QueueRules&) const = default;
};

Result<QueuePolicy> readQueuePolicy(const DocumentNode& document);
DocumentNode writeQueuePolicy(const QueuePolicy& policy);
/// Only the limits. The scope and the name come from the route.
Result<Quota> readQuota(DocumentNode document);
DocumentNode writeQuota(const Quota& quota);

} // namespace ty
