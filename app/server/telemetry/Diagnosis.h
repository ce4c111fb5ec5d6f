#pragma once

#include "models/domain/job/JobStatus.h"

namespace ty::server {

/// How a task that failed by itself ended.
struct Failure {
    std::optional<int> exitCode;
    int signal = 0;
    bool kernelKilledForMemory = false; ///< Some process on the machine, at about that moment.
    QStringList lastLines;
};

/// Names the exit code or the signal, and the cause where the log or the system shows it.
Reason diagnose(const Failure& failure);

/// Whether the task seems to have failed only because another one had gone.
bool hasLostPeer(const Failure& failure);
/// The exception with which a log ends, unless it only answers a signal or the loss of a peer.
std::optional<Reason> ownException(const QStringList& lastLines);

/// "SIGKILL"
QString signalName(int signal);

} // namespace ty::server
