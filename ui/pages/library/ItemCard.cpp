#include "ui/pages/library/ItemCard.h"

#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/library/ItemDocument.h"
#include "models/presentation/Fit.h"
#include "models/presentation/ItemDetails.h"

#include <QRegularExpression>

namespace ty::ui {
namespace {

ColorRole colorRoleOf(ClusterState state)
{
    return std::array{ColorRole::Muted,   ColorRole::Muted,   ColorRole::Warning,
                      ColorRole::Success, ColorRole::Warning, ColorRole::Danger}
        .at(static_cast<size_t>(state));
}

QStringList valuesIn(const DocumentNode& node)
{
    QStringList values{node.text};
    for (const DocumentNode& child : node.children)
        values << valuesIn(child);
    return values;
}

void describeSize(Card& card, const LibraryItem& item, const ServerSession& server)
{
    const LibraryItem* cluster =
        server.library().find(LibraryKind::Cluster, item.spec.cluster.isEmpty() ? localCluster : item.spec.cluster);
    // A line breaks between two figures, and never before a unit.
    static const QRegularExpression beforeUnit(R"((?<=\d) (?=\p{L}))");
    QStringList parts = briefOf(item).split(" · ");
    if (parts.size() > 1)
        parts.removeOne(card.title);
    card.detail = joined(parts).replace(beforeUnit, QChar(QChar::Nbsp));
    card.keywords += '\n' + briefOf(item);
    card.aside = cluster ? cluster->location : QString();
    if (item.spec.isOnCluster()) {
        card.tag = item.project.isEmpty() ? item.spec.cluster : item.project;
        if (const SlurmOptions options = item.spec.slurmOptions(); !options.partition.isEmpty())
            card.aside = options.constraint.isEmpty() ? Tr::tr("in %1").arg(options.partition)
                                                      : Tr::tr("in %1, %2").arg(options.partition, options.constraint);
    }
    showFit(card, item.spec, server);
}

} // namespace

Card cardOf(const LibraryItem& item, const ServerSession& server)
{
    Card card{.key = item.name,
              .title = item.heading(),
              .detail = item.description.simplified(),
              .note = briefOf(item),
              .tag = item.project,
              .keywords = (valuesIn(writeFlatItem(item)) + item.software).join('\n')};
    if (item.kind == LibraryKind::Compute) {
        describeSize(card, item, server);
    } else if (item.kind == LibraryKind::Environment && !softwareOf(item).isEmpty()) {
        card.tip = std::exchange(card.detail, softwareOf(item));
    } else if (item.access.isCluster()) {
        const ClusterStatus status = server.statusOf(item.name);
        if (card.detail.isEmpty())
            card.detail = status.nodes.isEmpty() ? card.note : status.inventory();
        std::tie(card.note, card.noteColorRole, card.aside) =
            std::tuple(label(status.state), colorRoleOf(status.state), item.location);
        if (const ClusterStep* failed = status.failedStep(); failed && status.state == ClusterState::Ready)
            card.warn(Tr::tr("Test failed: %1").arg(failed->title));
        if (!server.isLive())
            card.note.clear();
    } else if (item.kind == LibraryKind::Cluster && card.detail.isEmpty()) {
        card.detail = describeResources(server.info().machine.total);
    } else if (item.kind == LibraryKind::Data && card.detail.isEmpty()) {
        card.detail = label(item.spec.dataSources().value(0).kind);
    } else if (item.kind == LibraryKind::Template && item.spec.framework) {
        card.tip = std::exchange(card.note, label(*item.spec.framework));
    }
    if (item.kind == LibraryKind::Template && card.detail.isEmpty() && item.spec.hasEntryPoint())
        card.detail = commandLineOf(item.spec).simplified();
    return card;
}

Card newItemCard(LibraryKind kind)
{
    return {.title = Tr::tr("New %1…").arg(noun(kind)), .addsOne = true};
}

QString iconNameOf(LibraryKind kind)
{
    constexpr std::array names{"folder", "template", "box", "chip", "database", "key", "computer"};
    static_assert(names.size() == libraryKinds.size());
    return names.at(static_cast<size_t>(kind));
}

bool showFit(Card& card, const JobSpec& part, const ServerSession& server)
{
    const Fit fit = server.fitOf(part);
    card.note = server.isLive() ? fit.verdict : QString();
    card.noteColorRole =
        std::array{ColorRole::Success, ColorRole::Warning, ColorRole::Danger, ColorRole::Muted}.at(fit.kind);
    card.tip = fit.reason;
    return fit.kind != Fit::Never;
}

} // namespace ty::ui
