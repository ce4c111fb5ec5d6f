# shellcheck shell=bash
# Installs packages into $TARGET, on top of the active Python, which stays as it is. It follows tools.sh.
# $LOCAL lists folders of the job's own code, and $REQUIREMENTS is the text of a requirements file.

python=$(command -v python3 || command -v python) || fail "the environment has no Python to add packages to"
rm -rf "$TARGET"

# A venv that also sees all that the environment has. So pip installs only what is missing, and removes nothing there.
"$python" -c '
import glob, os, site, sys, venv
target = sys.argv[1]
venv.create(target, symlinks=True)
packages = glob.glob(glob.escape(target) + "/lib/*/site-packages")[0]
os.symlink(os.path.relpath(packages, target), target + "/site")
with open(target + "/base", "wb") as file:
    file.write(os.fsencode(sys.prefix))
with open(packages + "/environment.pth", "w") as file:
    for folder in sys.path:
        if folder.endswith("-packages"):
            print("import site; site.addsitedir(%r)" % folder, file=file)' "$TARGET"

if [[ -n $LOCAL ]]; then
    step "Installing the job's own code"
    need_uv
    while read -r folder; do
        uv pip install --python "$TARGET/bin/python" --no-deps --editable "$folder"
    done <<<"$LOCAL"
fi

if [[ -n $REQUIREMENTS ]]; then
    step "Installing the added packages"
    # A path in it is relative to the job's folder.
    while read -r line; do
        if [[ $line =~ ^(-[rc])\ *([^/\ \"].*) ]]; then
            line="${BASH_REMATCH[1]} \"$PWD/${BASH_REMATCH[2]}\""
        fi
        echo "$line"
    done <<<"$REQUIREMENTS" >"$SCRATCH/requirements.txt"
    if "$TARGET/bin/python" -c 'import pip' 2>/dev/null; then
        "$TARGET/bin/python" -m pip install --progress-bar off --requirement "$SCRATCH/requirements.txt"
    else
        need_uv
        uv run --no-project --isolated --with pip python -m pip --python "$TARGET/bin/python" \
            install --progress-bar off --requirement "$SCRATCH/requirements.txt"
    fi
fi
