#include "ui/queue/PausedBanner.h"

#include "models/domain/Text.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {

QWidget* makePausedBanner(LiveServer& server)
{
    auto* banner = new Banner;
    const auto follow = [banner, &server, wasPaused = std::make_shared<bool>()] {
        const bool isPaused = server.info().machine.queuePaused;
        if (std::exchange(*wasPaused, isPaused) == isPaused)
            return;
        if (isPaused)
            banner->announce(Tr::tr("The queue of %1 is paused, so nothing that waits there starts.")
                                 .arg(server.isRemote() ? server.placeName() : Tr::tr("this computer")),
                             Ink::Warning);
        else
            banner->hide();
    };
    QObject::connect(&server, &LiveServer::machineChanged, banner, follow);
    return banner;
}

} // namespace ty::ui
