#!/usr/bin/env bash
# Installs or upgrades the team server from a build. It keeps an existing config, certificate and data folder.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
programs=${1:-$here/../../build/release/bin}

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

((EUID == 0)) || fail "run this as root."
[[ -x $programs/trainyard-server ]] || fail "there is no trainyard-server in $programs. Run ./run build first."

install -m 0755 -t /usr/local/bin "$programs"/{trainctl,trainyard-helper,trainyard-runner,trainyard-server}
install -D -m 0644 -t /usr/local/share/trainyard "$here/server.yaml"
filled() {
    sed 's|@bindir@|/usr/local/bin|; s|@datadir@|/usr/local/share|' "$here/$1"
}
filled trainyard.service.in >/etc/systemd/system/trainyard.service
exec bash <(filled setup.sh.in)
