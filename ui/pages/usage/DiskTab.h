#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Tile.h"

namespace ty::ui {

/// What each job and download takes of the disk, largest first.
class DiskTab : public LivePage {
    Q_OBJECT

public:
    explicit DiskTab(ServerSession& server);
    void setProject(const QString& project);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    enum Column { Name, Kind, Project, Member, State, Since, Size };
    struct Row {
        QString id;
        qint64 bytes = 0;
        std::optional<JobStatus> status; ///< Unset for a download.
        QStringList cells;
        bool isDeleted = false;
    };

    void showDisk();
    CellLook diskLook(const QModelIndex& index) const;
    void chooseFolder();
    void cleanUp(const CleanUp& wanted);

    QString m_project;
    std::optional<DiskUse> m_disk;
    QList<Row> m_shown;
    TextTable* m_rows;
    RowTable* m_table;
    Tile* m_jobs = new Tile(tr("Jobs"));
    Tile* m_cache = new Tile(tr("Downloads"));
    Tile* m_snapshots = new Tile(tr("Code snapshots"));
    Tile* m_free = new Tile(tr("Free"));
    QAction* m_measure;
    QAction* m_clean;
    QAction* m_move;
    ElidedLabel* m_folder = new ElidedLabel(Type::Body, ColorRole::Muted);
};

} // namespace ty::ui
