#pragma once

#include <QWidget>

class QStackedWidget;

namespace ty::ui {

class ChoiceRow;

/// A page whose title has a choice of views beside it.
class TabbedPage : public QWidget {
    Q_OBJECT

public:
    TabbedPage(const QString& title, const QList<std::pair<QString, QWidget*>>& tabs);

    /// The first one that is offered is shown, unless the user has chosen another that is.
    void setOffered(QWidget* tab, bool isOffered);

private:
    QStackedWidget* m_stack;
    ChoiceRow* m_choice = nullptr;
    bool m_hasChosen = false;
};

} // namespace ty::ui
