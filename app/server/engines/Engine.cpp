#include "app/server/engines/Engine.h"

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

} // namespace ty::server
