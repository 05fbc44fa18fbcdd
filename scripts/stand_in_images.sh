#!/bin/sh
# Make stand-ins for the Python and Redis images from Debian's packages, for a machine that reaches no image registry.
# They are named python-stand-in and redis-stand-in. Needs root, debootstrap and buildah.
set -eu
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT

commit() {
    rm -rf "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/* "$root"/usr/share/doc/*
    container=$(buildah from scratch)
    buildah add --quiet "$container" "$root" /
    buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
    buildah commit --quiet --rm "$container" "$1"
}

chmod 755 "$root"
debootstrap --variant=minbase --include=ca-certificates,python3-pip,python3-venv bookworm "$root"
commit python-stand-in
printf '#!/bin/sh\nexit 101\n' > "$root/usr/sbin/policy-rc.d"  # Installing must not start a server.
chmod +x "$root/usr/sbin/policy-rc.d"
chroot "$root" sh -c 'apt-get update && apt-get install --yes --no-install-recommends redis-server'
commit redis-stand-in
