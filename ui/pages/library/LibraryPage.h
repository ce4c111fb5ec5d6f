#pragma once

#include "ui/pages/clusters/LocationList.h"
#include "ui/pages/library/ConnectionTester.h"
#include "ui/pages/library/UsedBy.h"
#include "ui/widgets/CardGallery.h"
#include "ui/widgets/DetailGrid.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"

#include <QStackedWidget>

namespace ty::ui {

/// The library's items of one kind as cards, beside the details of the selected one.
class LibraryPage : public QWidget {
    Q_OBJECT
public:
    LibraryPage(ServerSession& server, LibraryKind kind);

    /// Shows only what this project can use. Empty shows all.
    void setProject(const QString& project);
    void select(const ItemKey& key);

signals:
    void itemRequested(const ty::ItemKey& key);
    void jobRequested(const QString& id);
    void newJobRequested(const ty::LibraryItem& fromTemplate);

protected:
    void showEvent(QShowEvent*) override { refresh(); }

private:
    /// Null for a kind that has no verb of its own.
    QAction* addSpecialVerb();
    QAction* addVerb(const QString& text, const QString& iconName, const QKeySequence& keys,
                     void (LibraryPage::*handler)());
    QWidget* makeDetails();
    QList<LibraryItem> shownItems() const;
    void refresh();
    void showDetails();
    void offerVerbs();
    /// Only admins make what all projects share.
    QString projectForNew() const;

    void create();
    void edit();
    void duplicate();
    void remove();
    void discover();
    void train();
    void test();

    ServerSession& m_server;
    LibraryKind m_kind;
    QString m_project;
    LibraryItem m_selected;
    Banner* m_notice = new Banner;
    QAction* m_new;
    QAction* m_edit;
    QAction* m_duplicate;
    QAction* m_delete;
    QAction* m_special; ///< What only this kind of item has. It may be null.
    QLineEdit* m_search;
    CardGallery* m_gallery;
    Placeholder* m_placeholder = nullptr;
    QStackedWidget* m_body = new QStackedWidget;
    TextBlock* m_heading = new TextBlock({}, Type::Heading);
    DetailGrid* m_details = new DetailGrid;
    ConnectionTester* m_tester;
    UsedBy* m_usedBy;
    LocationList* m_locations;
};

} // namespace ty::ui
