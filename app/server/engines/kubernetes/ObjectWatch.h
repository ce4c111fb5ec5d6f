#pragma once

#include "app/server/engines/kubernetes/Kubectl.h"

#include <QHash>
#include <QTimer>

namespace ty::server::kube {

/// The objects of one kind, by name, from a list and then a watch. Whenever the watch ends it lists again, so an
/// expired one loses nothing.
class ObjectWatch : public QObject {
    Q_OBJECT

public:
    /// `path` ends in a query, which may be empty. Only objects whose names start with `namePrefix` are kept.
    ObjectWatch(Kubectl kubectl, QString path, QObject* parent);
    ~ObjectWatch() override;

    bool hasListed() const { return m_hasListed; }
    const QHash<QString, QJsonObject>& objects() const { return m_objects; }

signals:
    void changed();
    /// With the object as it was last seen.
    void removed(const QJsonObject& object);
    /// It does nothing more after this.
    void failed(const QString& message);

private:
    void list();
    void watch(const QString& version);
    void read();
    void endWatch();

    Kubectl m_kubectl;
    QString m_path;
    QHash<QString, QJsonObject> m_objects;
    bool m_hasListed = false;
    QProcess* m_process = nullptr;
    QTimer m_relist;
};

QString nameOf(const QJsonObject& object);

} // namespace ty::server::kube
