// The part of Api for clusters.

#include "models/client/api/ApiParts.h"

namespace ty {

bool isClusterAway(const Error& error)
{
    return error.code == ErrorCode::Unreachable && std::ranges::count(error.fields, "cluster", &FieldError::field) > 0;
}

Call<Page<ClusterStatus>> Api::clusterStatuses()
{
    return json<Page<ClusterStatus>>({"GET", "/cluster-status"});
}

Call<ClusterStatus> Api::clusterStatus(const QString& cluster)
{
    return json<ClusterStatus>({"GET", "/clusters/" + cluster + "/status"});
}

Call<ClusterStatus> Api::testCluster(const QString& cluster)
{
    return json<ClusterStatus>({.method = "POST", .path = "/clusters/" + cluster + "/test", .timeout = endless});
}

Call<ClusterStatus> Api::answerPrompt(const QString& cluster, const PromptAnswer& answer)
{
    return json<ClusterStatus>(
        {.method = "POST", .path = "/clusters/" + cluster + "/answer", .body = toJson(answer), .timeout = endless});
}

Call<Page<QString>> Api::sshHosts()
{
    return json<Page<QString>>({"GET", "/ssh-hosts"});
}

Call<Page<KubeContext>> Api::kubeContexts(const QString& kubeconfig)
{
    return json<Page<KubeContext>>(
        {.method = "GET", .path = "/kube-contexts", .query = given({{"kubeconfig", kubeconfig}})});
}

Call<Job> Api::buildEnvironment(const ItemKey& key, const QString& cluster, const QByteArray& recipe)
{
    return json<Job>({.method = "POST",
                      .path = "/environments/" + key.name + "/build",
                      .query = given({{"cluster", cluster}, {"project", key.project}}),
                      .body = recipe,
                      .headers = {{"Content-Type", "application/yaml"}},
                      .timeout = clusterTimeout});
}

Call<Queue> Api::moveOnCluster(const QString& cluster, const QString& job, const QueueMove& move)
{
    return json<Queue>({.method = "POST",
                        .path = "/queue/move",
                        .query = given({{"cluster", cluster}, {"job", job}}) + queryOf(move),
                        .timeout = clusterTimeout});
}

} // namespace ty
