#!/usr/bin/env bash
# Runs clang-format, shellcheck and clang-tidy on all code. `make lint` prepares build/ for it.
#
#     tools/lint.sh JOBS [PATTERN]   clang-tidy sees only the paths that match PATTERN
#     tools/lint.sh --fix-format
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# What the grader compiles itself is not in CMake's list, so it gets its flags here. CUDA is read
# through the simulator's headers, and needs no toolkit.
flags_for() {
    local file=$1 assignment
    assignment=$(cut -d/ -f2 <<<"$file")
    printf '%s\n' -std=c++20 -march=native -Wall -Wextra -I. -Iassignments "-Iassignments/$assignment"
    if [[ $file == tools/templates/* ]]; then
        printf '%s\n' "-I$(cut -d/ -f1-3 <<<"$file")/assignment" \
            -Itools/templates/{common,threads}/assignment{,/grading}
    fi
    if [[ $file == */openmp/* ]] || grep -qs '^uses.*"openmp"' "assignments/$assignment/assignment.toml"; then
        echo -fopenmp
    fi
    if [[ $file == skeletons/* ]]; then
        printf '%s\n' -Wno-unused -Wno-unused-parameter
    fi
    if [[ $file == *.cu ]]; then
        echo "-isystem$PWD/build/runtime/include/cuda_sim"
        cat build/runtime/lib/sim_lint_flags.txt
    fi
    # These come last, as MPI's folder may hold a Thrust that would hide the simulator's headers.
    cat build/lint_flags.txt
}

tidy_one() {
    local file=$1 flags=() report rules
    if ! grep -qF "\"file\": \"$PWD/$file\"" build/compile_commands.json; then
        mapfile -t flags < <(echo --; flags_for "$file")
    fi
    # A library is read as the one unit that it is compiled as, under the rules of its sources.
    if [[ $file == build/* ]]; then
        rules=$(dirname "$(grep -m1 -oP '#include "\K[^"]*' "$file")")/.clang-tidy
        [[ ! -f $rules ]] || flags=("--config-file=$rules")
    fi
    # clang cannot use the tests' precompiled header, which is g++'s, and reads its text instead.
    if ! report=$("$clang_tidy" -p build --quiet --checks=-bugprone-suspicious-include \
        --extra-arg=-Wno-ignored-gch \
        ${omp_header:+"--extra-arg=-idirafter${omp_header%/*}"} "$file" "${flags[@]}" 2>&1); then
        if [[ $file == */peers/* && $report == *"' file not found"* ]]; then
            echo "skipped $file: its library is not installed"
            return
        fi
        printf '%s\n' "$report"
        return 1
    fi
}

# A judge's `_unit.cpp` only includes sources that are read here anyway.
units() {
    local modules
    modules=$(grep -oP "\"file\": \"\Q$PWD\E/\Kbuild/.*/unity_[^\"]*" build/compile_commands.json || true)
    # The modules that are joined to another leave empty units.
    xargs -r -d '\n' grep -L '/empty\.cpp"' <<<"$modules" || true
    files '*.cpp' '*.cu' ':!*_unit.cpp' |
        grep -vxFf <(xargs -r -d '\n' cat <<<"$modules" | grep -oP "#include \"\Q$PWD\E/\K[^\"]*")
}

clang_format=$(tools/setup.sh --which clang-format)
clang_tidy=$(tools/setup.sh --which clang-tidy)
mapfile -t sources < <(files '*.cpp' '*.hpp' '*.cu' '*.cuh' '*.h')

if [[ $1 == --fix-format ]]; then
    exec "$clang_format" -i "${sources[@]}"
fi
"$clang_format" --dry-run --Werror "${sources[@]}"
files '*.sh' .ci/run '*toolkit/bin/*' | xargs -d '\n' shellcheck

# clang cannot read g++'s omp.h, and libomp-dev may belong to another clang than this one.
omp_header=$(compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp.h' | tail -n 1 || true)
# Huge pages take a few per cent off the time that parsing takes.
export clang_tidy omp_header GLIBC_TUNABLES=glibc.malloc.hugetlb=1
export -f tidy_one flags_for
mapfile -t chosen < <(units | grep -E "${2:-.}")
echo "clang-tidy reads ${#chosen[@]} files"
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${chosen[@]}" | xargs -d '\n' -P "$1" -n 1 bash -c 'tidy_one "$1"' tidy
echo "lint found nothing"
