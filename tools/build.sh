#!/usr/bin/env bash
# Builds in build/: quietly if there is nothing to do, and one run at a time, since `make` may be
# started in several folders at once.
#
#     tools/build.sh [NINJA_ARGUMENT...]        configures first, if that is needed
#     tools/build.sh --configure [-DOPTION...]
#     tools/build.sh --jobs [ROOT]              how many compilers fit; ROOT holds proc/ and sys/
set -euo pipefail

readonly bytes_per_job=$((1 << 30))

# at_most NUMBER [UNIT]: lowers `jobs`. A cgroup writes "max" or -1 where it sets no limit.
at_most() {
    if [[ $1 =~ ^[0-9]+$ ]] && (($1 / ${2-1} < jobs)); then
        jobs=$(($1 / ${2-1} > 0 ? $1 / ${2-1} : 1))
    fi
}

# The first file of each kind is that of cgroup v2, the others are those of v1.
obey_cgroup() {
    local quota period file
    read -r quota period < <(cat "$1"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | paste -s)
    [[ ! $quota =~ ^[0-9]+$ ]] || at_most $((quota + period - 1)) "$period"
    for file in "$1"/memory.{max,high,limit_in_bytes}; do
        [[ ! -r $file ]] || at_most "$(<"$file")" $bytes_per_job
    done
}

# A limit binds all groups below it, and a container sees its own group at the top of the tree.
count_jobs() {
    local root=$1 jobs controllers group
    # nproc would obey OpenMP's variables.
    jobs=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
    at_most "$(sed -nE 's/^MemTotal: *([0-9]+) kB/\1/p' "$root/proc/meminfo")" $((bytes_per_job / 1024))
    while IFS=: read -r _ controllers group; do
        while obey_cgroup "$root/sys/fs/cgroup/$controllers$group" && [[ $group == */* ]]; do
            group=${group%/*}
        done
    done < <(cat "$root/proc/self/cgroup" 2>/dev/null)
    echo "$jobs"
}

# CMake remembers what it found even in a run that failed. It also remembers its compiler, which
# stays unless it is gone or the user has chosen another, by name or with conda.
cache_is_sound() {
    local remembered offered
    [[ -f build.ninja && -f CMakeCache.txt && ! -e .configuring ]] || return
    remembered=$(command -v "$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' CMakeCache.txt)") || return
    offered=$(command -v "${compiler%% *}")
    [[ $remembered -ef $offered || (-z ${CXX-} && $offered != "${CONDA_PREFIX:-none}"/*) ]]
}

configure() {
    cache_is_sound || rm -rf CMakeCache.txt CMakeFiles
    : >.configuring
    CXX=$compiler cmake -S .. -B . -G Ninja --log-level=WARNING "$@"
    rm .configuring
}

if [[ ${1-} == --jobs ]]; then
    count_jobs "${2-}"
    exit
fi

cd "$(dirname "$0")/.."
compiler=${CXX:-$(tools/setup.sh --which g++ || echo g++)}
mkdir -p build
cd build
exec 9>.build.lock
flock 9
[[ ! -d ../targets ]] || ../tools/tidy.sh
if [[ ${1-} == --configure ]]; then
    configure "${@:2}"
else
    cache_is_sound || configure
    # Huge pages take a few per cent off the compiler's time.
    GLIBC_TUNABLES=glibc.malloc.hugetlb=1 ninja "$@" |
        sed --unbuffered '/^ninja: no work to do/d; /Re-checking globbed directories/d'
fi
