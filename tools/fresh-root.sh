#!/usr/bin/env bash
# Proves the README's two commands on a bare system: a new debootstrap root that has only make and
# git, with a clone of this checkout's HEAD. Needs root and debootstrap.
#
#     tools/fresh-root.sh SUITE [COMMAND]     such as bookworm or trixie
#
# COMMAND is a line of shell to run in the clone instead of `make check && make test`.
#
#     MIRROR   the archive to install from; by default debootstrap's own for the suite
#     CACHE    keeps the bare system and all downloads for the next run; by default in /var/cache
#     KEEP     a folder for the root, which then stays; a later run goes on in it, at the new HEAD
set -euo pipefail

# Makes the bare system, once.
bootstrap() {
    local components=main
    [[ ! $(realpath "/usr/share/debootstrap/scripts/$suite") =~ /gutsy$ ]] ||
        components=main,universe,multiverse # Ubuntu's, as its own images have them.
    rm -rf "$bare.partial"
    debootstrap --variant=minbase --include=make,git --components=$components \
        --cache-dir="$cache/archives" "$suite" "$bare.partial" ${MIRROR:+"$MIRROR"}
    # As in a container: no service starts, and dpkg does not wait for the disk.
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$bare.partial/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$bare.partial/etc/dpkg/dpkg.cfg.d/unsafe-io"
    mv "$bare.partial" "$bare"
}

# Runs in new namespaces. Linux forbids user namespaces under chroot, and bubblewrap needs them, so
# this moves the root instead.
enter() {
    local root=$1 archives=$2 command=$3
    mount --bind "$root" "$root"
    # Packages must not change this machine's kernel settings. Linux lets a user's bubblewrap mount
    # a /proc only while one is in full view, which is what the second is for.
    mount --types proc proc "$root/proc"
    mount --bind --read-only "$root/proc/sys" "$root/proc/sys"
    mount --types proc proc "$root/media"
    mount --rbind --read-only /sys "$root/sys"
    mount --types devpts --options newinstance devpts "$root/dev/pts"
    mount --types tmpfs tmpfs "$root/dev/shm"
    mount --bind "$archives" "$root/var/cache/apt/archives"
    cd "$root"
    pivot_root . mnt
    umount --lazy /mnt
    cd /srv/strand
    # This shell stays as the first process, to reap the orphans.
    env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
        bash -c "$command" || exit
}

if (($# < 1 || $# > 2)) || [[ ! $1 =~ ^[a-z]+$ ]]; then
    echo "usage: tools/fresh-root.sh SUITE [COMMAND]" >&2
    exit 2
elif ((EUID != 0)) || ! command -v debootstrap >/dev/null; then
    echo "This needs root and the package debootstrap." >&2
    exit 3
fi

suite=$1
top=$(dirname "$(realpath "$0")")/..
cache=$(realpath -m "${CACHE:-/var/cache/strand-roots}/$suite")
bare=$cache/bare
mkdir -p "$cache/archives"
[[ -d $bare ]] || bootstrap

if [[ -n ${KEEP-} ]]; then
    root=$(realpath -m "$KEEP")
    mkdir -p "${root%/*}/"
    if [[ -e $root && ! -d $root/srv/strand ]]; then
        echo "$root exists, and is not a root that this script made. Name another in KEEP." >&2
        exit 2
    fi
else
    root=$(mktemp -d -p "$cache")
    trap 'rm -rf --one-file-system "$root"' EXIT
fi
if [[ ! -d $root/srv/strand ]]; then
    cp -aT "$bare" "$root"
    git init --quiet "$root/srv/strand"
fi
cp --remove-destination /etc/{hosts,resolv.conf} "$root/etc"
git -C "$root/srv/strand" fetch --quiet "$top" HEAD
git -C "$root/srv/strand" checkout --quiet --force --detach FETCH_HEAD

export -f enter
unshare --mount --pid --kill-child bash -ec 'enter "$@"' enter "$root" "$cache/archives" \
    "${2-make check && make test}" </dev/null
