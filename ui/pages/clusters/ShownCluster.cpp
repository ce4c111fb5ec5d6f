#include "ui/pages/clusters/ShownCluster.h"

#include "models/client/transfer/Placement.h"

namespace ty::ui {

ShownCluster::ShownCluster(ServerSession& server, QObject* parent) : QObject(parent), m_server(server)
{
    connect(&server, &ServerSession::libraryChanged, this, [this] {
        if (!m_server.library().find(LibraryKind::Cluster, m_name))
            choose(localCluster);
    });
}

void ShownCluster::choose(const QString& name)
{
    if (std::exchange(m_name, name) != name)
        emit changed();
}

ItemPicker* ShownCluster::makePicker()
{
    ItemPicker* picker = makeClusterPicker(m_server);
    picker->setName(m_name);
    connect(picker, &ItemPicker::picked, this, [this, picker] { choose(picker->name()); });
    connect(this, &ShownCluster::changed, picker, [this, picker] { picker->setName(m_name); });
    return picker;
}

ItemPicker* makeClusterPicker(ServerSession& server, const QString& hint)
{
    auto* picker = new ItemPicker({.label = Tr::tr("Cluster"), .hint = hint, .items = LibraryKind::Cluster},
                                  {&server, [] { return QString(); }});
    picker->setFixedWidth(170);
    // Showing it before it has a parent would make it a window.
    if (clusterNames(server.library()).isEmpty())
        picker->hide();
    QObject::connect(&server, &ServerSession::libraryChanged, picker,
                     [picker, &server] { picker->setVisible(!clusterNames(server.library()).isEmpty()); });
    return picker;
}

} // namespace ty::ui
