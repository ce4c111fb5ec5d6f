#pragma once

#include <QLocalServer>
#include <QLockFile>

namespace ty::ui {

/// Makes a second start of the console call on the first. Another screen, data folder or TRAINYARD_URL has its own.
class SingleInstance : public QObject {
    Q_OBJECT

public:
    SingleInstance();

    /// Gives `link`, which may be empty, to a console that is open. False if this is to be the one.
    bool handOver(const QString& link);

signals:
    void called(const QString& link);

private:
    void listen();

    QString m_path;
    QLockFile m_lock;
    QLocalServer m_server;
};

} // namespace ty::ui
