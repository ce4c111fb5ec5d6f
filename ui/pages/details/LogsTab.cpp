#include "ui/pages/details/LogsTab.h"

#include "models/client/transfer/Download.h"
#include "models/domain/job/JobName.h"
#include "ui/pages/common/Verbs.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QDir>
#include <QFileInfo>
#include <QShortcut>
#include <QStandardPaths>

namespace ty::ui {

LogsTab::LogsTab(JobWatch& watch) : m_watch(watch), m_buffer(watch.server().api()), m_finder(watch.server().api())
{
    QPushButton* previous = makeButton(tr("Previous match (Shift+Enter)"), ButtonKind::Icon, "up");
    QPushButton* next = makeButton(tr("Next match (Enter)"), ButtonKind::Icon, "down");
    setLayout(padded(column({row({{m_search, 1},
                                  row({m_regex, previous, next}, 0),
                                  m_matches,
                                  stretch,
                                  m_size,
                                  m_tasks->box(),
                                  m_attempts,
                                  m_follow,
                                  m_download,
                                  m_cancel}),
                             m_notice,
                             {m_view, 1}}),
                     space::m));
    m_search->setMinimumWidth(140);
    m_regex->setCheckable(true);
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Keep the newest output in view (End)"));
    m_download->setToolTip(tr("Save the exact bytes that the job wrote"));
    offerWhileLive(m_download, watch.server());
    m_attempts->hide();
    setDownloading(false);
    connectSearch(previous, next);

    connect(m_follow, &QPushButton::clicked, m_view, &LogView::setFollowing);
    connect(m_view, &LogView::followingChanged, m_follow, &QPushButton::setChecked);
    connect(m_view, &LogView::failed, m_notice, [this](const QString& message) { m_notice->announce(message); });
    connect(m_download, &QPushButton::clicked, this, &LogsTab::askToDownload);
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_downloading.abandon();
        setDownloading(false);
    });
    connect(m_attempts, &QComboBox::activated, this, [this](int index) { selectAttempt(index + 1); });
    connect(m_tasks, &TaskPicker::picked, this, [this] { selectAttempt(m_attempts->currentIndex() + 1); });
    connect(&m_buffer, &LogBuffer::changed, this, &LogsTab::showSize);
    connect(&m_buffer, &LogBuffer::reset, this, &LogsTab::showSize);
    const auto followServer = [this] {
        m_view->setLoadingText(m_watch.server().isLive() ? tr("Loading…") : tr("Waiting for the server"));
    };
    followServer();
    connect(&watch.server(), &ServerSession::stateChanged, this, followServer);
    connect(&watch, &JobWatch::logChanged, &m_buffer, &LogBuffer::logGrew);
    connect(&watch, &JobWatch::jobChanged, this, &LogsTab::showJob);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_attempts->clear();
        m_search->clear();
        m_notice->hide();
        m_buffer.setSource({});
    });
}

void LogsTab::connectSearch(QPushButton* previous, QPushButton* next)
{
    m_typing.setSingleShot(true);
    m_typing.setInterval(std::chrono::milliseconds(200));
    connect(&m_typing, &QTimer::timeout, this, &LogsTab::search);
    connect(m_search, &QLineEdit::textChanged, &m_typing, qOverload<>(&QTimer::start));
    connect(m_regex, &QPushButton::toggled, this, &LogsTab::search);
    connect(m_search, &QLineEdit::returnPressed, this, [this] { step(1); });
    connect(previous, &QPushButton::clicked, this, [this] { step(-1); });
    connect(next, &QPushButton::clicked, this, [this] { step(1); });
    new QShortcut(Qt::SHIFT | Qt::Key_Return, m_search, this, [this] { step(-1); }, Qt::WidgetShortcut);
    addAction(tr("Next match in the log"), Qt::Key_F3, this, [this] { step(1); });
    addAction(tr("Previous match in the log"), Qt::SHIFT | Qt::Key_F3, this, [this] { step(-1); });
    connect(&m_finder, &LogFinder::moved, m_view, &LogView::reveal);
    connect(&m_finder, &LogFinder::changed, this, [this] {
        m_matches->setText(m_finder.summary());
        setColorRole(m_matches, m_finder.hasFailed() ? ColorRole::Danger : ColorRole::Muted);
        restyle(m_search, "invalid", m_finder.hasFailed());
    });
}

void LogsTab::showJob(const Job& job)
{
    const bool wasOnLatest = m_attempts->currentIndex() == m_attempts->count() - 1;
    while (m_attempts->count() < job.attempts.size())
        m_attempts->addItem(tr("Attempt %1").arg(m_attempts->count() + 1));
    m_attempts->setVisible(job.attempts.size() > 1);
    selectAttempt(wasOnLatest ? job.current().number : m_attempts->currentIndex() + 1);
}

void LogsTab::selectAttempt(int attempt)
{
    const JobStatus status = m_watch.job() ? m_watch.job()->attempts.value(attempt - 1).status : JobStatus::Queued;
    QString emptyText = tr("The job has printed nothing yet.");
    if (hasEnded(status))
        emptyText = tr("The job printed nothing.");
    else if (status == JobStatus::Queued)
        emptyText = tr("Output appears here once the job starts.");
    m_view->setEmptyText(emptyText);
    m_attempts->setCurrentIndex(attempt - 1);
    if (const LogSource source{m_watch.id(), attempt, m_tasks->task()}; source != m_buffer.source()) {
        m_buffer.setSource(source);
        search();
    }
}

void LogsTab::showLine(int attempt, const QString& task, qint64 line)
{
    m_tasks->setTask(task);
    m_search->clear();
    selectAttempt(attempt);
    m_view->reveal(line);
    m_view->setFocus();
}

void LogsTab::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void LogsTab::search()
{
    m_typing.stop();
    const QString text = m_search->text();
    const QRegularExpression pattern =
        m_regex->isChecked()
            ? QRegularExpression(text)
            : QRegularExpression(QRegularExpression::escape(text), QRegularExpression::CaseInsensitiveOption);
    m_view->setHighlight(pattern.isValid() ? pattern : QRegularExpression());
    m_finder.find(m_buffer.source(), text, m_regex->isChecked(), m_view->firstVisibleLine());
}

void LogsTab::step(int direction)
{
    if (m_typing.isActive())
        search();
    else
        m_finder.step(direction);
}

void LogsTab::showSize()
{
    const qint64 lines = m_buffer.totalLines();
    if (m_cancel->isHidden())
        m_size->setText(lines == 0 ? QString()
                                   : (lines == 1 ? tr("1 line") : tr("%L1 lines").arg(lines)) + " · "
                                         + formatSize(m_buffer.bytes()));
}

QString LogsTab::lossOnQuit() const
{
    return m_cancel->isHidden() ? QString() : tr("The download of a log is cancelled.");
}

void LogsTab::askToDownload()
{
    if (!m_watch.job())
        return;
    const LogSource log = m_buffer.source();
    const QString name = fileNameOf(m_watch.job()->spec.name)
                         + (m_attempts->count() > 1 ? QString("-attempt-%1").arg(log.attempt) : QString())
                         + (log.task.isEmpty() ? QString() : '-' + log.task);
    const QString downloads = QStandardPaths::writableLocation(QStandardPaths::DownloadLocation);
    choosePath(this, tr("Download the log"), PathKind::NewFile,
               (QFileInfo::exists(downloads) ? downloads : QDir::homePath()) + '/' + name + ".log",
               [this, log](const QString& path) { download(log, path); });
}

void LogsTab::download(const LogSource& log, const QString& path)
{
    setDownloading(true);
    const auto progress = [this](qint64 bytes) { m_size->setText(tr("Saved %1…").arg(formatSize(bytes))); };
    downloadLog(m_watch.server().api(), log, LocalPath{path}, progress)
        .then(m_downloading.next(), [this, path](const Result<>& saved) {
            setDownloading(false);
            m_notice->announce(saved ? tr("The log is saved as %1").arg(path)
                                     : tr("The download failed. %1").arg(saved.error().message),
                               saved ? ColorRole::Muted : ColorRole::Danger);
        });
}

void LogsTab::setDownloading(bool downloading)
{
    m_download->setVisible(!downloading);
    m_cancel->setVisible(downloading);
    showSize();
}

} // namespace ty::ui
