#!/usr/bin/env bash
# `strand run` from file to file, each time beside its limit. Prints Markdown tables.
#
#     tools/bench-files.sh FOLDER NAME...      NAME: a minimizer assignment, whose `tuned` runs
#
# The inputs are made in FOLDER, and stay for the next call: 5 GB, and 2.6 more while it runs.
# COPIES is how often the Illumina sample is repeated. ROUNDS is how often all commands take turns.
# ONLY=plain, gzip or bgzip leaves the other inputs out.
# Needs Debian's packages isal, libdeflate-tools, pigz and tabix.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
copies=${COPIES:-1667} rounds=${ROUNDS:-3}
folder=$(realpath -m "$1")/$copies
shift
cd "$root"
output=$folder/output
trap 'rm -f "$output"' EXIT

repeat() {
    for ((copy = 0; copy < copies; ++copy)); do echo "$1"; done | xargs -d '\n' cat
}

make_inputs() {
    mkdir -p "$folder"
    gzip -dc datasets/samples/illumina.fq.gz >"$folder/sample.fq"
    repeat "$folder/sample.fq" >"$folder/reads.fq"
    # One member, as gzip makes. Its window is too small to see that the reads repeat.
    pigz -4 -c "$folder/reads.fq" >"$folder/reads.fq.gz"
    bgzip -c "$folder/sample.fq" >"$folder/sample.fq.bgz"
    repeat "$folder/sample.fq.bgz" >"$folder/reads.fq.bgz"
    build/strand run "$1" --serial --input "$folder/sample.fq" --output "$folder/sample.txt" 2>/dev/null
    repeat "$folder/sample.txt" >"$output"
    mv "$output" "$folder/lists.txt"
    sync --file-system "$folder"
}

run() {
    build/strand run "$1" --reference tuned --input "$folder/$2" --output "$output" 2>"$folder/log" ||
        { cat "$folder/log" >&2 && false; }
}

# shellcheck disable=SC2002  # The pipes are what is measured.
copy_through_pipes() {
    cat "$folder/reads.fq" | cat >/dev/null
    cat "$folder/lists.txt" | cat >"$output"
}

declare -A times
labels=()

# measure LABEL COMMAND...
measure() {
    [[ ${1%%,*} == "${ONLY:-${1%%,*}}" ]] || return 0
    rm -f "$output"
    local start=$EPOCHREALTIME
    "${@:2}" >/dev/null
    local microseconds=$((${EPOCHREALTIME/./} - ${start/./}))
    [[ -v times[$1] ]] || labels+=("$1")
    times[$1]+="$microseconds "
    [[ $2 != run ]] || cmp "$output" "$folder/lists.txt"
}

# The /proc folders of a process and all below it.
family() {
    local child
    echo "/proc/$1"
    # shellcheck disable=SC2013  # They are words on one line.
    for child in $(cat "/proc/$1"/task/*/children 2>/dev/null); do family "$child"; done
}

# Resident memory of all processes, with what they share counted for each, and the pieces' files.
peak_mebibytes() {
    local peak=0 now top processes
    run "$@" &
    top=$!
    while kill -0 $top 2>/dev/null; do
        mapfile -t processes < <(family $top)
        now=$({
            grep -hs ^VmRSS "${processes[@]/%//status}"
            find "${processes[@]/%//fd}" -lname '/memfd:strand-piece*' -exec stat -Lc '%i %s' {} + |
                sort -unk1,1
        } 2>/dev/null | awk '{ sum += /kB/ ? $2 * 1024 : $2 } END { print int(sum / 2^20) }') || true
        peak=$((now > peak ? now : peak))
        sleep 0.02
    done
    wait $top
    echo "$peak"
}

[[ -e $folder/lists.txt ]] || make_inputs "$1"
for name; do
    run "$name" sample.fq # Whatever is built only once is built now.
done

memory=()
for name; do
    memory+=("| \`$name\` | $(peak_mebibytes "$name" reads.fq) MiB |")
done

for ((round = 0; round < rounds; ++round)); do
    measure "plain,both files through a pipe" copy_through_pipes
    for name; do measure "plain,\`$name\`" run "$name" reads.fq; done
    measure "gzip,igzip" igzip -dc "$folder/reads.fq.gz"
    measure "gzip,libdeflate-gunzip" libdeflate-gunzip -c "$folder/reads.fq.gz"
    for name; do measure "gzip,\`$name\`" run "$name" reads.fq.gz; done
    measure "bgzip,bgzip on all cores" bgzip -@ "$(nproc)" -dc "$folder/reads.fq.bgz"
    measure "bgzip,\`$1\`" run "$1" reads.fq.bgz
done

stat -c '%n: %s bytes' "$folder"/{reads.fq,reads.fq.gz,reads.fq.bgz,lists.txt} | sed 's|.*/||'
printf '\n| Input | Command | Median | Fastest to slowest | Over the limit |\n|---|---|---|---|---|\n'
for label in "${labels[@]}"; do
    echo "$label,$(xargs -n1 <<<"${times[$label]}" | sort -n | paste -sd,)"
done | awk -F, '{
    median = $(3 + int((NF - 2) / 2)) / 1e6
    is_run = $2 ~ /`/
    if (!is_run && (!($1 in limit) || median < limit[$1])) limit[$1] = median
    printf "| %s | %s | %.2f s | %.2f to %.2f s | %s |\n", $1, $2, median, $3 / 1e6, $NF / 1e6,
        is_run ? sprintf("%.2f", median / limit[$1]) : ""
}'
printf '\n| Assignment | Peak memory |\n|---|---|\n'
printf '%s\n' "${memory[@]}"
