#pragma once

#include "ui/pages/common/ItemPicker.h"

namespace ty::ui {

/// The one cluster that Queue, Nodes and Quotas show. It is the server's own computer at first, and once the chosen
/// one has been deleted.
class ShownCluster : public QObject {
    Q_OBJECT

public:
    ShownCluster(ServerSession& server, QObject* parent);

    const QString& name() const { return m_name; }
    EngineKind engine() const { return m_server.library().engineOf(m_name); }
    const Capabilities& capabilities() const { return capabilitiesOf(engine()); }
    /// For a page's heading.
    ItemPicker* makePicker();

signals:
    void changed();

private:
    void choose(const QString& name);

    ServerSession& m_server;
    QString m_name = localCluster;
};

/// Hidden while there is no cluster but the server's own computer. `hint` names a first entry for none.
ItemPicker* makeClusterPicker(ServerSession& server, const QString& hint = {});

} // namespace ty::ui
