#!/usr/bin/env bash
# usage: grade.sh SUBMISSION SEED RESULTS
# Marks the solution in the folder SUBMISSION, with hidden cases if the file SEED exists. Whatever
# happens, it leaves a valid RESULTS/results.json. It exits with 0 if that holds a mark.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
submission=$1 seed=$2 results=$3
# shellcheck source=/dev/null
source "$here/settings.sh"

mkdir -p "$results"
cp "$here/unfinished.json" "$results/results.json"

# Without namespaces or Landlock, only permissions keep a solution from these.
chmod go-w "$results" "$results/results.json"
export STRAND_SEED=
if [[ -f $seed ]]; then
    chmod go= "$seed" || exit
    STRAND_SEED=$(<"$seed")
fi

# Strand rewrites the results after every stage, so stopping it loses only the stages after that.
STRAND_COURSE=$here/course timeout --kill-after 5 "${seconds:?}" "$here/course/build/strand" \
    autograde "${platform:?}" "${assignment:?}" "$submission" \
    --memory "${memory_mib:?}" --out "$results/results.json"
