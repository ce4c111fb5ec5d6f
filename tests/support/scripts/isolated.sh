#!/bin/bash
# Runs a command with only loopback in reach, since frameworks look for telemetry and cloud hosts, and with podman's
# system-wide state on throw-away mounts. ./run starts this in new network and mount namespaces.
set -eu
ip link set lo up
for folder in /dev/shm /run /var/lib/containers; do
    [[ ! -d $folder ]] || mount -t tmpfs none "$folder"
done
exec "$@"
