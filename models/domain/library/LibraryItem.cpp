#include "models/domain/library/LibraryItem.h"

#include "models/core/Text.h"

namespace ty {

QString noun(LibraryKind kind)
{
    return std::array{Tr::tr("project"),     Tr::tr("template"),   Tr::tr("environment"), Tr::tr("compute resource"),
                      Tr::tr("data source"), Tr::tr("credential"), Tr::tr("cluster")}
        .at(static_cast<size_t>(kind));
}

QString label(LibraryKind kind)
{
    return std::array{Tr::tr("Projects"),          Tr::tr("Templates"),    Tr::tr("Environments"),
                      Tr::tr("Compute resources"), Tr::tr("Data sources"), Tr::tr("Credentials"),
                      Tr::tr("Clusters")}
        .at(static_cast<size_t>(kind));
}

Result<> LibraryItem::checkProject(const QString& meant) const
{
    if (meant.isEmpty() || !project.isEmpty() || !isScoped(kind))
        return {};
    return Error{
        ErrorCode::Conflict,
        Tr::tr("%1 is shared by all projects. To change it for all of them, name no project.").arg(inQuotes(name))};
}

void LibraryItem::rename(const QString& newName)
{
    name = newName;
    if (kind == LibraryKind::Project)
        spec.project = name;
    else if (kind == LibraryKind::Cluster)
        spec.cluster = name;
    else if (kind == LibraryKind::Environment)
        spec.environment->name = name;
    else if (kind == LibraryKind::Compute)
        spec.compute->name = name;
    else if (kind == LibraryKind::Data)
        spec.data->first().name = name;
}

QStringList LibraryItem::lacks(const QStringList& packages) const
{
    const bool isUnknown = (spec.isInContainer() || spec.hasRecipe()) && software.isEmpty();
    QStringList missing = isUnknown ? QStringList() : packages;
    for (const QString& found : software)
        missing.removeAll(found.section(' ', 0, 0));
    return missing;
}

bool ItemKey::isDefault() const
{
    return *this == ItemKey{LibraryKind::Cluster, localCluster}
           || (kind == LibraryKind::Project && name == defaultProject)
           || *this == ItemKey{LibraryKind::Environment, "host"};
}

} // namespace ty
