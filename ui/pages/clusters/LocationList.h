#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/forms/CompoundEditor.h"

namespace ty::ui {

class Banner;
class FormField;

/// Where environments and data sources are on clusters, each with the ways to put it there.
class LocationList : public CompoundEditor {
    Q_OBJECT

public:
    struct Entry {
        QString title;
        QString cluster;
        LibraryItem item; ///< An environment or a data source.
        bool isInLibrary = false;
        QString field; ///< Of the errors about its path.

        bool operator==(const Entry&) const = default;
    };

    explicit LocationList(ServerSession& server);

    /// Whether there is anything to choose for it.
    bool offers(const Entry& entry) const;
    /// Whether a job looks for it on the cluster, so that an error in its path is fixed here.
    bool answersFor(const Entry& entry) const;
    /// Those that have no path, such as a download, are left out. With none left, this is hidden.
    void setEntries(QList<Entry> entries);

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

signals:
    /// For an entry that is not the library's, or that the member may not change there.
    void located(const ty::LibraryItem& item);
    /// Something on the cluster's disk has changed.
    void supplied();

private:
    FormField* makeRow(const Entry& entry);
    void locate(const Entry& entry, const QString& path);
    void upload(const Entry& entry);
    Async<> build(Entry entry, QString recipeFile);

    ServerSession& m_server;
    QList<Entry> m_entries;
    QList<FormField*> m_fields;
    QLayout* m_rows;
    Banner* m_notice;
};

} // namespace ty::ui
