#include "ui/pages/files/FilesTab.h"

#include "models/client/transfer/Download.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "models/domain/job/JobName.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QDir>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTimer>

namespace ty::ui {
namespace {

class FileLook : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const FileKind kind = static_cast<const FileTreeModel*>(index.model())->entryAt(index).kind;
        if (index.column() != FileTreeModel::Name || kind == FileKind::Other)
            option->palette.setColor(QPalette::Text, theme::color(ColorRole::Muted));
        if (index.column() == FileTreeModel::Name) {
            option->features |= QStyleOptionViewItem::HasDecoration;
            option->icon =
                icon(std::array{"file", "folder", "external"}.at(static_cast<size_t>(kind)), ColorRole::Muted);
            option->decorationSize = {16, 16};
        }
    }
};

} // namespace

FilesTab::FilesTab(JobWatch& watch)
    : m_watch(watch), m_files(watch.server().api()), m_preview(new FilePreview(watch.server().api()))
{
    setUpTree();
    QPushButton* refresh = makeButton(tr("Refresh"), ButtonKind::Icon, "refresh");
    refresh->setShortcut(QKeySequence::Refresh);
    m_progress->setMinimumWidth(space::xl); // It gives way to the figures.
    m_amount->setAccessibleName(tr("Downloaded"));
    QLayout* browser =
        column({row({m_download, refresh, {m_progress, 100}, m_amount, m_cancel, stretch, m_showsAll}), {m_tree, 1}},
               space::xs);
    m_body->addWidget(panel(row({{browser, 4}, {m_preview, 5}}, space::l)));
    m_body->addWidget(m_placeholder);
    setLayout(padded(column({m_listNotice, m_notice, {m_body, 1}}), {space::l, space::s, space::l, space::m}));
    setDownloading(false);

    connect(refresh, &QPushButton::clicked, &m_files, &FileTreeModel::refresh);
    m_showsAll->setToolTip(tr("Also the code that the job was given, and not only what it wrote"));
    connect(m_showsAll, &QCheckBox::toggled, this, [this](bool showsAll) {
        m_files.setScope(showsAll ? FileScope::All : FileScope::Results);
        m_files.refresh();
        showCurrent();
    });
    connect(m_download, &QPushButton::clicked, this, &FilesTab::askWhere);
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_transfer.abandon();
        m_notice->announce(tr("The download is cancelled. Files that had arrived whole are kept."), ColorRole::Muted);
        m_tree->setFocus();
        setDownloading(false);
    });
    connect(&m_files, &FileTreeModel::failed, this, [this](const QString& message) {
        if (m_watch.server().isLive()) // Otherwise the window's own banner says it.
            m_listNotice->announce(message);
    });
    connect(&watch.server(), &ServerSession::stateChanged, this, &FilesTab::followServer);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_files.setJob(m_watch.id());
        m_listNotice->hide();
        m_notice->hide();
        showCurrent();
        if (isVisible())
            m_files.refresh();
    });
    connect(&watch, &JobWatch::jobChanged, this, [this](const Job& job) {
        if (std::exchange(m_status, job.status()) != job.status() && isVisible())
            m_files.refresh();
        if (m_files.rowCount() == 0)
            showCurrent();
        else
            setDownloading(!m_cancel->isHidden());
    });
}

void FilesTab::setUpTree()
{
    m_tree->setModel(&m_files);
    m_tree->setItemDelegate(new FileLook(this));
    m_tree->setAccessibleName(tr("Files"));
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(space::l);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->setHeaderHidden(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(FileTreeModel::Name, QHeaderView::Stretch);
    m_tree->setColumnWidth(FileTreeModel::Size, 76);
    m_tree->setColumnWidth(FileTreeModel::Modified, 100);
    connect(&m_files, &QAbstractItemModel::rowsInserted, this, [this] {
        if (!m_tree->currentIndex().isValid())
            showCurrent();
    });
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &FilesTab::showCurrent);
    connect(&m_files, &QAbstractItemModel::dataChanged, this, [this](const QModelIndex& index) {
        if (m_files.entryAt(index).path == current().path)
            showCurrent();
    });
    connect(&m_files, &QAbstractItemModel::rowsInserted, this, [this](const QModelIndex& parent, int first, int last) {
        // A model lies a few folders down, and there is usually little else.
        constexpr int mostOpened = 3;
        const bool isFewResults = hasOwnCopy() && m_files.scope() == FileScope::Results && last < mostOpened;
        for (int row = first; row <= last && row < m_files.rowCount(parent); ++row) {
            const QModelIndex index = m_files.index(row, 0, parent);
            const QString path = m_files.entryAt(index).path;
            if (path == "output" || (isFewResults && path.startsWith("code") && path.count('/') <= mostOpened))
                QTimer::singleShot(0, m_tree, [this, place = QPersistentModelIndex(index)] { m_tree->expand(place); });
        }
    });
}

void FilesTab::followServer()
{
    const bool isLive = m_watch.server().isLive();
    m_listNotice->hide();
    if (isLive && isVisible())
        m_files.refresh();
    if (isLive || m_files.rowCount() == 0)
        showCurrent();
    else // The preview keeps what it has.
        setDownloading(!m_cancel->isHidden());
}

QString FilesTab::lossOnQuit() const
{
    return m_cancel->isHidden() ? QString() : tr("The download of files is cancelled.");
}

void FilesTab::resizeEvent(QResizeEvent*)
{
    m_tree->setColumnHidden(FileTreeModel::Modified, width() < 950);
}

bool FilesTab::hasOwnCopy() const
{
    return m_watch.job() && !m_watch.job()->spec.snapshot.isEmpty();
}

FileEntry FilesTab::current() const
{
    return m_tree->currentIndex().isValid() ? m_files.entryAt(m_tree->currentIndex())
                                            : FileEntry{.kind = FileKind::Folder};
}

void FilesTab::showCurrent()
{
    m_preview->showEntry(m_watch.id(), current());
    const bool isLive = m_watch.server().isLive();
    if (isLive)
        m_placeholder->setMessage("folder", tr("No files yet"), tr("Its files appear here once it starts."));
    else
        m_placeholder->setWaiting();
    const bool isBare = m_files.rowCount() == 0 && m_cancel->isHidden();
    const bool waits = m_watch.job() && m_watch.job()->status() == JobStatus::Queued;
    m_body->setCurrentIndex(isBare && (!isLive || waits) ? 1 : 0);
    setDownloading(!m_cancel->isHidden());
}

void FilesTab::askWhere()
{
    const FileEntry entry = current();
    const QString job = m_watch.id();
    const QString jobName = m_watch.job() ? fileNameOf(m_watch.job()->spec.name) : job;
    if (entry.kind == FileKind::File) {
        choosePath(this, tr("Save the file"), PathKind::NewFile, QDir::home().filePath(entry.name()),
                   [=, this](const QString& target) { download(job, entry.path, target); });
        return;
    }
    choosePath(this, tr("Choose where to put the folder"), PathKind::Folder, {}, [=, this](const QString& parent) {
        const QString name = freeName(entry.path.isEmpty() ? jobName : entry.name(),
                                      [&parent](const QString& taken) { return QDir(parent).exists(taken); });
        download(job, entry.path, parent + '/' + name);
    });
}

void FilesTab::download(const QString& job, const QString& path, const QString& target)
{
    const auto progress = [this](const DownloadState& state) {
        m_progress->setValue(percentOf(state.bytes, state.totalBytes));
        m_amount->setText(tr("%1 of %2").arg(formatSize(state.bytes), formatSize(state.totalBytes)));
    };
    m_notice->hide();
    m_progress->setValue(0);
    m_amount->clear();
    m_progress->setToolTip(plainTip(target));
    m_tree->setFocus();
    setDownloading(true);
    downloadJobFiles(m_watch.server().api(), job, path, m_files.scope(), LocalPath{target}, progress)
        .then(m_transfer.next(), [this, target](const Result<DownloadState>& state) {
            setDownloading(false);
            if (!state)
                m_notice->announce(tr("The download failed. %1").arg(messagesOrText(state.error())));
            else if (state->passedOver.isEmpty())
                m_notice->announce(tr("Saved as %1.").arg(target), ColorRole::Muted);
            else
                m_notice->announce(tr("Saved as %1, without what is not a file in the job's folders: %2")
                                       .arg(target, state->passedOver.mid(0, 3).join(", ")),
                                   ColorRole::Warning);
        });
}

void FilesTab::setDownloading(bool isBusy)
{
    for (QWidget* widget : std::initializer_list<QWidget*>{m_progress, m_amount, m_cancel})
        widget->setVisible(isBusy);
    m_showsAll->setVisible(!isBusy && hasOwnCopy());
    QString why;
    if (isBusy)
        why = tr("A download is under way.");
    else if (!m_watch.server().isLive())
        why = notConnected();
    else if (current().kind == FileKind::Other)
        why = tr("This is not a file in the job's folders.");
    m_download->setEnabled(why.isEmpty());
    m_download->setToolTip(why.isEmpty() ? tr("The selected file or folder, or else everything") : why);
}

} // namespace ty::ui
