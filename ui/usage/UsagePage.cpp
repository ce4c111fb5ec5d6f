#include "ui/usage/UsagePage.h"

#include "ui/usage/DiskTab.h"
#include "ui/usage/HoursTab.h"
#include "ui/usage/QuotasTab.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

UsagePage::UsagePage(LiveServer& server) : m_hours(new HoursTab(server)), m_disk(new DiskTab(server))
{
    auto* choice = new ChoiceRow({tr("Hours and cost"), tr("Quotas"), tr("Disk")}, ButtonKind::Filter);
    auto* tabs = new QStackedWidget;
    for (QWidget* tab : std::initializer_list<QWidget*>{m_hours, new QuotasTab(server), m_disk})
        tabs->addWidget(tab);
    setLayout(
        column({row({makeLabel(tr("Usage"), Type::Title), gap(space::s), choice, stretch}), {tabs, 1}}, space::m));
    connect(choice, &ChoiceRow::chosen, tabs, &QStackedWidget::setCurrentIndex);
    connect(m_disk, &LivePage::jobRequested, this, &UsagePage::jobRequested);
}

void UsagePage::setProject(const QString& project)
{
    m_hours->setProject(project);
    m_disk->setProject(project);
}

} // namespace ty::ui
