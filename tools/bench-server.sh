#!/usr/bin/env bash
# Measures a real `strand serve` on this machine. docs/benchmarks/server.md has the figures.
#
#     tools/bench-server.sh class STUDENTS SECONDS NAME...
#         Within SECONDS, each student sends one changed solution at a random moment: `baseline` or
#         the target of one of the assignments, in turn. Ratios are held against the idle machine's.
#     tools/bench-server.sh rates [NAME...]
#         For each assignment, by default all, JOBS students send a changed target at once. By
#         default they are 8, or 2 where one timing at a time has the cores.
#     tools/bench-server.sh machine [STUDENTS SECONDS NAME...]
#         A class, by default 50 300 cuda-read-id itemset-support, and then the rates of the
#         assignments in RATES, by default all. None starts after LIMIT seconds, by default 560.
#     tools/bench-server.sh crowd CLIENTS HAND_INS
#         Clients wait for jobs, each on a connection of its own, while HAND_INS real commands hand
#         in within a minute. Then as many hand in at the same moment.
#     tools/bench-server.sh kills COUNT
#         Kills the server while students hand in and check. As root, it then fills the disk.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
strand=$PWD/build/strand
work=$(mktemp -d)
data=$work/disk/data
mkdir "$work/disk"
port=0
readonly most_at_once=${JOBS:-8}
readonly lines=25 # Processes among which the waiting clients are shared out.

clean_up() {
    local job
    for job in $(jobs -pr); do
        kill "$job" 2>/dev/null || true
    done
    wait
    ! mountpoint -q "$work/disk" || umount "$work/disk"
    [[ -z ${KEEP-} ]] || cp -r "$work" "$KEEP"
    rm -rf "$work"
}
trap clean_up EXIT

# enrol COUNT: sets `tokens`. The first is the staff's.
enrol() {
    printf 'id\nstaff\n' >"$work/staff.csv"
    { echo id && seq -f 's%g' "$1"; } >"$work/roster.csv"
    "$strand" enrol "$work/staff.csv" --staff --data "$data" --out "$work/tokens.csv" >/dev/null
    "$strand" enrol "$work/roster.csv" --data "$data" --out "$work/tokens.csv" >/dev/null
    mapfile -t tokens < <(tail -n +2 "$work/tokens.csv" | cut -d, -f2)
}

start() {
    : >"$work/log"
    "$strand" serve --data "$data" --listen "127.0.0.1:$port" 2>>"$work/log" &
    server=$!
    until grep -q 'listening on' "$work/log"; do
        kill -0 $server || { cat "$work/log" && exit 3; }
        sleep 0.05
    done
    port=$(sed -n 's/.*listening on .*://p' "$work/log")
    export STRAND_SERVER=http://127.0.0.1:$port
}

# as STUDENT ARGUMENT...: runs strand with that student's token.
as() { STRAND_TOKEN=${tokens[$1]} "$strand" "${@:2}"; }

# fetch STUDENT PATH CURL_OPTION...
fetch() { curl -s --noproxy '*' -H @- "${@:3}" "$STRAND_SERVER$2" <<<"Authorization: Bearer ${tokens[$1]}"; }

# changed_copy NAME/RUNG TAG: prints the path of a solution that nobody has sent yet.
changed_copy() {
    local file
    mkdir -p "$work/$2/reference"
    cp -r "reference/${1%/*}" reference/common "$work/$2/reference"
    file=$(echo "$work/$2/reference/$1".c{pp,u} | xargs -n 1 realpath -eq || true)
    echo "// $2" >>"$file"
    echo "$file"
}

# timed FILE COMMAND...: adds its seconds to the file.
timed() {
    local began=$EPOCHREALTIME
    "${@:2}" || return
    awk "BEGIN { print $EPOCHREALTIME - $began }" >>"$1"
}

# spread WHAT: sums up the numbers on standard input.
spread() {
    sort -g | awk -v what="$1" '{ all[NR] = $1 } END {
        printf "%s: %d, median %.4g, 95 %% within %.4g, most %.4g\n", what, NR, all[int((NR + 1) / 2)],
            all[int(0.95 * NR + 0.999)], all[NR] }'
}

# ratios_in NAME/RUNG REPORT: a line for each timed case, with its ratio and its repeats.
ratios_in() {
    awk -v rung="$1" -F '[:,] *' '/"name":/ { name = $2 } /"ratio":/ { ratio = $2 }
        /"repeats":/ { print rung ":" name, ratio, $2 }' "$2" | tr -d '"'
}

# compare_ratios: each ratio under load, over that on the idle machine.
compare_ratios() {
    awk 'FILENAME ~ /idle$/ { idle[$1] = $2; next }
        { off = 100 * ($2 / idle[$1] - 1); print $1, (off < 0 ? -off : off), $3 }' \
        "$work/idle" "$work/loaded" >"$work/off"
    local timed_case
    while read -r timed_case _; do
        awk -v name="$timed_case" '$1 == name { print $2 }' "$work/off" | spread "$timed_case, per cent from idle"
        awk -v name="$timed_case" '$1 == name { print $3 }' "$work/off" | spread "$timed_case, repeats"
    done <"$work/idle"
}

# Those that use the card come first.
all_assignments() { printf '%s\n' skeletons/*/solution.{cu,cpp} | cut -d/ -f2 | grep -vF '*'; }
target_of() { echo "$1/$(sed -n 's/^target = "\(.*\)".*/\1/p' "assignments/$1/assignment.toml")"; }

# cases_of NAME TABLE: `--case` for each [[TABLE]] of the assignment.
cases_of() {
    awk -F '"' -v table="[[$2]]" '/^\[/ { is_in = $0 == table } is_in && /^name = / { print "--case=" $2 }' \
        "assignments/$1/assignment.toml"
}

# warm_up NAME/RUNG...: builds what a server builds only once.
warm_up() {
    local rung checks=()
    for rung; do
        nice "$strand" check "${rung%/*}" --reference "${rung#*/}" --no-timing \
            "$(cases_of "${rung%/*}" case | sed -n 1p)" >/dev/null 2>&1 &
        checks+=($!)
    done
    wait "${checks[@]}" || true # The jobs will show why.
}

time_on_idle_machine() {
    local rung cases
    for rung; do
        mapfile -t cases < <(cases_of "${rung%/*}" timed)
        "$strand" check "${rung%/*}" --reference "${rung#*/}" "${cases[@]}" --json "$work/idle.json" >/dev/null
        ratios_in "$rung" "$work/idle.json" | tee -a "$work/idle" | sed 's/^/idle ratio and repeats of /'
    done
}

# send_check STUDENT NAME/RUNG DELAY
send_check() {
    local tag=s$1-$BASHPID file
    file=$(changed_copy "$2" "$tag")
    sleep "$3"
    timed "$work/seconds" as "$1" check "${2%/*}" --solution "$file" --remote \
        --json "$work/$tag.json" >"$work/$tag.txt" 2>&1 || { tail "$work/$tag.txt" && return; }
    ratios_in "$2" "$work/$tag.json" >>"$work/loaded"
}

# send_checks STUDENTS SECONDS NAME/RUNG...: sums up how they went.
send_checks() {
    local students=$1 seconds=$2 rungs=("${@:3}") student clients=() began=$EPOCHREALTIME logged name
    logged=$(wc -l <"$work/log")
    : >"$work/seconds"
    : >"$work/loaded"
    RANDOM=1
    for ((student = 1; student <= students; ++student)); do
        local delay=$((RANDOM * seconds * 1000 / 32768))e-3
        send_check $student "${rungs[student % ${#rungs[@]}]}" "$delay" &
        clients+=($!)
    done
    wait "${clients[@]}"
    awk -v sent="$students" "END { took = $EPOCHREALTIME - $began"'
        printf "%d of %d jobs passed in %.1f s: %.1f a minute\n", NR, sent, took, 60 * NR / took }' "$work/seconds"
    spread "seconds until a report" <"$work/seconds"
    for name in $(printf '%s\n' "${rungs[@]%/*}" | sort -u); do
        tail -n +$((logged + 1)) "$work/log" | sed -En \
            "s/.* check $name .* ran (\S+) .* card (\S+) .* on it (\S+) s, for s[0-9]+$/\1 \2 \3/p" >"$work/jobs"
        cut -d' ' -f1 "$work/jobs" | spread "$name, seconds of a job"
        uses_card "$name" || continue
        cut -d' ' -f2 "$work/jobs" | spread "$name, seconds of the card"
        cut -d' ' -f3 "$work/jobs" | spread "$name, further seconds of starts and ends"
        awk '{ print $2 + $3 }' "$work/jobs" | spread "$name, seconds of both"
    done
}

uses_card() { [[ -e skeletons/$1/solution.cu ]]; }

# serve_class STUDENTS SECONDS NAME...: leaves the server running. The assignments in `later` are
# built meanwhile, which can only make it harder.
serve_class() {
    local rungs=() name
    for name in "${@:3}"; do
        rungs+=("$name/baseline" "$(target_of "$name")")
    done
    warm_up "${rungs[@]}"
    time_on_idle_machine "${rungs[@]}"
    enrol $(($1 > most_at_once ? $1 : most_at_once))
    start_and_settle
    echo "== a class, after $SECONDS s"
    warm_up_targets "${later[@]}" &
    local builder=$!
    send_checks "$1" "$2" "${rungs[@]}"
    compare_ratios
    wait $builder
}

warm_up_targets() {
    local name targets=()
    for name; do
        targets+=("$(target_of "$name")")
    done
    (($# == 0)) || warm_up "${targets[@]}"
}

start_and_settle() {
    start
    until grep -q 'takes jobs\|is set aside' "$work/log"; do sleep 0.1; done
    cut -d' ' -f2- "$work/log"
}

# The server could take such a wave again and again, so it sustains at least this rate.
measure_rates() {
    local name jobs
    for name; do
        echo "== the rate of $name, after $SECONDS s"
        if ((SECONDS > limit)); then
            echo "not measured, for lack of time: tools/bench-server.sh rates $name"
            continue
        fi
        uses_card "$name" && jobs=$most_at_once || jobs=${JOBS:-2}
        send_checks "$jobs" 0 "$(target_of "$name")"
    done
}

class() {
    local later=()
    serve_class "$@"
}

rates() {
    local names=("$@") limit=${LIMIT:-1000000}
    (($# > 0)) || mapfile -t names < <(all_assignments)
    warm_up_targets "${names[@]}"
    enrol "$most_at_once"
    start_and_settle
    measure_rates "${names[@]}"
}

machine() {
    local later limit=${LIMIT:-560}
    read -ra later <<<"${RATES:-$(all_assignments | xargs)}"
    (($# > 0)) || set -- 50 300 cuda-read-id itemset-support
    serve_class "$@"
    measure_rates "${later[@]}"
    echo "== done after $SECONDS s"
}

upload_of() { printf '{"assignment": "pthread-kmers", "files": [["solution.cpp", %d]]}\n%s' ${#1} "$1"; }

# ask_on DESCRIPTOR STUDENT 'METHOD PATH' [BODY]: sets `answer`, and keeps the connection.
ask_on() {
    local line body=${4-}
    printf '%s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s' \
        "$3" "${tokens[$2]}" ${#body} "$body" >&"$1"
    while read -r line <&"$1" && [[ $line != $'\r' ]]; do :; done
    read -r answer <&"$1"
}

# wait_in_line FIRST LAST: these students ask for a job, and then after it every 10 s or so.
wait_in_line() {
    local student answer body connection connections=() numbers=() round began
    body=$(upload_of "$(<reference/pthread-kmers/baseline.cpp)")
    exec {connection}<>"/dev/tcp/127.0.0.1/$port"
    for ((student = $1; student <= $2; ++student)); do
        ask_on $connection $student "POST /api/jobs" "$body"
        [[ $answer =~ \"job\":([0-9]+) ]]
        numbers[student]=${BASH_REMATCH[1]}
    done
    echo >>"$work/in-line"
    until (($(wc -l <"$work/in-line") == lines)); do sleep 0.5; done
    for ((round = 0; ; ++round)); do
        [[ ! -e $work/enough ]] || return 0
        began=$SECONDS
        for ((student = $1; student <= $2; ++student)); do
            if ((round == 0)); then
                exec {connection}<>"/dev/tcp/127.0.0.1/$port"
                connections[student]=$connection
            fi
            ask_on "${connections[student]}" $student "GET /api/jobs/${numbers[student]}"
            [[ $answer == *'"state"'* ]]
        done
        sleep $((SECONDS - began < 10 ? began + 10 - SECONDS : 0))
    done
}

# hand_in_within SECONDS STUDENTS: meanwhile asks for every page, again and again.
hand_in_within() {
    local student page clients=()
    rm -f "$work/receipts" "$work/pages" "$work/sockets"
    touch "$work/receipts"
    for ((student = 1; student <= $2; ++student)); do
        (
            head -c 300000 /dev/urandom >"$work/writeup$student.pdf"
            sleep "$((student * $1 * 1000 / $2))e-3"
            timed "$work/receipts" as $student submit pthread-kmers --remote \
                --solution reference/pthread-kmers/baseline.cpp --write-up "$work/writeup$student.pdf" \
                >"$work/said$student" 2>&1 || cat "$work/said$student"
        ) &
        clients+=($!)
    done
    while kill -0 "${clients[@]}" 2>/dev/null; do
        find "/proc/$server/fd" -lname 'socket:*' 2>/dev/null | wc -l >>"$work/sockets" || true
        for page in / /leaderboard /staff /staff/roster/1 /staff/people/2 /reports/1 /versions/1; do
            fetch 0 $page -f -o /dev/null -w "%{time_total} $page\n" >>"$work/pages" || echo "$page failed"
        done
        sleep 2
    done
    echo "== $2 hand-ins within $1 s"
    spread "sockets" <"$work/sockets"
    spread "seconds for a page" <"$work/pages"
    grep ' /staff$' "$work/pages" | spread "seconds for /staff"
    spread "seconds for a command that got its receipt" <"$work/receipts"
    grep VmHWM "/proc/$server/status"
}

crowd() {
    local waiting=$1 group groups=()
    warm_up_targets pthread-kmers
    enrol "$waiting"
    start
    : >"$work/in-line"
    for ((group = 0; group < lines; ++group)); do
        wait_in_line $((group * waiting / lines + 1)) $(((group + 1) * waiting / lines)) &
        groups+=($!)
    done
    until (($(wc -l <"$work/in-line") == lines)); do sleep 0.5; done
    hand_in_within "${SPREAD:-60}" "$2"
    hand_in_within 0 "$2"
    echo "$(grep -c ' job .* pass:' "$work/log") jobs passed meanwhile"
    : >"$work/enough"
    for group in "${groups[@]}"; do
        wait "$group"
    done
}

# keep_handing_in STUDENT: until there is a file `enough`. Each receipt's hash is noted.
keep_handing_in() {
    local round body
    for ((round = 0; ; ++round)); do
        [[ ! -e $work/enough ]] || return 0
        # A small one would fit into the room that the database's log has already.
        body=$(upload_of "#error $1 $round $([[ ! -e $work/disk/filler ]] || head -c 90000 /dev/urandom | base64 -w 0)")
        fetch "$1" /api/hand-ins --data-binary "$body" |
            sed -n "s/.*\"receipt\":\([0-9]*\).*\"sha256\":\"\([0-9a-f]*\)\".*/\1 \2/p" >>"$work/acknowledged" || true
        fetch "$1" /api/jobs --data-binary "$body" -o /dev/null || true
        sleep 0.$((RANDOM % 3))5
    done
}

kills() {
    local kill student clients=() number hash lost=0
    ((EUID != 0)) || mount -t tmpfs -o size=64m strand "$work/disk"
    enrol 3
    start
    for student in 1 2 3; do
        keep_handing_in $student &
        clients+=($!)
    done
    for ((kill = 0; kill < $1; ++kill)); do
        sleep "$((RANDOM % 1500))e-3"
        kill -KILL $server
        wait $server 2>/dev/null || true
        start
    done
    if ((EUID == 0)); then
        cat /dev/zero >"$work/disk/filler" 2>/dev/null || true
        sleep 10
        echo "on the full disk, $(grep -c 'a request failed' "$work/log") hand-ins were refused"
        kill -KILL $server
        wait $server 2>/dev/null || true
        start
        sleep 2
        rm "$work/disk/filler"
        sleep 2
    fi
    : >"$work/enough"
    wait "${clients[@]}"
    while read -r number hash; do
        [[ $(fetch 0 "/versions/$number" --retry 3) == *"$hash"* ]] || ((++lost))
    done <"$work/acknowledged"
    echo "$lost of $(wc -l <"$work/acknowledged") acknowledged hand-ins were lost"
    # The table of the queue is gone once no job waits or runs.
    for _ in {1..300}; do
        [[ $(fetch 0 /staff) == *"<th>for</th>"* ]] || { echo "no job is left" && return $((lost > 0)); }
        sleep 1
    done
    echo "a job is stuck"
    return 1
}

case ${1-} in
    class | rates | machine | crowd | kills) "$@" ;;
    *) sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
