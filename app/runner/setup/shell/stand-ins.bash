# Functions that take the place of one command, where a trap before it is not enough. hooks.bash says when.
# shellcheck shell=bash disable=SC2016,SC2154,SC2234

_ty_stand_in='' _ty_debug_depth=0 _ty_debug_pid='' _ty_return_depth=0 _ty_return_pid=''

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

# `sh` reads no hooks, so bash takes its place.
_ty_run_without_sh() {
    { local - && set +x; } 2>/dev/null
    local at=1
    while ((at <= $#)) && [[ ${!at} != sh && ${!at} != /bin/sh ]]; do
        at=$((at + 1))
    done
    _ty_run "${@:1:at-1}" "${_ty_as_sh[@]}" "${@:at+1}"
}

# The same for a script that would be run by `sh`.
_ty_follow_script() {
    local file=${1%% *} first=''
    [[ -f $file && -x $file ]] || return 0
    IFS= read -r -n 32 first <"$file" || :
    if [[ $first == '#!/bin/sh' || $first == '#!/usr/bin/env sh' || ($first != '#!'* && $file == *.sh) ]]; then
        _ty_stand_in_for "$file" "_ty_run_without_sh sh $file \"\$@\""
    fi
}

# Has bash run the recipes with these hooks, unless the Makefile has chosen another shell.
_ty_make() {
    { local - && set +x; } 2>/dev/null
    local text=''
    [[ ! -f Makefile ]] || text=$'\n'$(<Makefile)
    if [[ $text == *python* && " $* " != *' -'[Cf]* && ($text != *$'\nSHELL'* || $text == *$'\nSHELL'*bash*) ]]; then
        [[ $text == *$'\nSHELL'* ]] || set -- "SHELL=${_ty_as_sh[*]}" "$@"
        local -x _TRAINYARD_MAKE=yes
    fi
    _ty_run make "$@"
}

# A bare `exit` in a script's trap means the exit code before the trap, which bash forgets once our traps have run
# there. The argument is that code, and is returned.
_ty_stand_in_for_exit() {
    _ty_exit_code=$1
    # shellcheck disable=SC2317
    exit() {
        { local - && set +x; } 2>/dev/null
        [[ ${1-$_ty_exit_code} != 0 || $_ty_exit_code == 0 ]] || _ty_report
        builtin exit "${1-$_ty_exit_code}"
    }
    return "$1"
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

# Whether the script's own DEBUG or RETURN trap would run here without our `set -T`. The arguments are the depth of
# calls and the process at which it was set.
_ty_reaches() {
    [[ $_ty_own_options == *T* ]] || ((${#BASH_SOURCE[@]} - 1 <= $1 && BASHPID == $2))
}

# Stands in for `trap`, and puts the script's DEBUG, RETURN or ERR trap behind ours.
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
        ERR) builtin trap '{ _ty_stand_in_for_exit "$?" && :; } 2>/dev/null'$'\n'"$own"$'\n''unset -f exit' ERR ;;
        *) builtin trap -- "$own" "$signal" ;;
        esac
    done
}

# Progress bars ask for the terminal's size, and a job has no terminal.
stty() {
    if [[ $* == size && ! -t 0 ]]; then
        echo 24 120
    else
        command stty "$@"
    fi
}
