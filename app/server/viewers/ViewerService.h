#pragma once

#include "app/server/access/Caller.h"
#include "app/server/curves/CurveService.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/submit/JobSecrets.h"
#include "app/server/viewers/RunningViewer.h"
#include "app/server/viewers/ToolOrders.h"

namespace ty::server {

/// Makes, lists and stops viewers. They are not stored, and end with the server.
class ViewerService : public QObject {
    Q_OBJECT
public:
    struct Parts {
        const JobService& jobs;
        const JobRepository& repository;
        const JobSecrets& secrets;
        const LibraryService& library;
        CurveService& curves;
        EngineRegistry& engines;
        JobFiles files;
        QByteArray apiToken;
        LinkPorts ports;
    };

    explicit ViewerService(Parts parts);

    /// The same request with the same token gives the same viewer.
    Result<Viewer> open(const Member& member, const Caller& caller, ViewerRequest request, const QString& host);
    QList<Viewer> list(const QString& owner) const;
    Result<Viewer> find(const QString& owner, const QString& id) const;
    Result<> stop(const QString& owner, const QString& id);
    void stopAllOf(const QString& owner);
    /// For a token that has been revoked or has expired.
    void stopMadeBy(const Caller& caller);

signals:
    void changed();

private:
    Result<QList<Job>> jobsFor(const Member& member, const ViewerRequest& request, const ToolRecipe& recipe) const;
    void stopOneUnused();
    void stopWhere(const std::function<bool(const RunningViewer&)>& matches);

    Parts m_parts;
    ToolOrders m_orders{m_parts.secrets, m_parts.library, m_parts.engines, m_parts.files};
    QList<RunningViewer*> m_viewers;
    QHash<QString, Caller> m_makers; ///< By the viewer's id.
};

} // namespace ty::server
