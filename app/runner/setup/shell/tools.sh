# shellcheck shell=bash
# Finds uv, pixi and a conda program. One that the user lacks is installed into $TOOLS, from their own package index.

# A line that the runner also shows as the job's progress.
step() { echo "==> $*"; }

fail() {
    echo "Error: $*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# Other jobs may look for the tool meanwhile, so it appears whole or not at all.
adopt_tool() {
    mkdir -p "$TOOLS/bin"
    cp "$2" "$TOOLS/bin/.$1.$$"
    mv "$TOOLS/bin/.$1.$$" "$TOOLS/bin/$1"
}

# conda and mamba are often shell functions, which leave the program's path in a variable.
find_conda() {
    for conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        has "$conda" && return 0
    done
    return 1
}

from_conda_forge() {
    step "Fetching $1"
    "$conda" create --prefix "$SCRATCH/$1" --channel conda-forge "$1"
    adopt_tool "$1" "$SCRATCH/$1/bin/$1"
}

# uv reads none of pip's settings, which name the only index that many machines can reach.
pass_index_to_uv() {
    local index=${PIP_INDEX_URL:-$(python3 -m pip config get global.index-url 2>/dev/null || true)}
    [[ -z $index || -n ${UV_INDEX_URL:-} ]] || export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}
}

need_uv() {
    pass_index_to_uv
    if has uv; then
        return
    elif find_conda; then
        from_conda_forge uv
    elif python3 -m pip --version >/dev/null 2>&1; then
        step "Fetching uv"
        python3 -m pip install --target "$SCRATCH/uv" uv
        adopt_tool uv "$SCRATCH/uv/bin/uv"
    else
        fail "none of uv, micromamba, conda and pip is installed. Install one of them"
    fi
}

# micromamba is not on PyPI, but rattler is, which installs from conda-forge.
need_conda() {
    find_conda && return
    need_uv
    step "Fetching micromamba"
    uv run --no-project --with py-rattler python -c '
import asyncio, os, sys, rattler
async def fetch():
    packages = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, sys.argv[1], show_progress=False)
asyncio.run(fetch())
os._exit(0)  # Its threads can crash an orderly exit.' "$SCRATCH/micromamba"
    adopt_tool micromamba "$SCRATCH/micromamba/bin/micromamba"
    conda=micromamba
}

need_pixi() {
    has pixi && return
    need_conda
    from_conda_forge pixi
}

set -eu
PATH=$PATH:$TOOLS/bin:$HOME/.local/bin:$HOME/.pixi/bin
export CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true CONDA_REGISTER_ENVS=false MAMBA_REGISTER_ENVS=false NO_COLOR=1
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore PIP_USE_PEP517=1
[[ -z ${PIP_FIND_LINKS:-} ]] || export UV_FIND_LINKS=${UV_FIND_LINKS:-${PIP_FIND_LINKS// /,}}
[[ -z ${PIP_EXTRA_INDEX_URL:-} ]] || export UV_EXTRA_INDEX_URL=${UV_EXTRA_INDEX_URL:-$PIP_EXTRA_INDEX_URL}
# As pip does, take the best version from any index, and trust the system's certificates.
export UV_INDEX_STRATEGY=${UV_INDEX_STRATEGY:-unsafe-best-match} UV_SYSTEM_CERTS=1
