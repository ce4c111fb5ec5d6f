#include "ui/pages/common/DiskBrowser.h"

#include "models/client/transfer/Upload.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"

#include <QDir>
#include <QMenu>

namespace ty::ui {

DiskBrowser::DiskBrowser(QWidget* parent, ServerSession& server, const QString& title, PathKind kind,
                         const QString& start, const QString& cluster)
    : QDialog(parent), m_server(server), m_cluster(cluster), m_kind(kind),
      m_rows(new TextTable({tr("Name"), tr("Size"), tr("Modified")}, this)),
      m_table(new RowTable(m_rows, tr("Entries"), [this](const QModelIndex& index) { return lookOf(index); })),
      m_place(makeLineEdit({}, Type::Code)), m_notice(new Banner), m_empty(new Placeholder),
      m_card(makeCardOf(m_empty, m_table)), m_choose(makeButton(tr("Choose"), ButtonKind::Primary))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_place->setAccessibleName(tr("Folder"));
    m_table->setColumnWidths(0, {{2, 150}});
    m_empty->setMessage("clock", tr("Loading…"));

    QPushButton* up = makeButton(tr("The folder above"), ButtonKind::Icon, "up");
    QPushButton* cancel = makeButton(tr("Cancel"));
    QString whose = tr("On the disk of %1, as your account there sees it").arg(cluster);
    if (cluster.isEmpty())
        whose = tr("On the disk of %1, as %2 sees it").arg(server.placeName(), server.info().member.account);
    else if (server.library().capabilitiesOf(cluster).usesVolumes)
        whose = tr("On the volume of %1").arg(cluster);
    setLayout(padded(column({column({makeLabel(title, Type::Heading), makeParagraph(whose)}, 2),
                             row({up, {m_place, 1}}),
                             m_notice,
                             {m_card, 1},
                             makeUploadBar(),
                             row({makeUploadButton(), stretch, cancel, m_choose})},
                            space::m),
                     space::xl));
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);
    resize(720, 520);

    connect(up, &QPushButton::clicked, this, [this] { enter(QDir::cleanPath(m_folder + "/.."), m_folder); });
    connect(m_place, &QLineEdit::returnPressed, this, [this] { enter(typedFolder()); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &DiskBrowser::offerChoice);
    connect(m_table, &RowTable::opened, this, [this](const QModelIndex& index) {
        const FileEntry entry = m_entries.value(index.row());
        if (entry.kind == FileKind::Folder)
            enter(entry.path);
        else
            m_choose->click();
    });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_choose, &QPushButton::clicked, this, &DiskBrowser::choose);
    connect(m_place, &QLineEdit::textEdited, this, [this] {
        m_table->clearSelection();
        offerChoice();
    });
    offerChoice();
    enter(isAnchored(start) ? absolutePath(start, {}, home()) : home(), {}, true);
}

CellLook DiskBrowser::lookOf(const QModelIndex& index) const
{
    const bool isFolder = m_entries.value(index.row()).kind == FileKind::Folder;
    if (index.column() != 0 || (!isFolder && m_kind == PathKind::Folder))
        return {ColorRole::Muted};
    return {.isStrong = isFolder};
}

/// A cluster's home is known only once the cluster is connected.
QString DiskBrowser::home() const
{
    const QString known = m_cluster.isEmpty() ? m_server.home() : m_server.statusOf(m_cluster).home;
    return known.isEmpty() ? "~" : known;
}

QWidget* DiskBrowser::makeUploadButton()
{
    QPushButton* button = makeButton(tr("Upload here"), ButtonKind::Plain, "upload");
    auto* menu = new QMenu(button);
    for (const auto& [text, kind] : {std::pair(tr("A folder…"), PathKind::Folder), {tr("A file…"), PathKind::File}})
        menu->addAction(text, this, [this, kind = kind] {
            choosePathOn({&m_server, false}, this, tr("Choose what to upload"), kind, {},
                         [this](const QString& path) { spawn(upload(path)); });
        });
    attachMenu(button, menu);
    return m_upload = button;
}

QWidget* DiskBrowser::makeUploadBar()
{
    QPushButton* stop = makeButton(tr("Stop"));
    m_uploadBar = panel(row({{column({m_activity, m_progress}, space::xs), 1}, stop}, space::m));
    m_uploadBar->hide();
    connect(stop, &QPushButton::clicked, this, [this] {
        m_uploading.abandon();
        m_uploadBar->hide();
        m_notice->announce(tr("Upload the same again, and it goes on from where it stopped."), ColorRole::Muted);
        offerChoice();
    });
    return m_uploadBar;
}

void DiskBrowser::enter(const QString& folder, const QString& entry, bool climbs)
{
    m_server.api().paths({folder, m_cluster}).then(m_listing.next(), [=, this](const Result<Page<FileEntry>>& page) {
        if (!page && climbs && page.error().code == ErrorCode::Invalid && folder.size() > 1) {
            enter(folder.count('/') > 1 ? folder.section('/', 0, -2) : "/", folder, true);
        } else if (!page) {
            m_notice->announce(messagesOrText(page.error()));
            if (m_folder.isEmpty())
                m_empty->setMessage("alert", tr("This could not be loaded"));
        } else {
            m_folder = folder.isEmpty() || folder.startsWith("/..") ? "/" : folder;
            m_entries = page->items;
            m_notice->hide();
            showEntries(entry);
        }
    });
}

void DiskBrowser::showEntries(const QString& entry)
{
    std::ranges::stable_partition(m_entries, [](const FileEntry& one) { return !one.name().startsWith('.'); });
    QStringList keys;
    QList<QStringList> rows;
    for (const FileEntry& one : std::as_const(m_entries)) {
        keys << one.path;
        rows << QStringList{one.name() + (one.kind == FileKind::Folder ? "/" : ""),
                            one.kind == FileKind::File ? formatSize(one.size) : QString(),
                            QLocale().toString(toLocal(one.modifiedAt), "d MMM yyyy HH:mm")};
    }
    m_table->selectionModel()->clear();
    m_rows->setRows(keys, rows);
    if (keys.contains(entry))
        m_table->selectRow(static_cast<int>(keys.indexOf(entry)));
    else
        m_table->scrollToTop();
    m_place->setText(m_folder);
    m_empty->setMessage("folder", tr("This folder is empty"), tr("Upload a data set from this computer into it."));
    m_card->setCurrentIndex(rows.isEmpty() ? 0 : 1);
    m_table->setFocus();
    offerChoice();
}

/// The selected entry, or else the open folder. Empty if that is not of the wanted kind.
QString DiskBrowser::choice() const
{
    const FileEntry entry = m_entries.value(m_table->selectedRow(), {m_folder, FileKind::Folder});
    if (m_kind == (entry.kind == FileKind::Folder ? PathKind::File : PathKind::Folder))
        return QString();
    return entry.path;
}

QString DiskBrowser::typedFolder() const
{
    return absolutePath(m_place->text().trimmed(), m_folder, home());
}

/// A folder that was typed and not opened is taken if it exists.
void DiskBrowser::choose()
{
    const auto take = [this](const QString& path) {
        emit chosen(path);
        accept();
    };
    if (m_table->selectionModel()->hasSelection() || typedFolder() == m_folder) {
        take(choice());
        return;
    }
    m_server.api()
        .paths({typedFolder(), m_cluster})
        .then(m_listing.next(), [this, take, folder = typedFolder()](const Result<Page<FileEntry>>& page) {
            if (page)
                take(folder);
            else
                m_notice->announce(messagesOrText(page.error()));
        });
}

void DiskBrowser::offerChoice()
{
    m_choose->setEnabled(!choice().isEmpty() && m_uploadBar->isHidden());
    m_choose->setToolTip(plainTip(choice()));
    m_upload->setEnabled(!m_folder.isEmpty() && m_uploadBar->isHidden());
}

Async<> DiskBrowser::upload(QString source)
{
    const QString name = source.section('/', -1);
    const QString folder = m_folder;
    const RemotePath target{QDir::cleanPath(folder + '/' + name), m_cluster};
    if (std::ranges::count(m_entries, target.path, &FileEntry::path) > 0) {
        if (!co_await confirmUploadOver(this, name).on(this))
            co_return;
    }

    const auto report = [this, name](const UploadProgress& state) {
        m_activity->setText(name + " · " + state.text());
        m_progress->setValue(percentOf(state.bytes, state.totalBytes));
    };
    report({});
    m_notice->hide();
    m_uploadBar->show();
    offerChoice();
    const Result<UploadProgress> done =
        co_await uploadPath(m_server.api(), LocalPath{source}, target, report).on(m_uploading.next());
    m_uploadBar->hide();
    offerChoice();
    if (done)
        enter(folder, target.path);
    else
        m_notice->announce(messagesOrText(done.error()));
}

Deferred<bool> confirmUploadOver(QWidget* parent, const QString& name)
{
    return Deferred<bool>([parent, name](QObject* owner, const Deferred<bool>::Done& done) {
        const Dialog* dialog =
            confirm(parent, Tr::tr("%1 is there already. Upload into it?").arg(inQuotes(name)),
                    Tr::tr("What is missing is added, and a file that differs is replaced by yours."), Tr::tr("Upload"),
                    [done] { done(true); });
        QObject::connect(dialog, &QDialog::rejected, owner, [done] { done(false); });
    });
}

} // namespace ty::ui
