#pragma once

#include "app/common/protocol/Launch.h"

namespace ty::runner {

/// A job that runs `pip install -e .` or `uv sync` points the user's environment at its own copy. This points that at
/// the project, as the same command in a shell would have.
void pointInstallsAtProject(const run::Launch& launch);

/// `python -I` and `-E` ignore PYTHONPATH, and would import an editable install from the project itself. They do read
/// the `.pth` files of their environment. So while the job runs, each environment with such an install has one that
/// leads to the job's sitecustomize.py.
void addStartupFiles(const run::Launch& launch);
void removeStartupFiles(const run::Launch& launch);

} // namespace ty::runner
