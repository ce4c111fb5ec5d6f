#include "app/runner/setup/AddedPackages.h"

#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/setup/Installer.h"
#include "app/runner/setup/Recipe.h"
#include "app/runner/setup/Redirection.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ty::runner {
namespace {

std::string requirementsOf(const run::Launch& launch)
{
    std::string text;
    for (const std::string& line : launch.packages.pip)
        text += line + '\n';
    // ModelArts installs this file without being asked.
    if (const std::string file = launch.ownFolder() + "/pip-requirements.txt"; sys::exists(file))
        text += "-r \"" + file + "\"\n";
    return text;
}

std::string ownCodeOf(const run::Launch& launch)
{
    std::string folders;
    if (launch.packages.recipe.empty())
        return folders;
    for (const std::string& folder :
         sys::plainLines(sys::readSmallFile(launch.packages.built() + "/local").value_or("")))
        folders += (folders.empty() ? "" : "\n") + (recipeFileOf(launch).parent_path() / folder).string();
    return folders;
}

} // namespace

void installAddedPackages(const run::Launch& launch)
{
    const run::Packages& packages = launch.packages;
    const std::string requirements = requirementsOf(launch);
    const std::string ownCode = ownCodeOf(launch);
    const bool sharesPython = !packages.recipe.empty() && sys::exists(packages.prefix() + "/bin/python");
    if (packages.folder.empty() || (requirements.empty() && !sharesPython))
        return;
    const std::string scratch = packages.folder + "/scratch";
    const std::string done = packages.added() + "/done";
    fs::create_directories(packages.folder);
    const sys::File lock = sys::File::open(packages.folder + "/lock", O_RDWR | O_CREAT);
    ::flock(lock.fd(), LOCK_EX);
    const std::string base = fs::weakly_canonical(packages.prefix());
    if (sys::readSmallFile(done) == base)
        return;
    sys::removeTree(scratch);
    fs::create_directories(scratch);
    const auto prepare = [&] {
        sys::setVariables({{"TARGET", packages.added()},
                           {"SCRATCH", scratch},
                           {"REQUIREMENTS", requirements},
                           {"LOCAL", ownCode},
                           {"TOOLS", launch.cacheFolder + "/.tools"}});
    };
    install({addScript, prepare, [](const std::string& line) { sys::writeAll(STDOUT_FILENO, line); }});
    sys::removeTree(scratch);
    if (!sys::writeAtomically(done, base))
        sys::throwLastError(done);
}

void activateAddedPackages(const run::Launch& launch)
{
    const std::string added = launch.packages.added();
    if (launch.packages.folder.empty() || !sys::exists(added + "/done"))
        return;
    sys::setVariable("_TRAINYARD_ADDED", asSearchEntry(added)); // For sitecustomize, and a built environment's pip.
    // Last, so that `python` and `pip` stay the environment's.
    sys::setVariable("PATH", sys::variable("PATH") + ':' + asSearchEntry(added + "/bin"));
}

} // namespace ty::runner
