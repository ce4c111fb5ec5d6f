#include "ui/pages/queue/NodesPages.h"

#include "ui/pages/queue/ClusterNodesPage.h"
#include "ui/pages/queue/NodesPage.h"

#include <QStackedWidget>

namespace ty::ui {

QWidget* makeNodesPages(ServerSession& server, ShownCluster& cluster, QObject* owner,
                        const std::function<void(const QString&)>& showJob)
{
    auto* pages = new QStackedWidget;
    for (LivePage* page : std::initializer_list<LivePage*>{new NodesPage(server, cluster.makePicker()),
                                                           new ClusterNodesPage(server, cluster)}) {
        pages->addWidget(page);
        QObject::connect(page, &LivePage::jobRequested, owner, showJob);
    }
    const auto follow = [pages, &cluster] {
        pages->setCurrentIndex(cluster.capabilities().placesJobs ? 0 : 1);
        pages->setFocusProxy(pages->currentWidget());
    };
    QObject::connect(&cluster, &ShownCluster::changed, pages, follow);
    follow();
    return pages;
}

} // namespace ty::ui
