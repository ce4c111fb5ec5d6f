#!/bin/bash
# Fills a small disk with a job's log, and gets out of that again. Arguments: trainctl, and a folder to mount on.
set -eu
trainctl=$1
mount -t tmpfs -o size=24m none "$2"
export TRAINYARD_HOME=$2/data
trap '"$trainctl" stop --now flood &>/dev/null || true; "$trainctl" server stop >/dev/null' EXIT

# Gives up before the test does, so that the trap still runs.
patiently() {
    until "$@"; do
        ((SECONDS < 45)) || { echo "This never came true: $*" >&2 && exit 1; }
        sleep 0.1
    done
}
is_full() { [[ $("$trainctl" show flood --json) == *disk_full* ]]; }
is_gone() { [[ -z $(ls "$TRAINYARD_HOME/jobs") ]] && (($(df --output=avail "$TRAINYARD_HOME" | tail -1) > 5000)); }

"$trainctl" run --name flood --time-limit 1m --workdir none -- seq 100000000 &>/dev/null
patiently is_full
[[ $("$trainctl" list) == *"The disk is full"* ]]
"$trainctl" stop --wait flood
"$trainctl" delete --purge flood
patiently is_gone
"$trainctl" run --follow -- echo afterwards 2>/dev/null
