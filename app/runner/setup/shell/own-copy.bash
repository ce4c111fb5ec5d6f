# Leads a script that names its project by the full path into the job's copy of it.
# shellcheck shell=bash disable=SC2154

_ty_assignment='^[A-Za-z_][A-Za-z_0-9]*=("[^"]*"|'"'[^']*'"'|[$][(][^)]*[)]|\\.|[^ "'"'"'])* +'

# Sets _ty_place to the same file or folder in the copy, if that has one of its own. A home is not copied whole.
_ty_is_in_copy() {
    local origin=${TRAINYARD_CODE_ORIGIN-}
    [[ -n $origin && $1/ == "$origin"/* && $origin != "${HOME-}" && $origin != /tmp ]] || return 1
    _ty_place=$TRAINYARD_CODE_DIR${1#"$origin"}
    [[ -e $_ty_place && ! $_ty_place -ef $1 && $1/ != "$TRAINYARD_CODE_DIR"/* ]]
}

# After `cd ~/project`.
_ty_return_to_copy() {
    local from=${OLDPWD-}
    _ty_is_in_copy "$PWD" && builtin cd "$_ty_place" || return 0
    OLDPWD=$from
}

# For `bash ~/project/run.sh`. The arguments are the script's.
_ty_run_copy_of_script() {
    [[ -z ${BASH_EXECUTION_STRING+set} ]] && _ty_is_in_copy "$0" || return 0
    exec "$BASH" "-${-//[^euxB]/}" "$_ty_place" "$@"
}

# Python must still find the module that leads it to the job's copy when the script has set PYTHONPATH anew.
_ty_keep_python_hook() {
    [[ -n ${_TRAINYARD_PYTHON_HOOK-} && :${PYTHONPATH-}: != *":$_TRAINYARD_PYTHON_HOOK:"* ]] || return 0
    export PYTHONPATH=$_TRAINYARD_PYTHON_HOOK${PYTHONPATH:+:$PYTHONPATH}
}

_ty_run_with_python_hook() {
    { local - && set +x; } 2>/dev/null
    local -x PYTHONPATH=${PYTHONPATH-}
    _ty_keep_python_hook
    if [[ " $* " == *[\ /]env\ * ]]; then
        set -- "${@/#PYTHONPATH=/"PYTHONPATH=$_TRAINYARD_PYTHON_HOOK:"}"
    fi
    _ty_run "$@"
}

# `PYTHONPATH=src python train.py` sets the variable for one program, which no trap can mend.
_ty_follow_python_path() {
    local program
    [[ -n ${_TRAINYARD_PYTHON_HOOK-} ]] || return 0
    program=$(_ty_program_of "$1")
    if [[ $program == exec || $(type -t -- "$program") == file ]]; then
        _ty_stand_in_for "$program" "_ty_run_with_python_hook $program \"\$@\""
    fi
}

# Prints the first word after a command's assignments, or that of the variable which stands there.
_ty_program_of() {
    local rest=$1 name
    while [[ $rest =~ $_ty_assignment ]]; do
        rest=${rest:${#BASH_REMATCH[0]}}
    done
    if [[ $rest =~ $_ty_variable ]]; then
        name=${BASH_REMATCH[1]}
        rest=${!name-}
    fi
    printf '%s' "${rest%% *}"
}
