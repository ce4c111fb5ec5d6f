#include "app/runner/setup/EditableInstalls.h"

#include "app/common/protocol/Snapshot.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <set>

namespace ty::runner {
namespace {

std::vector<fs::path> entriesIn(const fs::path& folder)
{
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), {}};
}

/// The job's own, those in the project, and the user's.
std::set<fs::path> environmentsOf(const run::Launch& launch)
{
    std::set<fs::path> prefixes{launch.environmentPath};
    for (const run::SnapshotEntry& entry : run::manifestOf(launch.codeSource)) {
        if (entry.linksToProject(launch.codeOrigin))
            prefixes.insert(entry.content);
    }
    for (const auto& [name, value] : launch.baseVariables) {
        if (name == "HOME")
            prefixes.insert(value + "/.local");
    }
    if (!launch.arguments.empty() && launch.arguments.front().starts_with('/'))
        prefixes.insert(fs::path(launch.arguments.front()).parent_path().parent_path());
    prefixes.erase("");
    return prefixes;
}

std::vector<fs::path> packageFoldersOf(const run::Launch& launch)
{
    std::vector<fs::path> folders;
    for (const fs::path& prefix : environmentsOf(launch)) {
        for (const fs::path& python : entriesIn(prefix / "lib")) {
            if (python.filename().native().starts_with("python"))
                folders.push_back(python / "site-packages");
        }
    }
    return folders;
}

/// The files in which an installer notes where an editable package is.
std::vector<fs::path> pointersIn(const fs::path& packages)
{
    std::vector<fs::path> files;
    for (const fs::path& entry : entriesIn(packages)) {
        const fs::path ending = entry.extension();
        if (ending == ".dist-info")
            files.push_back(entry / "direct_url.json");
        else if (ending == ".pth" || ending == ".egg-link"
                 || entry.filename().native().find("editable") != std::string::npos)
            files.push_back(entry);
    }
    return files;
}

bool pointsAtProject(const fs::path& packages, const run::Launch& launch)
{
    return std::ranges::any_of(pointersIn(packages), [&launch](const fs::path& file) {
        return sys::readSmallFile(file).value_or("").find(launch.codeOrigin) != std::string::npos;
    });
}

std::string startupFileOf(const run::Launch& launch)
{
    return "trainyard-" + launch.job + ".pth";
}

void replaceInFile(const fs::path& file, const std::string& from, const std::string& to)
{
    const std::string text = sys::readSmallFile(file).value_or("");
    if (text.find(from) == std::string::npos)
        return;
    const fs::perms mode = fs::status(file).permissions();
    if (sys::writeAtomically(file, sys::replaced(text, from, to)))
        fs::permissions(file, mode);
}

} // namespace

void pointInstallsAtProject(const run::Launch& launch)
{
    if (std::error_code absent; !fs::is_directory(launch.codeOrigin, absent))
        return;
    const std::set<std::string> spellings{launch.ownFolder(), fs::canonical(launch.ownFolder())};
    for (const fs::path& packages : packageFoldersOf(launch)) {
        for (const fs::path& file : pointersIn(packages)) {
            for (const std::string& copy : spellings)
                replaceInFile(file, copy, launch.codeOrigin);
        }
    }
}

void addStartupFiles(const run::Launch& launch)
{
    if (launch.codeOrigin.empty())
        return;
    // Outside a job the variable is not set, and the line does nothing.
    const std::string line = "import os, sys; hook = os.environ.get('_TRAINYARD_PYTHON_HOOK'); "
                             "hook and hook not in sys.path and sys.path.insert(0, hook)\n";
    for (const fs::path& packages : packageFoldersOf(launch)) {
        if (pointsAtProject(packages, launch))
            sys::writeAtomically(packages / startupFileOf(launch), line);
    }
}

void removeStartupFiles(const run::Launch& launch)
{
    std::error_code absent;
    for (const fs::path& packages : packageFoldersOf(launch))
        fs::remove(packages / startupFileOf(launch), absent);
}

} // namespace ty::runner
