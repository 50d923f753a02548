#!/usr/bin/env bash
# What a class costs: grades distinct solutions of one assignment, and prints time and memory.
#
#     tools/bench-class.sh NAME STUDENTS [OPTION]...     the options go to `strand grade`
#
# The students hand in the rungs in turn, and every tenth the skeleton. WITHOUT=RUNG leaves one out.
# STORED=1 measures the grader's own work instead: in a Moodle download with its worksheet, each
# student has a zip of the baseline, whose result is already stored.
set -euo pipefail
name=$1 students=$2
shift 2
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

skeleton=$(echo "skeletons/$name"/solution.c*)
if [[ -n ${STORED-} ]]; then
    pack=(build/runtime/bin/strand-archive zip)
    mkdir -p "$work/one/0" "$work/class"
    cp "reference/$name/baseline.${skeleton##*.}" "$work/one/0/${skeleton##*/}"
    "${pack[@]}" "$work/one/0" "$work/solution.zip"
    echo 'Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)' >"$work/roster.csv"
    for ((student = 0; student < students; ++student)); do
        folder="$work/class/Student ${student}_${student}_assignsubmission_file"
        mkdir "$folder"
        cp "$work/solution.zip" "$folder"
        echo "Participant $student,Student $student,Submitted for grading,,100,-" >>"$work/roster.csv"
    done
    "${pack[@]}" "$work/class" "$work/class.zip"
    build/strand grade "$name" "$work/one" --out "$work/marks" "$@" >/dev/null
    /usr/bin/time --format "$students students: %U s user, %S s system, %M KB at most" \
        build/strand grade "$name" "$work/class.zip" --roster "$work/roster.csv" --out "$work/marks" "$@"
    exit
fi

mapfile -t rungs < <(find "reference/$name" -name "*.${skeleton##*.}" ! -name "${WITHOUT:-}.*" | sort)
for ((student = 0; student < students; ++student)); do
    folder=$work/class/$student
    source=${rungs[student % ${#rungs[@]}]}
    ((student % 10 != 9)) || source=$skeleton
    mkdir -p "$folder"
    cp -r reference/common/. "$folder"
    find "$folder" -name '*_test.cpp' -delete
    find "reference/$name" \( -name '*.hpp' -o -name '*.cuh' \) -exec cp {} "$folder" \;
    {
        sed 's|"\.\./common/|"|' "$source"
        echo "extern const int student = $student;"
    } >"$folder/${skeleton##*/}"
done

# The judge and the driver are built once for a course, so not on this clock.
build/strand check "$name" --reference baseline --no-timing >/dev/null 2>&1
SECONDS=0
build/strand grade "$name" "$work/class" --out "$work/marks" "$@" &
grader=$!
# The grader's own peak, without that of the compilers and solutions below it.
while peak=$(grep -s VmHWM "/proc/$grader/status"); do
    memory=${peak#*:}
    sleep 0.5
done
wait "$grader"
echo "$students students in $SECONDS s; the grader's peak memory was ${memory//[[:blank:]]/}"
