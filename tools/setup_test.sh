#!/usr/bin/env bash
# Tests setup.sh, build.sh and the Makefile on pretend machines: folders with their own PATH, headers,
# package managers and checkout.
# usage: setup_test.sh COMPILER
set -euo pipefail

top=$(dirname "$(realpath "$0")")/..
real_compiler=$(command -v "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

# What each pretend package holds.
declare -A build_files=(
    [g++]=bin/g++ [make]=bin/make [cmake]=bin/cmake [ninja-build]=bin/ninja
    [binutils]=bin/addr2line [bubblewrap]=bin/bwrap [openmpi-bin]=bin/mpirun
    [libopenmpi-dev]=mpi/mpi.h [libboost-context-dev]=lib/libboost_context.a
    [libcli11-dev]=include/CLI/Version.hpp [libfmt-dev]=include/fmt/core.h
    [libssl-dev]=include/openssl/evp.h [libthrust-dev]=include/thrust/version.h
    [libtomlplusplus-dev]=include/toml++/toml.h [nlohmann-json3-dev]=include/nlohmann/json.hpp
    [zlib1g-dev]=include/zlib.h [libarchive-dev]=include/archive.h
    [libisal-dev]=include/isa-l/igzip_lib.h
    [libabsl-dev]=include/absl/time/time.h [libkainjow-mustache-dev]=include/kainjow/mustache.hpp
    [libomp-dev]=installed/libomp-dev/archer [libcmark-gfm-dev]=include/cmark-gfm.h
    [libcmark-gfm-extensions-dev]=include/cmark-gfm-core-extensions.h [libyaml-dev]=include/yaml.h
    [libmicrohttpd-dev]=include/microhttpd.h [libsqlite3-dev]=include/sqlite3.h [curl]=bin/curl
)
declare -A other_files=(
    [libgtest-dev]=include/gtest/gtest.h [libgmock-dev]=include/gmock/gmock.h
    [librapidcheck-dev]=include/rapidcheck/gtest.h [shellcheck]=bin/shellcheck
    [clang-format-19]=bin/clang-format-19 [clang-tidy-9]=bin/clang-tidy-9
    [clang-tidy-19]=bin/clang-tidy-19 [clang-tidy-22]=bin/clang-tidy-22
    [iproute2]=bin/ip [munge]=bin/munged [slurm-client]=bin/sbatch [slurmctld]=bin/slurmctld
    [slurmd]=bin/slurmd [dpkg-dev]=bin/dpkg-shlibdeps [file]=bin/file [doxygen]=bin/doxygen
    [libdivsufsort-dev]=include/divsufsort.h [libedlib-dev]=include/edlib.h
    [libparasail-dev]=include/parasail.h [nginx]=bin/nginx [openssl]=bin/openssl
    [chromium]=bin/chromium
    [doxygen-awesome-css]=installed/doxygen-awesome-css/theme
)

# mock PATH: makes a program of standard input. In it, $M is the machine's folder.
mock() {
    mkdir -p "$(dirname "$template/$1")"
    { echo "#!$BASH" && cat; } >"$template/$1"
    chmod +x "$template/$1"
}

# defines PACKAGE MACRO=VALUE...: makes the package's header.
defines() {
    local definitions=("${@:2}")
    printf '#define %s\n' "${definitions[@]/=/ }" >"$template/offered/$1/${build_files[$1]}"
}

# A Debian machine, seen as root, that has nothing installed. apt offers the folders in offered/.
make_template() {
    local package program
    template=$scratch/template
    for package in "${!build_files[@]}" "${!other_files[@]}"; do
        mock "offered/$package/${build_files[$package]-${other_files[$package]-}}" </dev/null
    done
    # The built-in specs: those of conda's g++ would add the real headers despite -nostdinc.
    "$real_compiler" -dumpspecs >"$scratch/specs"
    mock offered/g++/bin/g++ <<END
case "\$*" in
    -dumpversion) echo "\${GCC_VERSION-12}" ;;
    *-print-file-name=*) file=\$M/lib/\${*: -1}; file=\${file/-print-file-name=}
        [[ -f \$file ]] && echo "\$file" || echo "\${file##*/}" ;;
    *) exec env -i PATH="$PATH" "$real_compiler" -specs="$scratch/specs" -nostdinc \\
        -isystem "\$M/include" "\$@" ;;
esac
END
    defines libcli11-dev CLI11_VERSION_MAJOR=2 CLI11_VERSION_MINOR=1
    defines libfmt-dev FMT_VERSION=90100
    defines libthrust-dev THRUST_MAJOR_VERSION=2 THRUST_MINOR_VERSION=0
    defines libtomlplusplus-dev TOML_LIB_MAJOR=3 TOML_LIB_MINOR=3
    defines nlohmann-json3-dev NLOHMANN_JSON_VERSION_MAJOR=3 NLOHMANN_JSON_VERSION_MINOR=11
    # Like the real one, it keeps its first compiler, and writes its cache before it can fail.
    mock offered/cmake/bin/cmake <<'END'
[[ $1 != --version ]] || exec echo "cmake version ${CMAKE_VERSION-3.25.1}"
[[ -f CMakeCache.txt ]] && state=again || state=anew
[[ $state == again ]] || echo "CMAKE_CXX_COMPILER:FILEPATH=$(command -v "$CXX")" >CMakeCache.txt
compiler=$(sed 's/.*=//' CMakeCache.txt)
echo "configure $state ${compiler#"$M/"}" >>"$M/log"
[[ -x $compiler && -z ${CMAKE_FAILS-} ]] && : >build.ninja
END
    mock offered/ninja-build/bin/ninja <<'END'
[[ $1 != --version ]] || exec echo 1.11.1
echo "ninja $*" >>"$M/log"
printf '#!%s\necho "strand $1" >>"$M/log"' "$BASH" >strand
chmod +x strand
END
    mock bin/mpicxx <<'END'
[[ $1 != --showme:version ]] || exec echo "mpicxx: Open MPI ${MPI_VERSION-4.1.4} (Language: C++)"
echo "$M/mpi"
END
    mock bin/nproc <<'END'
echo "${OMP_NUM_THREADS-${CORES-1}}"
END
    mock bin/id <<'END'
echo "${USER_ID-0}"
END
    mock bin/sudo <<'END'
[[ -z ${SUDO_REFUSES-} ]] || exit 1
[[ $1 != -n ]] || shift
USER_ID=0 exec "$@"
END
    mock bin/dpkg-query <<'END'
if [[ $2 == *Package* ]]; then
    cat "$M/unfinished"
else
    compgen -G "$M/installed/${*: -1}" >/dev/null && echo " installed"
fi
END
    mock bin/apt-cache <<'END'
case $1/${2-} in
    search/*) cd "$M/offered" && printf '%s - a linter\n' clang-tidy-* ;;
    policy/) echo " release v=1,o=${ORIGIN-Debian},a=stable" ;;
    policy/libfmt-dev) [[ -e $M/no-lists ]] || echo "  Candidate: ${FMT_OFFERED-9.1.0}+ds1-2" ;;
    policy/*) [[ ! -d $M/offered/$2 ]] || echo "  Candidate: 4:${GCC_VERSION-12}.2.0-3" ;;
esac
END
    mock bin/apt-get <<'END'
[[ $(id -u) == 0 && $DEBIAN_FRONTEND == noninteractive ]] || exit 100
shift 3
[[ $1 == check ]] || echo "$*" >>"$M/log"
[[ $1 != "${APT_FAILS-}" && ($1 == update || ! -s $M/unfinished) ]] || exit 100
rm -f "$M/no-lists"
for package in "${@:4}"; do
    [[ $package == --* ]] || cp -r "$M/offered/$package/." "$M"
    [[ -z ${APT_IS_KILLED-} ]] || echo "unpacked $package" >>"$M/unfinished"
done
[[ ! -s $M/unfinished || $1 == update ]]
END
    mock bin/dpkg <<'END'
echo "dpkg $*" >>"$M/log"
: >"$M/unfinished"
END
    # Its environments hold all that apt offers, with a new compiler that looks only there.
    mock bin/micromamba <<'END'
echo "micromamba $1" $(grep -oE 'gxx|gtest|doxygen|shellcheck' "$6") >>"$M/log"
[[ $1 == install ]] || mkdir "$4" || exit
[[ -z ${CONDA_FAILS-} ]] || exit 1
cp -r "$M"/offered/*/. "$4"
: >"$4/lib/libarcher.so.bak"
sed -i "2i M=$4 GCC_VERSION=14" "$4/bin/g++"
END
    mock bin/add-apt-repository <<'END'
echo "enable ${*: -1}" >>"$M/log"
[[ ${*: -1} != multiverse ]] || cp -r "$M/multiverse/." "$M/offered"
END
    for program in bash cat chmod cp dirname echo env flock grep mkdir mktemp paste realpath rm sed test true; do
        ln -s "$(type -P "$program")" "$template/bin/"
    done
    mkdir -p "$template"/{multiverse,opt,strand/tools}
    cp "$top"/{Makefile,environment.yml} "$template/strand"
    cp "$top"/tools/{setup.sh,build.sh,tidy.sh,update.mk} "$template/strand/tools"
    touch "$template"/{log,unfinished}
}

# machine NAME [PACKAGE...]: starts a test on a machine that has the build group but for these.
machine() {
    local package
    test_name=$1
    M=$scratch/$1
    setup=$M/strand/tools/setup.sh
    cp -a "$template" "$M"
    for package in "${!build_files[@]}"; do
        if [[ " ${*:2} " != *" $package "* ]]; then
            cp -r "$M/offered/$package/." "$M"
            mkdir -p "$M/installed/$package"
        fi
    done
}

# run [NAME=VALUE...] PROGRAM ARGUMENT...: only the pretend machine's programs are within reach.
run() {
    status=0
    output=$(env -i M="$M" PATH="$M/bin" STRAND_TOOLS_HOME="$M/opt" "$@" 2>&1 </dev/null) || status=$?
}

# run_make [NAME=VALUE...]: the real make, on the pretend machine.
run_make() { run "$@" "$(command -v make)" --no-print-directory -C "$M/strand" check; }

# limit FILE TEXT: writes a file of the pretend machine's /proc or /sys.
limit() { install -D /dev/stdin "$M/$1" <<<"$2"; }

# Runs `setup.sh build` on a terminal and types an answer.
run_on_terminal() {
    local command
    printf -v command '%q ' env -i M="$M" PATH="$M/bin" STRAND_TOOLS_HOME="$M/opt" "$setup" build
    status=0
    output=$(SHELL=$BASH script --quiet --return --command "$command" /dev/null <<<"$1") ||
        status=$?
}

# expect STATUS OUTPUT LOG: the last two are patterns; the log lists what changed the machine.
expect() {
    local log
    log=$(paste -sd';' "$M/log")
    # shellcheck disable=SC2053  # They are meant as patterns.
    if [[ $status != "$1" || $output != $2 || $log != $3 ]]; then
        printf 'FAILED %s\n  expected: %s | %s | %s\n  got:      %s | %s | %s\n' \
            "$test_name" "$@" "$status" "$output" "$log"
        failures=$((failures + 1))
    fi
    : >"$M/log"
}

make_template
install="install --yes --no-install-recommends"

machine complete
run "$setup" build
expect 0 "" ""
run "$setup" biuld
expect 2 "usage:*" ""
run CXX=lost++ "$setup" build
expect 3 "CXX is set to 'lost++'*" ""

machine bare "${!build_files[@]}"
run "$setup" build
expect 0 "*too old: g++ make *zlib1g-dev libcmark*" "update;$install g++ make * zlib1g-dev libcmark*"
run "$setup" test lint
# Chromium is among them on Debian alone.
expect 0 "*missing*" "update;$install libgtest-dev libgmock-dev librapidcheck-dev \
libdivsufsort-dev libedlib-dev libparasail-dev \
iproute2 munge slurm-client slurmctld slurmd nginx openssl *clang-format-19 clang-tidy-22 shellcheck"
run "$setup" build test lint
expect 0 "" ""
run "$setup" package
expect 0 "*missing*" "update;$install dpkg-dev file"
run "$setup" --which clang-tidy
expect 0 clang-tidy-22 ""

for package in "${!build_files[@]}"; do
    machine "lacks-$package" "$package"
    run USER_ID=1000 "$setup" build
    expect 0 "*too old: $package" "update;$install $package"
done

machine site
run CONDA_PREFIX="$M/base" "$setup" docs
expect 0 "*too old: doxygen" "update;$install doxygen"
run "$setup" docs
expect 0 "*too old: doxygen-awesome-css" "update;$install doxygen-awesome-css"

machine no-root cmake
run USER_ID=1000 SUDO_REFUSES=1 "$setup" build
expect 3 "*too old: cmake*sudo did not*environment.yml*" ""
rm "$M/bin/sudo"
run USER_ID=1000 "$setup" build
expect 3 "*no sudo*environment.yml*" ""
rm "$M/bin/apt-get"
run "$setup" build
expect 3 "*no apt*environment.yml*" ""
run STRAND_SETUP=skip "$setup" build
expect 0 "" ""

machine terminal cmake
run_on_terminal n
expect 3 "*Install them with apt?*environment.yml*" ""
run_on_terminal ""
expect 0 "*Install them with apt?*" "update;$install cmake"

machine apt-fails cmake
run APT_FAILS=install "$setup" build
expect 3 "*could not install*environment.yml*" "update;$install cmake"
run APT_FAILS=update "$setup" build
expect 0 "*update failed*" "update;$install cmake"

machine still-missing cmake
rm "$M/offered/cmake/bin/cmake"
run "$setup" build
expect 3 "*still cannot be found: cmake*" "update;$install cmake"

machine modules libfmt-dev
run CMAKE_PREFIX_PATH="/nowhere:$M/offered/libfmt-dev" "$setup" build
expect 0 "" ""

machine conda libfmt-dev
run CONDA_PREFIX="$M" "$setup" build
expect 3 "*libfmt-dev*conda env update*" ""
run CONDA_PREFIX="$M/base-without-a-compiler" "$setup" build
expect 0 "*libfmt-dev" "update;$install libfmt-dev"

machine multiverse libthrust-dev
mv "$M/offered/libthrust-dev" "$M/multiverse"
run "$setup" build
expect 3 "*does not offer: libthrust-dev*environment.yml*" "update"
run ORIGIN=Ubuntu "$setup" build
expect 0 "*multiverse*" "update;enable universe;enable multiverse;update;$install libthrust-dev"

machine bundle libcmark-gfm-dev libcmark-gfm-extensions-dev libyaml-dev
mkdir "$M/strand/targets"
run "$setup" build
expect 0 "" ""
run "$(command -v make)" -C "$M/strand" instructor
expect 0 "*" "update;$install libcmark-gfm-dev libcmark-gfm-extensions-dev libyaml-dev;configure*"
run STRAND_SETUP=conda "$setup" build
expect 0 "*from conda-forge*" "micromamba create gxx"

machine old-compiler
run GCC_VERSION=11 CXX=g++ "$setup" build
expect 3 "*not g++ 12 or newer*" ""
cp "$M/bin/g++" "$M/bin/g++-12"
run GCC_VERSION=11 "$setup" --which g++
expect 0 g++-12 ""

machine old-programs
run CMAKE_VERSION=3.9.6 MPI_VERSION=4.0.3 APT_FAILS=install "$setup" build
expect 3 "*too old: cmake libopenmpi-dev"$'\n*' "update;$install cmake libopenmpi-dev"

machine old-library
echo "#define FMT_VERSION 80101" >"$M/include/fmt/core.h"
run "$setup" build
expect 0 "*too old: libfmt-dev" "update;$install libfmt-dev"

# As Ubuntu 22.04. Root is not even asked for.
machine old-release libfmt-dev
old=(GCC_VERSION=11 FMT_OFFERED=8.1.1 USER_ID=1000 SUDO_REFUSES=1)
run_make "${old[@]}" CONDA_FAILS=1
expect 2 "*g++: apt has 11.2.0*libfmt-dev: apt has 8.1.1, and Strand needs 9*tries anew*" \
    "micromamba create gxx"
run_make "${old[@]}"
expect 0 "*from conda-forge*" "micromamba create gxx;\
configure anew opt/strand-tools/bin/g++;ninja -j 1;strand overview"
run_make "${old[@]}"
expect 0 "" "ninja -j 1;strand overview"
rm "$M/opt/strand-tools/bin/doxygen"
run "${old[@]}" "$setup" docs
expect 0 "*too old: doxygen*" "micromamba install gxx doxygen"

machine old-release-without-lists libfmt-dev
touch "$M/no-lists"
run FMT_OFFERED=8.1.1 "$setup" build
expect 0 "*apt has 8.1.1*" "update;micromamba create gxx"

machine from-nothing "${!build_files[@]}"
run_make
expect 0 "*too old: g++ *" "update;$install g++ *;configure anew bin/g++;ninja -j 1;strand overview"
run_make
expect 0 "" "ninja -j 1;strand overview"

machine interrupted libfmt-dev
run APT_IS_KILLED=1 "$setup" build
expect 3 "*could not install*" "update;$install libfmt-dev"
run "$setup" build
expect 0 "*did not end*" \
    "update;dpkg --configure --pending;$install --fix-broken --no-remove;$install libfmt-dev"

machine spoilt-build
mkdir "$M/strand/build"
echo "CMAKE_CXX_COMPILER:STRING=" >"$M/strand/build/CMakeCache.txt"
run_make CMAKE_FAILS=1
expect 2 "*" "configure anew bin/g++"
run_make
expect 0 "" "configure anew bin/g++;ninja*"
run "$M/strand/tools/build.sh" --configure
expect 0 "" "configure again bin/g++"
run CMAKE_FAILS=1 "$M/strand/tools/build.sh" --configure
expect 1 "" "configure again bin/g++"
run_make
expect 0 "" "configure anew bin/g++;ninja*"

machine another-compiler
cp "$M/bin/g++" "$M/bin/other++"
run_make
expect 0 "" "configure anew bin/g++;ninja*"
run_make CXX=other++
expect 0 "" "configure anew bin/other++;ninja*"
run_make
expect 0 "" "ninja*"
rm "$M/bin/other++"
run_make
expect 0 "" "configure anew bin/g++;ninja*"
run_make STRAND_SETUP=conda
expect 0 "*" "micromamba create *;configure anew opt/strand-tools/bin/g++;ninja*"

# expect_jobs NUMBER: on 64 cores.
expect_jobs() {
    run CORES=64 OMP_NUM_THREADS=1 "$M/strand/tools/build.sh" --jobs "$M"
    expect 0 "$1" ""
}

machine cgroup-v2
limit proc/meminfo "MemTotal:       $((200 << 20)) kB"
expect_jobs 64
limit proc/meminfo "MemTotal:       $((40 << 20)) kB"
limit proc/self/cgroup 0::/users/job
limit sys/fs/cgroup/users/job/cpu.max "max 100000"
limit sys/fs/cgroup/users/job/memory.max max
expect_jobs 40
limit sys/fs/cgroup/users/cpu.max "750000 100000"
expect_jobs 8
limit sys/fs/cgroup/memory.max $((3 << 30))
expect_jobs 3
limit sys/fs/cgroup/users/job/memory.high $((500 << 20))
expect_jobs 1

machine cgroup-v1
limit proc/meminfo "MemTotal:       $((200 << 20)) kB"
limit proc/self/cgroup $'5:memory:/docker/hidden\n4:cpu,cpuacct:/\n1:name=systemd:/'
limit sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us -1
limit sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us 100000
limit sys/fs/cgroup/memory/memory.limit_in_bytes 9223372036854771712
expect_jobs 64
limit sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us 400000
expect_jobs 4
limit sys/fs/cgroup/memory/memory.limit_in_bytes $((2 << 30))
expect_jobs 2

machine old-linters
rm -r "$M"/offered/clang-tidy-{19,22}
run "$setup" lint
expect 3 "*does not offer: clang-tidy-19*environment.yml*" "update"

((failures == 0))
