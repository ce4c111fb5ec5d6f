#pragma once

#include "models/presentation/Manual.h"

#include <QWidget>

class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace ty::ui {

/// The manual that is built into the console, with its contents and a search.
class ManualWindow : public QWidget {
    Q_OBJECT
public:
    /// Each main window has one, which stays open beside it. `place` is such as `curves.md#compare`.
    static ManualWindow* open(QWidget* from, const QString& place = "README.md");

    void goTo(const QString& place);

protected:
    void changeEvent(QEvent* event) override;

private:
    explicit ManualWindow(QWidget* parent);

    void fillList();
    void followLink(const QUrl& link);
    void showPage(const QUrl& page);
    void dressPage();

    Manual m_manual;
    QLineEdit* m_search;
    QListWidget* m_list;
    QTextBrowser* m_page;
};

} // namespace ty::ui
