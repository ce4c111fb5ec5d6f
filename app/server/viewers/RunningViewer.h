#pragma once

#include "app/server/viewers/ToolProcess.h"

#include <QSslConfiguration>
#include <QTcpServer>

namespace ty::server {

/// Where the ports of links are opened.
struct LinkPorts {
    QHostAddress address = QHostAddress::LocalHost;
    std::pair<int, int> range; ///< Both 0 for any free one.
    std::optional<QSslConfiguration> tls;
};

/// A link, the port of its own on which the server answers it, and the tool behind it while that is in use.
class RunningViewer : public QObject {
    Q_OBJECT
public:
    RunningViewer(Viewer details, ToolProcess::Order order, const QByteArray& apiToken, QObject* parent);

    /// `host` is the name by which the link's user knows this computer.
    Result<> listen(const LinkPorts& ports, const QString& host);
    const Viewer& details() const { return m_details; }
    const ToolProcess::Order& order() const { return m_order; }
    /// Does nothing if the tool is there already.
    void start();
    void allowShared() { m_order.isPrivate = false; }
    /// Puts off the link's expiry.
    void renew();

signals:
    void changed();
    void expired();

private:
    void accept();
    void pass(QTcpSocket* client, const QByteArray& head);
    void splice(QTcpSocket* client, const QByteArray& head);
    void setState(ViewerState state, const QString& message, bool needsConsent = false);

    Viewer m_details;
    ToolProcess::Order m_order;
    ViewerAccess m_access;
    std::unique_ptr<QTcpServer> m_listener;
    ToolProcess* m_tool = nullptr;
    QTimer m_idle;
    QTimer m_expiry;
};

} // namespace ty::server
