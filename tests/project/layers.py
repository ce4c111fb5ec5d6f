"""A file includes only what its CMake target links, and the targets keep the layers of docs/architecture.md."""

import graphlib
import re

from checkout import ROOT

# Nothing in the first folders may reach one of the second, however indirectly.
BARRED = [(["models", "ui", "app/console", "app/cli"], ["app/server", "app/runner"]),
          (["models", "app/server", "app/runner", "app/cli"], ["ui", "Qt6::Gui", "Qt6::Widgets", "Qt6::Svg"]),
          (["app/server"], ["models/client", "models/items"]),
          (["app/runner", "models/archive"], ["Qt6::Core", "Qt6::Network"]),
          (["app/helper"], ["app/runner", "models", "Qt6::Core"]),
          (["models/domain"], ["models/client", "models/curves", "models/items", "models/snapshot", "Qt6::Network"])]
# The parts of ui that every screen uses know no screen.
COMMON_UI = {"ui/theme": ["ui/theme"], "ui/widgets": ["ui/theme", "ui/widgets"],
             "ui/forms": ["ui/theme", "ui/widgets", "ui/forms"]}
LINUX_ONLY = re.compile(r'<linux/|<sys/(inotify|prctl|epoll|eventfd|signalfd)|"/proc/')


def lies_in(path, folders):
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)


def links_of(files):
    """For each target's folder, the folders and the libraries that it links."""
    folders, words = {}, {}
    for path, text in files.items():
        if found := re.search(r"trainyard_target\((\S+?)[\s)]", text):
            folder = path.removesuffix("/CMakeLists.txt")
            folders[found[1]] = folder
            words[folder] = set(re.findall(r"\bty_\w+|Qt6::\w+", text)) - {found[1]}
    return {folder: {folders.get(word, word) for word in linked} for folder, linked in words.items()}


def faults_of(files):
    links = links_of(files)
    reach = {}
    for target in graphlib.TopologicalSorter(links).static_order():  # It refuses a circle.
        reach[target] = {target}.union(*(reach[linked] for linked in links.get(target, [])))
    for folders, barred in BARRED:
        yield from (f"{target} links {other}" for target in links for other in reach[target]
                    if lies_in(target, folders) and lies_in(other, barred))

    def target_of(path):
        return max((folder for folder in links if lies_in(path, [folder])), key=len, default=None)

    for path, text in files.items():
        if not path.endswith((".cpp", ".h")):
            continue
        allowed = next((parts for folder, parts in COMMON_UI.items() if lies_in(path, [folder])), ["ui"])
        for header in re.findall(r'^#include "(.+/.+)"', text, re.M):
            if target_of(header) not in reach[target_of(path)] or lies_in(header, ["ui"]) > lies_in(header, allowed):
                yield f"{path} includes {header}"
        if lies_in(path, ["models", "ui"]) and LINUX_ONLY.search(text):
            yield f"{path} needs Linux"


def main():
    files = {str(path.relative_to(ROOT)): path.read_text() for top in ("app", "models", "ui")
             for path in (ROOT / top).rglob("*") if path.suffix in (".cpp", ".h", ".txt")}
    assert not (faults := list(faults_of(files))), "\n".join(faults)

    for path, line in [("ui/jobs/JobsPage.cpp", '#include "app/server/store/JobStore.h"'),
                       ("ui/widgets/Labels.cpp", '#include "ui/jobs/JobsPage.h"'),
                       ("app/server/queue/Scene.h", '#include "app/server/store/JobStore.h"'),
                       ("app/server/http/CMakeLists.txt", "Qt6::Gui"),
                       ("app/runner/system/CMakeLists.txt", "ty_domain"),
                       ("models/items/JobSet.cpp", "#include <sys/inotify.h>")]:
        assert any(faults_of(files | {path: f"{files[path]}\n{line}\n"})), f"{line} in {path} goes unnoticed"


main()
