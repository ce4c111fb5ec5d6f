#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/TextTable.h"
#include "ui/widgets/Dialogs.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QProgressBar;
class QStackedWidget;

namespace ty::ui {

class Banner;
class Placeholder;
class RowTable;

/// Picks a path on a team server's disk or a cluster's, as the member's own account sees that, and uploads to it.
class DiskBrowser : public QDialog {
    Q_OBJECT

public:
    DiskBrowser(QWidget* parent, ServerSession& server, const QString& title, PathKind kind, const QString& start,
                const QString& cluster = {});

signals:
    void chosen(const QString& path);

private:
    QWidget* makeUploadButton();
    QWidget* makeUploadBar();
    /// Selects `entry` there. With `climbs`, a path that is no folder gives way to the one above it.
    void enter(const QString& folder, const QString& entry = {}, bool climbs = false);
    void showEntries(const QString& entry);
    QString home() const;
    QString choice() const;
    QString typedFolder() const;
    void choose();
    void offerChoice();
    void upload(const QString& source);

    ServerSession& m_server;
    QString m_cluster;
    PathKind m_kind;
    QString m_folder;
    QList<FileEntry> m_entries;
    LatestCall m_listing;
    LatestCall m_uploading;
    TextTable* m_rows;
    RowTable* m_table;
    QLineEdit* m_place;
    Banner* m_notice;
    Placeholder* m_empty;
    QStackedWidget* m_card;
    QPushButton* m_choose;
    QWidget* m_upload = nullptr;
    QWidget* m_uploadBar = nullptr;
    QLabel* m_activity = nullptr;
    QProgressBar* m_progress = nullptr;
};

/// Asks before an upload to a path that exists.
void confirmUploadOver(QWidget* parent, const QString& name, const std::function<void()>& confirmed);

} // namespace ty::ui
