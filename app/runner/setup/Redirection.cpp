#include "app/runner/setup/Redirection.h"

#include "app/common/system/Text.h"

#include <fcntl.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The same folder in the copy, if that has one of its own. An environment in the project is only linked.
std::string placeInCopy(const run::Launch& launch, const std::string& folder)
{
    if (!folder.starts_with('/'))
        return folder;
    std::error_code absent;
    const auto real = [&absent](const fs::path& path) { return fs::weakly_canonical(path, absent); };
    for (const fs::path& relative : {fs::path(folder).lexically_normal().lexically_relative(launch.codeOrigin),
                                     real(folder).lexically_relative(real(launch.codeOrigin))}) {
        const fs::path copy = (launch.ownFolder() / relative).lexically_normal();
        if (!relative.empty() && *relative.begin() != ".." && fs::exists(copy, absent)
            && !fs::equivalent(copy, folder, absent))
            return copy;
    }
    return folder;
}

void redirectSearchPath(const run::Launch& launch, const char* name)
{
    const std::string before = sys::variable(name);
    if (before.empty())
        return;
    std::string after;
    for (const std::string& folder : sys::split(before + ':', ':'))
        after += asSearchEntry(placeInCopy(launch, folder)) + ':';
    after.pop_back();
    sys::setVariable(name, after);
}

} // namespace

std::string asSearchEntry(const std::string& folder)
{
    if (folder.find(':') == std::string::npos)
        return folder;
    return sys::procPath(::getpid()) + "/fd/" + std::to_string(::open(folder.c_str(), O_PATH));
}

void redirectToCopy(const run::Launch& launch)
{
    if (launch.codeOrigin.empty())
        return;
    for (const char* name : {"PATH", "PYTHONPATH", "LD_LIBRARY_PATH"})
        redirectSearchPath(launch, name);
    sys::setVariable("TRAINYARD_CODE_DIR", launch.ownFolder());
    sys::setVariable("TRAINYARD_CODE_ORIGIN", launch.codeOrigin);

    // `uv run` would install the copy into the project's own environment, which is only linked.
    if (std::error_code absent; fs::is_symlink(launch.ownFolder() + "/.venv", absent))
        ::setenv("UV_NO_SYNC", "1", 0);
}

void installPythonHook(const run::Launch& launch, const run::RunFolder& folder)
{
    if (!launch.files.contains(run::pythonHookFile))
        return;
    const std::string hook = asSearchEntry((fs::path(folder.path) / run::pythonHookFile).parent_path());
    const std::string others = sys::variable("PYTHONPATH");
    sys::setVariable("PYTHONPATH", others.empty() ? hook : hook + ':' + others);
    sys::setVariable("_TRAINYARD_PYTHON_HOOK", hook); // For the shell's hooks.
}

} // namespace ty::runner
