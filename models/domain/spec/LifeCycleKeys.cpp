#include "models/domain/spec/LifeCycleKeys.h"

#include "models/domain/spec/SpecParts.h"

namespace ty {
namespace {

QMap<Role, Compute> readRoleCompute(const FieldReader& in)
{
    QMap<Role, Compute> byRole;
    if (in.expectMap("ps: {cpus: 2}")) {
        for (const auto& [key, entry] : in.entries(allKeys<Role>()))
            byRole.insert(*fromKey<Role>(key), readCompute(entry));
    }
    return byRole;
}

DocumentNode writeRoleCompute(const QMap<Role, Compute>& byRole)
{
    DocumentNode map = DocumentNode::map();
    for (const auto& [role, compute] : byRole.asKeyValueRange())
        map.add(keyOf(role), writeCompute(compute));
    return map;
}

DeploymentType readDeploymentType(const FieldReader& in)
{
    static const QMap<QString, QString> usual{{"pytorch", "master-worker"},   {"ddp", "master-worker"},
                                              {"tensorflow", "ps-worker"},    {"mxnet", "server-worker"},
                                              {"paddlepaddle", "collective"}, {"horovod", "mpi"}};
    if (const QString typed = in.node().text.trimmed(); usual.contains(typed.toLower())) {
        in.refuse(Tr::tr("For %1, the type is %2.").arg(typed, inQuotes(usual[typed.toLower()])));
        return DeploymentType::Single;
    }
    return in.choice<DeploymentType>().value_or(DeploymentType::Single);
}

const QList<Key<Deployment>>& deploymentKeys()
{
    static const QList<Key<Deployment>> keys{
        {"type", [](const FieldReader& in, Deployment& d) { d.type = readDeploymentType(in); },
         [](const Deployment& d) { return DocumentNode::of(keyOf(d.type)); }},
        countKey("workers", &Deployment::workers),
        countKey("servers", &Deployment::servers),
        switchKey("chief", &Deployment::chief),
        countKey("masterPort", &Deployment::masterPort),
        memberKey("compute", &Deployment::compute, readRoleCompute, writeRoleCompute)};
    return keys;
}

const QList<Key<CheckpointPolicy>>& checkpointKeys()
{
    static const QList<Key<CheckpointPolicy>> keys{
        switchKey("enabled", &CheckpointPolicy::enabled), choiceKey("frequency", &CheckpointPolicy::frequency),
        countKey("keep", &CheckpointPolicy::keep), textKey("from", &CheckpointPolicy::from)};
    return keys;
}

QList<WebhookEvent> readWebhookEvents(const FieldReader& in)
{
    QList<WebhookEvent> events;
    for (const QString& word : in.words()) {
        const std::optional<WebhookEvent> event = fromKey<WebhookEvent>(word);
        if (!event)
            in.refuse(Tr::tr("%1 is not an event.").arg(inQuotes(word)) + suggestion(word, allKeys<WebhookEvent>()));
        else if (!events.contains(*event))
            events << *event;
    }
    if (in.words().isEmpty())
        in.refuse(Tr::tr("Choose at least one event."));
    return events;
}

const QList<Key<Webhook>>& webhookKeys()
{
    const auto writeEvents = [](const QList<WebhookEvent>& events) {
        return DocumentNode::list(textsOf(events, keyOf<WebhookEvent>));
    };
    static const QList<Key<Webhook>> keys{wordKey("url", &Webhook::url),
                                          memberKey("events", &Webhook::events, readWebhookEvents, writeEvents),
                                          wordKey("credential", &Webhook::credential)};
    return keys;
}

} // namespace

Deployment readDeployment(const FieldReader& in)
{
    if (in.node().isScalar())
        return {.type = readDeploymentType(in)};
    return readMap(in, deploymentKeys(), "type: master-worker, workers: 2");
}

DocumentNode writeDeployment(const Deployment& deployment)
{
    return writeKeys(deploymentKeys(), deployment);
}

CheckpointPolicy readCheckpoints(const FieldReader& in)
{
    if (in.node().isScalar() && parseBoolean(in.text()))
        return {.enabled = in.parsed(parseBoolean)};
    return readMap(in, checkpointKeys(), "frequency: epoch, keep: 5");
}

DocumentNode writeCheckpoints(const CheckpointPolicy& policy)
{
    return writeKeys(checkpointKeys(), policy);
}

Webhook readWebhook(const FieldReader& in)
{
    if (in.node().isScalar())
        return {.url = in.text().trimmed()};
    return readMap(in, webhookKeys(), "url: https://example.org/hook");
}

DocumentNode writeWebhook(const Webhook& webhook)
{
    return writeKeys(webhookKeys(), webhook);
}

} // namespace ty
