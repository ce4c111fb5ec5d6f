#include "app/server/access/MemberStore.h"
#include "app/server/api/v1/NamedCluster.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/jobs/queue/QueueService.h"
#include "models/core/Refusals.h"

namespace ty::server {
namespace {

Answer listQuotas(RouteCall& call, QueueService& ownQueue)
{
    Page<Quota> page{ownQueue.quotas(clusterIn(call))};
    page.items.removeIf([&member = call.member](const Quota& quota) {
        const bool concerns = quota.scope == QuotaScope::Project ? member.sees(quota.name) : quota.name == member.name;
        return !concerns && quota.name != everyone && !member.isAdmin();
    });
    TRY(checkCluster(call));
    return http::Response::json(page);
}

/// A quota for a name that is mistyped would bind nobody, and nobody would notice.
Result<> checkQuotaName(const RouteCall& call, QuotaScope scope, MemberStore& members)
{
    QStringList names{everyone};
    for (const Member& member : scope == QuotaScope::Member ? members.list() : QList<Member>())
        names << member.name;
    for (const LibraryItem& item : call.libraries.library().items) {
        if (scope == QuotaScope::Project && item.kind == LibraryKind::Project)
            names << item.name;
    }
    if (names.contains(call.id))
        return {};
    const QString what = scope == QuotaScope::Project ? noSuchProject(call.id)
                                                      : Tr::tr("There is no member named %1.").arg(inQuotes(call.id));
    return Error{ErrorCode::NotFound, what + suggestion(call.id, names)};
}

auto isQuotaOf(QuotaScope scope, const QString& name)
{
    return [=](const Quota& quota) { return quota.scope == scope && quota.name == name; };
}

template <QuotaScope scope>
Answer setQuota(RouteCall& call, MemberStore& members, QueuePolicyStore& policies)
{
    TRY(checkCluster(call));
    TRY(checkQuotaName(call, scope, members));
    const DocumentNode document = TRY(parseDocument(call.body()));
    Quota quota = TRY(readQuota(document));
    std::tie(quota.scope, quota.name) = std::pair(scope, call.id);
    policies.change(clusterIn(call), [&](QueueRules& rules) {
        rules.quotas.removeIf(isQuotaOf(scope, call.id));
        rules.quotas << quota;
    });
    call.audit(
        "quota.set", keyOf(scope) + '/' + call.id,
        Tr::tr("%1 has a new quota%2: %3.").arg(quota.subject(), onCluster(call), settingsText(writeQuota(quota))));
    return http::Response::json(quota);
}

template <QuotaScope scope>
Answer removeQuota(RouteCall& call, QueuePolicyStore& policies)
{
    TRY(checkCluster(call));
    if (std::ranges::none_of(policies.rules(clusterIn(call)).quotas, isQuotaOf(scope, call.id)))
        return Error{ErrorCode::NotFound, Tr::tr("%1 has no quota.").arg(Quota{scope, call.id}.subject())};
    policies.change(clusterIn(call), [&](QueueRules& rules) { rules.quotas.removeIf(isQuotaOf(scope, call.id)); });
    call.audit("quota.delete", keyOf(scope) + '/' + call.id,
               Tr::tr("%1 has no quota%2 now.").arg(Quota{scope, call.id}.subject(), onCluster(call)));
    return http::Response{204};
}

} // namespace

QList<Route> quotaRoutes()
{
    return {
        {"GET", "/quotas", Needs::Member, {"cluster"}, listQuotas},
        {"PUT", "/quotas/projects/{name}", Needs::Admin, {"cluster"}, setQuota<QuotaScope::Project>},
        {"DELETE", "/quotas/projects/{name}", Needs::Admin, {"cluster"}, removeQuota<QuotaScope::Project>},
        {"PUT", "/quotas/members/{name}", Needs::Admin, {"cluster"}, setQuota<QuotaScope::Member>},
        {"DELETE", "/quotas/members/{name}", Needs::Admin, {"cluster"}, removeQuota<QuotaScope::Member>},
    };
}

} // namespace ty::server
