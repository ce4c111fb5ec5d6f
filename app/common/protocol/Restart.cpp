#include "app/common/protocol/Restart.h"

namespace ty::run {

Launch nextLaunch(const RunFolder& folder, Launch launch, std::int64_t ranMs, std::int64_t heldMs)
{
    const RunFolder next = folder.inAttempt(launch.attempt + 1);
    const std::string attempt = std::to_string(++launch.attempt);
    launch.id = launch.job + '-' + attempt + '-' + launch.task;
    ++launch.marker;
    --launch.restartsLeft;
    const auto spend = [](std::int64_t& limit, std::int64_t used) {
        limit = limit > 0 ? std::max<std::int64_t>(limit - used, 1) : 0;
    };
    spend(launch.timeLimitMs, ranMs);
    spend(launch.costLimitMs, heldMs);
    for (auto& [name, value] : launch.variables) {
        if (name == "TRAINYARD_ATTEMPT")
            value = attempt;
        else if (value.starts_with(folder.path + '/'))
            value.replace(0, folder.path.size(), next.path);
    }
    for (Export& what : launch.exports) {
        if (what.from == folder.log())
            std::tie(what.from, what.as) = std::pair(next.log(), exportedLogName(launch.attempt, launch.task));
    }
    return launch;
}

std::string exportedLogName(int attempt, const std::string& task)
{
    return "attempt-" + std::to_string(attempt) + '-' + task + ".log";
}

} // namespace ty::run
