#pragma once

#include "ui/pages/clusters/ShownCluster.h"
#include "ui/widgets/TabbedPage.h"

namespace ty::ui {

/// What projects and members have used, what they may use, and what takes the disk.
class UsagePage : public TabbedPage {
    Q_OBJECT

public:
    UsagePage(ServerSession& server, ShownCluster& cluster);
    void setProject(const QString& project);

signals:
    void jobRequested(const QString& id);
};

} // namespace ty::ui
