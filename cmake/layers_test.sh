#!/usr/bin/env bash
# Layers.cmake, on a small tree: it passes a sound one, and fails for each kind of fault.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# write FILE LINE
write() {
    mkdir -p "$(dirname "$1")"
    echo "$2" >>"$1"
}

build() {
    cmake -S . -B build -G Ninja >log 2>&1 && ninja -C build >log 2>&1
}

# refused FILE LINE PHRASE: with that line in that file, the build fails and says the phrase.
refused() {
    write "$1" "$2"
    if build || ! grep -qF "$3" log; then
        cat log
        echo "The build did not refuse '$2' in $1 with '$3'." >&2
        exit 1
    fi
    sed -i '$d' "$1"
}

install -D "$here/Layers.cmake" cmake/Layers.cmake
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.22)
project(Small NONE)
add_subdirectory(grader/support)
add_subdirectory(grader/core/run)
include(cmake/Layers.cmake)'
write grader/support/CMakeLists.txt 'add_library(low INTERFACE)'
write grader/core/run/CMakeLists.txt 'add_library(high INTERFACE)
target_link_libraries(high INTERFACE low)'
write grader/core/run/run.hpp '#include "grader/support/text.hpp"  // compile, prompt, COMPILER'
write grader/core/report/released_keys.hpp 'json["gpu"] = card;'
write assignments/sums/rules.hpp '#include "grader/technologies/mpi/counters.hpp"'
write grader/sim/sim_test.cpp '#include "grader/core/run/run.hpp"'
write grader/apps/cli/main.cpp '#include "grader/technologies/mpi/mpi.hpp"'
build || { cat log && exit 1; }

refused grader/support/CMakeLists.txt 'target_link_libraries(low INTERFACE high)' 'low links high'
refused grader/support/text.hpp '#include "grader/core/run/run.hpp"' 'text.hpp includes grader/core'
refused grader/sim/sim.cu '#include "../core/run/run.hpp"' 'sim.cu includes grader/core/run'
refused grader/harness/judge.hpp '#include <grader/sim/results.hpp>' 'lies in sim'
refused grader/core/run/run.hpp '#include "grader/apps/cli/options.hpp"' 'lies in apps'
refused grader/apps/cli/main.cpp '#include "datasets/reads.hpp"' 'lies in datasets'
refused assignments/sums/judge.cpp '#include "grader/core/run/run.hpp"' 'lies in core'
for name in uses_mpi findGpu MPI_Init cudaMalloc '// OpenMP'; do
    refused grader/core/run/run.hpp "$name" "grader/core/run/run.hpp:2:$name"
done
build
