#include "ui/widgets/TabbedPage.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QStackedWidget>

namespace ty::ui {

TabbedPage::TabbedPage(const QString& title, const QList<std::pair<QString, QWidget*>>& tabs)
{
    QStringList names;
    auto* stack = new QStackedWidget;
    for (const auto& [name, tab] : tabs) {
        names << name;
        stack->addWidget(tab);
    }
    auto* choice = new ChoiceRow(names, ButtonKind::Filter);
    setLayout(column({row({makeLabel(title, Type::Title), gap(space::s), choice, stretch}), {stack, 1}}, space::m));
    connect(choice, &ChoiceRow::chosen, stack, &QStackedWidget::setCurrentIndex);
}

} // namespace ty::ui
