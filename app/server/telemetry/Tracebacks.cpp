#include "app/server/telemetry/Tracebacks.h"

#include <QRegularExpression>

namespace ty::server {
namespace {

bool beginsTraceback(const QString& line)
{
    // A syntax error in the main script has no heading.
    return line.endsWith("Traceback (most recent call last):") || line.startsWith("  File \"");
}

} // namespace

QStringList withoutPrefixes(QStringList lines)
{
    static const QRegularExpression prefix(R"(^\[rank\d+\]: ?|^ {2,}[|+] |^ {2,}\+[-+].*)");
    return lines.replaceInStrings(prefix, {});
}

std::optional<PrintedException> lastException(const QStringList& lines, bool ofSeveralRanks)
{
    std::optional<PrintedException> last;
    for (qsizetype i = 0; i < lines.size(); ++i) {
        if (!beginsTraceback(lines[i]))
            continue;
        const bool isIgnored = lines.value(i - 1).startsWith("Exception ignored");
        const bool hasCause = lines.value(i - 2).startsWith("The above exception was the direct cause");
        for (++i; i < lines.size() && (lines[i].isEmpty() || lines[i].startsWith(' '));)
            ++i;
        if (i == lines.size() || isIgnored || (last && lines[i].contains("ChildFailedError")))
            continue;
        PrintedException found{lines[i].trimmed(), hasCause && last ? last->causes << last->text : QStringList(), i};
        if (found.text.endsWith(':')) // The message starts on the next line.
            found.text += ' ' + lines.value(i + 1);
        if (!ofSeveralRanks || !last || !tellsOfLostPeer(found.text))
            last = found;
    }
    return last;
}

bool tellsOfLostPeer(const QString& line)
{
    static const QRegularExpression loss(
        "(?i)Connection (closed|reset) by|Connection(Reset|Aborted)Error|BrokenPipeError|Socket closed|"
        "Dist(Network|Store)Error(?!.*EADDRINUSE)|Rendezvous(Connection|Closed)Error|remote process "
        "exited|ncclRemoteError|Failed to recv|"
        "UnavailableError|PSUnavailable|Timed out waiting .* (recv|send) operation|Watchdog caught collective");
    return line.contains(loss);
}

} // namespace ty::server
