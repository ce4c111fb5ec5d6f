#pragma once

#include <QActionGroup>
#include <QStackedWidget>

namespace ty::ui {

/// The window's pages, each known by the action that shows it. A page is made when it is first shown, since making all
/// would take most of a second. So it must start from the server's present state, and not wait for a signal.
class PageStack : public QStackedWidget {
    Q_OBJECT

public:
    QAction* add(const QString& iconName, const QString& title, std::function<QWidget*()> make);

    template <class Page>
    Page* open(QAction* action)
    {
        return qobject_cast<Page*>(showPage(action));
    }

private:
    struct Entry {
        std::function<QWidget*()> make;
        QWidget* page = nullptr;
    };

    QWidget* showPage(QAction* action);

    QActionGroup* m_actions = new QActionGroup(this);
    std::map<QAction*, Entry> m_entries;
};

} // namespace ty::ui
