#include "ui/pages/usage/UsagePage.h"

#include "ui/pages/usage/DiskTab.h"
#include "ui/pages/usage/HoursTab.h"
#include "ui/pages/usage/QuotasTab.h"

namespace ty::ui {

UsagePage::UsagePage(ServerSession& server, ShownCluster& cluster)
    : TabbedPage(tr("Usage"), {{tr("Hours and cost"), new HoursTab(server)},
                               {tr("Quotas"), new QuotasTab(server, cluster)},
                               {tr("Disk"), new DiskTab(server)}})
{
    const auto offerDisk = [this, &server] { setOffered(findChild<DiskTab*>(), server.member().isAdmin()); };
    connect(&server, &ServerSession::rightsChanged, this, offerDisk);
    offerDisk();
    connect(findChild<DiskTab*>(), &LivePage::jobRequested, this, &UsagePage::jobRequested);
}

void UsagePage::setProject(const QString& project)
{
    findChild<HoursTab*>()->setProject(project);
    findChild<DiskTab*>()->setProject(project);
}

} // namespace ty::ui
