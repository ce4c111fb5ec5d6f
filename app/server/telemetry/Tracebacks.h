#pragma once

#include <QStringList>

namespace ty::server {

/// An exception that Python printed.
struct PrintedException {
    QString text;
    QStringList causes; ///< What it was raised from.
    qsizetype line = 0; ///< The index of its first line.
};

/// Without the prefixes that torchrun and exception groups put before the lines of a traceback.
QStringList withoutPrefixes(QStringList lines);

/// The last exception that could have ended the program. That is not one which Python says it ignored, nor
/// torchrun's report of a worker's.
/// With `ofSeveralRanks`, one rank's own exception comes before a later one that only tells of its loss.
std::optional<PrintedException> lastException(const QStringList& lines, bool ofSeveralRanks = false);

/// Whether this is what PyTorch, NCCL, Gloo, gRPC or a socket says when the other side has gone.
bool tellsOfLostPeer(const QString& line);

} // namespace ty::server
