#include "ui/shell/PageStack.h"

#include "ui/theme/Icons.h"

namespace ty::ui {

QAction* PageStack::add(const QString& iconName, const QString& title, std::function<QWidget*()> make)
{
    QAction* action = m_actions->addAction(icon(iconName, ColorRole::Muted), title);
    action->setCheckable(true);
    m_entries[action] = {std::move(make)};
    connect(action, &QAction::triggered, this, [this, action] { showPage(action); });
    return action;
}

QWidget* PageStack::showPage(QAction* action)
{
    Entry& entry = m_entries.at(action);
    if (!entry.page) {
        entry.page = entry.make();
        addWidget(entry.page);
    }
    setCurrentWidget(entry.page);
    action->setChecked(true);
    entry.page->setFocus();
    return entry.page;
}

} // namespace ty::ui
