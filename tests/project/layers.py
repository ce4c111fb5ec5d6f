"""The layers of docs/architecture.md hold: who may include what, who may name an engine, and who writes a status."""

import re

from checkout import ROOT

BASE = ["models/core", "models/document", "models/domain"]
MODELS = [*BASE, "models/wire", "models/presentation", "models/results", "models/snapshot", "models/archive",
          "models/readers"]
CLIENT = [*MODELS, "models/client", "models/viewmodels"]
PLAIN_UI = [*MODELS, "ui/theme", "ui/widgets", "ui/forms", "ui/charts"]
BELOW_ENGINES = [*MODELS, "app/common", "app/server/host", "app/server/telemetry"]
# The first folder that a file lies in says what it may include.
MAY_INCLUDE = {
    "models/core": ["models/core"],
    "models/document": ["models/core", "models/document"],
    "models/domain": BASE,
    "models/archive": ["models/archive"],
    "models/readers": ["models/readers"],
    "models/client": [*MODELS, "models/client"],
    "models/viewmodels": CLIENT,
    "models": MODELS,
    "ui/theme": [*MODELS, "ui/theme"],
    "ui/widgets": [*MODELS, "ui/theme", "ui/widgets", "models/viewmodels/TextTable.h"],
    "ui/forms": PLAIN_UI,
    "ui/charts": [*PLAIN_UI, "models/viewmodels/curves/PlotLine.h"],
    "ui/pages": [*CLIENT, *PLAIN_UI, "ui/pages", "ui/shell/Preferences.h"],
    "ui": [*CLIENT, "ui"],
    "app/console": [*CLIENT, "ui", "app/console"],
    "app/cli": [*CLIENT, "app/cli"],
    "app/helper": [],
    "app/common": ["app/common"],
    "app/runner": ["app/common", "app/runner", "models/archive", "models/readers"],
    "app/server/host": BELOW_ENGINES,
    "app/server/scheduler": [*BASE, "app/server/scheduler"],
    "app/server/engines/EngineRegistry": [*BELOW_ENGINES, "app/server/engines", "app/server/library"],
    "app/server/engines": [*BELOW_ENGINES, "app/server/engines"],
    "app/server": [*MODELS, "app/common", "app/server"],
}
# Each is a pattern, the folders in which it is barred, the exceptions, and what the pattern means.
BARRED = [
    (r"#include <Q", ["app/common", "app/runner", "app/helper", "models/archive", "models/readers"], [], "uses Qt"),
    (r"#include <Q(Widget|Painter|Color|Icon|GuiApplication)>", ["models", "app/server", "app/cli"], [], "uses Qt Gui"),
    (r'#include "app/server/(api|http)/', ["app/server"], ["app/server/api", "app/server/http", "app/server/main.cpp",
                                                           "app/server/NetworkConfig"], "knows the HTTP layer"),
    (r'#include "app/server/engines/(local|slurm|kubernetes)/', ["app/server"],
     ["app/server/engines", "app/server/main.cpp", "app/server/api/v1/ClusterRoutes.cpp"], "knows an engine"),
    (r"EngineKind::(Slurm|Kubernetes)|isSlurm|isKubernetes", ["ui", "app/cli", "app/server", "models/client"],
     ["app/server/engines", "ui/pages/wizard/SchedulerSection", "app/cli/support/ItemOptions"], "names an engine"),
    (r"(current\(\)|attempt\w*|attempts\.\w+\(\))\.status = ", ["app/server"],
     ["app/server/jobs/lifecycle/Transition", "app/server/jobs/lifecycle/TaskTransitions"], "writes a status"),
    (r'<linux/|<(unistd|fcntl|termios)\.h>|<sys/|"/proc/|<QDBus',
     ["models/client", "models/viewmodels", "ui", "app/cli", "app/console"],
     ["models/client/platform", "app/console/platform"], "needs Linux"),
]


def lies_in(path, prefixes):
    return path.startswith(tuple(prefixes))


def faults_of(files):
    for path, text in files.items():
        allowed = next(allowed for folder, allowed in MAY_INCLUDE.items() if path.startswith(folder))
        for header in re.findall(r'^#include "(.+/.+)"', text, re.M):
            if not lies_in(header, allowed):
                yield f"{path} includes {header}"
        for pattern, folders, exceptions, meaning in BARRED:
            if lies_in(path, folders) and not lies_in(path, exceptions) and re.search(pattern, text):
                yield f"{path} {meaning}"


def main():
    files = {str(path.relative_to(ROOT)): path.read_text() for top in ("app", "models", "ui")
             for path in (ROOT / top).rglob("*") if path.suffix in (".cpp", ".h")}
    assert not (faults := list(faults_of(files))), "\n".join(faults)

    for path, line in [("ui/pages/jobs/JobsPage.cpp", '#include "app/server/storage/JobStore.h"'),
                       ("ui/widgets/Labels.cpp", '#include "models/client/api/Api.h"'),
                       ("app/server/engines/slurm/Poll.h", '#include "app/server/jobs/lifecycle/JobRepository.h"'),
                       ("app/server/engines/local/LocalTask.h", '#include "app/server/storage/JobStore.h"'),
                       ("app/server/jobs/submit/SubmitService.h", '#include "app/server/http/Exchange.h"'),
                       ("app/server/jobs/actions/JobService.cpp", "job.current().status = JobStatus::Failed;"),
                       ("ui/pages/queue/QueuePage.cpp", "engine == EngineKind::Slurm"),
                       ("app/common/system/File.h", "#include <QString>"),
                       ("models/viewmodels/jobs/JobSet.cpp", "#include <sys/inotify.h>")]:
        assert any(faults_of({path: f"{files[path]}\n{line}\n"})), f"{line} in {path} goes unnoticed"


main()
