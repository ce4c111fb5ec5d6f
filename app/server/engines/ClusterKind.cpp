#include "app/server/engines/ClusterKind.h"

#include "app/server/engines/kubernetes/KubernetesEngine.h"
#include "app/server/engines/slurm/SlurmEngine.h"
#include "models/core/Text.h"

namespace ty::server {

std::unique_ptr<const ClusterKind> ClusterKind::of(const ClusterConnection& connection)
{
    switch (connection.status().engine) {
    case EngineKind::Slurm:
        return std::make_unique<SlurmEngine>(*qobject_cast<const SlurmConnection*>(&connection));
    case EngineKind::Kubernetes:
        return std::make_unique<KubernetesEngine>(*qobject_cast<const KubeConnection*>(&connection));
    case EngineKind::Local:
        break;
    }
    return nullptr;
}

ClusterConnection* makeConnection(const LibraryItem& cluster, const Account& local, const QString& runnerProgram,
                                  QObject* parent)
{
    switch (cluster.access.engine.value_or(EngineKind::Local)) {
    case EngineKind::Slurm:
        return new SlurmConnection(cluster.name, local, runnerProgram, parent);
    case EngineKind::Kubernetes:
        return new KubeConnection(cluster.name, local, runnerProgram, parent);
    case EngineKind::Local:
        break;
    }
    return nullptr;
}

QList<FieldError> refuseVolumes(const JobSpec& spec)
{
    QList<FieldError> faults;
    const auto check = [&faults](const DataSource& source, const QString& field) {
        if (source.isVolume())
            faults << FieldError{
                field, Tr::tr("Only Kubernetes can mount %1. Give its path here instead.").arg(inQuotes(source.url))};
    };
    for (int i = 0; const DataSource& source : spec.dataSources())
        check(source, QString("data[%1]").arg(i++));
    for (int i = 0; const Output& output : spec.outputs)
        check(output.to.value_or(DataSource{}), QString("outputs[%1].to").arg(i++));
    return faults;
}

} // namespace ty::server
