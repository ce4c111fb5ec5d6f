#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/jobs/FileTreeModel.h"
#include "ui/pages/files/FilePreview.h"
#include "ui/widgets/Unfinished.h"

#include <QCheckBox>
#include <QProgressBar>
#include <QStackedWidget>
#include <QTreeView>

namespace ty::ui {

/// A job's results, or all its files, beside a preview.
class FilesTab : public QWidget, public Unfinished {
    Q_OBJECT
public:
    explicit FilesTab(JobWatch& watch);
    QString lossOnQuit() const override;

protected:
    void showEvent(QShowEvent*) override { m_files.refresh(); }
    void resizeEvent(QResizeEvent*) override;

private:
    void setUpTree();
    void followServer();
    bool hasOwnCopy() const;
    FileEntry current() const;
    void showCurrent();
    void askWhere();
    void download(const QString& job, const QString& path, const QString& target);
    void setDownloading(bool isBusy);

    JobWatch& m_watch;
    FileTreeModel m_files;
    JobStatus m_status = JobStatus::Queued;
    QTreeView* m_tree = new QTreeView;
    FilePreview* m_preview;
    Placeholder* m_placeholder = new Placeholder;
    QStackedWidget* m_body = new QStackedWidget;
    QPushButton* m_download = makeButton(tr("Download…"), ButtonKind::Plain, "download");
    QPushButton* m_cancel = makeButton(tr("Cancel the download"), ButtonKind::Icon, "close");
    QCheckBox* m_showsAll = makeCheckBox(tr("All files"));
    QProgressBar* m_progress = makeProgressBar(tr("Download"));
    QLabel* m_amount = makeLabel({}, Type::Caption, ColorRole::Muted);
    Banner* m_listNotice = new Banner;
    Banner* m_notice = new Banner; ///< Of a download, and so it outlasts a lost connection.
    LatestCall m_transfer;
};

} // namespace ty::ui
