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
command -v openssl >/dev/null || fail "this needs openssl, for the certificate."
name=$(hostname -f 2>/dev/null || uname -n)

id trainyard &>/dev/null ||
    useradd --system --user-group --home-dir /var/lib/trainyard --shell /usr/sbin/nologin trainyard
getent group trainyard-members >/dev/null || groupadd --system trainyard-members

install -m 0755 -t /usr/local/bin "$programs"/{trainctl,trainyard-runner,trainyard-server}
install -m 4750 -o root -g trainyard -t /usr/local/bin "$programs/trainyard-helper"

install -d -m 0755 /etc/trainyard
[[ -f /etc/trainyard/server.yaml ]] || install -m 0644 -t /etc/trainyard "$here/server.yaml"
if [[ ! -f /etc/trainyard/certificate.pem ]]; then
    install -m 0640 -g trainyard /dev/null /etc/trainyard/key.pem
    said=$(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 3650 -subj /CN=Trainyard \
        -addext "subjectAltName=DNS:$name" -keyout /etc/trainyard/key.pem -out /etc/trainyard/certificate.pem 2>&1) ||
        fail "$said"
    chmod 0644 /etc/trainyard/certificate.pem
fi

install -m 0644 -t /etc/systemd/system "$here/trainyard.service"
systemctl daemon-reload
systemctl enable --quiet trainyard
systemctl restart trainyard || fail "the server has not started. See: journalctl -u trainyard"

port=$(sed -n 's/^port: *//p' /etc/trainyard/server.yaml)
echo "The server runs. Give its members these:"
echo "  Address      $name:${port:-8443}"
echo "  Fingerprint  $(openssl x509 -noout -sha256 -fingerprint -in /etc/trainyard/certificate.pem | cut -d= -f2)"
