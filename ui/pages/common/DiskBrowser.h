#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/TextTable.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/RowTable.h"

namespace ty::ui {

class Banner;
class Placeholder;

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
    CellLook lookOf(const QModelIndex& index) const;
    QString home() const;
    QString choice() const;
    QString typedFolder() const;
    void choose();
    void offerChoice();
    Async<> upload(QString source);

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
    QLabel* m_activity = new ElidedLabel(Type::Caption, ColorRole::Muted);
    QProgressBar* m_progress = makeProgressBar(tr("Upload"));
};

/// Asks before an upload to a path that exists. Answers whether the user agrees.
Deferred<bool> confirmUploadOver(QWidget* parent, const QString& name);

} // namespace ty::ui
