#include "app/cli/support/Prompt.h"

#include "app/cli/support/Output.h"

#include <QScopeGuard>

#include <iostream>

#include <termios.h>
#include <unistd.h>

namespace ty::cli {

bool isInteractive()
{
    return ::isatty(STDIN_FILENO) != 0;
}

bool hasInputEnded()
{
    return std::cin.eof();
}

QString askLine(const QString& question)
{
    if (isInteractive())
        std::ignore = printBytes(question.toUtf8() + ' ', stderr);
    std::string line;
    std::getline(std::cin, line);
    return QString::fromStdString(line).remove('\r');
}

QString askSecret(const QString& question)
{
    termios saved = {};
    if (::tcgetattr(STDIN_FILENO, &saved) != 0)
        return askLine(question);
    termios silent = saved;
    silent.c_lflag = (silent.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    const auto restore = qScopeGuard([&saved] { ::tcsetattr(STDIN_FILENO, TCSANOW, &saved); });
    return askLine(question);
}

void StatusLine::show(const QString& text)
{
    if (::isatty(STDERR_FILENO) != 0 && std::exchange(m_shown, text) != text)
        std::ignore = printBytes("\r\x1b[K" + text.toUtf8(), stderr);
}

} // namespace ty::cli
