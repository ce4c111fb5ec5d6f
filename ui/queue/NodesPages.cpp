#include "ui/queue/NodesPages.h"

#include "models/client/Placement.h"
#include "ui/queue/ClusterNodesPage.h"
#include "ui/queue/NodesPage.h"

#include <QStackedWidget>

namespace ty::ui {

QWidget* makeNodesPages(LiveServer& server, QObject* owner, const std::function<void(const QString&)>& showJob)
{
    const std::array pickers{makeClusterPicker(server), makeClusterPicker(server)};
    auto* pages = new QStackedWidget;
    auto* nodes = new ClusterNodesPage(server, pickers[1]);
    for (LivePage* page : std::initializer_list<LivePage*>{new NodesPage(server, pickers[0]), nodes}) {
        pages->addWidget(page);
        QObject::connect(page, &LivePage::jobRequested, owner, showJob);
    }
    const auto show = [=, &server](const QString& cluster) {
        const QStringList clusters = clusterNames(server.library());
        for (ItemPicker* picker : pickers)
            picker->setName(clusters.contains(cluster) ? cluster : localCluster);
        nodes->followPicker();
        pickers[0]->setVisible(!clusters.isEmpty());
        pages->setCurrentIndex(clusters.contains(cluster) ? 1 : 0);
        pages->setFocusProxy(pages->currentWidget());
    };
    for (ItemPicker* picker : pickers)
        QObject::connect(picker, &ItemPicker::picked, pages, [show, picker] { show(QString(picker->name())); });
    QObject::connect(&server, &LiveServer::libraryChanged, pages,
                     [show, pickers] { show(QString(pickers[0]->name())); });
    show(localCluster);
    return pages;
}

} // namespace ty::ui
