# What hooks.bash does, for a POSIX shell where there is no bash. That has no ERR or DEBUG trap, so the script's text decides what is safe
# to watch, and the usual training programs get a function that notes their failure.
#
# The runner puts _ty_helpers, the names of helper programs as a regular expression, before this text. The caller
# sets _ty_text to the script, and calls _ty_leave after it.
# shellcheck shell=sh disable=SC2154

_ty_notes=$_TRAINYARD_SHELL/failure-$$
[ ! -e "$_ty_notes" ] || : >"$_ty_notes" # An earlier shell had this id.

_ty_mentions() {
    printf '%s\n' "$_ty_text" | sed -e '/^ *#/d' -e :a -e '/\\$/N; s/\\\n//; ta' | grep -Eq "$1"
}

# A file, since the parts of a pipeline are subshells.
_ty_fail() {
    [ "$1" = 141 ] || [ -s "$_ty_notes" ] || echo "$1 $2" >"$_ty_notes"
}

# Python must still find the module that leads it to the job's copy when the script has set PYTHONPATH anew.
_ty_start() {
    case :${PYTHONPATH-}: in
    *"${_TRAINYARD_PYTHON_HOOK-}:"*) command "$@" ;;
    *) PYTHONPATH=$_TRAINYARD_PYTHON_HOOK${PYTHONPATH:+:$PYTHONPATH} command "$@" ;;
    esac
}

_ty_run() {
    _ty_start "$@" && return
    set -- "$?" "$1"
    _ty_fail "$1" "$2"
    return "$1"
}

# Takes the exit codes of the background jobs that have ended, or with `all` waits for them.
_ty_collect() {
    [ -n "$_ty_watches_jobs" ] || return 0
    jobs -p >"$_ty_notes.jobs"
    while read -r _ty_pid; do
        if [ "$1" != all ] && kill -0 "$_ty_pid" 2>/dev/null; then
            continue
        fi
        command wait "$_ty_pid" && continue
        _ty_code=$?
        if [ "$_ty_code" -gt 128 ] && kill -0 "$_ty_pid" 2>/dev/null; then
            return "$_ty_code"
        fi
        if [ "$_ty_code" = 127 ] && _ty_mentions '[^|][|][^|].*&'; then # dash does not know a pipeline by this id.
            continue
        fi
        _ty_fail "$_ty_code" "... &"
    done <"$_ty_notes.jobs"
}

wait() {
    [ $# != 0 ] || _ty_collect all || return
    command wait "$@"
}

# The argument is the script's exit code. Any other than 0 is for the script's caller to judge.
_ty_leave() {
    _ty_collect ended
    if [ "$1" = 0 ] && [ -s "$_ty_notes" ] && [ -z "${_TRAINYARD_EXCUSED-}" ]; then
        read -r _ty_failed <"$_ty_notes"
        printf '%s\n' "$_ty_failed" >>"$_TRAINYARD_SHELL/failed"
    fi
    exit "$1"
}

# The runner then takes no background process that a signal ends for a failure.
case $_ty_text in *'kill '*) : >>"$_TRAINYARD_SHELL/killed" ;; esac

_ty_programs='python python3 torchrun accelerate deepspeed mpirun'
if _ty_mentions PYTHONPATH= 2>/dev/null && ! _ty_mentions '[$]!|command -v'; then
    for _ty_program in $_ty_programs; do
        eval "$_ty_program() { _ty_start $_ty_program \"\$@\"; }"
    done
fi

_ty_watches_jobs=
if command -v sed >/dev/null && command -v grep >/dev/null && ! _ty_mentions '(=|\[ +)"?[$][?]|set [+]e'; then
    _ty_mentions "kill |wait +[\"\$%]|(^|[ /])($_ty_helpers) " || _ty_watches_jobs=yes
    for _ty_program in $_ty_programs; do
        # `$!` must stay the program's own id, and `command -v` its path.
        _ty_handled="(if|while|until|!|-v) [^;]*$_ty_program|$_ty_program [^;]*([|][|]|&& *break|-m ($_ty_helpers))"
        if _ty_mentions "$_ty_program " && ! _ty_mentions "[\$]!|$_ty_handled"; then
            eval "$_ty_program() { _ty_run $_ty_program \"\$@\"; }"
        fi
    done
fi
# tee reads to the end, so no part before it dies of SIGPIPE.
# shellcheck disable=SC3040
if [ -n "${_TRAINYARD_STRICT-}" ] && _ty_mentions '[|] *tee ' 2>/dev/null && (set -o pipefail) 2>/dev/null \
    && ! printf '%s\n' "$_ty_text" | sed 's/||//g; s/| *tee //g' | grep -q '|'; then
    set -o pipefail
fi
trap '_ty_leave "$?"' EXIT
if [ -n "${_TRAINYARD_STRICT-}" ]; then
    unset _TRAINYARD_STRICT
    # It would also end a script that keeps `$?` for later, expects a line to fail, or saves after SIGTERM.
    _ty_mentions '(=|\[ +)"?[$][?]|trap .*(TERM|15)|2> */dev/null' 2>/dev/null || set -e
fi
