#include "app/server/access/MemberStore.h"
#include "app/server/api/v1/NamedCluster.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/jobs/queue/QueueService.h"
#include "models/core/Refusals.h"

namespace ty::server {
namespace {

Result<> listQuotas(RouteCall& call, QueueService& ownQueue)
{
    Page<Quota> page{ownQueue.quotas(clusterIn(call))};
    page.items.removeIf([&member = call.member](const Quota& quota) {
        const bool concerns = quota.scope == QuotaScope::Project ? member.sees(quota.name) : quota.name == member.name;
        return !concerns && quota.name != everyone && !member.isAdmin();
    });
    if (checkCluster(call))
        call.exchange.respond(http::Response::json(page));
    return call.check();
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

Result<> setQuota(RouteCall& call, QuotaScope scope, MemberStore& members, QueuePolicyStore& policies)
{
    TRY(checkCluster(call) ? checkQuotaName(call, scope, members) : call.check());
    const DocumentNode document = TRY(parseDocument(call.exchange.request().body));
    Quota quota = TRY(readQuota(document));
    std::tie(quota.scope, quota.name) = std::pair(scope, call.id);
    policies.change(clusterIn(call), [&](QueueRules& rules) {
        rules.quotas.removeIf(isQuotaOf(scope, call.id));
        rules.quotas << quota;
    });
    call.audit(
        "quota.set", keyOf(scope) + '/' + call.id,
        Tr::tr("%1 has a new quota%2: %3.").arg(quota.subject(), onCluster(call), settingsText(writeQuota(quota))));
    call.respondWhenStored(http::Response::json(quota));
    return {};
}

Result<> removeQuota(RouteCall& call, QuotaScope scope, QueuePolicyStore& policies)
{
    if (!checkCluster(call))
        return call.check();
    if (std::ranges::none_of(policies.rules(clusterIn(call)).quotas, isQuotaOf(scope, call.id)))
        return Error{ErrorCode::NotFound, Tr::tr("%1 has no quota.").arg(Quota{scope, call.id}.subject())};
    policies.change(clusterIn(call), [&](QueueRules& rules) { rules.quotas.removeIf(isQuotaOf(scope, call.id)); });
    call.audit("quota.delete", keyOf(scope) + '/' + call.id,
               Tr::tr("%1 has no quota%2 now.").arg(Quota{scope, call.id}.subject(), onCluster(call)));
    call.respondWhenStored(http::Response{204});
    return {};
}

} // namespace

QList<Route> quotaRoutes()
{
    QList<Route> routes{{"GET", "/quotas", Needs::Member, {"cluster"}, listQuotas}};
    for (const QuotaScope scope : {QuotaScope::Project, QuotaScope::Member}) {
        const QString path = "/quotas/" + keyOf(scope) + "/{name}";
        const auto set = [scope](RouteCall& call, MemberStore& members, QueuePolicyStore& policies) {
            return setQuota(call, scope, members, policies);
        };
        const auto remove = [scope](RouteCall& call, QueuePolicyStore& policies) {
            return removeQuota(call, scope, policies);
        };
        routes << Route{"PUT", path, Needs::Admin, {"cluster"}, set}
               << Route{"DELETE", path, Needs::Admin, {"cluster"}, remove};
    }
    return routes;
}

} // namespace ty::server
