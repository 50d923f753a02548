#!/bin/sh
# Counts with Jellyfish, in memory. docs/students/benchmarking.md lists the variables.
# JELLYFISH_SLOTS is the size that its table starts with. By default it need not grow on usual reads.
# A spectrum is right only up to the count 10,000. A longer one would cost the peer much time.
set -eu
folder=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$folder"' EXIT
slots=${JELLYFISH_SLOTS:-$(($(wc -c <"$STRAND_INPUT") / 10 + 1000))}
jellyfish count -C -m "$STRAND_SET_K" -t "$STRAND_WORKERS" -s "$slots" -o "$folder/counts" "$STRAND_INPUT"
if [ "$STRAND_SET_SHOW" = spectrum ]; then
    jellyfish histo -t "$STRAND_WORKERS" -h 10000 "$folder/counts" >"$STRAND_OUTPUT"
else
    jellyfish dump -c -t "$folder/counts" | LC_ALL=C sort >"$STRAND_OUTPUT"
fi
