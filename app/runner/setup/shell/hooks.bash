# Tells the runner of a failure that a script has not handled. Bash reads this file through BASH_ENV.
#
# The job's command is strict: any failure ends it. A script file runs as written and keeps its exit code. The notes
# are files in $_TRAINYARD_SHELL:
#   failed        The failures that shells have passed over, as "code command".
#   killed        A script has used `kill`, so a process that a signal ends is no failure.
#   finished-PID  That shell's script has ended well, though its EXIT trap may yet kill the shell.
#   traps-PID     Whether that shell's script has traps for EXIT and TERM, which decide when Stop reaches it.
#   passed-PID    The subshells of that shell that have failed, as "id code command", for it to judge.
#
# `set -e` is not used, since it overlooks pipelines and `&&`, allows no `code=$?`, and ends a script that saves after
# SIGTERM has ended its `sleep`.
# `pipefail` is not simply set, since it changes what runs: `yes | ./setup && python train.py` would not train.
# The runner puts two variables before this text: _ty_helpers, the names of helper programs as a regular expression,
# and _ty_as_sh, the words with which bash takes the place of `sh`. It also puts the other .bash files there.
# shellcheck shell=bash disable=SC2016,SC2119,SC2120,SC2154,SC2234

_ty_strict='' _ty_off='' _ty_depth=0 _ty_listing='' _ty_kills=''
_ty_last='' _ty_before='' _ty_newest='' _ty_jobs=()
_ty_code='' _ty_failed='' _ty_pending_code='' _ty_pending='' _ty_lent_pipefail=''
_ty_is_fatal='' _ty_is_judged='' _ty_retried_code='' _ty_retried='' _ty_claimed='' _ty_passed=() _ty_subshell=''
_ty_pid=$$ _ty_parent='' _ty_own_options=$- _ty_has_err_trap='' _ty_excuses='' _ty_is_unseen=''
_ty_debug_hook='{ _ty_step "$?" "${PIPESTATUS[@]-}" "$_"; } 2>/dev/null || exit "$_ty_code"'
# This one only makes the DEBUG trap run while a function's last PIPESTATUS stands.
_ty_return_hook='{ : _ty_return "$_"; } 2>/dev/null'

# What may stand before a command's program, and the programs that may be a training.
_ty_prefix='([A-Za-z_0-9]+=[^ ]* +|(nohup|setsid|env|time|nice|stdbuf|timeout|taskset|numactl)( +[-0-9][^ ]*)* +)*'
_ty_helper="^$_ty_prefix([^ ]*/|[^ ]*python[^ ]* +-m +)?($_ty_helpers)( |$)"
_ty_trainer='[^ =]*(python|train|torchrun|deepspeed|accelerate|mpirun|mpiexec|horovodrun|[.]py|[.]sh)[^ =/]*|[.]/[^ ]*'
_ty_trainer+='|"?[$][^ (][^ ]*|bash|sh|eval|srun|caffe|julia|Rscript|java|(uv|poetry|pixi|conda|docker|podman) run'
_ty_trainer="(^|[;&(|] *)$_ty_prefix((xargs|parallel|find) ([^;&|]* )?)?($_ty_trainer)( |$)"
_ty_variable='^"?[$][{]?([A-Za-z_][A-Za-z_0-9]*)[}]?"?( .*|$)'
# Python that only looks at what is installed.
_ty_probe='(pip[0-9.]* (list|show|freeze|check)| --version)( |[)]|$)|python[^ ]* -c .*(2> |&> )/dev/null|python[^ ]* -c .*/dev/null 2>&1'
# In a script file, so is a line of Python that imports something and prints or asserts, unless it has one of these words.
_ty_check='python[^ ]* -c .import [^;]*(.[)"]*$|; *(print|assert))' _ty_work='train|main|fit|run'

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
    [[ -z $_ty_off && $1 != 0 && $1 != 141 ]] || exit 1
    case $1 in 129 | 130 | 137 | 143) [[ ! -e $_TRAINYARD_SHELL/killed ]] || exit 1 ;; esac
    if [[ $2 =~ $_ty_variable ]]; then # A variable that names one of the system's programs is that program.
        _ty_name=${BASH_REMATCH[1]}
        _ty_name=${!_ty_name-}
        _ty_name=${_ty_name#/usr/bin/}
        [[ ${_ty_name%% *} == */* || -z $_ty_name${BASH_REMATCH[2]} ]] || set -- "$1" "$_ty_name${BASH_REMATCH[2]}"
    fi
    [[ ! $2 =~ $_ty_helper && ($1 == 13[479] || ! $2 =~ $_ty_probe) ]] || exit 1
    ! _ty_is_question "$2" || exit 1
    [[ -n $_ty_strict || $1 == 13[479] || ! $2 =~ $_ty_check || $2 =~ $_ty_work ]] || exit 1
    [[ -n $_ty_strict || $2 =~ $_ty_trainer || $2 == wait\ * || $1 == 13[479] ]]
)

_ty_fail() {
    if [[ -z $_ty_code ]]; then
        _ty_code=$1 _ty_failed=${2% &}
    fi
}

# The pending failure was not handled. The argument says whether it ends a strict shell.
_ty_settle() {
    [[ -n $_ty_pending ]] || return 0
    _ty_fail "$_ty_pending_code" "$_ty_pending"
    _ty_pending='' _ty_is_fatal=${1:-$_ty_is_fatal}
}

_ty_report() {
    [[ -z $_ty_code || (-n ${_TRAINYARD_EXCUSED-} && -z $_ty_excuses) ]] || printf '%s\n' "$_ty_code ${_ty_failed//$'\n'/ }" >>"$_TRAINYARD_SHELL/failed" || :
}

# The arguments are the exit code of this subshell, and the command that has failed.
_ty_tell_parent() {
    printf '%s\n' "$BASHPID $1 ${2//$'\n'/ }" >>"$_TRAINYARD_SHELL/passed-$_ty_parent" || :
}

# Sets _ty_subshell to "code command" if a subshell has just failed. The command is empty unless it counts.
_ty_hear_subshells() {
    local file=$_TRAINYARD_SHELL/passed-$_ty_pid pid code text
    [[ -s $file ]] || return 0
    while IFS=' ' read -r pid code text; do
        [[ -z $text ]] || _ty_passed[pid]=$text
        [[ -n $_ty_subshell && -z $text ]] || _ty_subshell="$code $text"
    done <"$file"
    : >|"$file" || :
}

# Makes the failed subshell's command the pending failure, if the subshell has ended with this code.
_ty_blame_subshell() {
    [[ $_ty_subshell == "$1 "?* && -z $_ty_off ]] || return 1
    _ty_pending_code=$1 _ty_pending=${_ty_subshell#* }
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

# Finds the statement in which a text ends a pipeline. Sets `lead` and `rest` to what stands before and after it, and
# `following` to the next line.
_ty_find() {
    local unread=$_ty_listing
    while [[ $unread == *"$1"* ]]; do
        lead=${unread%%"$1"*}
        unread=${unread:${#lead}+${#1}}
        lead=${lead##*$'\n'}
        rest=${unread%%$'\n'*}
        following=${unread:${#rest}+1}
        following=${following%%$'\n'*}
        following=${following#"${following%%[! ]*}"}
        [[ $1 != *' | while' ]] || return 0
        case $rest in '' | ';'* | ' && '* | ' || '* | ' )'* | ')'*) return 0 ;; esac
    done
    return 1
}

# Whether the statement that _ty_find has found looks at its own result, or what it is the end of does. A function
# that goes on after a failure hides it from its caller, which is fine only with `|| true`.
_ty_is_handled() {
    local name pattern goes_on=''
    case " $lead" in *' if '* | *' elif '* | *' while '* | *' until '* | *' ! '*) return 0 ;; esac
    case $rest in *' || '* | *' && break'* | *' && continue'* | *' && exit'* | *' && return'*) return 0 ;; esac
    case $following in
    '}'*' || '* | 'done'*' || '* | 'fi'*' || '* | *' ) || '*) return 0 ;;
    '}'* | 'done'* | 'fi' | 'fi;' | 'else' | ';;' | return* | exit*) ;;
    *) goes_on=yes ;;
    esac
    for name in "${FUNCNAME[@]}"; do
        [[ $name != _ty_* && $name != source ]] || continue
        pattern=" $name( [^"$'\n'"]*)? \|\| "
        [[ -n $goes_on ]] && pattern+='(true|:)' || pattern+="|(if|while|until|!) ${name}[ ;]"
        ([[ $_ty_listing =~ $pattern ]]) && return 0
    done
    return 1
}

# `python train.py | tee log`. The arguments are the exit codes of the pipeline's parts.
_ty_check_pipeline() {
    local lead='' rest='' following='' parts index
    _ty_list
    if _ty_find "$_ty_before | $_ty_last"; then
        parts=$lead$_ty_before
    elif _ty_find " | $_ty_last"; then
        parts=$lead
    elif [[ $_ty_last == tee\ * && $_ty_listing != *" | $_ty_last "[\|\&]* ]]; then # From `eval` or `source`.
        lead='' rest='' parts=$_ty_before
    elif _ty_find "$_ty_last | "'while'; then
        parts=$lead$_ty_last
    else
        return 0
    fi
    # Without pipefail a check sees only the last part's code, so it has handled nothing.
    if [[ ${!#} == 0 && $SHELLOPTS != *pipefail* && $rest != ' || true'* && $rest != ' || :'* && $lead != *'! '* ]]; then
        _ty_is_unseen=yes
    elif _ty_is_handled; then
        return 0
    fi
    for ((index = $# - 1; index > 0; index--)); do
        lead=${parts##* | }
        [[ $lead == *\) ]] || lead=${lead##*'$('}
        lead=${lead#"${lead%%[! ]*}"}
        case $lead in if\ * | elif\ * | while\ * | until\ *) lead=${lead#* } ;; esac
        # Python ends with 120 when the reader of its output has gone.
        if [[ ${!index} != 120 ]] && ! _ty_blame_subshell "${!index}" && _ty_counts "${!index}" "$lead"; then
            _ty_pending_code=${!index} _ty_pending=$lead
        fi
        parts=${parts% | *}
    done
}

# A failure for which our ERR trap does not run: in `python train.py && python test.py`, in a function whose call is a
# condition, or in a script with an ERR trap of its own. Without a training on either side, or with an assignment after
# it, `&&` is only a condition.
_ty_check_command() {
    local lead='' rest='' following='' next strict=''
    _ty_list
    _ty_find " $_ty_last" || return 0
    [[ $_ty_subshell != "$1 "* || $_ty_last == *'$('* ]] || return 0 # The code is that of a later `( ... )`.
    if [[ $rest == ' && break'* && $rest != *' || '* ]]; then
        ! _ty_strict='' _ty_counts "$1" "$_ty_last" || _ty_retried_code=$1 _ty_retried=$_ty_last
    elif [[ $rest == ' && '* ]]; then
        next=${rest# && } strict=$_ty_strict
        [[ $next != *=* || $next == *' '* ]] && ([[ $_ty_last$rest =~ $_ty_trainer ]]) || return 0
    elif [[ -z $_ty_has_err_trap && -z $_ty_parent && $_ty_listing != *" ${FUNCNAME[3]-} () "* ]]; then
        return 0
    fi
    if ! _ty_is_handled && _ty_strict=$strict _ty_counts "$1" "$_ty_last"; then
        _ty_pending_code=$1 _ty_pending=$_ty_last
    fi
}

# Looks at the command that has just ended, once. The arguments are $? and PIPESTATUS.
_ty_judge() {
    local code=$1
    shift
    [[ -z $_ty_is_judged ]] || return 0
    _ty_is_unseen=''
    _ty_hear_subshells
    [[ $code != 0 || $_ty_last != "$_ty_retried" ]] || _ty_retried=''
    if [[ $* == *[1-9]*' '* ]]; then
        _ty_check_pipeline "$@"
    elif [[ $code == 0 ]]; then
        case $_ty_last in # These hide the exit code of `$(...)`.
        local\ *'$('* | export\ *'$('* | declare\ *'$('* | readonly\ *'$('*) _ty_blame_subshell "${_ty_subshell%% *}" || : ;;
        esac
        return 0
    elif [[ -z $_ty_pending ]] && ! _ty_is_question "$_ty_last"; then
        _ty_check_command "$code"
    fi
    _ty_is_judged=yes
}

# Whether any failure of the last command ends the job's command. Otherwise only a training's does: in a line that
# hides its errors, counts or reads, in `$(...)`, and in a sourced file such as conda's.
_ty_is_strict_about_last() {
    [[ -n $_ty_strict && -z $_ty_off && $lead != *'$('* && $lead != *'`'* ]] || return 1
    [[ ! -f ${BASH_SOURCE[2]-} || ${BASH_SOURCE[2]} == "$_ty_file" ]] || return 1
    case $_ty_last in
    *'2> /dev/null'* | *'&> /dev/null'* | *'/dev/null 2>&1'* | *'=$(grep '* | *'="$(grep '*) return 1 ;;
    '(('* | let\ * | read\ * | IFS=*\ read\ *) return 1 ;;
    esac
}

# The ERR trap. Bash also runs it inside `$(...)`, even if the statement around that handles the failure.
_ty_on_error() {
    local lead='' rest='' following=''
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
    _ty_hear_subshells
    ! _ty_blame_subshell "$1" || return 0
    [[ $_ty_subshell != "$1 " || $_ty_last == *'$('* || -n $_ty_strict ]] || return 0
    if _ty_is_strict_about_last || _ty_strict='' _ty_counts "$1" "$_ty_last"; then
        _ty_pending_code=$1 _ty_pending=$_ty_last
    elif [[ -n $_ty_lent_pipefail ]] && _ty_counts "$1" "$_ty_before"; then
        _ty_pending_code=$1 _ty_pending=$_ty_before
    fi
    # A loop in a pipeline runs no trap after its last command.
    [[ -z $_ty_parent || -z $_ty_pending ]] || _ty_tell_parent "$1" "$_ty_pending"
}

# Whether the script does more with this variable than to print it.
_ty_acts_on() (
    _ty_list
    [[ $_ty_listing == *"$1="* ]] || exit 0 # It is from another file.
    pattern="([$][{]?|[(][(].*)$1([^A-Za-z_0-9]|$)" printing='^ *(echo|printf) [^|&]*(&[0-9][^|&]*)?([|] tee [^|&]*)?$'
    while IFS= read -r line; do
        [[ ! $line =~ $pattern || $line =~ $printing ]] || exit 0
    done <<<"$_ty_listing"
    exit 1
)

# The next command reads the exit code. That handles a failure, unless it is a training's and only gets printed.
_ty_note_reading() {
    local name=${BASH_COMMAND%%=*}
    [[ -z $_ty_is_unseen || $BASH_COMMAND == *PIPESTATUS* ]] || return 0
    if [[ -n $_ty_pending && $BASH_COMMAND == *=* && $BASH_COMMAND != *' '*' '* ]] \
        && _ty_strict='' _ty_counts "$_ty_pending_code" "$_ty_pending" && ! _ty_acts_on "${name##* }"; then
        _ty_settle ''
    fi
    _ty_pending=''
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
        _ty_hear_subshells
        if [[ $_ty_claimed == *" $code "* ]]; then
            _ty_claimed=${_ty_claimed/ $code /}
        elif _ty_counts "$code" "${_ty_passed[pid]-${_ty_jobs[pid]}}"; then
            _ty_fail "$code" "${_ty_passed[pid]-${_ty_jobs[pid]}}"
            _ty_is_fatal=yes
        fi
        unset "_ty_jobs[pid]"
    done
    [[ $options == *pipefail* ]] || set +o pipefail
    return "$result"
}

# A bare `wait` would discard the exit codes. The script is in charge of a job that it names, or that `-n` gives it.
wait() {
    {
        local - && set +x
        local _ty_word
        for _ty_word; do
            [[ $_ty_word == *[!0-9]* ]] || unset "_ty_jobs[_ty_word]"
        done
        (($# > 0)) || _ty_collect all || return
    } 2>/dev/null
    builtin wait "$@" && return
    _ty_word=$?
    [[ $1 != [-%]* ]] || _ty_claimed+=" $_ty_word "
    return "$_ty_word"
}

_ty_note_kill() {
    _ty_kills=yes
    : >>"$_TRAINYARD_SHELL/killed" || :
}

_ty_conclude() {
    _ty_settle ''
    [[ -z $_ty_retried ]] || _ty_fail "$_ty_retried_code" "$_ty_retried"
    _ty_collect ended
}

# The EXIT trap, which the script's own follows. An exit code other than 0 is for the shell's caller to judge.
_ty_on_exit() {
    local IFS=' '
    _ty_stand_in_for_exit "$1" || :
    _ty_conclude
    [[ $(trap -p DEBUG) != *_ty_step* ]] || trap - DEBUG
    if [[ $1 != 0 && -n $_ty_parent ]]; then
        _ty_tell_parent "$1" "$_ty_failed"
    elif [[ $1 == 0 ]]; then
        _ty_report
    fi
    if [[ -n $_ty_kills ]]; then # `trap 'kill 0' EXIT` is meant for the others.
        trap : TERM
        [[ $1 != 0 || -n $_ty_parent ]] || : >>"$_TRAINYARD_SHELL/finished-$$" || :
    fi
    return "$1"
}

# Once more, since the runner never hears of a job that this shell reaps.
_ty_leave() {
    [[ -z $_ty_code && $_ty_exit_code == 0 ]] || return 0
    _ty_collect ended
    _ty_report
}

# The argument is the script's own EXIT trap.
_ty_trap_exit() {
    # shellcheck disable=SC2064
    trap '{ _ty_on_exit "$?" && :; } 2>/dev/null'$'\n'"$1"$'\n''{ _ty_leave; } 2>/dev/null' EXIT
}

# What fails after SIGTERM is part of stopping.
_ty_on_term() {
    _ty_off=yes _ty_pending=''
    return "$1"
}

# The script is about to set a trap. The option that takes our ERR trap into functions and subshells would take the
# script's there too, so it goes unless the script has asked for it.
_ty_make_way() {
    local signals=" ${BASH_COMMAND##*[\'\"]} "
    if [[ $signals == *' '[Ee][Rr][Rr]' '* ]]; then
        _ty_has_err_trap=yes
        [[ $_ty_own_options == *E* ]] || set +E
    fi
    if [[ ($signals == *' RETURN '* || $signals == *' DEBUG '* || $signals == *' ERR '*) && $BASH_COMMAND == 'trap '*' '* ]]; then
        [[ $BASH_COMMAND == 'trap -p'* ]] || _ty_stand_in_for trap '_ty_chain_trap "$@"'
    fi
}

# The script has set a trap, which may have replaced one of these hooks.
_ty_follow_trap() {
    local own=''
    eval "set -- $(trap -p EXIT)"
    [[ ${3-} == *_ty_on_exit* ]] || _ty_trap_exit "${3-}"
    [[ -z ${3-} || $3 == *$'null\n\n{ _ty_leave'* ]] || own=EXIT
    eval "set -- $(trap -p TERM)"
    # shellcheck disable=SC2064
    [[ -z ${3-} || $3 == *_ty_on_term* ]] || trap '{ _ty_on_term "$?" && :; } 2>/dev/null'$'\n'"$3" TERM
    # A trap that signals the whole group would end the workers of a training that is saving, so it comes last too.
    if [[ ${3-} == *'kill 0'* || ${3-} == *' -$$'* ]]; then
        own=EXIT
    elif [[ -n ${3-} ]]; then
        own+=' TERM'
    fi
    echo "$own" >|"$_TRAINYARD_SHELL/traps-$BASHPID" || :
}

# `bash inner.sh || true` also excuses the trainings that inner.sh passes over.
_ty_excuse_script() {
    local lead='' rest='' following=''
    [[ $_ty_text == *'||'* && -z ${_TRAINYARD_EXCUSED-} ]] || return 0
    _ty_list
    _ty_find " $1" && [[ $rest == ' || '* && $rest != *exit* && $rest != *return* && $rest != ' || {'* ]] || return 0
    _ty_excuses=yes
    export _TRAINYARD_EXCUSED=yes
}

# Whether the next command ends a pipeline whose PIPESTATUS no trap will see: one in the background, in `eval`, or
# at the end of a loop that is itself in a pipeline.
_ty_needs_pipefail() {
    [[ -n $_ty_has_pipes ]] || return 1
    _ty_list
    [[ $_ty_listing != *" | $_ty_last &"[!\&]* ]] || return 0
    [[ -z $_ty_parent ]] || ! ([[ $_ty_listing =~ " | $_ty_last;"$'\n'\ *(done|fi)[^$'\n']*\ \|\  ]]) || return 0
    [[ $_ty_last == tee\ * && $_ty_listing != *" | $_ty_last"[\;\)$'\n']* ]] \
        && [[ $_ty_listing != *" | $_ty_last "[\|\&\)]* ]] && _ty_counts 1 "$_ty_before"
}

# What the next command means for the hooks.
_ty_prepare() {
    case $BASH_COMMAND in
    *PYTHONPATH=*\ *) _ty_follow_python_path "$BASH_COMMAND" ;;
    esac
    case $BASH_COMMAND in
    trap\ *kill*EXIT*) _ty_note_kill && _ty_make_way ;;
    trap\ *) _ty_make_way ;;
    echo\ * | printf\ * | 'kill -0 '*) ;;
    *'$?'* | *PIPESTATUS*) _ty_note_reading ;;
    kill\ * | pkill\ * | killall\ *) _ty_note_kill ;;
    disown*) _ty_jobs=() ;;
    exec\ [!0-9\<\>\&]*) _ty_conclude && _ty_report ;; # It runs no EXIT trap.
    find\ *-exec*) _ty_stand_in_for find '_ty_find_and_note "$@"' ;;
    make | make\ *) _ty_stand_in_for make '_ty_make "$@"' ;;
    bash\ *) _ty_excuse_script "$BASH_COMMAND" ;;
    sh\ * | /bin/sh\ * | nohup\ sh\ * | setsid\ sh\ * | setsid\ nohup\ sh\ *)
        _ty_excuse_script "$BASH_COMMAND"
        _ty_stand_in_for "${BASH_COMMAND%% *}" "_ty_run_without_sh ${BASH_COMMAND%% *} \"\$@\""
        ;;
    ./* | /* | [a-z]*/*.sh*) _ty_excuse_script "$BASH_COMMAND" && _ty_follow_script "$BASH_COMMAND" ;;
    set\ +*e*) [[ $BASH_COMMAND == *pipefail ]] || _ty_off=yes ;;
    set\ -*)
        [[ $BASH_COMMAND != *e* ]] || _ty_off=''
        [[ $BASH_COMMAND == 'set -- '* ]] || _ty_own_options+=$BASH_COMMAND
        _ty_own_options=${_ty_own_options//errtrace/E}
        _ty_own_options=${_ty_own_options//functrace/T}
        ;;
    esac
}

# The DEBUG trap, which runs before each command. Fails if the shell must exit. The arguments are $?, PIPESTATUS, and
# $_, which keeps its value by coming last.
_ty_step() {
    [[ ${FUNCNAME[1]-} != _ty_* && ${FUNCNAME[1]-} != wait && ${FUNCNAME[1]-} != "${_ty_stand_in:-.}" ]] || return 0
    local IFS=' ' options=$-
    set +u # Bash 4 allows no default for `$!`.
    local newest=$!
    [[ $options != *u* ]] || set -u
    if ((BASH_SUBSHELL != _ty_depth)); then
        _ty_depth=$BASH_SUBSHELL _ty_parent=$_ty_pid _ty_pid=$BASHPID _ty_jobs=() _ty_newest=$newest _ty_last=''
        _ty_code='' _ty_failed='' _ty_pending='' _ty_retried='' _ty_is_fatal=''
        _ty_trap_exit ''
    else
        _ty_judge "${@:1:$#-1}"
    fi
    if [[ $newest != "$_ty_newest" ]]; then
        _ty_newest=$newest
        _ty_note_jobs
    fi
    [[ $_ty_last != trap\ * ]] || _ty_follow_trap
    [[ $_ty_last != cd\ * && $_ty_last != pushd\ * ]] || _ty_return_to_copy
    [[ $_ty_last != *PYTHONPATH* ]] || _ty_keep_python_hook
    if [[ -n $_ty_lent_pipefail ]]; then
        _ty_lent_pipefail=''
        set +o pipefail
    fi
    case $BASH_COMMAND in "$_ty_last" | *_ty_* | 'builtin wait "$@"' | 'command "$@"') return 0 ;; esac # Another trap is about to run.

    [[ -z $_ty_stand_in ]] || unset -f "$_ty_stand_in"
    [[ -z $_ty_excuses ]] || unset _TRAINYARD_EXCUSED
    _ty_stand_in='' _ty_excuses=''
    _ty_prepare
    if [[ -n $_ty_pending ]]; then
        _ty_settle yes
        # A loop in a pipeline runs no EXIT trap, so a subshell that goes on reports at once.
        [[ -z $_ty_parent || -n $_ty_strict || $BASH_COMMAND == exit* || $BASH_COMMAND == return* ]] || _ty_report
    fi
    _ty_before=$_ty_last _ty_last=$BASH_COMMAND _ty_is_judged='' _ty_subshell=''
    if [[ $SHELLOPTS != *pipefail* ]] && _ty_needs_pipefail; then
        _ty_lent_pipefail=yes
        set -o pipefail
    fi
    [[ -n $_ty_strict && -n $_ty_is_fatal && -z $_ty_off ]] || return 0
    [[ -n $_ty_parent ]] || _ty_report
    return 1
}

# Leaves alone what Python or a build tool starts, whose result is that program's business, and a command that bash
# can replace itself with.
_ty_is_wanted() {
    local parent='' word
    read -r parent <"/proc/$PPID/comm"
    [[ $parent != make || -z ${_TRAINYARD_MAKE-} ]] || parent=''
    case $parent in python* | pt_main* | make | gmake | cmake | ninja)
        BASH_ENV=${_TRAINYARD_BASH_ENV-}
        return 1
        ;;
    esac
    _ty_file=$0
    if [[ -n ${BASH_EXECUTION_STRING+set} ]]; then
        case $BASH_EXECUTION_STRING in *[\;\&\|\($'\n']* | *PYTHONPATH=* | make | make\ *) return 0 ;; esac
        [[ -n $_ty_strict ]]
        return
    fi
    # An old bash sets $0 only after it has read this file.
    if [[ ${0##*/} == bash ]]; then
        while IFS= read -r -d '' word && [[ ${_ty_file##*/} == bash ]]; do
            [[ $word == -* || $word == xpg_echo ]] || _ty_file=$word
        done <"/proc/$$/cmdline"
    fi
    [[ -f $_ty_file && ($_ty_file != /* || $_ty_file == *.sh || $_ty_file == "$PWD"/*) ]]
}

_ty_run_copy_of_script "$@"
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
    # shellcheck disable=SC2064
    trap "$_ty_return_hook" RETURN && trap "$_ty_debug_hook" DEBUG
else
    unset -f wait
fi
