#include "ui/access/AccessPage.h"

#include "models/domain/Text.h"
#include "ui/access/AuditTab.h"
#include "ui/access/TokensTab.h"
#include "ui/widgets/TabbedPage.h"

namespace ty::ui {

QWidget* makeAccessPage(LiveServer& server)
{
    return new TabbedPage(Tr::tr("Access"),
                          {{Tr::tr("API tokens"), new TokensTab(server)}, {Tr::tr("Audit log"), new AuditTab(server)}});
}

} // namespace ty::ui
