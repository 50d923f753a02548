#!/usr/bin/env bash
# Checks the optional part of cuda-read-id in the simulator, by the handout's command.
#
#     host_to_host_test.sh STRAND
set -euo pipefail
strand=$1

# strips does not define find_from_host(), like the solutions that were written before it.
for rung in streams strips; do
    "$strand" check cuda-read-id --reference $rung --backend sim --no-timing --case tiny \
        --input datasets/samples/illumina.fq.gz --set task=host-to-host
done
