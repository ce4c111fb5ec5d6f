#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/logs/LogFinder.h"
#include "ui/pages/details/LogView.h"
#include "ui/pages/details/TaskPicker.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/Unfinished.h"

namespace ty::ui {

class LogsTab : public QWidget, public Unfinished {
    Q_OBJECT
public:
    explicit LogsTab(JobWatch& watch);
    QString lossOnQuit() const override;

    void showLine(int attempt, const QString& task, qint64 line);
    void focusSearch();

protected:
    void showEvent(QShowEvent*) override { m_buffer.setActive(true); }
    void hideEvent(QHideEvent*) override { m_buffer.setActive(false); }

private:
    void connectSearch(QPushButton* previous, QPushButton* next);
    void showJob(const Job& job);
    void selectAttempt(int attempt);
    void search();
    void step(int direction);
    void showSize();
    void askToDownload();
    void download(const LogSource& log, const QString& path);
    void setDownloading(bool downloading);

    JobWatch& m_watch;
    LogBuffer m_buffer;
    LogFinder m_finder;
    TaskPicker* m_tasks = new TaskPicker(m_watch, TaskPicker::First::AllTasks, this);
    LogView* m_view = new LogView(m_buffer);
    QComboBox* m_attempts = makeComboBox(tr("Attempt"));
    QLineEdit* m_search = makeSearchBox(tr("Search the log"));
    QPushButton* m_regex = makeButton(tr("Regular expression"), ButtonKind::Icon, "regex");
    ElidedLabel* m_matches = new ElidedLabel(Type::Caption, ColorRole::Muted);
    ElidedLabel* m_size = new ElidedLabel(Type::Caption, ColorRole::Muted);
    QPushButton* m_follow = makeButton(tr("Follow"), ButtonKind::Choice, "follow");
    QPushButton* m_download = makeButton(tr("Download"), ButtonKind::Plain, "download");
    QPushButton* m_cancel = makeButton(tr("Cancel download"));
    Banner* m_notice = new Banner;
    QTimer m_typing;
    LatestCall m_downloading;
};

} // namespace ty::ui
