#include "ui/widgets/TabbedPage.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QStackedWidget>

namespace ty::ui {

TabbedPage::TabbedPage(const QString& title, const QList<std::pair<QString, QWidget*>>& tabs)
    : m_stack(new QStackedWidget)
{
    QStringList names;
    for (const auto& [name, tab] : tabs) {
        names << name;
        m_stack->addWidget(tab);
    }
    m_choice = new ChoiceRow(names, ButtonKind::Filter);
    setLayout(column({row({makePageTitle(title), gap(space::s), m_choice, stretch}), {m_stack, 1}}, space::m));
    connect(m_choice, &ChoiceRow::chosen, this, [this](int index) {
        m_hasChosen = true;
        m_stack->setCurrentIndex(index);
    });
}

void TabbedPage::setOffered(QWidget* tab, bool isOffered)
{
    m_choice->button(m_stack->indexOf(tab))->setVisible(isOffered);
    if (m_hasChosen && (isOffered || tab != m_stack->currentWidget()))
        return;
    const auto isLeftOut = [this](int index) {
        return m_choice->button(index)->isHidden()
               && m_choice->button(index)->testAttribute(Qt::WA_WState_ExplicitShowHide);
    };
    int first = 0;
    while (first + 1 < m_stack->count() && isLeftOut(first))
        ++first;
    m_choice->setCurrent(first);
    m_stack->setCurrentIndex(first);
}

} // namespace ty::ui
