#include "models/client/api/ApiParts.h"

#include <QJsonDocument>
#include <QJsonObject>

// The part of Api for the queue, the nodes, usage, access and the server's disk.
namespace ty {
namespace {

ApiRequest clusterRequest(const QByteArray& method, const QString& path, const QString& cluster,
                          const QByteArray& body = {})
{
    return {method, path, given({{"cluster", cluster}}), body};
}

ApiRequest usageRequest(const UsageQuery& query, const QString& format)
{
    const auto text = [](std::optional<Time> time) { return time ? toIso(*time) : QString(); };
    return {"GET", "/usage",
            given({{"by", keyOf(query.by)},
                   {"from", text(query.from)},
                   {"to", text(query.to)},
                   {"project", query.project},
                   {"cluster", query.cluster},
                   {"format", format}})};
}

} // namespace

Call<Queue> Api::queue(const QString& cluster, int limit)
{
    return json<Queue>({"GET", "/queue", given({{"cluster", cluster}, {"limit", QString::number(limit)}})});
}

Call<Queue> Api::setQueuePaused(const QString& cluster, bool isPaused)
{
    return json<Queue>(clusterRequest("POST", isPaused ? "/queue/pause" : "/queue/resume", cluster));
}

Call<Queue> Api::setQueuePolicy(const QString& cluster, const QueuePolicy& policy)
{
    return json<Queue>(clusterRequest("PUT", "/queue/policy", cluster, toJson(policy)));
}

Call<Job> Api::move(const QString& id, const QueueMove& move)
{
    return json<Job>(
        {.method = "POST", .path = "/jobs/" + id + "/move", .query = queryOf(move), .timeout = clusterTimeout});
}

Call<Job> Api::setUrgent(const QString& id, bool isUrgent)
{
    return json<Job>({isUrgent ? "PUT" : "DELETE", "/jobs/" + id + "/urgent"});
}

Call<Page<Quota>> Api::quotas(const QString& cluster)
{
    return json<Page<Quota>>(clusterRequest("GET", "/quotas", cluster));
}

Call<Quota> Api::setQuota(const QString& cluster, const Quota& quota)
{
    return json<Quota>(
        clusterRequest("PUT", "/quotas/" + keyOf(quota.scope) + '/' + quota.name, cluster, toJson(quota)));
}

Call<> Api::removeQuota(const QString& cluster, const Quota& quota)
{
    return ignoringAnswer(clusterRequest("DELETE", "/quotas/" + keyOf(quota.scope) + '/' + quota.name, cluster));
}

Call<Page<NodeReport>> Api::nodes(const QString& cluster)
{
    return json<Page<NodeReport>>(clusterRequest("GET", "/nodes", cluster));
}

Call<NodeReport> Api::setGpuMode(const QString& cluster, const QString& node, int gpu, GpuMode mode)
{
    return json<NodeReport>(
        clusterRequest("PUT", "/nodes/" + node + "/gpus/" + QString::number(gpu), cluster, toJson(GpuChange{mode})));
}

Call<Usage> Api::usage(const UsageQuery& query)
{
    return json<Usage>(usageRequest(query, "json"));
}

Call<QByteArray> Api::usageCsv(const UsageQuery& query)
{
    return m_transport.fetch(usageRequest(query, "csv"));
}

Call<DiskUse> Api::disk()
{
    return json<DiskUse>({.method = "GET", .path = "/disk", .timeout = endless});
}

Call<CleanUp> Api::cleanUp(const CleanUp& wanted)
{
    const QByteArray body = R"({"jobs":)" + toJson(wanted.jobs) + R"(,"cache":)" + toJson(wanted.cache) + '}';
    return json<CleanUp>({.method = "POST", .path = "/disk/clean-up", .body = body, .timeout = endless});
}

Call<Page<ApiToken>> Api::tokens()
{
    return json<Page<ApiToken>>({"GET", "/tokens"});
}

Call<ApiToken> Api::createToken(const TokenRequest& request)
{
    return json<ApiToken>({"POST", "/tokens", {}, toJson(request)});
}

Call<> Api::revokeToken(const QString& name, const QString& member)
{
    return ignoringAnswer({"DELETE", "/tokens/" + name, given({{"member", member}})});
}

Call<ApiToken> Api::signIn(const SignIn& who)
{
    return json<ApiToken>({"POST", "/sign-in", {}, toJson(who)});
}

Call<> Api::signOut()
{
    return ignoringAnswer({.method = "POST", .path = "/sign-out", .timeout = std::chrono::seconds(5)});
}

Call<> Api::changePassword(const PasswordChange& change)
{
    return ignoringAnswer({"PUT", "/password", {}, toJson(change)});
}

Call<Page<Member>> Api::members()
{
    return json<Page<Member>>({"GET", "/members"});
}

Call<Member> Api::member(const QString& name)
{
    return json<Member>({"GET", "/members/" + name});
}

Call<Member> Api::addMember(const Member& member)
{
    return json<Member>({"POST", "/members", {}, toJson(member)});
}

Call<Member> Api::resetPassword(const QString& name)
{
    return json<Member>({"POST", "/members/" + name + "/reset-password"});
}

Call<Member> Api::changeMember(const Member& old, const Member& wanted)
{
    const QJsonObject before = QJsonDocument::fromJson(toJson(old)).object();
    QJsonObject changes = QJsonDocument::fromJson(toJson(wanted)).object();
    for (const QString& key : before.keys()) {
        if (changes.value(key) == before.value(key))
            changes.remove(key);
    }
    return json<Member>({"PATCH", "/members/" + old.name, {}, QJsonDocument(changes).toJson()});
}

Call<Page<FileEntry>> Api::paths(const RemotePath& folder)
{
    return json<Page<FileEntry>>({.method = "GET",
                                  .path = "/paths",
                                  .query = given({{"path", folder.path}, {"cluster", folder.cluster}}),
                                  .timeout = clusterTimeout});
}

Call<UploadState> Api::uploadPiece(const FileEntry& file, qint64 offset, const QByteArray& bytes, bool isPrivate,
                                   const QString& cluster)
{
    return json<UploadState>({.method = "PUT",
                              .path = "/paths/content",
                              .query = given({{"path", file.path},
                                              {"cluster", cluster},
                                              {"offset", QString::number(offset)},
                                              {"size", QString::number(file.size)},
                                              {"modifiedAt", toIso(file.modifiedAt)},
                                              {"executable", file.isExecutable ? "true" : ""},
                                              {"private", isPrivate ? "true" : ""}}),
                              .body = bytes,
                              .headers = {{"Content-Type", "application/octet-stream"}},
                              .timeout = std::chrono::minutes(2)});
}

Call<SnapshotInfo> Api::snapshotOfUpload(const QString& name)
{
    return json<SnapshotInfo>(
        {.method = "POST", .path = "/snapshots", .query = {{"upload", name}}, .timeout = endless});
}

Call<Page<AuditEntry>> Api::audit(const QString& cursor)
{
    return json<Page<AuditEntry>>({"GET", "/audit", given({{"cursor", cursor}, {"limit", "1000"}})});
}

} // namespace ty
