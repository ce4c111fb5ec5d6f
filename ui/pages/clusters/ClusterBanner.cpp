#include "ui/pages/clusters/ClusterBanner.h"

#include "models/core/Text.h"
#include "ui/pages/clusters/ClusterTest.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {
namespace {

bool hasStaleJobs(const JobSet& jobs, const Member& member, const QString& cluster)
{
    return std::ranges::any_of(jobs.staleJobs(), [&](const JobSummary* job) {
        return job->cluster == cluster && (member.isSingleUser || job->owner == member.name);
    });
}

/// The clusters that wait for an answer come first.
QList<ClusterStatus> troubledClusters(const ServerSession& server, const JobSet& jobs)
{
    QList<ClusterStatus> clusters = server.isLive() ? server.clusters() : QList<ClusterStatus>();
    clusters.removeIf([&](const ClusterStatus& status) {
        const bool isAway = status.state != ClusterState::Ready && status.state != ClusterState::Connecting;
        return !status.prompt && !(isAway && hasStaleJobs(jobs, server.member(), status.cluster));
    });
    std::ranges::stable_partition(clusters, [](const ClusterStatus& status) { return status.prompt.has_value(); });
    return clusters;
}

QString troubleText(const QList<ClusterStatus>& clusters)
{
    const ClusterStatus& first = clusters.first();
    QStringList others;
    for (const ClusterStatus& status : clusters.sliced(1))
        others << status.cluster;
    return joined({first.prompt
                       ? Tr::tr("%1 waits for you to sign in.").arg(first.cluster)
                       : Tr::tr("Jobs on %1 go on, and show what was last known. %2").arg(first.cluster, first.message),
                   others.isEmpty() ? QString() : Tr::tr("Not connected either: %1.").arg(others.join(", "))},
                  " ");
}

} // namespace

QWidget* makeClusterBanner(ServerSession& server, const JobSet& jobs)
{
    auto* banner = new Banner(Tr::tr("Connect"));
    const auto update = [banner, &server, &jobs] {
        const QList<ClusterStatus> clusters = troubledClusters(server, jobs);
        if (clusters.isEmpty())
            banner->hide();
        else
            banner->announce(troubleText(clusters), ColorRole::Warning);
    };
    QObject::connect(&server, &ServerSession::clustersChanged, banner, update);
    QObject::connect(&server, &ServerSession::stateChanged, banner, update);
    QObject::connect(&jobs, &JobSet::countsChanged, banner, update);
    QObject::connect(banner, &Banner::actionClicked, banner, [banner, &server, &jobs] {
        if (const QList<ClusterStatus> clusters = troubledClusters(server, jobs); !clusters.isEmpty())
            openClusterTest(banner->window(), server, clusters.first().cluster);
    });
    return banner;
}

} // namespace ty::ui
