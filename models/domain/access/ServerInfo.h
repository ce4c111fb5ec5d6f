#pragma once

#include "models/domain/access/Member.h"
#include "models/domain/spec/Resources.h"

namespace ty {

struct ServerInfo {
    QString version;
    qint64 pid = 0;
    QString url;
    QString dataFolder;
    QString user;
    Machine machine;
    Member member = Member::singleUser({}); ///< Who asks.
    QString home;                           ///< Of their account.
    QString uploads;                        ///< Where their code is uploaded to.

    bool isTeam() const { return !member.isSingleUser; }
};

/// The contents of `server.json`.
struct ServerAddress {
    QString url;
    QString token;
    qint64 pid = 0;
    QString fingerprint; ///< Of a certificate that is trusted though no authority has signed it.
};

struct SnapshotInfo {
    QString id;
    qint64 files = 0;
    qint64 bytes = 0;
    QString commit; ///< Known only to whoever packed it, and not sent.
};

struct FreeName {
    QString name;
};

struct JobReference {
    QString id;
};

/// The first byte of each binary message on a terminal's WebSocket.
enum class TerminalChannel : char {
    Input = 0,
    Output = 1,
    ErrorOutput = 2,
    Exit = 3,
    Resize = 4,
    EndOfInput = 5,
    Failure = 6,
    Taken = 7
};

} // namespace ty
