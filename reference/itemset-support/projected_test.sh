#!/usr/bin/env bash
# Builds projected_test.cu for the simulator, and runs it.
#
#     projected_test.sh SIMCC [MPI_INCLUDE_FLAG...]
set -euo pipefail
simcc=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$(dirname "$0")/../.."

"$simcc" -c reference/itemset-support/projected_test.cu -o "$folder/test.o" \
    -I. -Iassignments/itemset-support -DOMPI_SKIP_MPICXX "$@"
"$simcc" "$folder/test.o" -o "$folder/test"
"$folder/test"
