#!/bin/bash
# Runs a command beside a real Slurm cluster: a login host with sshd and the controller, and three nodes that each have
# their own host name, network and processes. It must be the first process of new pid, network, mount and UTS
# namespaces, so that the kernel ends all of it with the command. The cluster sees neither /tmp nor any host outside.
#
#   slurm_cluster.sh run COMMAND...
#   slurm_cluster.sh sshd | controller [OPTION] | node N     start that part again, from inside
#
# The accounts are member and colleague, operator (Slurm's own), and guest, who signs in with a password.
set -euo pipefail
root=/run/cluster
self=$root/cluster.sh

add_accounts() {
    local name id=4000 hash
    mkdir "$root/etc"
    grep -v '^\(member\|colleague\|operator\|guest\):' /etc/passwd >"$root/etc/passwd"
    grep -v '^\(member\|colleague\|operator\|guest\):' /etc/group >"$root/etc/group"
    hash=$(openssl passwd -6 'open sesame')
    for name in member colleague operator guest; do
        id=$((id + 1))
        echo "$name:x:$id:$id::$root/home/$name:/bin/bash" >>"$root/etc/passwd"
        echo "$name:x:$id:" >>"$root/etc/group"
        echo "$name:$hash:20000::::::" >>"$root/etc/shadow"
        echo "$name:$((id * 100000)):65536" | tee -a "$root/etc/subuid" >>"$root/etc/subgid"
        mkdir -p "$root/home/$name/bin"
        # Noise on both streams, and once without a line's end.
        echo 'echo "Quota: 1|2|3 of 42"; echo "Submitted batch job 1" >&2; printf "Have fun"' >"$root/home/$name/.bashrc"
        # shellcheck disable=SC2016
        echo '. ~/.bashrc; PATH=~/bin:$PATH' >"$root/home/$name/.bash_profile"
        chown -R "$id:$id" "$root/home/$name"
    done
    printf '%s\n' '127.0.0.1 localhost' '10.99.0.1 login' '10.99.0.11 n1' '10.99.0.12 n2' '10.99.0.13 n3' >"$root/etc/hosts"
    for name in passwd group shadow subuid subgid hosts; do
        mount --bind "$root/etc/$name" "/etc/$name"
    done
}

configure() {
    mkdir -p "$root"/{conf,dev,log,state,spool}
    chown operator "$root"/{log,state}
    for index in 0 1 2 3; do
        mknod -m 666 "$root/dev/gpu$index" c 1 3
    done
    cat >"$root/conf/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=login
SlurmUser=operator
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool/%n
SlurmctldPidFile=$root/state/controller.pid
SlurmdPidFile=$root/spool/%n.pid
SlurmctldLogFile=$root/log/controller.log
SlurmdLogFile=$root/log/%n.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=2000
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=3
KillWait=5
GresTypes=gpu
NodeName=DEFAULT CPUs=16 RealMemory=64000
NodeName=n[1-2] Gres=gpu:a100:4 Features=ib,a100
NodeName=n3 Gres=gpu:v100:2 Features=v100
PartitionName=main Nodes=ALL Default=YES MaxTime=1-0 PriorityTier=1
PartitionName=rush Nodes=n3 MaxTime=60 PriorityTier=2
EOF
    printf '%s\n' "NodeName=n[1-2] Name=gpu Type=a100 File=$root/dev/gpu[0-3]" \
        "NodeName=n3 Name=gpu Type=v100 File=$root/dev/gpu[0-1]" >"$root/conf/gres.conf"
    mount --bind "$root/conf" /etc/slurm

    ssh-keygen -q -t ed25519 -N '' -f "$root/host_key"
    ssh-keygen -q -t ed25519 -N '' -f "$root/user_key"
    echo "Welcome. 17|RUNNING|nothing here is for a parser" >"$root/banner"
    cat >"$root/sshd_config" <<EOF
HostKey $root/host_key
PidFile $root/sshd.pid
AuthorizedKeysFile $root/user_key.pub
Banner $root/banner
StrictModes no
PasswordAuthentication no
Match User guest
    PasswordAuthentication yes
    PubkeyAuthentication no
EOF
}

# The conda environments stay where they are, also below a folder that only root may enter.
hide_the_desktop() {
    local folder=${TRAINYARD_TEST_CONDA:-} above
    mount -t tmpfs none /tmp
    [[ -n $folder ]] || return 0
    for above in $(namei -m "$folder" 2>/dev/null | awk 'NR > 2 { path = path "/" $2; if ($1 !~ /[xt]$/) { print path; exit } }'); do
        mount -t tmpfs -o mode=755 none "$above"
    done
    mkdir -p "$folder"
    mount --bind "$root/conda" "$folder"
}

case $1 in
run)
    (($$ == 1)) || { echo "slurm_cluster.sh must be the first process of a pid namespace" >&2; exit 2; }
    umask 022
    for folder in /run /dev/shm /var/lib/containers; do
        [[ ! -d $folder ]] || mount -t tmpfs none "$folder"
    done
    chmod 755 /run
    mkdir -p "$root/conda" /run/munge /run/sshd
    cp "$0" "$self"
    [[ -z ${TRAINYARD_TEST_CONDA:-} ]] || mount --bind "$TRAINYARD_TEST_CONDA" "$root/conda"
    hostname login
    ip link set lo up
    ip link add switch type bridge
    ip address add 10.99.0.1/24 dev switch
    ip link set switch up
    add_accounts
    configure
    (umask 077 && head -c 128 /dev/urandom >"$root/munge.key")
    munged --force --key-file "$root/munge.key" --log-file "$root/munge.log" --seed-file "$root/munge.seed"
    "$self" controller
    "$self" sshd
    for index in 1 2 3; do
        "$self" node "$index"
    done
    until [[ $(sinfo --noheader --Node --partition=main --format=%t 2>/dev/null | grep -cx idle) == 3 ]]; do
        ((SECONDS < 60)) || { tail "$root"/log/* >&2; exit 1; }
        sleep 0.1
    done
    "${@:2}"
    ;;
controller)
    cd "$root" && /usr/sbin/slurmctld "${@:2}"
    ;;
sshd)
    cd "$root" && unshare --mount "$self" inside /usr/sbin/sshd -f "$root/sshd_config" -E "$root/log/sshd.log"
    ;;
node)
    cd "$root"
    ip link delete "port$2" 2>/dev/null || true
    ip link add "port$2" master switch up type veth peer name "wire$2"
    unshare --net --uts --pid --mount-proc --fork --kill-child "$self" inside "$self" boot "$2" </dev/null >"$root/log/boot$2.log" 2>&1 &
    until [[ $(readlink "/proc/$!/ns/net") != "$(readlink /proc/self/ns/net)" ]]; do sleep 0.01; done
    ip link set "wire$2" netns $!
    echo $! >"$root/n$2.pid"
    ;;
inside)
    hide_the_desktop
    exec env -i PATH="$PATH" "${@:2}"
    ;;
boot)
    hostname "n$2"
    ip link set lo up
    until ip link set "wire$2" up 2>/dev/null; do sleep 0.01; done
    ip address add "10.99.0.1$2/24" dev "wire$2"
    /usr/sbin/slurmd -D &
    wait
    ;;
esac
