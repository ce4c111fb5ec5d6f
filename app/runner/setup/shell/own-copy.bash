# Leads a script that names its project by the full path into the job's copy of it.
# shellcheck shell=bash disable=SC2154

_ty_assignment='^[A-Za-z_][A-Za-z_0-9]*=("[^"]*"|'"'[^']*'"'|[$][(][^)]*[)]|\\.|[^ "'"'"'])* +'
_ty_isolated_python='[ /]python[0-9.]*( -[bBdiOqsuvP]+)* -[bBdiOqsuvP]*[IE][bBdiOqsuvPIE]*m?$'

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
    local words=("$@") at name
    for ((at = 1; at < $#; at++)); do
        [[ " ${words[*]:0:at+1}" =~ $_ty_isolated_python ]] || continue
        # `-I` and `-E` would hide the hook too. Python gets the same isolation without them.
        for name in "${!PYTHON@}"; do
            [[ $name == PYTHONUNBUFFERED ]] || local -x "$name="
        done
        PYTHONPATH=$_TRAINYARD_PYTHON_HOOK
        [[ ${words[at]} != *I* ]] || local -x PYTHONSAFEPATH=1
        words[at]=${words[at]//I/s}
        words[at]=${words[at]//E/u}
    done
    _ty_run "${words[@]}"
}

# `PYTHONPATH=src python train.py` sets the variable for one program, and `python -I` ignores it. No trap can mend that.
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
