#include "ui/pages/wizard/steps/ComputeStep.h"

#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecParts.h"
#include "ui/pages/clusters/ClusterTest.h"
#include "ui/pages/library/ItemCard.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

const QStringList& extraKeys()
{
    static const QStringList keys{"storage", "sharedMemory", "nodeNames", "pricePerHour", "storagePrice"};
    return keys;
}

QList<FormEntry> sizeEntries(const QStringList& keys, int width)
{
    QList<FormEntry> entries = formEntries(LibraryKind::Compute, keys);
    for (FormEntry& entry : entries)
        entry.width = width;
    return entries;
}

} // namespace

ComputeStep::ComputeStep(JobDraft& draft)
    : WizardStep(draft, tr("Compute")),
      m_size(new FieldSet(sizeEntries({"cpus", "memory", "gpus", "gpuType"}, 1), formContext(), 4)),
      m_extras(new FieldSet(sizeEntries(extraKeys(), 2), formContext())),
      m_deployment(new DeploymentEditor(formContext())),
      m_cluster(new ItemPicker({.label = jobField("cluster").label, .items = LibraryKind::Cluster},
                               {&draft.server(), formContext().project})),
      m_connect(makeButton(tr("Connect"))), m_schedulers(SchedulerSection::forAllEngines(draft, formContext()))
{
    auto* extras = new FormField({}, m_extras);
    for (const QString& key : extraKeys())
        placeErrors("compute." + key, extras, "compute");
    m_more = new Disclosure(tr("More settings"), column({extras}));
    m_clusterField = fieldFor("cluster", m_cluster, {}, m_connect);
    placeErrors("slurm", m_schedulers[0]->field());
    placeErrors("kubernetes", m_schedulers[1]->field());
    setLayout(column({m_clusterField, m_gallery, gap(space::xs),
                      column({makeLabel(tr("Or set your own"), Type::Strong),
                              makeParagraph(jobField("compute").help, Type::Caption)},
                             2),
                      placeErrors("compute", new FormField({}, m_size)), gap(space::xs),
                      makeLabel(jobField("deployment").label, Type::Strong),
                      placeErrors("deployment", new FormField({}, m_deployment)), m_schedulers[0], m_schedulers[1],
                      m_more, stretch},
                     space::m));
    onPick(m_gallery, LibraryKind::Compute, [this](const LibraryItem& item) { pick(item); });
    connect(m_size, &CompoundEditor::edited, this, [this] { storeSize(false); });
    connect(m_extras, &CompoundEditor::edited, this, [this] { storeSize(true); });
    connect(m_deployment, &CompoundEditor::edited, this,
            [this] { storeForm("deployment", &JobSpec::deployment, m_deployment->value()); });
    connect(m_cluster, &ItemPicker::picked, this, [this, &draft] { draft.moveToCluster(QString(m_cluster->name())); });
    connect(m_connect, &QPushButton::clicked, this,
            [this, &draft] { openClusterTest(this, draft.server(), draft.cluster()); });
}

QString ComputeStep::choice() const
{
    const QString each = describeResources(spec().resources(), spec().gpuType());
    return (spec().isOnCluster() ? spec().cluster + " · " : QString())
           + (spec().isDistributed() ? describeTasks(*spec().deployment) : each);
}

void ComputeStep::load()
{
    loadSize();
    m_deployment->setDeployment(spec().deployment.value_or(Deployment{}));
    m_cluster->setName(spec().cluster);
    std::ranges::for_each(m_schedulers, &SchedulerSection::load);
}

void ComputeStep::loadSize()
{
    DocumentNode size = writeKeys(computeKeys(), spec().compute.value_or(Compute{}));
    DocumentNode extras = DocumentNode::map();
    for (const QString& key : extraKeys())
        extras.set(key, size.take(key));
    size.take("name");

    m_size->setValues(size);
    m_extras->setValues(extras);
    const Compute compute = spec().compute.value_or(Compute{});
    m_more->setOpen(compute.storage > 0 || compute.sharedMemory > 0 || !compute.nodeNames.isEmpty()
                    || (compute.name.isEmpty() && compute.pricePerHour));
}

void ComputeStep::refresh()
{
    const Compute chosen = spec().compute.value_or(Compute{});
    m_gallery->setHeading(spec().isDistributed() ? tr("Compute for each task") : tr("Compute resource"));
    m_gallery->setCards(cardsOf(LibraryKind::Compute, [&](Card& card, const LibraryItem& item) {
        card.isChosen = item.name == chosen.name && item.spec.resources() == chosen.resources;
        card.isEnabled = showFit(card, draft().sized(item), draft().server()) || card.isChosen;
        card.tag = item.project;
    }));
    const ClusterStatus status = draft().server().statusOf(spec().cluster);

    const QString state = status.state == ClusterState::Ready ? status.inventory() : label(status.state);
    m_clusterField->setHint(spec().isOnCluster() ? state : QString());
    m_connect->setVisible(spec().isOnCluster() && status.state != ClusterState::Ready);
    std::ranges::for_each(m_schedulers, &SchedulerSection::refresh);
}

void ComputeStep::pick(const LibraryItem& item)
{
    if (!item.spec.cluster.isEmpty())
        draft().moveToCluster(item.spec.cluster);
    draft().pickSize(item);
    loadSize();
    std::ranges::for_each(m_schedulers, &SchedulerSection::load);
}

/// A size of one's own is no longer the card's, and has no price.
void ComputeStep::storeSize(bool keepsName)
{
    const QString card = spec().compute.value_or(Compute{}).name;
    if (DocumentNode extras = m_extras->values(); !keepsName && !card.isEmpty()) {
        extras.take("pricePerHour");
        m_extras->setValues(extras);
    }
    DocumentNode values = m_size->values();
    for (const DocumentNode& extra : m_extras->values().children)
        values.add(extra.key, extra);
    Compute compute = draft().read("compute", values).compute.value_or(Compute{});
    compute.name = keepsName ? card : QString();
    store("compute", &JobSpec::compute, compute);
}

} // namespace ty::ui
