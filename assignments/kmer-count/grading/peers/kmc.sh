#!/bin/sh
# Counts with KMC, in memory. docs/students/benchmarking.md lists the variables.
# KMC_OPTIONS replaces the options on memory and bins.
# A spectrum is right only up to the count 10,000. A longer one would cost the peer much time.
set -eu
folder=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$folder"' EXIT
most=$([ "$STRAND_SET_SHOW" = spectrum ] && echo 65535 || echo 4000000000)
# shellcheck disable=SC2086  # The options are several words.
kmc -k"$STRAND_SET_K" -t"$STRAND_WORKERS" -r ${KMC_OPTIONS:--m2 -n64 -p7} -ci1 -cs"$most" -hp \
    "$STRAND_INPUT" "$folder/counts" "$folder" >/dev/null
if [ "$STRAND_SET_SHOW" = spectrum ]; then
    kmc_tools -hp -t"$STRAND_WORKERS" transform "$folder/counts" histogram "$folder/bars" -cx10000
    awk '$2 > 0 { print $1, $2 }' "$folder/bars" >"$STRAND_OUTPUT"
else
    kmc_tools -hp transform "$folder/counts" dump -s "$STRAND_OUTPUT"
fi
