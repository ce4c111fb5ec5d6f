#include "app/server/viewers/TunnelSocket.h"

#include "app/common/system/File.h"

#include <QCoreApplication>
#include <QProcess>

#include <sys/socket.h>
#include <unistd.h>

namespace ty::server {

TunnelSocket::TunnelSocket(const TaskFolder& folder, quint64 marker, int port, QObject* parent) : QLocalSocket(parent)
{
    // A socket, since QProcess reads all there is and cannot be held back. The process ends when that closes.
    std::array<int, 2> ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const sys::File far(ends[1]);
    sys::setNonBlocking(ends[0]);
    setSocketDescriptor(ends[0]);
    setReadBufferSize(256 * KiB);

    auto* process = new QProcess;
    configureTunnel(*process, folder, marker, port);
    process->setStandardErrorFile(QProcess::nullDevice());
    process->setChildProcessModifier([fd = far.fd()] {
        ::dup2(fd, STDIN_FILENO);
        ::dup2(fd, STDOUT_FILENO);
    });
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    connect(process, &QProcess::errorOccurred, process, &QObject::deleteLater);
    process->start();
}

} // namespace ty::server
