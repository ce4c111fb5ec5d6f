# shellcheck shell=bash disable=SC2154
# Builds $TARGET/env from the file $RECIPE, in that file's folder. It follows tools.sh.
# $CUDA is the newest version that the machine's driver runs, or empty. $PROJECT is the top of the job's code.

prefix=$TARGET/env

make_venv() {
    need_uv
    step "Finding Python"
    uv venv "$prefix" && return
    # uv takes its Pythons from GitHub, which many machines cannot reach.
    local wanted
    wanted=$(sed -n 's/^\([0-9][0-9.]*\).*/=\1/p' .python-version 2>/dev/null ||
        sed -n "s/^requires-python *= *[\"']\(.*\)[\"'].*/\1/p" pyproject.toml 2>/dev/null | tr -d ' \r')
    find_conda || exit 1
    "$conda" create --prefix "$TARGET/python" --channel conda-forge "python$wanted"
    uv venv --python "$TARGET/python/bin/python" "$prefix"
}

from_pip_file() {
    make_venv
    step "Installing the packages"
    uv pip install --python "$prefix" "$@"
}

from_uv_lock() {
    make_venv
    step "Installing the packages"
    UV_PROJECT_ENVIRONMENT=$prefix uv sync --frozen --python "$prefix/bin/python"
}

from_conda_file() {
    # conda would build an empty environment, and the job would run with the system's Python.
    grep -Eq 'dependencies"? *:' "$RECIPE" || fail "it has no list named dependencies"
    need_conda
    pass_index_to_uv
    step "Installing the packages"
    CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA-$CUDA} "$conda" env create --prefix "$prefix" --file "$RECIPE"
    if [[ $RECIPE == "$TARGET"/* ]]; then # A ready recipe may end in a repair.
        (cd "$prefix" && sed -n 's/^# then: //p' "$RECIPE" | bash -e)
    fi
}

# pixi builds beside its manifest, so that is copied. Links stand in for the rest of its folder.
from_pixi_file() {
    need_pixi
    step "Installing the packages"
    local entry
    for entry in "$PWD"/*; do
        case ${entry##*/} in
        pixi.toml | pixi.lock) cp "$entry" "$TARGET" ;;
        env | local) ;;
        *) ln -s "$entry" "$TARGET" ;;
        esac
    done
    pixi install --manifest-path "$TARGET/pixi.toml"
    find "$TARGET" -maxdepth 1 -type l -delete
    ln -s .pixi/envs/default "$prefix"
}

# Later jobs must import their own code, not this job's. So what was installed from the project is taken out again,
# and listed in $TARGET/local for each job to install.
take_out_the_project() {
    [[ -x $prefix/bin/python ]] || return 0
    local names
    names=$("$prefix/bin/python" -c '
import glob, json, os, sys, sysconfig, urllib.parse
project, target = map(os.path.realpath, sys.argv[1:])
with open(target + "/local", "w") as local:
    for note in glob.glob(glob.escape(sysconfig.get_path("purelib")) + "/*.dist-info/direct_url.json"):
        origin = json.load(open(note))
        path = os.path.normpath(urllib.parse.unquote(urllib.parse.urlsplit(origin["url"]).path))
        if "dir_info" not in origin:
            continue
        path = os.path.realpath(path)
        if (path + "/").startswith(target + "/"):
            path = os.getcwd() + path[len(target):]
        if (path + "/").startswith(project + "/"):
            print(os.path.relpath(path), file=local)
            print(os.path.basename(os.path.dirname(note)).split("-")[0])' "$PROJECT" "$TARGET")
    [[ -n $names ]] || return 0
    need_uv
    xargs uv pip uninstall --python "$prefix/bin/python" <<<"$names"
}

case ${RECIPE##*/} in
uv.lock) from_uv_lock ;;
pixi.toml) from_pixi_file ;;
pyproject.toml)
    if grep -q '^\[build-system\]' "$RECIPE"; then
        from_pip_file --editable .
    else
        from_pip_file --requirements "$RECIPE"
    fi
    ;;
*.yml | *.yaml) from_conda_file ;;
*) from_pip_file --requirements "$RECIPE" ;;
esac
take_out_the_project
# uv leaves pip out, and a `pip` in the job would then be the system's. An index that lacks it is no reason to fail.
if [[ -e $prefix/pyvenv.cfg && ! -e $prefix/bin/pip ]]; then
    uv pip install --quiet --python "$prefix" pip 2>/dev/null || true
fi

# Jobs share this environment, so its pip works on the venv that each job has on top of it.
if [[ -x $prefix/bin/python ]]; then
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec "${_TRAINYARD_ADDED:-${0%%/*}/env}/bin/python" "$@"\n' >"$TARGET/python-of-job"
    chmod +x "$TARGET/python-of-job"
    printf '[global]\npython = %s\n' "$TARGET/python-of-job" >"$prefix/pip.conf"
fi
