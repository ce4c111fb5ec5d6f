#include "app/server/engines/AttemptObservation.h"

namespace ty::server {

std::vector<run::Event> eventsIn(const std::string& lines)
{
    std::vector<run::Event> events;
    for (const QByteArray& line : QByteArray::fromStdString(lines).split('\n')) {
        if (std::optional<run::Event> event = run::parse<run::Event>(line.toStdString()))
            events.push_back(std::move(*event));
    }
    return events;
}

Reason stoppedBeforeStart()
{
    return {ReasonCode::Stopped, Tr::tr("Stopped on request, before it started.")};
}

Reason suspendedReason()
{
    return {ReasonCode::Paused, Tr::tr("Slurm has suspended it, and decides when it goes on.")};
}

Reason failureOf(const QString& task, const Reason& reason)
{
    const bool isEveryones = reason.code == ReasonCode::Rebooted || reason.code == ReasonCode::DataFailed
                             || reason.code == ReasonCode::PullFailed || reason.code == ReasonCode::BuildFailed;
    return {reason.code, isEveryones ? reason.text : task + ": " + reason.text};
}

} // namespace ty::server
