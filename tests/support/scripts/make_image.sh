#!/bin/bash
# Makes an image of busybox, and pushes it as the user `robot`. Arguments: the image's name, and the password.
# Its /lib leads into /usr, so that a test can run this computer's programs by mounting that.
set -eu
root=$(mktemp -d -p "$HOME")
mkdir -p "$root"/{bin,app,tmp,usr}
cp /bin/busybox "$root/bin/"
for program in $(/bin/busybox --list); do
    [[ -e $root/bin/$program ]] || ln -s busybox "$root/bin/$program"
done
ln -s usr/lib "$root/lib"
ln -s usr/lib64 "$root/lib64"
echo "echo from the image" >"$root/app/train.sh"
head -c 4000000 /dev/urandom >"$root/app/weights"

tar -C "$root" -c . | podman import --quiet --change 'ENV FROM_IMAGE=yes' --change 'WORKDIR /app' --change 'USER 1234' \
    --change 'ENTRYPOINT ["echo", "by"]' --change 'CMD ["default"]' - "$1"
podman push --quiet --tls-verify=false --creds "robot:$2" "$1"
podman rmi "$1"
