#!/usr/bin/env bash
# Makes the README's pictures anew from real checks. Run `make` first, and keep the machine quiet.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

# Draws a terminal's text, with its colours, from standard input.
to_svg() {
    tr -d '\r' | fmt --split-only --width 104 --goal 104 |
        sed -E 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' | awk '
        {
            plain = $0
            gsub(/\033\[[0-9;]*m/, "", plain)
            gsub(/&[a-z]+;/, "x", plain)
            columns = length(plain) > columns ? length(plain) : columns
            gsub(/\033\[1;31m/, "<tspan fill=\"#ff7b72\">")
            gsub(/\033\[1;32m/, "<tspan fill=\"#56d364\">")
            gsub(/\033\[1;33m/, "<tspan fill=\"#e3b341\">")
            gsub(/\033\[0m/, "</tspan>")
            if (NF) text = text "<text x=\"16\" y=\"" 10 + 17 * NR "\" xml:space=\"preserve\">" $0 "</text>\n"
        }
        END {
            size = sprintf("width=\"%d\" height=\"%d\"", 32 + 7.9 * columns, 26 + 17 * NR)
            printf "<svg xmlns=\"http://www.w3.org/2000/svg\" %s viewBox=\"0 0 %d %d\"\n",
                size, 32 + 7.9 * columns, 26 + 17 * NR
            print "     font-family=\"Menlo, Consolas, DejaVu Sans Mono, monospace\" font-size=\"13\" fill=\"#e6edf3\">"
            print "<rect " size " rx=\"8\" fill=\"#161b22\"/>\n" text "</svg>"
        }'
}

# picture NAME VERDICT COMMAND: runs the command on a terminal, in the current folder.
picture() {
    local output
    output=$(env -u NO_COLOR script --quiet --command "$3 2>/dev/null" /dev/null </dev/null)
    if [[ $(tail -1 <<<"$output") != *"$2"* ]]; then
        printf '%s should end with %s, but printed:\n%s\n' "$3" "$2" "$output" >&2
        exit 1
    fi
    printf '$ %s\n%s\n' "$3" "$output" | to_svg >"$root/docs/pictures/$1.svg"
}

# A copy of the course, which uses what is built already.
course=$(mktemp -d)
trap 'rm -rf "$course"' EXIT
chmod a+rx "$course"
cd "$root"
cp -r --parents assignments datasets/samples reference tools skeletons/pthread-kmers/Makefile "$course"
cd "$course"
mkdir build
ln -s "$root/build/strand" build/
[[ ! -d $root/build/cache ]] || cp -a "$root/build/cache" build/
printf 'all: ; @true\n' >Makefile
export STRAND_CACHE=$course/build/cache

cd reference/pthread-kmers
picture passing pass "make check"

cd ../../skeletons/pthread-kmers
sed 's/shift + part.offsets/0 * shift + part.offsets/' \
    "$root/reference/pthread-kmers/baseline.cpp" >solution.cpp
picture failing wrong-answer "make check"
