#include "app/cli/support/Prompt.h"

#include "app/cli/support/Output.h"
#include "models/client/platform/System.h"

#include <iostream>

namespace ty::cli {

bool isInteractive()
{
    return isTerminal(stdin);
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
    const TerminalMode silent(TerminalMode::Kind::NoEcho);
    return askLine(question);
}

void StatusLine::show(const QString& text)
{
    if (isTerminal(stderr) && std::exchange(m_shown, text) != text)
        std::ignore = printBytes("\r\x1b[K" + text.toUtf8(), stderr);
}

} // namespace ty::cli
