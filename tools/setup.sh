#!/usr/bin/env bash
# Installs what Strand needs and this machine lacks. See docs/students/installing.md.
#
# make runs this before every build, so it is silent and quick when nothing is missing. It looks
# for programs and headers, not for packages, so those from conda or cluster modules count too.
set -euo pipefail

top=$(dirname "$(dirname "$(realpath "$0")")")

# Each row: group, Debian package, the program, header or library that shows it is there, and the
# least version. `special` rows have a function below. `cluster` rows serve the tests of Slurm
# and nginx, and are installed only for root and outside conda.
# Conda has no `optional` header, and the build manages.
readonly requirements=(
    "build   g++                         special  compiler           12"
    "build   make                        program  make"
    "build   cmake                       program  cmake              3.22"
    "build   ninja-build                 program  ninja              1.10"
    "build   binutils                    program  addr2line"
    "build   bubblewrap                  program  bwrap"
    "build   openmpi-bin                 program  mpirun"
    "build   libopenmpi-dev              special  open_mpi           4.1"
    "build   libabsl-dev                 header   absl/time/time.h"
    "build   libarchive-dev              header   archive.h"
    "build   libboost-context-dev        library  boost_context"
    "build   libcli11-dev                header   CLI/Version.hpp    2.1"
    "build   libfmt-dev                  header   fmt/core.h         9"
    "build   libisal-dev                 header   isa-l/igzip_lib.h"
    "build   libkainjow-mustache-dev     optional kainjow/mustache.hpp"
    "build   libomp-dev                  special  archer"
    "build   libssl-dev                  header   openssl/evp.h"
    "build   libthrust-dev               header   thrust/version.h   1.17"
    "build   libtomlplusplus-dev         header   toml++/toml.h      3.3"
    "build   nlohmann-json3-dev          header   nlohmann/json.hpp  3.11"
    "build   zlib1g-dev                  header   zlib.h"
    "staff   libcmark-gfm-dev            optional cmark-gfm.h"
    "staff   libcmark-gfm-extensions-dev optional cmark-gfm-core-extensions.h"
    "staff   libyaml-dev                 header   yaml.h"
    "staff   libmicrohttpd-dev           header   microhttpd.h"
    "staff   libsqlite3-dev              header   sqlite3.h"
    "staff   curl                        program  curl"
    "test    libgtest-dev                header   gtest/gtest.h"
    "test    libgmock-dev                header   gmock/gmock.h"
    "test    librapidcheck-dev           header   rapidcheck/gtest.h"
    "test    libdivsufsort-dev           optional divsufsort.h"
    "test    libedlib-dev                optional edlib.h"
    "test    libparasail-dev             optional parasail.h"
    "test    iproute2                    cluster  ip"
    "test    munge                       cluster  munged"
    "test    slurm-client                cluster  sbatch"
    "test    slurmctld                   cluster  slurmctld"
    "test    slurmd                      cluster  slurmd"
    "test    nginx                       cluster  nginx"
    "test    openssl                     program  openssl"
    "test    chromium                    special  browser"
    "docs    doxygen                     program  doxygen"
    "docs    doxygen-awesome-css         special  theme"
    "lint    clang-format-19             special  clang_format"
    "lint    clang-tidy                  special  clang_tidy         19"
    "lint    shellcheck                  program  shellcheck"
    "package dpkg-dev                    program  dpkg-shlibdeps"
    "package file                        program  file"
)
# How a header that has a least version tells its own: the major number, then the minor.
declare -rA version_macros=(
    [libcli11-dev]="CLI11_VERSION_MAJOR CLI11_VERSION_MINOR"
    [libfmt-dev]="FMT_VERSION/10000 FMT_VERSION/100%100"
    [libthrust-dev]="THRUST_MAJOR_VERSION THRUST_MINOR_VERSION"
    [libtomlplusplus-dev]="TOML_LIB_MAJOR TOML_LIB_MINOR"
    [nlohmann-json3-dev]="NLOHMANN_JSON_VERSION_MAJOR NLOHMANN_JSON_VERSION_MINOR"
)
declare -A least=()
for row in "${requirements[@]}"; do
    read -r _ package _ _ version <<<"$row"
    least[$package]=$version
done

say() { printf '%s\n' "$@" >&2; }
has() { command -v "$1" >/dev/null; }
is_root() { (($(id -u) == 0)); }

usage() {
    say "usage: tools/setup.sh GROUP...   install what is missing for: build, staff, test, docs, lint, package" \
        "       tools/setup.sh --which g++|clang-format|clang-tidy   name the program to use" \
        "       tools/setup.sh --run COMMAND...   run it with the tools that were installed"
    exit 2
}

# Stops with the reason given, and with the way that needs neither root nor apt.
give_up() {
    say "$@" "" \
        "conda-forge has all that environment.yml lists, and needs no root. In Strand's top folder:" \
        "    STRAND_SETUP=conda make" \
        "docs/students/installing.md has more."
    exit 3
}

# ---- What is here ------------------------------------------------------------------------------

# is_new_enough PACKAGE TEXT: goes by the first number in the text.
is_new_enough() {
    local major minor
    IFS=. read -r major minor <<<"${least[$1]-}"
    [[ -n $major ]] || return 0
    [[ $2 =~ ([0-9]+)(\.([0-9]+))? ]] &&
        ((10#${BASH_REMATCH[1]} * 1000 + 10#${BASH_REMATCH[3]:-0} >= major * 1000 + ${minor:-0}))
}

# version_of PROGRAM
version_of() { "$1" --version 2>/dev/null | sed -n 's/.*version //p'; }

# Prints the first of the programs that is on PATH.
first_present() {
    local program
    for program; do
        has "$program" && echo "$program" && return
    done
    return 1
}

find_compiler() {
    local words
    if [[ -n ${CXX-} ]]; then
        read -ra words <<<"$CXX"
        is_new_enough g++ "$("${words[@]}" -dumpversion 2>/dev/null)" && echo "$CXX"
    elif is_new_enough g++ "$(g++ -dumpversion 2>/dev/null)"; then
        echo g++
    else
        first_present g++-{15..12}
    fi
}

# Exactly version 19, because each version formats a little differently.
find_clang_format() {
    first_present clang-format-19 || { [[ $(version_of clang-format) == 19.* ]] && echo clang-format; }
}

find_clang_tidy() {
    first_present clang-tidy-{40..19} ||
        { is_new_enough clang-tidy "$(version_of clang-tidy)" && echo clang-tidy; }
}

compiler_is_condas() {
    local name=${CXX:-g++}
    [[ -n ${CONDA_PREFIX-} && $(command -v "${name%% *}") == "$CONDA_PREFIX"/* ]]
}

# is_installed PATTERN
is_installed() {
    [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$1" 2>/dev/null) == *" installed"* ]]
}

# conda-forge does not have it, and the site can do without.
find_theme() {
    [[ -n ${CONDA_PREFIX-} ]] || ! has dpkg-query || is_installed doxygen-awesome-css
}

# Only Debian has it as a plain package. Elsewhere, the test of the server's pages says that it skips.
find_browser() {
    first_present chromium chromium-browser google-chrome || [[ -n ${CONDA_PREFIX-} ]] ||
        [[ $(sed -n 's/^ID=//p' /etc/os-release 2>/dev/null) != debian ]]
}

# Debian keeps it in a folder of LLVM's, where the compiler does not look. conda-forge renames it.
find_archer() {
    if compiler_is_condas; then
        compgen -G "$CONDA_PREFIX/lib/libarcher.so*"
    else
        find_library archer || is_installed 'libomp-*dev'
    fi
}

# The wrapper alone proves nothing: Debian ships it apart from the header, and it may be MPICH's.
find_open_mpi() {
    local wrapper folder
    wrapper=$(first_present mpicxx.openmpi mpicxx) || return 1
    is_new_enough libopenmpi-dev "$("$wrapper" --showme:version 2>&1 | sed 's/.*Open MPI//')" || return 1
    for folder in $("$wrapper" --showme:incdirs 2>/dev/null); do
        [[ -f $folder/mpi.h ]] && return
    done
    return 1
}

# Runs the compiler so that it searches where CMake will have it search.
run_compiler() {
    local command prefixes prefix
    read -ra command <<<"$compiler ${CXXFLAGS-}"
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH-}"
    for prefix in "${prefixes[@]}"; do
        command+=(-isystem "$prefix/include" -B "$prefix/lib" -B "$prefix/lib64")
    done
    "${command[@]}" "$@"
}

find_library() {
    [[ -n $compiler ]] && [[ $(run_compiler "-print-file-name=lib$1.so") == /* ||
        $(run_compiler "-print-file-name=lib$1.a") == /* ]]
}

# Prints `found PACKAGE` for each whose header the compiler finds new enough, all in one run.
find_headers() {
    local row package kind name major minor least_major least_minor
    for row in "${requirements[@]}"; do
        read -r _ package kind name _ <<<"$row"
        [[ $kind == header || $kind == optional ]] || continue
        echo "#if __has_include(<$name>)"
        if [[ -n ${least[$package]} ]]; then
            read -r major minor <<<"${version_macros[$package]}"
            IFS=. read -r least_major least_minor <<<"${least[$package]}"
            printf '%s\n' "#include <$name>" \
                "#if $major * 1000 + $minor >= $least_major * 1000 + ${least_minor:-0}"
        else
            echo "#if 1"
        fi
        printf '%s\n' "found $package;" "#endif" "#endif"
    done | run_compiler -std=c++20 -E -P -fdirectives-only -x c++ - | sed -n '/^found /p'
}

# The packages that an interrupted apt has left half done. Their files prove nothing.
find_unfinished() {
    { dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "${!least[@]}" 2>/dev/null || true; } |
        sed -nE 's/^(half-installed|unpacked|half-configured) (.*)/\2;/p'
}

is_present() {
    local package=$1 kind=$2 name=$3
    [[ $'\n'$unfinished != *$'\n'"$package;"* ]] || return 1
    if [[ -z $compiler && $kind =~ ^(header|library|optional)$ ]]; then
        is_installed "$package"
        return
    fi
    case $kind in
        program) has "$name" && { [[ -z ${least[$package]} ]] || is_new_enough "$package" "$("$name" --version)"; } ;;
        special) "find_$name" >/dev/null ;;
        cluster) ! is_root || [[ -n ${CONDA_PREFIX-} ]] || has "$name" ;;
        header) [[ $headers == *"found $package;"* ]] ;;
        optional) [[ $headers == *"found $package;"* ]] || compiler_is_condas ;;
        library) find_library "$name" ;;
    esac
}

# Sets `compiler`, and `missing` to the packages that `groups` lack.
survey() {
    local row group package kind name headers="" unfinished=""
    compiler_is_condas || unfinished=$(find_unfinished)
    if compiler=$(find_compiler); then
        if ! headers=$(find_headers); then
            [[ -n $unfinished ]] || give_up "The compiler does not work: $compiler ${CXXFLAGS-}"
            compiler=""
        fi
    elif [[ -n ${CXX-} ]]; then
        say "CXX is set to '$CXX', which is not g++ ${least[g++]} or newer. Correct it or unset it."
        exit 3
    fi
    missing=()
    for row in "${requirements[@]}"; do
        read -r group package kind name _ <<<"$row"
        if [[ $groups == *" $group "* ]] && ! is_present "$package" "$kind" "$name"; then
            missing+=("$package")
        fi
    done
}

# ---- Getting the rest with apt -----------------------------------------------------------------

on_terminal() { [[ -t 0 && -t 2 ]]; }

# Only a terminal is asked.
agrees() {
    local answer
    on_terminal || return 0
    read -rp "$1 [Y/n] " answer && [[ ${answer,,} =~ ^(y|yes|)$ ]]
}

# Sets `as_root` to the words that run a command as root, once the user agrees.
get_permission() {
    has apt-get || give_up "This machine has no apt to install them with."
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ! is_root; then
        has sudo || give_up "Installing them with apt needs root, and there is no sudo."
        as_root=(sudo "${as_root[@]}")
    fi
    agrees "Install them with apt?" || give_up "Nothing was installed."
    if [[ ${as_root[0]} == sudo ]] && ! sudo -n true 2>/dev/null; then
        if ! on_terminal || ! sudo true; then
            give_up "Installing them with apt needs root, which sudo did not give."
        fi
    fi
}

# Waits for the lock, which automatic updates often hold on a machine that has just started.
apt_get() { "${as_root[@]}" apt-get -q -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2; }

update_lists() {
    apt_get update || say "apt-get update failed; going on with the package lists as they are."
}

# The version that apt would install, less its epoch; fails if there is none.
candidate() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ ([0-9]+:)?([0-9][^[:space:]]*) ]] &&
        echo "${BASH_REMATCH[2]}"
}

newest_clang_tidy() {
    local name newest=${least[clang-tidy]}
    while read -r name _; do
        if ((${name##*-} > newest)); then
            newest=${name##*-}
        fi
    done < <(apt-cache search --names-only '^clang-tidy-[0-9]+$')
    echo "clang-tidy-$newest"
}

# Sets `too_old` to a line for each missing package of which apt offers only an older version.
compare_offers() {
    local package version
    too_old=()
    for package in "${missing[@]}"; do
        if [[ $package != clang-tidy && -n ${least[$package]-} ]] && has apt-cache &&
            version=$(candidate "$package") && ! is_new_enough "$package" "$version"; then
            too_old+=("    $package: apt has ${version%%[-+~]*}, and Strand needs ${least[$package]}")
        fi
    done
}

# Sets `packages` to this release's names for those given, and `unavailable` to those of them that
# apt does not offer.
choose_packages() {
    local package
    packages=() unavailable=()
    for package; do
        [[ $package != clang-tidy ]] || package=$(newest_clang_tidy)
        packages+=("$package")
        candidate "$package" >/dev/null || unavailable+=("$package")
    done
}

# Ubuntu keeps libthrust-dev in multiverse and several others in universe; either may be off.
enable_ubuntu_components() {
    local component
    has add-apt-repository ||
        give_up "apt does not offer: ${unavailable[*]}" \
            "Enable universe and multiverse in /etc/apt/sources.list or sources.list.d, if they are off."
    say "Enabling Ubuntu's universe and multiverse to look for: ${unavailable[*]}"
    for component in universe multiverse; do
        "${as_root[@]}" add-apt-repository --yes --no-update "$component" </dev/null >&2 ||
            give_up "add-apt-repository could not enable $component."
    done
    update_lists
}

# apt refuses all work after an installation that was interrupted.
finish_interrupted_installation() {
    apt_get check &>/dev/null && return
    say "An earlier installation did not end. Finishing it first."
    "${as_root[@]}" dpkg --configure --pending </dev/null >&2 ||
        say "Some packages are incomplete; apt will fetch what they lack."
    apt_get install --yes --no-install-recommends --fix-broken --no-remove ||
        give_up "apt-get could not finish it; its reason is above."
}

install_with_apt() {
    choose_packages "$@"
    if ((${#unavailable[@]} > 0)) && [[ $(apt-cache policy) == *o=Ubuntu,* ]]; then
        enable_ubuntu_components
        choose_packages "$@"
    fi
    ((${#unavailable[@]} == 0)) || give_up "apt does not offer: ${unavailable[*]}"
    finish_interrupted_installation
    apt_get install --yes --no-install-recommends "${packages[@]}" ||
        give_up "apt-get could not install them; its reason is above."
}

# ---- Getting the rest from conda-forge ---------------------------------------------------------

# Under root, solutions are compiled as another user, who cannot enter root's home. The folder's
# name is fixed because it gets deleted: no setting can make it one of the user's.
if is_root; then
    own_tools=${STRAND_TOOLS_HOME:-/opt}
else
    own_tools=${STRAND_TOOLS_HOME:-${XDG_DATA_HOME:-${HOME-}/.local/share}}
fi
[[ $own_tools == /* ]] || own_tools=$top/$own_tools
own_tools=${own_tools%/}/strand-tools

# A compiler that the user has chosen, by name or with an environment, comes before Strand's own.
enter_conda() {
    if [[ -z ${CXX-} && -d $own_tools ]] && ! compiler_is_condas; then
        export CONDA_PREFIX=$own_tools PATH=$own_tools/bin:$PATH
    fi
    if compiler_is_condas; then
        export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    fi
}

uses_own_tools() { [[ ${CONDA_PREFIX-} == "$own_tools" ]]; }

# Puts micromamba on PATH, by way of the folder given.
fetch_micromamba() {
    local platform
    platform=linux-$(uname -m)
    if ! has curl || ! has bzip2; then
        say "Fetching micromamba needs curl and bzip2."
        get_permission
        update_lists
        install_with_apt bzip2 ca-certificates curl
    fi
    if ! curl --fail --location "https://micro.mamba.pm/api/micromamba/${platform/x86_64/64}/latest" |
        tar --extract --bzip2 --directory "$1" bin/micromamba; then
        say "micromamba could not be fetched; the reason is above. Check the network and run make again," \
            "or use conda yourself, as docs/students/installing.md shows."
        exit 3
    fi
    PATH=$PATH:$1/bin
}

# environment.yml, with only the groups that are wanted.
wanted_environment() {
    local line wanted=true
    while IFS= read -r line; do
        if [[ $line =~ ^\ *#\ Group\ ([a-z]+) ]]; then
            [[ " build$groups" == *" ${BASH_REMATCH[1]} "* ]] && wanted=true || wanted=false
        fi
        ! $wanted || printf '%s\n' "$line"
    done <"$top/environment.yml"
}

# The file `complete` is written last. An environment without it is made anew.
install_with_conda() {
    local action=install
    if [[ -n ${CXX-} ]]; then
        say "conda-forge's libraries need its own compiler, but CXX is set. Unset it and run make again."
        exit 3
    fi
    say "Getting the compiler and the libraries from conda-forge, into $own_tools."
    agrees "That downloads up to 600 MB. Go on?" || { say "Nothing was installed." && exit 3; }
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    has micromamba || fetch_micromamba "$scratch"
    wanted_environment >"$scratch/environment.yml"
    if [[ ! -f $own_tools/complete ]]; then
        action=create
        rm -rf "$own_tools"
    fi
    rm -f "$own_tools/complete"
    if ! micromamba $action --yes --prefix "$own_tools" --file "$scratch/environment.yml" >&2; then
        say "micromamba could not install them; its reason is above. Running make again tries anew."
        exit 3
    fi
    : >"$own_tools/complete"
    hash -r
    enter_conda
}

# ---- The command line --------------------------------------------------------------------------

install_missing() {
    if uses_own_tools; then
        install_with_conda
        return
    elif compiler_is_condas; then
        # That compiler does not look in /usr, so nothing that apt installs would help it.
        say "Add them to the active conda environment. In Strand's top folder:" \
            "    conda env update --prefix $CONDA_PREFIX --file environment.yml"
        exit 3
    fi
    # The lists that apt has may show already that root is not worth asking for.
    compare_offers
    if ((${#too_old[@]} == 0)); then
        get_permission
        update_lists
        compare_offers
    fi
    if ((${#too_old[@]} == 0)); then
        install_with_apt "${missing[@]}"
    else
        say "This release's packages are too old:" "${too_old[@]}"
        install_with_conda
    fi
}

# `build` brings `staff` too, except in a bundle, which has a folder `targets`.
choose_groups() {
    local group
    (($# > 0)) || usage
    for group; do
        [[ $group =~ ^(build|staff|test|docs|lint|package)$ ]] || usage
    done
    groups=" $* "
    [[ $groups != *" build "* || -d $top/targets ]] || groups+="staff "
}

enter_conda
case ${1-}/${2-} in
    --which/g++) find_compiler; exit ;;
    --which/clang-format) find_clang_format; exit ;;
    --which/clang-tidy) find_clang_tidy; exit ;;
    --run/?*) exec "${@:2}" ;;
esac

choose_groups "$@"
[[ ${STRAND_SETUP-} != skip ]] || exit 0
if { uses_own_tools && [[ ! -f $own_tools/complete ]]; } ||
    { [[ ${STRAND_SETUP-} == conda ]] && ! compiler_is_condas; }; then
    install_with_conda
fi
survey
((${#missing[@]} > 0)) || exit 0
say "Strand needs these packages, which are missing or too old: ${missing[*]}"
install_missing
survey
if ((${#missing[@]} > 0)); then
    say "After the installation, these still cannot be found: ${missing[*]}" \
        "Check PATH and CXX. To build regardless, set STRAND_SETUP=skip."
    ! uses_own_tools || rm "$own_tools/complete"
    exit 3
fi
