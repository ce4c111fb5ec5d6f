#pragma once

#include "models/client/LiveServer.h"

#include <QWidget>

namespace ty::ui {

class Banner;

/// Where environments and data sources are on clusters, each with the ways to put it there.
class LocationList : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        QString title;
        QString cluster;
        LibraryItem item; ///< An environment or a data source.
        bool isInLibrary = false;

        bool operator==(const Entry&) const = default;
    };

    explicit LocationList(LiveServer& server);

    /// Whether there is anything to choose for it.
    bool offers(const Entry& entry) const;
    /// Those that have no path, such as a download, are left out. With none left, this is hidden.
    void setEntries(QList<Entry> entries);

signals:
    /// For an entry that is not the library's, or that the member may not change there.
    void located(const ty::LibraryItem& item);
    /// Something on the cluster's disk has changed.
    void supplied();

private:
    QWidget* makeRow(const Entry& entry);
    void locate(const Entry& entry, const QString& path);
    void upload(const Entry& entry);
    void build(const Entry& entry, const QString& recipeFile);

    LiveServer& m_server;
    QList<Entry> m_entries;
    QLayout* m_rows;
    Banner* m_notice;
};

} // namespace ty::ui
