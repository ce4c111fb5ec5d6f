#!/bin/bash
# Runs a command beside a real Kubernetes cluster of one node, in namespaces that have no route out and in cgroups beneath
# the caller's own. All of it ends with the command. It needs root, and the controllers of cgroup v1.
#
#   kubernetes_cluster.sh run COMMAND...
#   kubernetes_cluster.sh api                 start the API server again, from inside
#
# The node has two GPUs of the type v100 that are only numbers. The namespace lab has the claims work, data and conda.
# /run/cluster/kubeconfig has the contexts lab (a service account with packaging/kubernetes/role.yaml), guest (with no
# rights) and admin (a certificate). The images are box:1 (busybox and Python), bare:1 (no shell), and behind robot's
# password 127.0.0.1:5000/private:1.
set -euo pipefail
self=$(readlink -f "$0")
root=/run/cluster
gateway=10.88.0.1
controllers=(cpu cpuacct cpuset memory devices freezer blkio pids systemd)
export PATH=$TRAINYARD_TEST_CONDA/kubernetes/bin:/usr/sbin:/usr/bin:/sbin:/bin

patiently() {
    local deadline=$((SECONDS + 120))
    until "$@" >"$root/log/last" 2>&1; do
        ((SECONDS < deadline)) || { echo "This never worked: $*"; tail "$root"/log/*; exit 1; } >&2
        sleep 0.2
    done
}

serve() {
    (cd "$root" && exec "$@") </dev/null >>"$root/log/$1" 2>&1 &
    echo $! >"$root/$1.pid"
}

own_cgroup() {
    echo "/sys/fs/cgroup/$1$(sed -n "s/^[0-9]*:\(name=\)\?$1://p" /proc/self/cgroup)"
}

# Also what an earlier run has left that was killed.
clear_away() {
    local controller group tries
    for controller in "${controllers[@]}"; do
        for group in "$(own_cgroup "$controller")"/trainyard-cluster-*; do
            [[ -d $group && (${group##*-} == "$$" || ! -d /proc/${group##*-}) ]] || continue
            for ((tries = 0; tries < 100; tries++)); do
                find "$group" -depth -type d -delete 2>/dev/null && break
                sleep 0.1
            done
        done
    done
    rm -rf "$disk"
}

isolate() {
    local controller setting
    hostname node
    for folder in /run /dev/shm /sys/fs/cgroup; do
        mount -t tmpfs -o mode=755 none "$folder"
    done
    for controller in "${controllers[@]}"; do
        mkdir "/sys/fs/cgroup/$controller"
        mount -t cgroup -o "${controller/systemd/none,name=systemd}" none "/sys/fs/cgroup/$controller"
    done
    mkdir -p "$root"/{log,cni,work,data,claimed,registries/127.0.0.1:5000} "$disk"/{lib,log,work}
    chmod 777 "$root/claimed" # As the provisioners for NFS make it.
    # What a pod writes to a tmpfs counts as its memory.
    mount --bind "$disk/work" "$root/work"
    mount --bind "$disk/lib" /var/lib
    mount --bind "$disk/log" /var/log
    # The kubelet sets these for the whole computer unless they have these values, so it is shown files that do.
    for setting in vm/overcommit_memory:1 vm/panic_on_oom:0 kernel/panic:10 kernel/panic_on_oops:1 \
        kernel/keys/root_maxkeys:1000000 kernel/keys/root_maxbytes:25000000; do
        echo "${setting#*:}" >"$root/${setting##*/}"
        mount --bind "$root/${setting##*/}" "/proc/sys/${setting%:*}"
    done
    mount --make-rshared /
    ip link set lo up
    ip link add pods address 02:00:00:00:88:01 up type bridge
    ip address add "$gateway/24" dev pods
}

configure() {
    cd "$root"
    openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate \
        -subj /O=system:masters/CN=admin -addext "subjectAltName=IP:127.0.0.1,IP:$gateway" 2>/dev/null
    cat >kubeconfig <<EOF
apiVersion: v1
kind: Config
current-context: admin
clusters: [{name: test, cluster: {server: 'https://127.0.0.1:6443', certificate-authority: $root/certificate}}]
users: [{name: admin, user: {client-certificate: $root/certificate, client-key: $root/key}}]
contexts: [{name: admin, context: {cluster: test, user: admin, namespace: lab}}]
EOF
    cp kubeconfig admin
    cat >cni/pods.conflist <<EOF
{"cniVersion": "1.0.0", "name": "pods", "plugins": [
  {"type": "bridge", "bridge": "pods", "ipam": {"type": "host-local", "subnet": "${gateway%.1}.0/24"}}]}
EOF
    printf '%s\n' 'server = "http://127.0.0.1:5000"' >registries/127.0.0.1:5000/hosts.toml
    cat >containerd.toml <<EOF
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "docker.io/library/pause:1"
restrict_oom_score_adj = true
cni.bin_dir = "/usr/lib/cni"
cni.conf_dir = "$root/cni"
registry.config_path = "$root/registries"
EOF
    cat >kubelet.yaml <<EOF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
makeIPTablesUtilChains: false
volumePluginDir: /var/lib/plugins
authentication: {x509: {clientCAFile: $root/certificate}}
clusterDNS: [$gateway]
clusterDomain: cluster.local
resolvConf: ''
evictionHard: {memory.available: 1Mi}
imageGCHighThresholdPercent: 100
eventRecordQPS: 0
EOF
    printf '%s\n' '. {' "bind $gateway" 'kubernetes cluster.local {' "kubeconfig $root/admin" '}' '}' >Corefile
    htpasswd -Bbc passwords robot registry-password 2>/dev/null
    cat >registry.yaml <<EOF
version: 0.1
storage: {filesystem: {rootdirectory: /var/lib/registry}}
http: {addr: '127.0.0.1:5000'}
auth: {htpasswd: {realm: test, path: $root/passwords}}
EOF
}

# The folder becomes an image with this name and this configuration.
import_image() {
    tar -C "$1" -cf layer.tar .
    printf '{"os": "linux", "architecture": "%s", "config": %s, "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}' \
        "$(dpkg --print-architecture)" "$3" "$(sha256sum layer.tar | cut -d' ' -f1)" >config.json
    printf '[{"RepoTags": ["%s"], "Config": "config.json", "Layers": ["layer.tar"]}]' "$2" >manifest.json
    tar -c manifest.json config.json layer.tar | ctr --namespace k8s.io images import - >/dev/null
}

make_images() {
    local python library private=127.0.0.1:5000/private:1
    cd "$disk"
    mkdir -p bare/opt box/{bin,tmp}
    cp /bin/busybox bare/opt/echo
    cp /bin/busybox box/bin
    chmod 1777 box/tmp
    chroot box /bin/busybox --install -s /bin
    patiently ctr version
    import_image bare docker.io/library/bare:1 '{}'
    import_image box docker.io/library/pause:1 '{"Cmd": ["/bin/sleep", "999999"]}'
    import_image box "$private" '{"Env": ["PATH=/bin", "FROM_IMAGE=private"]}'
    patiently ctr --namespace k8s.io images push --plain-http --user robot:registry-password "$private"
    ctr --namespace k8s.io images list --quiet | grep -v '/pause:\|/bare:\|^sha256' | xargs ctr --namespace k8s.io images remove >/dev/null

    python=$(readlink -f /usr/bin/python3)
    library=/usr/lib/${python##*/}
    {
        echo "$python" /usr/bin/python3 "$library" /lib/*/lib{dl.so.2,pthread.so.0,resolv.so.2,rt.so.1,util.so.1}
        ldd "$python" "$library"/lib-dynload/*.so | grep -o '[[:space:]]/[^ ]*'
    } | xargs -n 1 | sort -u | tar -ch --exclude 'config-3*' --exclude test --absolute-names -T - | tar -x -C box 2>/dev/null
    import_image box docker.io/library/busybox:1.37 '{"Env": ["PATH=/bin"]}'
    import_image box docker.io/library/box:1 '{"Env": ["PATH=/bin:/usr/bin", "FROM_IMAGE=box"]}'
}

furnish() {
    local claim account
    kubectl create namespace lab
    kubectl apply --filename "${self%/tests/*}/packaging/kubernetes/role.yaml"
    for claim in work:$root/work data:$root/data conda:$TRAINYARD_TEST_CONDA; do
        cat <<EOF
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: ${claim%%:*}},
 spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, hostPath: {path: '${claim#*:}'}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: ${claim%%:*}},
 spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: ${claim%%:*}}}
EOF
    done | kubectl create --filename -
    # There is no provisioner, so this waits for the claim that Trainyard makes.
    kubectl create --filename - <<EOF
{apiVersion: v1, kind: PersistentVolume, metadata: {name: unclaimed},
 spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Ti}, hostPath: {path: '$root/claimed'}}}
EOF
    for account in lab guest; do
        kubectl create serviceaccount "$account"
        KUBECONFIG=$root/kubeconfig kubectl config set-credentials "$account" --token "$(kubectl create token "$account" --duration 24h)"
        KUBECONFIG=$root/kubeconfig kubectl config set-context "$account" --cluster test --user "$account" --namespace lab
    done
    KUBECONFIG=$root/kubeconfig kubectl config use-context lab
    kubectl create rolebinding trainyard --role trainyard --serviceaccount lab:lab
    patiently kubectl wait --for condition=Ready --timeout 1s node/node
    kubectl label node node nvidia.com/gpu.product=v100
    kubectl patch node node --subresource status --patch '{"status": {"capacity": {"nvidia.com/gpu": "2"}, "allocatable": {"nvidia.com/gpu": "2"}}}'
    patiently kubectl get serviceaccount default
}

case $1 in
run)
    [[ -d /sys/fs/cgroup/memory ]] || { echo "The Kubernetes tests need cgroup v1." >&2; exit 2; }
    disk=$(mktemp -d)
    trap clear_away EXIT
    (
        for controller in "${controllers[@]}"; do
            group=$(own_cgroup "$controller")/trainyard-cluster-$$
            mkdir "$group"
            [[ $controller != cpuset ]] || for file in cpus mems; do cat "$group/../cpuset.$file" >"$group/cpuset.$file"; done
            echo $BASHPID >"$group/cgroup.procs"
        done
        exec setpriv --pdeathsig KILL unshare --net --mount --uts --ipc --pid --cgroup --fork --kill-child --mount-proc \
            "$self" inside "$disk" "${@:2}"
    )
    ;;
api)
    serve kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$gateway" --authorization-mode RBAC \
        --service-cluster-ip-range 10.89.0.0/24 --kubelet-preferred-address-types InternalIP \
        --{tls-cert-file,client-ca-file,kubelet-client-certificate}=certificate --service-account-issuer https://test \
        --{tls-private-key-file,kubelet-client-key,service-account-key-file,service-account-signing-key-file}=key
    KUBECONFIG=$root/admin patiently kubectl get --raw /readyz
    ;;
inside)
    (($$ == 1)) || exit 2
    disk=$2
    isolate
    (
        export HOME=$root KUBECONFIG=$root/admin
        configure
        serve etcd --data-dir /var/lib/etcd --unsafe-no-fsync
        serve containerd --config containerd.toml
        serve docker-registry serve registry.yaml
        make_images &
        images=$!
        "$self" api
        serve kube-controller-manager --kubeconfig admin --leader-elect=false --secure-port 0 --root-ca-file certificate \
            --flex-volume-plugin-dir /var/lib/plugins --pvclaimbinder-sync-period 1s
        serve kube-scheduler --kubeconfig admin --leader-elect=false --secure-port 0
        serve coredns
        wait "$images"
        serve kubelet --kubeconfig admin --config kubelet.yaml --node-ip "$gateway"
        furnish >/dev/null
    )
    "${@:3}"
    ;;
esac
