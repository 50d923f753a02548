#!/usr/bin/env bash
# Builds Strand for aarch64 in build/arm, and runs a command where Arm programs start under qemu.
# It changes the system's packages, so give it a Debian 13 of its own, on Linux 6.7 or later:
#
#     tools/fresh-root.sh trixie "tools/emulate-arm.sh build/arm/strand overview --reference tuned"
#
# The compiler and mpirun stay this machine's, which takes minutes where emulated ones take hours.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly arm=aarch64-linux-gnu
readonly tools=/opt/arm-tools/bin

install_packages() {
    export DEBIAN_FRONTEND=noninteractive
    tools/setup.sh build test
    dpkg --add-architecture arm64
    apt-get -q update
    apt-get -q install --yes --no-install-recommends g++-$arm qemu-user libopenmpi40:arm64 \
        lib{absl,archive,boost-context,cmark-gfm,cmark-gfm-extensions,fmt,gmock,rapidcheck,ssl}-dev:arm64
    # Installing this one would replace the machine's own mpirun.
    (cd /var/tmp && apt-get -q download libopenmpi-dev:arm64)
    dpkg-deb --fsys-tarfile /var/tmp/libopenmpi-dev_*_arm64.deb | tar -x -C / ./usr/lib/$arm
    ln -sf libmpi.so.40 /usr/lib/$arm/libmpi.so

    mkdir -p $tools
    ln -sf /usr/bin/$arm-addr2line $tools/addr2line
    ln -sf /usr/bin/$arm-nm $tools/nm
    # Away from its static form, whose libraries ldd cannot list here.
    ln -sf /usr/lib/$arm/libarchive.so $tools/../libarchive.so
    # PMIx would share its tables with the ranks, which lay them out differently.
    rm /usr/bin/mpiexec
    printf '#!/bin/sh\nPMIX_MCA_gds=hash exec mpirun "$@"\n' | install /dev/stdin /usr/bin/mpiexec
    # A cross compiler knows no native processor. Apple's M1 has this level.
    install /dev/stdin $tools/g++ <<END
#!/bin/bash
exec $arm-g++ "\${@/#-march=native/-march=armv8.4-a}"
END
}

configure() {
    cmake -S . -B build/arm -G Ninja --log-level=WARNING -DSTRAND_TESTS=ON -DSTRAND_WERROR=ON \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=$tools/g++ \
        -DCMAKE_LINKER=/usr/bin/$arm-ld -DCMAKE_OBJCOPY=/usr/bin/$arm-objcopy \
        -DLibArchive_LIBRARY=$tools/../libarchive.so -DMPI_SKIP_COMPILER_WRAPPER=ON \
        -DMPI_CXX_HEADER_DIR=/usr/lib/$arm/openmpi/include -DMPI_CXX_LIB_NAMES=mpi \
        -DMPI_mpi_LIBRARY=/usr/lib/$arm/libmpi.so
}

# In a user namespace the rule for Arm programs is ours alone, and ends with the command.
emulate() {
    mount --types binfmt_misc binfmt_misc /mnt
    cat /usr/share/qemu/binfmt.d/qemu-aarch64.conf >/mnt/register
    # qemu has neither Landlock nor seccomp.
    PATH=$1:$PATH STRAND_SANDBOX=none exec "${@:2}"
}

if (($# == 0)); then
    echo "usage: tools/emulate-arm.sh COMMAND..." >&2
    exit 2
fi
[[ -x $tools/g++ ]] || install_packages
[[ -f build/arm/build.ninja ]] || configure
ninja -C build/arm -j "${JOBS:-$(tools/build.sh --jobs)}"
export -f emulate
exec unshare --map-root-user --mount bash -ec 'emulate "$@"' emulate $tools "$@"
