#include "app/server/engines/kubernetes/ObjectWatch.h"

#include "app/server/engines/kubernetes/Manifests.h"
#include "models/core/Background.h"

#include <QJsonDocument>
#include <QProcess>

namespace ty::server::kube {

QString nameOf(const QJsonObject& object)
{
    return object["metadata"]["name"].toString();
}

ObjectWatch::ObjectWatch(Kubectl kubectl, QString path, QObject* parent)
    : QObject(parent), m_kubectl(std::move(kubectl)), m_path(std::move(path))
{
    m_relist.setSingleShot(true);
    connect(&m_relist, &QTimer::timeout, this, &ObjectWatch::list);
    list();
}

ObjectWatch::~ObjectWatch()
{
    endWatch();
}

void ObjectWatch::list()
{
    endWatch();
    inBackground([kubectl = m_kubectl, path = m_path] {
        return kubectl.get(path);
    }).then(this, [this](const Result<QJsonObject>& listing) {
        if (!listing) {
            emit failed(listing.error().message);
            return;
        }
        const QHash<QString, QJsonObject> before = std::exchange(m_objects, {});
        for (const QJsonValue item : (*listing)["items"].toArray()) {
            if (const QString name = nameOf(item.toObject()); name.startsWith(namePrefix))
                m_objects.insert(name, item.toObject());
        }
        for (const QJsonObject& object : before) {
            if (!m_objects.contains(nameOf(object)))
                emit removed(object);
        }
        m_hasListed = true;
        watch((*listing)["metadata"]["resourceVersion"].toString());
        emit changed();
    });
}

void ObjectWatch::watch(const QString& version)
{
    constexpr Duration term = 2min;
    const QString query = QString("&watch=1&timeoutSeconds=%1&resourceVersion=%2").arg(term / 1s).arg(version);
    m_process = new QProcess(qApp);
    m_kubectl.local().configureRunner(*m_process, m_kubectl.approach({"get", "--raw", m_path + query}));
    connect(m_process, &QProcess::readyReadStandardOutput, this, &ObjectWatch::read);
    connect(m_process, &QProcess::finished, this, [this] { m_relist.start(500ms); });
    m_relist.start(term + 15s); // For a connection that has died without a word.
    m_process->start();
}

void ObjectWatch::read()
{
    while (m_process->canReadLine()) {
        const QJsonDocument event = QJsonDocument::fromJson(m_process->readLine());
        const QJsonObject object = event["object"].toObject();
        if (event["type"] == "ERROR" || !nameOf(object).startsWith(namePrefix))
            continue;
        m_objects.insert(nameOf(object), object);
        if (event["type"] == "DELETED")
            emit removed(m_objects.take(nameOf(object)));
    }
    emit changed();
}

void ObjectWatch::endWatch()
{
    QProcess* process = std::exchange(m_process, nullptr);
    if (!process)
        return;
    process->disconnect(this);
    if (process->state() == QProcess::NotRunning)
        process->deleteLater();
    else
        m_kubectl.local().retire(process, {});
}

} // namespace ty::server::kube
