#!/usr/bin/env bash
# Puts a student's copy in order once another bundle has come into it, by an update or by being
# unpacked over it. It needs no grader, since the grader cannot be built until this is done.
set -euo pipefail
export LC_ALL=C
shopt -s nullglob

cd "$(dirname "$0")/.."
readonly seen=.checked/records retired=replaced/retired
records=(targets/bundle.tom[l] targets/*/bundle.toml)
[[ ${#records[@]} -gt 0 && -w . ]] || exit 0
exec 8<targets
flock 8
now=$(cat "${records[@]}")
before=$(cat $seen 2>/dev/null || true)
[[ $now != "$before" ]] || exit 0

paths_in() {
    sed -n 's/^"\(.*\)" = .*/\1/p' | sort -u
}

first_bundles() {
    awk '!/^#/ { for (i = 2; i <= NF; ++i) print $1 "/" $i }' tools/first-bundles.txt
}

# An assignment that no later bundle has brought still needs the folders that it shares.
is_shared_with_old() {
    local manifest
    [[ $1 == assignments/* ]] || return
    for manifest in assignments/*/assignment.toml; do
        [[ $now == *\""$manifest"\"* ]] || ! grep -qF -- "$(basename "$1")" "$manifest" || return 0
    done
    return 1
}

# Files that a bundle once brought and none lists now. A part with no record has dropped nothing.
dropped_files() {
    local path part
    { paths_in <<<"$before" && first_bundles; } | sort -u | comm -23 - <(paths_in <<<"$now") |
        while IFS= read -r path; do
            [[ -f $path ]] || continue
            case $path in
                assignments/*/* | targets/*/*) part=$(cut -d/ -f1,2 <<<"$path")/ ;;
                *) part=CMakeLists.txt ;; # Only the grader's record lists it.
            esac
            if [[ $now == *\""$part"* ]] && ! is_shared_with_old "$part"; then
                echo "$path"
            fi
        done
}

# The build would still find them. They are kept, in case the student has changed one.
mapfile -t dropped < <(dropped_files)
if [[ ${#dropped[@]} -gt 0 ]]; then
    mkdir -p $retired
    cp --parents --backup=numbered -t $retired -- "${dropped[@]}"
    rm -- "${dropped[@]}"
    dirname -- "${dropped[@]}" | sort -ru | xargs -d '\n' rmdir -p 2>/dev/null || true
    echo "Files that the course no longer has were moved to $retired/."
fi

# An unpacked file has the date of its release, which may be earlier than the last build.
comm -13 <(sort <<<"$before") <(sort <<<"$now") | paths_in | xargs -r -d '\n' touch -c -- || true

mkdir -p "$(dirname $seen)"
echo "$now" >$seen
