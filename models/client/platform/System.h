#pragma once

#include <QByteArrayList>
#include <QSize>

#include <cstdio>
#include <functional>
#include <optional>

namespace ty {

// What the console and trainctl need of the operating system, and Qt does not offer.

bool isTerminal(std::FILE* stream);
/// In columns and rows. Empty if standard output is no terminal.
QSize terminalSize();

/// Changes how the terminal of standard input works, for as long as this lives.
class TerminalMode {
public:
    enum class Kind { NoEcho, Raw };

    explicit TerminalMode(Kind kind);
    ~TerminalMode();
    Q_DISABLE_COPY_MOVE(TerminalMode)

private:
    std::function<void()> m_restore;
};

/// Ends the program as a shell expects of one whose reader has gone.
void endByBrokenPipe();
/// A socket that reads standard input and writes standard output, for a library that wants one descriptor for both.
int socketOverStandardStreams();

/// As NAME=VALUE, in whatever encoding they have.
QByteArrayList ownVariables();
int ownUmask();
/// The pid of whoever has locked the file. It is 0 for a holder in another pid namespace.
std::optional<qint64> lockHolderOf(const QString& path);

} // namespace ty
