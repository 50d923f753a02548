#!/usr/bin/env bash
# How much the marks of one solution vary: checks it again and again, and prints each score.
#
#     tools/bench-marks.sh NAME SOLUTION RUNS [busy]
#
# With `busy`, a process that only spins runs beside it.
set -euo pipefail
strand=$(dirname "$0")/../build/strand

if [[ ${4:-} == busy ]]; then
    while :; do :; done &
    trap 'kill $!' EXIT
fi
for _ in $(seq "$3"); do
    "$strand" check "$1" --solution "$2" --json - 2> >(grep '^strand: ' >&2) |
        sed -n 's/^  "score": \(.*\),$/\1/p'
done | sort -n | paste -sd' '
