#include "ui/pages/library/ItemDialog.h"

#include "models/client/transfer/Placement.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "models/domain/library/ItemDocument.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QStyle>

namespace ty::ui {
namespace {

constexpr int itemDialogWidth = 680;

QList<FormEntry> locationEntries(LibraryKind kind, const Library& library)
{
    const bool isData = kind == LibraryKind::Data;
    QList<FormEntry> entries;
    QStringList clusters;
    if (isData)
        clusters = clusterNames(library);
    else if (kind == LibraryKind::Environment)
        clusters = clusterNames(library, &Capabilities::hasSharedDisk);
    for (const QString& cluster : clusters)
        entries << FormEntry{.key = locationKey + cluster,
                             .label = Tr::tr("On %1").arg(cluster),
                             .hint = Tr::tr("Optional. Its path there, if that differs"),
                             .editor = FormEntry::Editor::FolderOrFile,
                             .when = {"kind", isData ? QStringList{"path"} : allKeys<EnvironmentKind>()},
                             .width = 6,
                             .cluster = cluster};
    return entries;
}

QList<FormEntry> dialogEntries(LibraryKind kind, const std::optional<LibraryItem>& old,
                               const std::optional<QString>& usableIn, const Library& library)
{
    QList<FormEntry> entries = formEntries(kind) + locationEntries(kind, library);
    if (kind == LibraryKind::Cluster && old && !old->access.isCluster())
        entries = formEntries(kind, {"name", "title", "description", "location"});
    if (kind == LibraryKind::Compute && clusterNames(library, &Capabilities::hasPartitions).isEmpty())
        entries.resize(entries.size() - slurmEntries().size());
    for (FormEntry& entry : entries) {
        if (entry.key == "project" && usableIn) {
            entry.editor = FormEntry::Editor::Choice;
            entry.options = {{{}, entry.hint}};
            if (!usableIn->isEmpty())
                entry.options << FormEntry::Option{*usableIn, *usableIn};
        } else if (entry.key == "secret") {
            entry.hint = old ? Tr::tr("Unchanged") : QString();
            entry.help = Tr::tr("Stored encrypted, and never shown again.");
        }
    }
    return entries;
}

} // namespace

void ItemDialog::create(QWidget* parent, ServerSession& server, LibraryKind kind, const DocumentNode& seed,
                        const Saved& saved, const std::optional<QString>& usableIn)
{
    (new ItemDialog(parent, server, kind, {}, usableIn))->start(seed.isNull() ? DocumentNode::map() : seed, saved);
}

void ItemDialog::edit(QWidget* parent, ServerSession& server, const LibraryItem& item, const Saved& saved)
{
    (new ItemDialog(parent, server, item.kind, item, {}))->start(writeFlatItem(item), saved);
}

FormContext ItemDialog::contextFor(ServerSession& server, const std::function<QString()>& project)
{
    return {&server, project,
            [&server, project](QWidget* parent, LibraryKind kind, const DocumentNode& seed, const Saved& saved) {
                DocumentNode document = seed.isNull() ? DocumentNode::map() : seed;
                if (isScoped(kind) && (project() != defaultProject || !server.member().isAdmin()))
                    document.addText("project", project());
                create(parent, server, kind, document, saved, project());
            }};
}

ItemDialog::ItemDialog(QWidget* parent, ServerSession& server, LibraryKind kind, std::optional<LibraryItem> old,
                       const std::optional<QString>& usableIn)
    : QDialog(parent), m_server(server), m_old(std::move(old))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle((m_old ? tr("Edit %1") : tr("New %1")).arg(noun(kind)));
    m_form = new ItemForm(kind, dialogEntries(kind, m_old, usableIn, server.library()),
                          contextFor(server, [this] { return m_form ? m_form->project() : QString(); }));
    m_scroller = scrolling(padded(column({m_form, stretch}, 0), {space::xl, space::xs, space::xl, space::l}));
    m_tester = new ConnectionTester(server, [this] { return m_form->item(); }, this);
    m_save = makeButton(m_old ? tr("Save") : tr("Create"), ButtonKind::Primary);
    QPushButton* cancel = makeButton(tr("Cancel"));
    setLayout(
        column({padded(column({makeLabel(windowTitle(), Type::Heading)}), {space::xl, space::l, space::xl, space::s}),
                {m_scroller, 1},
                rule(),
                padded(column({m_notice, m_tester->outcome(), row({m_tester->button(), stretch, cancel, m_save})}),
                       {space::xl, space::m, space::xl, space::m})},
               0));
    m_tester->button()->setVisible(kind == LibraryKind::Data);
    m_save->setDefault(true);
    m_checkTimer.setSingleShot(true);
    m_checkTimer.setInterval(std::chrono::milliseconds(250));
    connect(&m_checkTimer, &QTimer::timeout, this, [this] { send(true); });
    connect(m_save, &QPushButton::clicked, this, [this] { send(false); });
    connect(cancel, &QPushButton::clicked, this, &ItemDialog::reject);
}

void ItemDialog::start(const DocumentNode& document, const Saved& saved)
{
    m_saved = saved;
    m_form->setDocument(document);
    connect(m_form, &CompoundEditor::edited, this, [this](const QString& key) {
        m_edited << key;
        m_tester->reset();
        m_checkTimer.start();
    });
    installEventFilter(this);
    m_form->installEventFilter(this);
    resize(itemDialogWidth, 0);
    setMinimumWidth(560);
    fit();
    open();
    m_form->setFocus();
}

bool ItemDialog::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::LayoutRequest)
        QTimer::singleShot(0, this, &ItemDialog::fit);
    return false;
}

/// Grows with its form, up to the height of the main window. It does not shrink, so that the buttons stay put.
void ItemDialog::fit()
{
    const QWidget* main = this;
    while (main->parentWidget())
        main = main->parentWidget();
    const QLayout* content = m_form->parentWidget()->layout();
    const int frame = layout()->totalSizeHint().height() - m_scroller->sizeHint().height();
    // With room for a scroll bar, which once shown would wrap more lines and so stay.
    const int inside = width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    const int wanted =
        frame
        + (content->hasHeightForWidth() ? content->totalHeightForWidth(inside) : content->totalSizeHint().height());
    if (const int grown = std::min(wanted, main->height() - 2 * space::xl) - height(); grown > 0) {
        if (isVisible())
            setGeometry(geometry().adjusted(0, -grown / 2, 0, grown - grown / 2));
        else
            resize(width(), height() + grown);
    }
}

void ItemDialog::send(bool onlyChecks)
{
    if (!m_save->isEnabled())
        return;
    m_checkTimer.stop();
    m_showsAllErrors |= !onlyChecks;
    Result<LibraryItem> item = m_form->item();
    if (!item) {
        m_call.abandon();
        showRefusal(item.error(), !onlyChecks);
        return;
    }
    item->revision = m_old ? m_old->revision : 0;
    m_save->setEnabled(onlyChecks);
    m_server.api()
        .saveItem(*item, m_old ? std::optional(m_old->key()) : std::nullopt, onlyChecks)
        .then(m_call.next(), [this, onlyChecks](const Result<LibraryItem>& saved) {
            m_save->setEnabled(true);
            if (!onlyChecks && !m_server.isLive()) // The window's own button for this is behind the dialog.
                m_server.connectNow();
            showRefusal(saved ? Error{} : saved.error(), !onlyChecks);
            if (!saved || onlyChecks)
                return;
            m_server.adopt(*saved);
            accept();
            m_saved(*saved);
        });
}

void ItemDialog::showRefusal(const Error& error, bool isFinal)
{
    QList<FieldError> shown;
    for (const FieldError& problem : error.fields) {
        if (m_showsAllErrors
            || std::ranges::any_of(m_edited, [&](const QString& key) { return isAtOrBelow(problem.field, key); }))
            shown << FieldError{'.' + problem.field, problem.message};
    }
    const QString rest = error.fields.isEmpty() ? error.message : messagesOf(m_form->showErrors(shown));
    if (error.fields.isEmpty())
        m_form->showErrors({});
    if (rest.isEmpty())
        m_notice->hide();
    else if (isFinal)
        m_notice->announce(rest);
    if (QWidget* invalid = m_form->firstInvalid(); invalid && isFinal)
        bringIntoView(invalid);
}

void ItemDialog::reject()
{
    if (m_edited.isEmpty())
        QDialog::reject();
    else
        confirm(this, tr("Discard your changes?"), tr("What you have entered here is lost."), tr("Discard"),
                [this] { done(Rejected); });
}

} // namespace ty::ui
