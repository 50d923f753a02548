#!/usr/bin/env bash
# The figures of docs/benchmarks/kmer-count.md that `strand bench` does not give. Prints Markdown.
#
#     tools/bench-kmers.sh FOLDER PART...
#
#     same      counts of real reads beside Jellyfish's and KMC's. READS lists other gzipped FASTQ files
#     race      from a FASTQ file to the spectrum: time and peak memory. ROUNDS is how often all take turns
#     ranks     the efficiency of `tuned` on 1 to 16 ranks, with the report in FOLDER/kmer-count.json
#     traffic   bytes a rank, for 2 to 16 ranks on any number of cores
#     hosts     a run on four test hosts under Slurm. It needs root
#
# The inputs are made in FOLDER, and stay for the next call: 150 MB for each core, or for each of CORES.
# `same` and `race` need jellyfish, kmc and kmc_tools on PATH.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
cores=${CORES:-$(nproc)}
folder=$(realpath -m "$1")
mkdir -p "$folder"
peers=assignments/kmer-count/grading/peers
export STRAND_WORKERS=$cores STRAND_OUTPUT=$folder/output

quietly() {
    "$@" >"$folder/log" 2>&1 || { cat "$folder/log" >&2 && false; }
}

# tuned OPTION...: as a peer would be run.
tuned() {
    build/strand run kmer-count --reference tuned --input "$STRAND_INPUT" --output "$STRAND_OUTPUT" \
        --set "k=$STRAND_SET_K" --set "show=$STRAND_SET_SHOW" "$@"
}

same() {
    local file peer
    export STRAND_INPUT=$folder/real.fq STRAND_SET_SHOW=counts STRAND_SET_K
    printf '\n| Reads | k | Distinct k-mers | Jellyfish | KMC |\n|---|--:|--:|---|---|\n'
    for file in ${READS:-datasets/samples/*.fq.gz}; do
        gzip -dc "$file" >"$STRAND_INPUT"
        for STRAND_SET_K in 1 8 15 21 31; do
            quietly tuned --workers 2
            mv "$STRAND_OUTPUT" "$folder/ours"
            printf '| %s | %s | %s |' "${file##*/}" "$STRAND_SET_K" "$(wc -l <"$folder/ours")"
            for peer in jellyfish kmc; do
                quietly sh "$peers/$peer.sh"
                cmp "$STRAND_OUTPUT" "$folder/ours"
                printf ' identical |'
            done
            echo
        done
    done
}

# Reads of 150 bases with 0.5 % errors, which cover both strands 30 times. The genome has a copy of
# E. coli for every two cores, each with its letters exchanged so that it has other k-mers.
simulate_reads() {
    local alphabets=(ACGT ACTG AGCT AGTC ATCG ATGC CAGT CATG) copy part
    for ((copy = 0; copy < (cores + 1) / 2 && copy < ${#alphabets[@]}; ++copy)); do
        gzip -dc datasets/samples/ecoli.fa.gz | tail -n +2 | tr ACGT "${alphabets[copy]}"
    done >"$folder/genome"
    { tr -d '\n' <"$folder/genome" && echo && tac "$folder/genome" | rev | tr ACGT TGCA | tr -d '\n'; } >"$folder/strands"
    for ((part = 1; part <= cores; ++part)); do
        awk -v part=$part -v parts="$cores" '{ strands[NR - 1] = $0 } END {
            srand(part); size = length(strands[0]); quality = sprintf("%150s", ""); gsub(/ /, "I", quality)
            for (left = size / 5 / parts; left > 0; --left) {
                read = substr(strands[rand() < 0.5], 1 + int(rand() * (size - 150)), 150)
                for (at = 0; (at += 1 + int(-200 * log(1.0000001 - rand()))) <= 150;) {
                    base = substr("ACGTACG", index("ACGT", substr(read, at, 1)) + 1 + int(rand() * 2.999), 1)
                    read = substr(read, 1, at - 1) base substr(read, at + 1)
                }
                printf "@%d.%d\n%s\n+\n%s\n", part, left, read, quality
            }
        }' "$folder/strands" >"$folder/part-$part" &
    done
    wait
    cat "$folder"/part-* >"$folder/whole" && mv "$folder/whole" "$1"
    rm "$folder"/{part-*,genome,strands}
    sync "$1"
}

# Adds the highest resident KiB of a process and all below it to `kib`. It starts no program, so it
# can run beside a timing.
add_memory() {
    local task children child key value
    while read -r key value _; do
        [[ $key != VmHWM: ]] || { kib=$((kib + value)) && break; }
    done <"/proc/$1/status" || return 0
    for task in "/proc/$1"/task/*/children; do
        read -ra children <"$task" || true
        for child in "${children[@]}"; do add_memory "$child"; done
    done
}

# measure LABEL COMMAND...: adds "LABEL|microseconds|KiB" to the file of runs.
measure() {
    local kib peak=0 top
    (
        start=$EPOCHREALTIME
        quietly "${@:2}"
        echo $((${EPOCHREALTIME/./} - ${start/./})) >"$folder/time"
    ) &
    top=$!
    while kill -0 $top 2>/dev/null; do
        kib=0
        add_memory $top 2>/dev/null
        peak=$((kib > peak ? kib : peak))
        sleep 0.04
    done
    wait $top
    [[ -e $folder/spectrum ]] || cp "$STRAND_OUTPUT" "$folder/spectrum"
    cmp "$STRAND_OUTPUT" "$folder/spectrum"
    # The three files in memory through which pieces reach a solution belong to no process.
    [[ $2 != tuned ]] || peak=$((peak + 3 * 2048 * (cores < 8 ? cores : 8)))
    echo "$1|$(<"$folder/time")|$peak" >>"$folder/runs"
}

race() {
    local round options
    export STRAND_INPUT=/dev/null STRAND_SET_SHOW=spectrum STRAND_SET_K=21
    quietly tuned # Whatever is built only once is built now.
    STRAND_INPUT=$folder/reads-$cores.fq
    [[ -e $STRAND_INPUT ]] || simulate_reads "$STRAND_INPUT"
    rm -f "$folder"/{runs,spectrum}
    for ((round = 0; round < ${ROUNDS:-3}; ++round)); do
        measure "\`tuned\`, one rank of $cores threads" tuned --workers 1 --set "threads=$cores"
        measure "\`tuned\`, $cores ranks" tuned --workers "$cores" --set threads=1
        for options in "-m2 -n64" "-m2 -n64 -p7 -sf1 -sp$cores -sr$cores" "-m12 -n256 -p7 -sf1 -sp$cores -sr$cores"; do
            measure "KMC, \`-r $options\`" env KMC_OPTIONS="$options" sh $peers/kmc.sh
        done
    done
    measure "Jellyfish, one run" sh $peers/jellyfish.sh
    awk -v bytes="$(wc -c <"$STRAND_INPUT")" '{ all += $1 * $2; distinct += $2 } END {
        printf "\n%.0f MB of FASTQ, with %.1f M k-mers, of which %.1f M are distinct. All spectra are identical.\n",
            bytes / 1e6, all / 1e6, distinct / 1e6 }' "$folder/spectrum"
    printf '\n| Counter | Median | Fastest to slowest | Peak memory |\n|---|--:|--:|--:|\n'
    sort -t'|' -k1,1 -k2,2n "$folder/runs" | awk -F'|' '
        function row() {
            printf "| %s | %.2f s | %.2f to %.2f s | %.0f MiB |\n", label, times[int((runs + 1) / 2)], times[1], times[runs], peak / 1024
        }
        $1 != label { if (runs) row(); label = $1; runs = peak = 0 }
        { times[++runs] = $2 / 1e6; if ($3 > peak) peak = $3 }
        END { row() }'
}

ranks() {
    build/strand bench kmer-count --reference tuned --rung tuned --only bacterium --json "$folder/kmer-count.json"
}

# The bytes do not depend on the cores, so the times that come with them are left out.
traffic() {
    local ranks rung
    printf '\n| Ranks | Rung | All messages | The most that one rank receives | Over the mean |\n|--:|---|--:|--:|--:|\n'
    for rung in sliding tuned; do
        for ranks in 2 4 8 16; do
            quietly build/strand bench kmer-count --reference $rung --rung $rung --only ranks \
                --set bases=3000000 --workers $ranks --json "$folder/report.json"
            tr -d ' \n' <"$folder/report.json" | grep -oP '"mpi.bytes":\[\K[^]]*' | tr , '\n' |
                awk -v ranks=$ranks -v rung=$rung '{ all += $1; if ((to[NR % ranks] += $1) > most) most = to[NR % ranks] } END {
                    printf "| %d | `%s` | %.2f MB | %.2f MB | %.2f |\n", ranks, rung, all / 1e6, most / 1e6, most * ranks / all }'
        done
    done
}

hosts() {
    export STRAND_INPUT=$PWD/datasets/samples/nanopore.fq.gz STRAND_SET_SHOW=counts STRAND_SET_K=21
    quietly tuned
    mv "$STRAND_OUTPUT" "$folder/ours"
    cat >"$folder/job.sh" <<END
#!/bin/sh -e
srun hostname | sort | uniq -c
STRAND_PIECE_BYTES=200000 STRAND_COURSE="$PWD" "$PWD/build/strand" run kmer-count --reference tuned \\
    --input "$STRAND_INPUT" --output "$STRAND_OUTPUT" --workers 8 --launcher "srun --mpi=pmix"
srun --ntasks-per-node=1 --ntasks=4 awk '/eth0/ { print ENVIRON["SLURMD_NODENAME"], "received", \$2, "bytes" }' /proc/net/dev | sort
END
    grader/support/slurm/test_cluster.sh --hosts 4 \
        sbatch --wait --nodes=4 --ntasks=8 --chdir="$folder" --output="$folder/job.log" "$folder/job.sh" ||
        { cat "$folder/job.log" && false; }
    cat "$folder/job.log"
    cmp "$STRAND_OUTPUT" "$folder/ours"
    echo "The counts are those of a run on one machine."
}

for part in "${@:2}"; do
    case $part in
    same | race | ranks | traffic | hosts) "$part" ;;
    *) echo "There is no part '$part'. Use same, race, ranks, traffic or hosts." >&2 && exit 2 ;;
    esac
done
