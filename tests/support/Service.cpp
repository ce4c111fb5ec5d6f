#include "tests/support/Service.h"

#include <QDir>
#include <QTcpServer>
#include <QTcpSocket>

namespace ty::test {

Service::Service(const QString& program, const QStringList& arguments, quint16 port) : m_port(port)
{
    m_log.open();
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(m_log.fileName());
    m_process.start(program, arguments);
    const auto listens = [port] {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, port);
        return socket.waitForConnected(1000);
    };
    WAIT_UNTIL(listens() || m_process.state() == QProcess::NotRunning);
    if (m_process.state() == QProcess::NotRunning)
        throw std::runtime_error(
            (program + " did not start: " + m_process.errorString() + '\n' + m_log.readAll()).toStdString());
}

Service::~Service()
{
    m_process.kill();
    m_process.waitForFinished();
}

quint16 Service::freePort()
{
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    return server.serverPort();
}

FileServer::FileServer(const Yard& yard) : m_folder(yard.home() + "/www")
{
    QDir().mkpath(m_folder);
    const quint16 port = Service::freePort();
    m_service.emplace("/usr/bin/python3",
                      QStringList{sourcePath("tests/support/scripts/file_server.py"), m_folder, QString::number(port)},
                      port);
    m_root = "http://" + m_service->address() + '/';
}

QStringList FileServer::answers() const
{
    return QString(readFile(m_folder + ".log")).split('\n', Qt::SkipEmptyParts);
}

} // namespace ty::test
