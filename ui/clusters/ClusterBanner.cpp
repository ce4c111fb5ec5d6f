#include "ui/clusters/ClusterBanner.h"

#include "models/domain/Text.h"
#include "ui/clusters/ClusterTest.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {
namespace {

bool hasStaleJobs(const JobSet& jobs, const Member& member, const QString& cluster)
{
    return std::ranges::any_of(jobs.staleJobs(), [&](const JobSummary* job) {
        return job->cluster == cluster && (member.isSole || job->owner == member.name);
    });
}

std::optional<ClusterStatus> troubledCluster(const LiveServer& server, const JobSet& jobs)
{
    for (const ClusterStatus& status : server.isLive() ? server.clusters() : QList<ClusterStatus>()) {
        const bool isAway = status.state != ClusterState::Ready && status.state != ClusterState::Connecting;
        if (status.prompt || (isAway && hasStaleJobs(jobs, server.member(), status.cluster)))
            return status;
    }
    return std::nullopt;
}

} // namespace

QWidget* makeClusterBanner(LiveServer& server, const JobSet& jobs)
{
    auto* banner = new Banner(Tr::tr("Connect"));
    const auto update = [banner, &server, &jobs] {
        const std::optional<ClusterStatus> status = troubledCluster(server, jobs);
        if (!status)
            banner->hide();
        else if (status->prompt)
            banner->announce(Tr::tr("%1 waits for you to sign in.").arg(status->cluster), Ink::Warning);
        else
            banner->announce(
                Tr::tr("Trainings on %1 go on, and show what was last known. %2").arg(status->cluster, status->message),
                Ink::Warning);
    };
    QObject::connect(&server, &LiveServer::clustersChanged, banner, update);
    QObject::connect(&server, &LiveServer::stateChanged, banner, update);
    QObject::connect(&jobs, &JobSet::countsChanged, banner, update);
    QObject::connect(banner, &Banner::actionClicked, banner, [banner, &server, &jobs] {
        if (const std::optional<ClusterStatus> status = troubledCluster(server, jobs))
            openClusterTest(banner->window(), server, status->cluster);
    });
    return banner;
}

} // namespace ty::ui
