#include "ui/pages/access/AccessPage.h"

#include "models/core/Text.h"
#include "ui/pages/access/AuditTab.h"
#include "ui/pages/access/MembersTab.h"
#include "ui/pages/access/TokensTab.h"
#include "ui/widgets/TabbedPage.h"

namespace ty::ui {

QWidget* makeAccessPage(ServerSession& server)
{
    auto* members = new MembersTab(server);
    auto* audit = new AuditTab(server);
    auto* page = new TabbedPage(
        Tr::tr("Access"),
        {{Tr::tr("Members"), members}, {Tr::tr("API tokens"), new TokensTab(server)}, {Tr::tr("Audit log"), audit}});
    const auto follow = [=, &server] {
        page->setOffered(members, server.info().isTeam() && server.member().isAdmin());
        page->setOffered(audit, server.member().isAdmin());
    };
    QObject::connect(&server, &ServerSession::rightsChanged, page, follow);
    follow();
    return page;
}

} // namespace ty::ui
