#pragma once

#include <QHash>
#include <QObject>

namespace ty {

/// Shows notifications through the desktop's own service. Without one, it does nothing.
class DesktopNotifier : public QObject {
    Q_OBJECT
public:
    DesktopNotifier();
    void notify(const QString& id, const QString& title, const QString& detail);

signals:
    void clicked(const QString& id);

private slots:
    void takeAction(uint notification);
    void forget(uint notification) { m_shown.remove(notification); }

private:
    QHash<uint, QString> m_shown;
};

} // namespace ty
