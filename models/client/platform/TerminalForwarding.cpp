#include "models/client/platform/TerminalForwarding.h"

#include "models/client/platform/System.h"

#include <QSocketNotifier>

#include <csignal>
#include <unistd.h>

namespace ty {
namespace {

std::array<int, 2> signalPipe{-1, -1};

} // namespace

QSize sessionSize()
{
    return terminalSize().isEmpty() ? QSize(80, 24) : terminalSize();
}

void forwardSignals(TerminalLink& link)
{
    if (::pipe(signalPipe.data()) != 0)
        return;
    for (const int signal : {SIGWINCH, SIGTERM, SIGINT})
        std::signal(signal, [](int caught) { std::ignore = ::write(signalPipe[1], &caught, sizeof caught); });
    QObject::connect(new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, &link), &QSocketNotifier::activated,
                     &link, [&link] {
                         int caught = 0;
                         if (::read(signalPipe[0], &caught, sizeof caught) <= 0)
                             return;
                         if (caught == SIGWINCH)
                             link.resize(sessionSize());
                         else
                             emit link.ended(128 + caught);
                     });
}

void forwardInput(TerminalLink& link)
{
    auto* readable = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, &link);
    QObject::connect(&link, &TerminalLink::drained, readable, [readable] { readable->setEnabled(true); });
    QObject::connect(readable, &QSocketNotifier::activated, &link, [&link, readable] {
        QByteArray bytes(64 * KiB, Qt::Uninitialized);
        const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
        readable->setEnabled(false);
        if (count <= 0) {
            link.disconnect(readable);
            link.endInput();
            return;
        }
        link.write(bytes.first(count));
        readable->setEnabled(!link.isCongested());
    });
}

} // namespace ty
