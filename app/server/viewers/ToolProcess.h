#pragma once

#include "app/server/host/Account.h"
#include "app/server/viewers/ViewerAccess.h"

#include <QDeadlineTimer>
#include <QLocalSocket>
#include <QProcess>
#include <QTimer>

namespace ty::server {

/// One run of a tool, from its start until it has gone. Destroying this ends it.
class ToolProcess : public QObject {
    Q_OBJECT
public:
    struct Order {
        ToolRecipe recipe;
        TaskFolder folder;  ///< The task's if the tool runs in it, and else the viewer's own.
        run::Launch launch; ///< Only its marker matters for a tool in a task.
        std::optional<run::Secrets> secrets;
        QString logdir;
        int port = 0; ///< 0 takes a free one.
        bool isPrivate = true;
    };

    /// `access` gives the base and the token that the tool is told.
    ToolProcess(Order order, const ViewerAccess& access, QObject* parent);
    ~ToolProcess() override;

    /// A tunnel to the tool's port.
    QLocalSocket* connectTo(QObject* parent) const;

signals:
    void answered();
    void failed(const QString& message, bool needsConsent);

private:
    void launch(const ViewerAccess& access);
    void probe();
    void readFrames();
    void explainEnd();

    Order m_order;
    QByteArray m_probeRequest;
    QProcess* m_process = nullptr; ///< Outlives this, and deletes itself.
    QDeadlineTimer m_timeout{std::chrono::minutes(3)};
    std::string m_received;
    QString m_lastOutput;
    int m_exitCode = -1;
};

} // namespace ty::server
