#pragma once

#include "models/core/DataFolder.h"
#include "models/domain/job/Viewer.h"

namespace ty::server {

/// How a tool's pages name each other.
enum class ToolPaths {
    Relative, ///< It never sees the link's key.
    Base,     ///< It is told the link's path, and serves below that.
    Root,     ///< They start at `/`, so a cookie carries the key.
};
constexpr auto enumKeys(ToolPaths)
{
    return std::array{"relative", "base", "root"};
}

struct ToolRecipe {
    QString name;
    QString title;
    bool runsInJob = false;
    QString framework;
    QString folder;
    QString program;
    QString install;
    QString command;       ///< For a shell. Without one, the job itself listens.
    QString authorization; ///< The scheme under which it takes its own token. With one, it needs no private network.
    std::optional<ToolPaths> paths;
    QString readyAt;
    QString page;

    ViewerTool brief() const
    {
        return {name, title.isEmpty() ? name : title, runsInJob, command.isEmpty(), framework, folder};
    }
};

/// The built-in ones, and those of the user's `viewers.yaml`, which replace them by name.
Result<QList<ToolRecipe>> toolRecipes(const DataFolder& data);

} // namespace ty::server
