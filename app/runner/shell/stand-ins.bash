# Functions that take the place of one command, where a trap before it is not enough. hooks.bash says when.
# shellcheck shell=bash disable=SC2016,SC2154,SC2234

_ty_stand_in='' _ty_debug_depth=0 _ty_debug_pid='' _ty_return_depth=0 _ty_return_pid=''
_ty_assignment='^[A-Za-z_][A-Za-z_0-9]*=("[^"]*"|'"'[^']*'"'|[$][(][^)]*[)]|\\.|[^ "'"'"'])* +'

# Defines a function for the next command alone. The arguments are the command's first word and the function's body.
_ty_stand_in_for() {
    ! declare -F "$1" >/dev/null && [[ $1 != *[!A-Za-z_0-9./+-]* && $SHELLOPTS != *posix* ]] || return 0
    _ty_stand_in=$1
    eval "function $1 { { $2 2>&9 9>&-; } 9>&2 2>/dev/null; }"
}

# Runs a program from a stand-in. If bash has forked for that, the program takes the fork's place, as `$!` expects.
_ty_run() {
    { local - && set +x; } 2>/dev/null
    ((BASHPID == _ty_pid)) || exec "$@"
    command "$@"
}

# A POSIX shell reads no hooks by itself. A helper keeps the name by which the runner knows it.
_ty_follow_sh() {
    local word=${BASH_COMMAND%% *} file=${BASH_COMMAND#sh } first=''
    file=${file%% *}
    [[ $file != *[!A-Za-z_0-9./-]* && -f $file ]] || return 0
    if [[ $word != sh ]]; then
        IFS= read -r -n 32 first <"$file" || :
        [[ -x $file && ($first == '#!/bin/sh' || $first == '#!/usr/bin/env sh') ]] || return 0
    fi
    ([[ $file =~ $_ty_helper ]]) || _ty_stand_in_for "$word" '_ty_run sh -c "$_ty_run_file" '"${first:+$word}"' "$@"'
}

# Stands in for `find`, which hides the exit code of a command that `-exec` runs and `;` ends.
_ty_find_and_note() {
    { local - && set +x; } 2>/dev/null
    local words=("$@") at
    local noting='"$@" && exit; code=$?; echo "$code $*" >>"$_TRAINYARD_SHELL/failed"; exit $code'
    for ((at = $# - 2; at >= 0; at--)); do
        [[ ${words[at]} == -exec || ${words[at]} == -execdir ]] || continue
        if [[ ${words[-1]} == ';' ]] && _ty_strict='' _ty_counts 1 "${words[*]:at+1}"; then
            words=("${words[@]:0:at+1}" sh -c "$noting" sh "${words[@]:at+1}")
        fi
        break
    done
    _ty_run find "${words[@]}"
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

# `PYTHONPATH=src python train.py` sets the variable for one program, where no trap can mend it.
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

# Whether the script's own DEBUG or RETURN trap would run here without our `set -T`. The arguments are the depth of
# calls and the process at which it was set.
_ty_reaches() {
    [[ $_ty_own_options == *T* ]] || ((${#BASH_SOURCE[@]} - 1 <= $1 && BASHPID == $2))
}

# Stands in for `trap`, and puts the script's DEBUG or RETURN trap behind ours.
_ty_chain_trap() {
    [[ $1 != -- ]] || shift
    local own=$1 signal depth=$((${#BASH_SOURCE[@]} - 2))
    shift
    [[ -n ${own#-} ]] || own=:
    for signal; do
        case $signal in
        DEBUG)
            _ty_debug_depth=$depth _ty_debug_pid=$BASHPID
            builtin trap "$_ty_debug_hook"$'\n''if { _ty_reaches "$_ty_debug_depth" "$_ty_debug_pid"; } 2>/dev/null; then '"$own"$'\nfi' DEBUG
            ;;
        RETURN)
            _ty_return_depth=$depth _ty_return_pid=$BASHPID
            builtin trap 'if { _ty_reaches "$_ty_return_depth" "$_ty_return_pid"; } 2>/dev/null; then
                _ty_return_depth=$((${#BASH_SOURCE[@]} - 1)); '"$own"$'\nfi\n'"$_ty_return_hook" RETURN
            ;;
        *) builtin trap -- "$own" "$signal" ;;
        esac
    done
}
