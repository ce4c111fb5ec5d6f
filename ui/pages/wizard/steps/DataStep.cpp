#include "ui/pages/wizard/steps/DataStep.h"

#include "models/domain/job/JobName.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecParts.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

constexpr QLatin1String addFolderKey("/"); // No item can have this name.

bool isSourceOf(const DataSource& source, const LibraryItem& item)
{
    return source.name == item.name && source.location() == item.spec.dataSources().value(0).location();
}

} // namespace

DataStep::DataStep(JobDraft& draft)
    : WizardStep(draft, tr("Data sources")),
      m_sources(
          new FieldRows({tr("Type a path or a URL"), tr("New source"), {"path", "url", "mountAt"}}, {}, formContext())),
      m_exports(
          new FieldRows({tr("Add export"), tr("New export"), {"to", "description"}}, outputEntries(), formContext())),
      m_field(new FormField({}, m_sources)), m_locations(new LocationList(draft.server())),
      m_locationField(new FormField({}, m_locations))
{
    setLayout(column({m_gallery, gap(space::xs), column({makeLabel(tr("This job reads"), Type::Strong), m_wanted}, 2),
                      placeErrors("data", m_field), m_locationField, gap(space::xs),
                      makeLabel(jobField("outputs").label, Type::Strong),
                      placeErrors("outputs", new FormField({}, m_exports, jobField("outputs").help)), stretch},
                     space::m));
    onPick(m_gallery, LibraryKind::Data, [this](const LibraryItem& item) { toggle(item); });
    connect(m_gallery, &CardGallery::picked, this, [this](const QString& key) {
        if (key == addFolderKey)
            choosePathOn({&this->draft().server(), true, farCluster()}, this, tr("Choose a data folder"),
                         PathKind::Folder, {}, [this](const QString& path) { addFolder(path); });
    });
    connect(m_sources, &CompoundEditor::edited, this, [this, &draft] {
        m_shown = draft.read("data", m_sources->rows()).dataSources();
        store("data", &JobSpec::data, m_shown);
    });
    connect(m_locations, &LocationList::supplied, &draft, &JobDraft::checkAgain);
    connect(m_locations, &LocationList::located, this, [&draft](const LibraryItem& item) {
        draft.edit("data", [&item](JobSpec& spec) {
            std::ranges::replace(*spec.data, item.name, item.spec.dataSources().first(), &DataSource::name);
        });
    });
    connect(m_exports, &CompoundEditor::edited, this,
            [this] { storeForm("outputs", &JobSpec::outputs, m_exports->rows()); });
}

QString DataStep::choice() const
{
    QStringList names;
    for (const DataSource& source : spec().dataSources())
        names << source.name;
    return names.isEmpty() ? tr("None") : names.join(", ");
}

QList<DeclaredInput> DataStep::inputs() const
{
    const TemplateForm* form = library().formFor(spec());
    return form ? form->inputs : QList<DeclaredInput>();
}

void DataStep::load()
{
    loadSources();
    m_exports->setRows(DocumentNode::listOf(spec().outputs, writeOutput));
}

void DataStep::loadSources()
{
    m_shown = spec().dataSources();
    m_sources->setEntries(jobSourceEntries(inputs()));
    m_sources->setRows(DocumentNode::listOf(m_shown, [](const DataSource& source) {
        DocumentNode row = writeDataSource(source);
        if (!source.isRemote()) // So that a URL typed in its place is taken as one.
            row.take("kind");
        return row;
    }));
}

void DataStep::showLocations()
{
    QList<LocationList::Entry> entries;
    for (int i = 0; const DataSource& source : std::as_const(m_shown)) {
        const LibraryItem* item = library().find(LibraryKind::Data, source.name, spec().project);
        const bool isItem = item && item->spec.dataSources().value(0) == source;
        const LocationList::Entry entry{
            tr("%1 on %2").arg(source.name, spec().cluster), spec().cluster,
            isItem ? *item : LibraryItem{LibraryKind::Data, source.name, {}, {}, {.data = QList{source}}}, isItem,
            QString("[%1].path").arg(i++)};
        const bool isListed = spec().isOnCluster() && !source.name.isEmpty();
        if (isListed)
            entries << entry;
        placeErrors("data" + entry.field, isListed && m_locations->answersFor(entry) ? m_locationField : m_field,
                    "data");
    }
    m_locations->setEntries(entries);
    m_locationField->setHidden(m_locations->isHidden());
}

void DataStep::refresh()
{
    if (m_shown != spec().dataSources())
        loadSources();
    showLocations();
    QStringList wanted;
    const QList<DataSource> assigned = draft().asStored().dataSources();
    for (const DeclaredInput& input : inputs()) {
        const auto source =
            std::ranges::find_if(assigned, [&input](const DataSource& s) { return s.answersTo(input.name); });
        if (source != assigned.end())
            wanted << tr("The template takes “%1” as its “%2”.").arg(source->name, input.name);
        else
            wanted << (input.required ? tr("The template needs “%1”. %2") : tr("The template can take “%1”. %2"))
                              .arg(input.name, input.description)
                              .trimmed()
                          + (input.formats.isEmpty() ? QString()
                                                     : ' ' + tr("It reads %1.").arg(formatsText(input.formats)));
    }
    showText(m_wanted, wanted.join('\n'));

    const QStringList formats = TemplateForm{.inputs = inputs()}.formats();
    const QList<Card> cards = cardsOf(LibraryKind::Data, [&](Card& card, const LibraryItem& item) {
        card.isChosen =
            std::ranges::any_of(m_shown, [&item](const DataSource& source) { return isSourceOf(source, item); });
        if (const QString format = item.spec.dataSources().value(0).format;
            !format.isEmpty() && !formats.isEmpty() && !formats.contains(format))
            card.warn(tr("Wrong format: %1").arg(format));
    });
    m_gallery->setCards(cards
                        + QList<Card>{{.key = addFolderKey, .title = tr("A folder, just this once"), .addsOne = true}});
    QString hint = tr("A folder is read where it is, and never copied or deleted. The rest is downloaded once.");
    if (!m_shown.isEmpty())
        hint = tr("Use a source as {data.%1} in a parameter, or as the variable %2.")
                   .arg(m_shown.last().name, m_shown.last().variable());
    else if (library().capabilitiesOf(spec().cluster).usesVolumes)
        hint = tr(
            "A volume is mounted. A folder of the server's is copied into the job, and the rest is downloaded for it.");
    m_field->setHint(hint);
}

void DataStep::toggle(const LibraryItem& item)
{
    QList<DataSource> sources = m_shown;
    if (sources.removeIf([&item](const DataSource& source) { return isSourceOf(source, item); }) == 0)
        sources << item.spec.dataSources();
    draft().setTypingErrors("data", {});
    store("data", &JobSpec::data, sources);
}

void DataStep::addFolder(const QString& path)
{
    const QString name = freeName(path.section('/', -1), [this](const QString& taken) {
        return std::ranges::count(m_shown, taken, &DataSource::name) > 0;
    });
    store("data", &JobSpec::data, m_shown + QList<DataSource>{{name, path}});
}

} // namespace ty::ui
