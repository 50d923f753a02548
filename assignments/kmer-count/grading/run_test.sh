#!/usr/bin/env bash
# `strand run kmer-count`, against known counts and on odd files.
# usage: run_test.sh STRAND
set -euo pipefail
strand=$1
samples=$STRAND_COURSE/datasets/samples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS PHRASE OPTION...: the phrase is in the output or in the messages, with | for a line end.
expect() {
    local status=0
    "$strand" run kmer-count "${@:3}" --output - >out 2>log || status=$?
    if ((status != $1)) || [[ "<$(tr '\n\t' '| ' <out)> $(sha256sum <out) $(<log)" != *"$2"* ]]; then
        echo "wanted status $1 and '$2', but got $status from: ${*:3}"
        head out log
        exit 1
    fi
}

# Jellyfish 2.3.0 and KMC 3.2.1 write the files that have these hashes.
illumina_21=491bbea253914a8a9ef7d52c4f2f84d334aca25ced3f4b8d92747a32342174be
nanopore_31_spectrum=05df7b2c6f2dacc17159861eacbde2ab29c1ccba1f1e5a7c72216d13b3ecba53
export STRAND_PIECE_BYTES=50000
expect 0 $illumina_21 --serial --input "$samples/illumina.fq.gz"
expect 0 $illumina_21 --reference tuned --workers 3 --input "$samples/illumina.fq.gz"
expect 0 $nanopore_31_spectrum --reference tuned --workers 1 --set threads=3 --set k=31 --set show=spectrum \
    --input "$samples/nanopore.fq.gz"

# Every read is cut into several pieces.
export STRAND_PIECE_BYTES=1
printf '>a\ngaUt\nAC\n>b\n>c\nGTAATrC\n' >odd.fa
expect 0 "<AAT 2|GTA 2|TAA 2|>" --reference baseline --workers 2 --set k=3 --set min_count=2 --input odd.fa
expect 0 "<A 8|C 4|>" --serial --set k=1 --input odd.fa
printf '17\nTTTTTTTTTTTTTTTTTT\n' >own-k.txt
expect 0 "<AAAAAAAAAAAAAAAAA 2|>" --serial --input odd.fa --input own-k.txt
: >empty
expect 0 "<>" --reference tuned --workers 2 --input empty
unset STRAND_PIECE_BYTES

printf '3\nACGT\n' >other-k.txt
expect 2 "Choose one with --set k" --serial --input own-k.txt --input other-k.txt
expect 2 "from 1 to 31" --serial --set k=32 --input odd.fa
expect 2 "does not fit in 8 MiB" --serial --workers 1 --set memory=8 --input "$samples/nanopore.fq.gz"
expect 1 "does not fit" --reference baseline --workers 1 --set memory=8 --input "$samples/nanopore.fq.gz"
