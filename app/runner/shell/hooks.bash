# Makes bash exit with the code of a failure that its script has not handled. Bash reads this file through BASH_ENV.
#
# The job's command is strict: any failure ends it. A script file runs as written, and only its exit code changes, if
# a training in it has failed.
#
# `set -e` is not used, since it overlooks pipelines and `&&`, allows no `code=$?`, and ends a script that saves after
# SIGTERM has ended its `sleep`.
# `pipefail` is not simply set, since it changes what runs: `yes | ./setup && python train.py` would not train.
# The runner puts _ty_helpers, the names of helper programs as a regular expression, before this text.
# shellcheck shell=bash disable=SC1111,SC2016,SC2119,SC2120,SC2154,SC2234

_ty_strict='' _ty_off='' _ty_depth=0 _ty_listing='' _ty_kills=''
_ty_last='' _ty_before='' _ty_newest='' _ty_jobs=()
_ty_code='' _ty_failed='' _ty_pending_code='' _ty_pending='' _ty_lent_pipefail='' _ty_is_cut_short=''

# What may stand before a command's program, and the programs that may be a training.
_ty_prefix='([A-Za-z_0-9]+=[^ ]* +|(nohup|setsid|env|time|nice|stdbuf|timeout|taskset|numactl)( +[-0-9][^ ]*)* +)*'
_ty_helper="^$_ty_prefix([^ ]*/|[^ ]*python[^ ]* +-m +)?($_ty_helpers)( |$)"
_ty_trainer='[^ =]*(python|train|torchrun|deepspeed|accelerate|mpirun|mpiexec|horovodrun|[.]py|[.]sh)[^ =/]*|[.]/[^ ]*'
_ty_trainer+='|"?[$][^ (][^ ]*|bash|sh|eval|srun|caffe|julia|Rscript|java|(uv|poetry|pixi|conda|docker|podman) run'
_ty_trainer="(^|[;&(|] *)$_ty_prefix($_ty_trainer)( |$)"

# These commands answer a question with their exit code.
_ty_is_question() {
    case ${1%% *} in
    '[' | '[[' | '(('* | test | let | read | false | grep | egrep | fgrep | pgrep | ls | cmp | diff) ;;
    command | which | type | hash | kill | pkill | nc | ping | mountpoint | nvidia-smi) ;;
    *) return 1 ;;
    esac
}

# Arguments: an exit code and its command. Runs in a subshell, so that the script keeps its BASH_REMATCH.
_ty_counts() (
    [[ -z $_ty_off && $1 != 0 && $1 != 141 && ! $2 =~ $_ty_helper ]] || exit 1
    ! _ty_is_question "$2" || exit 1
    case $1 in 129 | 130 | 137 | 143) [[ -z $_ty_kills ]] || exit 1 ;; esac
    [[ -n $_ty_strict || $2 =~ $_ty_trainer || $2 == wait\ * || $2 == '}' || $2 == 'done' || $1 == 13[479] ]]
)

_ty_fail() {
    if [[ -z $_ty_code ]]; then
        _ty_code=$1 _ty_failed=$2
    fi
}

# The script as bash prints it: one statement on each line, and each command spelled as in BASH_COMMAND.
_ty_list() {
    [[ -z $_ty_listing ]] || return 0
    _ty_listing=$(
        shopt -s extglob
        BASH_ENV='' "$BASH" -O extglob -n <<<"$_ty_text" && eval "_ty_body() { $_ty_text"$'\n}' && declare -f _ty_body
        echo .
    ) || :
}

# Finds the statement in which a text ends a pipeline, and sets `lead` and `rest` to what stands before and after it.
_ty_find() {
    local unread=$_ty_listing
    while [[ $unread == *"$1"* ]]; do
        lead=${unread%%"$1"*}
        unread=${unread:${#lead}+${#1}}
        lead=${lead##*$'\n'}
        rest=${unread%%$'\n'*}
        case $rest in '' | ';'* | ' && '* | ' || '* | ' )'* | ')'*) return 0 ;; esac
    done
    return 1
}

# Whether the statement that _ty_find has found looks at its own result, or the call of its function does.
_ty_is_handled() {
    local name pattern
    case " $lead" in *' if '* | *' elif '* | *' while '* | *' until '* | *' ! '*) return 0 ;; esac
    case $rest in *' || '* | *' && break'* | *' && continue'* | *' && exit'* | *' && return'*) return 0 ;; esac
    for name in "${FUNCNAME[@]}"; do
        [[ $name != _ty_* && $name != main && $name != source ]] || continue
        pattern="(if|while|until|!) ${name}[ ;]| $name( [^"$'\n'"]*)? \|\| "
        ([[ $_ty_listing =~ $pattern ]]) && return 0
    done
    return 1
}

# `python train.py | tee log`. The arguments are the exit codes of the pipeline's parts.
_ty_check_pipeline() {
    local lead='' rest='' parts index
    _ty_list
    if _ty_find "$_ty_before | $_ty_last"; then
        parts=$lead$_ty_before
    elif _ty_find " | $_ty_last"; then
        parts=$lead
    elif [[ $_ty_last == tee\ * && $_ty_listing != *" | $_ty_last "[\|\&]* ]]; then # From `eval` or `source`.
        lead='' rest='' parts=$_ty_before
    else
        return 0
    fi
    ! _ty_is_handled || return 0
    for ((index = $# - 1; index > 0; index--)); do
        lead=${parts##* | }
        [[ $lead == *\) ]] || lead=${lead##*'$('}
        lead=${lead#"${lead%%[! ]*}"}
        if _ty_counts "${!index}" "$lead"; then
            _ty_pending_code=${!index} _ty_pending=$lead
        fi
        parts=${parts% | *}
    done
}

# `python train.py && python test.py`, for which bash runs no ERR trap. Without a training on either side, or with an
# assignment after it, `&&` is only a condition.
_ty_check_list() {
    local lead='' rest='' next
    _ty_list
    _ty_find " $_ty_last" && [[ $rest == ' && '* ]] || return 0
    next=${rest# && }
    ([[ $_ty_last$rest =~ $_ty_trainer ]]) || return 0
    if [[ $next != *=* || $next == *' '* ]] && ! _ty_is_handled && _ty_counts "$1" "$_ty_last"; then
        _ty_pending_code=$1 _ty_pending=$_ty_last
    fi
}

# The ERR trap. Bash also runs it inside `$(...)`, even if the statement around that handles the failure.
_ty_on_error() {
    local lead='' rest=''
    [[ ${FUNCNAME[1]-} != _ty_* && ${FUNCNAME[1]-} != wait ]] || return 0
    if ((BASH_SUBSHELL > 0)); then
        _ty_list
        if _ty_find "$_ty_last" && _ty_is_handled; then
            return 0
        fi
    fi
    if [[ $_ty_last == wait* && ($1 == 138 || $1 == 140) ]]; then # SIGUSR1 or SIGUSR2 has run a trap.
        return 0
    fi
    # Only a training counts in a line that hides its errors, in `$(...)`, and in a sourced file such as conda's.
    local strict=$_ty_strict
    [[ $_ty_last != *'2> /dev/null'* && $_ty_last != *'&> /dev/null'* && $_ty_last != *'/dev/null 2>&1'* ]] || strict=''
    [[ $lead != *'$('* && $lead != *'`'* ]] || strict=''
    [[ ! -f ${BASH_SOURCE[1]-} || ${BASH_SOURCE[1]} == "$_ty_file" ]] || strict=''
    if [[ -n $strict && -z $_ty_off ]] || _ty_strict='' _ty_counts "$1" "$_ty_last"; then
        _ty_pending_code=$1 _ty_pending=$_ty_last
    fi
}

# Keeps the text of each background job under the id of its last process, by which `wait` knows it.
_ty_note_jobs() {
    local pid text
    while read -r pid text; do
        [[ -z $pid ]] || _ty_jobs[pid]=$text
    done <<<"$(
        pid='' text='' first='^\[[0-9]+\][-+ ] *([0-9]+) +(Exit [0-9]+|[^ ]+) +(.*)' further='^ +([0-9]+) [^|]*(\| .*)'
        while IFS= read -r line; do
            if [[ $line =~ $first ]]; then
                echo "$pid $text"
                pid=${BASH_REMATCH[1]} text=${BASH_REMATCH[3]}
            elif [[ $line =~ $further ]]; then
                pid=${BASH_REMATCH[1]} text+=" ${BASH_REMATCH[2]}"
            else
                text+=" $line"
            fi
        done <<<"$(jobs -l)"
        echo "$pid $text"
    )"
}

# Takes the exit codes of the background jobs that have ended, or with `all` waits for them. The runner follows those
# that outlive the shell. Returns the code of a `wait` that a signal has cut short.
_ty_collect() {
    local pid code options=$SHELLOPTS result=0
    set -o pipefail
    for pid in "${!_ty_jobs[@]}"; do
        if [[ $1 != all ]] && kill -0 "$pid"; then
            continue
        fi
        code=0
        builtin wait "$pid" || code=$?
        if ((code > 128)) && kill -0 "$pid"; then
            result=$code
            break
        fi
        if _ty_counts "$code" "${_ty_jobs[pid]}"; then
            _ty_fail "$code" "${_ty_jobs[pid]}"
        fi
        unset "_ty_jobs[pid]"
    done
    [[ $options == *pipefail* ]] || set +o pipefail
    return "$result"
}

# A bare `wait` would discard the exit codes. The script is in charge of a job that it names.
wait() {
    {
        local IFS=' ' word
        for word; do
            [[ $word == *[!0-9]* ]] || unset "_ty_jobs[word]"
        done
        (($# > 0)) || _ty_collect all || return
    } 2>/dev/null
    builtin wait "$@"
}

# From now on, a background job that a signal ends is no failure. The file tells the runner the same.
_ty_note_kill() {
    _ty_kills=yes
    : >>"$_TRAINYARD_SHELL/killed" || :
}

# The EXIT trap. The script's own follows it, and the exit code changes only after that.
_ty_on_exit() {
    local IFS=' '
    _ty_exit_code=$1
    [[ -z $_ty_pending ]] || _ty_fail "$_ty_pending_code" "$_ty_pending"
    _ty_collect ended
    trap - DEBUG
    [[ -z $_ty_kills ]] || trap : TERM # `trap 'kill 0' EXIT` is meant for the others.
    return "$1"
}

_ty_leave() {
    _ty_collect ended # Once more, since the runner never hears of a job that this shell reaps.
    [[ -n $_ty_code && ($_ty_exit_code == 0 || -n $_ty_is_cut_short) ]] || return 0
    echo "Trainyard: “${_ty_failed% &}” failed with exit code $_ty_code." >&9
    exit "$_ty_code"
}

# `exec` runs no EXIT trap, so the runner is told of a failure.
_ty_before_exec() {
    [[ -z $_ty_pending ]] || _ty_fail "$_ty_pending_code" "$_ty_pending"
    _ty_collect ended
    [[ -z $_ty_code ]] || echo "$_ty_code" >"$_TRAINYARD_SHELL/failed-before-exec" || :
}

# The argument is the script's own EXIT trap.
_ty_trap_exit() {
    # shellcheck disable=SC2064
    trap '{ _ty_on_exit "$?" && :; } 2>/dev/null'$'\n'"$1"$'\n''{ _ty_leave; } 9>&2 2>/dev/null' EXIT
}

# What fails after SIGTERM is part of stopping.
_ty_on_term() {
    _ty_off=yes _ty_pending=''
    return "$1"
}

# The script has set a trap, which may have replaced one of these hooks.
_ty_follow_trap() {
    eval "set -- $(trap -p EXIT)"
    [[ ${3-} == *_ty_on_exit* ]] || _ty_trap_exit "${3-}"
    eval "set -- $(trap -p TERM)"
    # shellcheck disable=SC2064
    [[ -z ${3-} || $3 == *_ty_on_term* ]] || trap '{ _ty_on_term "$?" && :; } 2>/dev/null'$'\n'"$3" TERM
    if [[ -n $_ty_strict && $_ty_last == *' ERR'* ]]; then
        set -e
    fi
}

# Whether the next command ends a pipeline whose PIPESTATUS no trap will see: one in the background, or in `eval`.
_ty_needs_pipefail() {
    [[ -n $_ty_has_pipes ]] || return 1
    _ty_list
    [[ $_ty_listing != *" | $_ty_last &"[!\&]* ]] || return 0
    [[ $_ty_last == tee\ * && $_ty_listing != *" | $_ty_last"[\;\)$'\n']* ]] \
        && [[ $_ty_listing != *" | $_ty_last "[\|\&\)]* ]] && _ty_counts 1 "$_ty_before"
}

# The DEBUG trap, which runs before each command. Fails if the shell must exit. The arguments are $?, PIPESTATUS, and
# $_, which keeps its value by coming last.
_ty_step() {
    [[ ${FUNCNAME[1]-} != _ty_* && ${FUNCNAME[1]-} != wait ]] || return 0
    local IFS=' '
    local codes="${*:2:$#-2}" options=$-
    set +u # Bash 4 allows no default for `$!`.
    local newest=$!
    [[ $options != *u* ]] || set -u
    if ((BASH_SUBSHELL != _ty_depth)); then
        _ty_depth=$BASH_SUBSHELL _ty_code='' _ty_pending='' _ty_jobs=() _ty_newest=$newest
        _ty_trap_exit ''
    elif [[ $codes == *[1-9]*' '* ]]; then
        # shellcheck disable=SC2086
        _ty_check_pipeline $codes
    elif [[ $1 != 0 ]] && ! _ty_is_question "$_ty_last"; then
        _ty_check_list "$1"
    fi
    if [[ $newest != "$_ty_newest" ]]; then
        _ty_newest=$newest
        _ty_note_jobs
    fi
    [[ $_ty_last != trap\ * ]] || _ty_follow_trap
    if [[ -n $_ty_lent_pipefail ]]; then
        _ty_lent_pipefail=''
        set +o pipefail
    fi
    case $BASH_COMMAND in "$_ty_last" | *_ty_* | 'builtin wait "$@"') return 0 ;; esac # Another trap is about to run.

    case $BASH_COMMAND in
    echo\ * | printf\ * | trap\ *'$?'*) ;;
    *'$?'* | *PIPESTATUS*) _ty_pending='' ;;
    'kill -0 '*) ;;
    kill\ * | pkill\ * | killall\ * | trap\ *kill*EXIT*) _ty_note_kill ;;
    disown*) _ty_jobs=() ;;
    exec\ [!0-9\<\>\&]*) _ty_before_exec ;;
    set\ +*e*) [[ $BASH_COMMAND == *pipefail ]] || _ty_off=yes ;;
    set\ -*e*) _ty_off='' ;;
    esac
    [[ -z $_ty_pending ]] || _ty_fail "$_ty_pending_code" "$_ty_pending"
    _ty_pending='' _ty_before=$_ty_last _ty_last=$BASH_COMMAND
    if [[ $SHELLOPTS != *pipefail* ]] && _ty_needs_pipefail; then
        _ty_lent_pipefail=yes
        set -o pipefail
    fi
    [[ -n $_ty_strict && -n $_ty_code && -z $_ty_off ]] || return 0
    _ty_is_cut_short=yes
    return 1
}

# Leaves alone what Python or a build tool starts, whose result is that program's business, and a command that bash
# can replace itself with.
_ty_is_wanted() {
    local parent='' word
    read -r parent <"/proc/$PPID/comm"
    case $parent in python* | pt_main* | make | gmake | cmake | ninja)
        BASH_ENV=${_TRAINYARD_BASH_ENV-}
        return 1
        ;;
    esac
    _ty_file=$0
    if [[ -n ${BASH_EXECUTION_STRING+set} ]]; then
        [[ -n $_ty_strict || $BASH_EXECUTION_STRING == *[\;\&\|\($'\n']* ]]
        return
    fi
    # An old bash sets $0 only after it has read this file.
    if [[ ${0##*/} == bash ]]; then
        while IFS= read -r -d '' word && [[ ${_ty_file##*/} == bash ]]; do
            [[ $word == -* ]] || _ty_file=$word
        done <"/proc/$$/cmdline"
    fi
    [[ -f $_ty_file && ($_ty_file != /* || $_ty_file == *.sh || $_ty_file == "$PWD"/*) ]]
}

if [[ -n ${_TRAINYARD_BASH_ENV-} && -r $_TRAINYARD_BASH_ENV ]]; then
    # shellcheck disable=SC1090
    . "$_TRAINYARD_BASH_ENV"
fi
if [[ -n ${_TRAINYARD_STRICT-} ]]; then
    unset _TRAINYARD_STRICT
    _ty_strict=yes
fi
if { _ty_is_wanted; } 2>/dev/null; then
    _ty_text=${BASH_EXECUTION_STRING-$(<"$_ty_file")} _ty_has_pipes=''
    [[ $_ty_text != *\|* ]] || _ty_has_pipes=yes
    set -ET
    _ty_trap_exit ''
    trap '{ _ty_on_error "$?" "$_"; } 2>/dev/null' ERR
    # A rank that dies of SIGTERM makes mpirun kill the others, which may be saving.
    [[ -z ${OMPI_COMM_WORLD_RANK-}${MPI_LOCALRANKID-} ]] || trap '{ _ty_collect all; } 2>/dev/null; exit 0' TERM
    # This one only makes the DEBUG trap run while a function's last PIPESTATUS stands.
    trap '{ : _ty_return "$_"; } 2>/dev/null' RETURN
    trap '{ _ty_step "$?" "${PIPESTATUS[@]-}" "$_"; } 2>/dev/null || exit "$_ty_code"' DEBUG
else
    unset -f wait
fi
