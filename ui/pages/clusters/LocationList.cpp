#include "ui/pages/clusters/LocationList.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/client/transfer/Placement.h"
#include "models/core/Background.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/forms/FormField.h"
#include "ui/pages/clusters/UploadDialog.h"
#include "ui/pages/common/DiskBrowser.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/pages/common/Verbs.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {
namespace {

/// Its own path, and its location on the cluster.
std::pair<QString, QString> pathsOf(const LocationList::Entry& entry)
{
    const JobSpec& spec = entry.item.spec;
    const DataSource source = spec.dataSources().value(0);
    return spec.environment ? std::pair(spec.environment->path, spec.environment->locations.value(entry.cluster))
                            : std::pair(source.path, source.locations.value(entry.cluster));
}

} // namespace

LocationList::LocationList(ServerSession& server) : m_server(server), m_rows(column({})), m_notice(new Banner)
{
    setLayout(column({m_rows, m_notice}));
    hide();
}

bool LocationList::offers(const Entry& entry) const
{
    const LibraryItem* cluster = m_server.library().find(LibraryKind::Cluster, entry.cluster);
    if (const std::optional<Environment>& environment = entry.item.spec.environment; cluster && environment)
        return cluster->access.capabilities().hasSharedDisk
               && (environment->kind != EnvironmentKind::Host || !environment->path.isEmpty()
                   || !environment->locations.isEmpty());
    return cluster && cluster->access.hasDisk() && !entry.item.spec.dataSources().value(0).isRemote();
}

bool LocationList::answersFor(const Entry& entry) const
{
    const auto [own, location] = pathsOf(entry);
    const bool isAtSamePath = !own.isEmpty() && m_server.library().capabilitiesOf(entry.cluster).hasSharedDisk;
    return offers(entry) && (isAtSamePath || !location.isEmpty());
}

void LocationList::setEntries(QList<Entry> entries)
{
    entries.removeIf([this](const Entry& entry) { return !offers(entry); });
    setVisible(!entries.isEmpty());
    if (entries == m_entries)
        return;
    if (entries.value(0).item.key() != m_entries.value(0).item.key())
        m_notice->hide();
    m_entries = entries;
    clearLayout(m_rows);
    m_fields.clear();
    for (const Entry& entry : std::as_const(entries))
        m_rows->addWidget(m_fields.emplace_back(makeRow(entry)));
    renewTabOrder(this);
}

QList<FieldError> LocationList::showErrors(QList<FieldError> errors)
{
    for (qsizetype i = 0; i < m_fields.size(); ++i)
        m_fields[i]->setError(messagesOf(takeErrors(errors, m_entries[i].field)));
    return errors;
}

QWidget* LocationList::firstInvalid() const
{
    const auto invalid = std::ranges::find_if(m_fields, [](const FormField* row) { return !row->error().isEmpty(); });
    return invalid == m_fields.end() ? nullptr : (*invalid)->editor();
}

FormField* LocationList::makeRow(const Entry& entry)
{
    const auto [own, location] = pathsOf(entry);
    const bool isData = entry.item.kind == LibraryKind::Data;
    const bool isImage = entry.item.spec.isInContainer();
    auto* title = new ElidedLabel(Type::Strong);
    title->setText(entry.title);
    QString text;
    if (!location.isEmpty())
        text = location;
    else if (isImage)
        text = tr("Pulled from its registry, unless you choose an Apptainer image file");
    else if (own.isEmpty())
        text = tr("Not there yet");
    else if (m_server.library().capabilitiesOf(entry.cluster).usesVolumes)
        text = tr("Copied into each job from %1, unless you upload it once").arg(own);
    else
        text = tr("Looked for at the same path, %1").arg(own);
    auto* place = new TextBlock(text, location.isEmpty() ? Type::Caption : Type::Code);
    place->setAccessibleName(entry.title);

    QPushButton* choose = makeButton(tr("Choose…"));
    choose->setAccessibleName(tr("Choose %1").arg(entry.title));
    offerWhileLive(choose, m_server);
    connect(choose, &QPushButton::clicked, this, [=, this, start = location] {
        PathKind pathKind = PathKind::Folder;
        if (isData)
            pathKind = PathKind::FolderOrFile;
        else if (isImage)
            pathKind = PathKind::File;
        choosePathOn({&m_server, true, entry.cluster}, this, entry.title, pathKind, start,
                     [this, entry](const QString& path) { locate(entry, path); });
    });
    QBoxLayout* line = row({{title, 1}, choose});
    if (isData || (entry.isInLibrary && !isImage)) {
        QPushButton* supply = makeButton(isData ? tr("Upload…") : tr("Build…"));
        supply->setToolTip(isData ? tr("Copy it from this computer")
                                  : tr("From an environment.yml, in a job on the cluster"));
        offerWhileLive(supply, m_server);
        line->addWidget(supply);
        connect(supply, &QPushButton::clicked, this, [=, this] {
            if (isData)
                upload(entry);
            else
                choosePath(this, tr("Choose an environment.yml"), PathKind::File, {},
                           [this, entry](const QString& file) { spawn(build(entry, file)); });
        });
    }
    QWidget* well = panel(padded(column({line, place}, space::xs), {space::m, space::s, space::s, space::s}), "well");
    well->setAccessibleName(entry.title);
    well->setFocusProxy(choose);
    return new FormField({}, well);
}

void LocationList::locate(const Entry& entry, const QString& path)
{
    const LibraryItem placed = withLocation(entry.item, entry.cluster, path);
    if (!entry.isInLibrary || m_server.member().whyNotChange(entry.item)) {
        emit located(placed);
        return;
    }
    m_server.api().saveItem(placed, placed.key(), false).then(this, [this](const Result<LibraryItem>& saved) {
        if (saved)
            m_server.adopt(*saved);
        else
            m_notice->announce(messagesOrText(saved.error()));
    });
}

void LocationList::upload(const Entry& entry)
{
    const auto [own, location] = pathsOf(entry);
    const QString target =
        location.isEmpty() ? usualUploadPath(entry.item.spec.dataSources().value(0), m_server.statusOf(entry.cluster))
                           : location;
    openUploadDialog(this, m_server, {entry.item.name, m_server.isRemote() ? QString() : own, entry.cluster, target},
                     [this, entry](const QString& path) {
                         locate(entry, path);
                         emit supplied();
                     });
}

Async<> LocationList::build(Entry entry, QString recipeFile)
{
    const Result<QByteArray> recipe =
        co_await inBackground([recipeFile] { return readSmallFile(recipeFile); }).on(this);
    if (!recipe) {
        m_notice->report(recipe.error());
        co_return;
    }
    const Result<Job> job = co_await m_server.api().buildEnvironment(entry.item.key(), entry.cluster, *recipe).on(this);
    m_notice->report(job.and_then([](const Job& started) -> Result<QString> {
        return tr("It is built by the job %1, and can be used if that completes.").arg(inQuotes(started.spec.name));
    }));
}

} // namespace ty::ui
