#!/usr/bin/env bash
# Measures a real `strand serve` on this machine. docs/benchmarks/server.md has the figures.
#
#     tools/bench-server.sh class STUDENTS SECONDS NAME/RUNG...
#         Within SECONDS, each student sends one changed copy of a rung, the rungs in turn, at a
#         random moment. With 0 seconds all send at once, which shows the highest rate.
#         IDLE=N first checks each rung N times on the idle machine, to compare the ratios with.
#     tools/bench-server.sh crowd CLIENTS HAND_INS
#         Clients wait for jobs, each on a connection of its own, while hand-ins arrive in a minute.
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

# compare_ratios: each ratio under load, over the mean of those on the idle machine.
compare_ratios() {
    awk 'FILENAME ~ /idle$/ { sum[$1] += $2; ++count[$1]; next }
        $1 in sum { off = 100 * ($2 * count[$1] / sum[$1] - 1); print (off < 0 ? -off : off) }' \
        "$work/idle" "$work/loaded" | spread "per cent between a ratio and the idle one"
    cut -d' ' -f3 "$work/loaded" | spread "repeats"
}

send_check() {
    local student=$1 rung=$2 file
    file=$(changed_copy "$rung" "s$student")
    sleep "$3"
    timed "$work/seconds" as "$student" check "${rung%/*}" --solution "$file" --remote \
        --json "$work/s$student.json" >"$work/s$student.txt" 2>&1 || tail "$work/s$student.txt"
    ratios_in "$rung" "$work/s$student.json" >>"$work/loaded"
}

class() {
    local students=$1 seconds=$2 rungs=("${@:3}") rung student run clients=() began name
    for ((run = 0; run < ${IDLE:-0}; ++run)); do
        for rung in "${rungs[@]}"; do
            "$strand" check "${rung%/*}" --reference "${rung#*/}" --json "$work/idle.json" >/dev/null
            ratios_in "$rung" "$work/idle.json" | tee -a "$work/idle"
        done
    done
    enrol "$students"
    start
    began=$EPOCHREALTIME
    RANDOM=1
    for ((student = 1; student <= students; ++student)); do
        send_check $student "${rungs[student % ${#rungs[@]}]}" "$((RANDOM * seconds * 1000 / 32768))e-3" &
        clients+=($!)
    done
    wait "${clients[@]}"
    awk "BEGIN { printf \"%d jobs in %.1f s\n\", $students, $EPOCHREALTIME - $began }"
    spread "seconds until a report" <"$work/seconds"
    for name in $(printf '%s\n' "${rungs[@]%/*}" | sort -u); do
        grep " check $name .*, for s[0-9]*$" "$work/log" >"$work/jobs"
        sed 's/.* ran //; s/ .*//' "$work/jobs" | spread "$name, seconds of a job"
        sed 's/.* held the card //; s/ .*//' "$work/jobs" | spread "$name, seconds of the card"
        sed 's/.* ended on it //; s/ .*//' "$work/jobs" | spread "$name, seconds of starts and ends"
        sed -E 's/.* held the card ([0-9.]+) .* on it ([0-9.]+) .*/\1 \2/' "$work/jobs" |
            awk '{ print $1 + $2 }' | spread "$name, seconds of both"
    done
    [[ ! -s $work/idle ]] || compare_ratios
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
    for ((round = 0; round < 8; ++round)); do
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

crowd() {
    local waiting=$1 hand_ins=$2 group groups=() student page
    enrol "$waiting"
    start
    for ((student = 1; student <= hand_ins; ++student)); do
        upload_of "$(head -c 225000 /dev/urandom | base64 -w 0)" >"$work/hand-in$student"
    done
    : >"$work/in-line"
    for ((group = 0; group < lines; ++group)); do
        wait_in_line $((group * waiting / lines + 1)) $(((group + 1) * waiting / lines)) &
        groups+=($!)
    done
    until (($(wc -l <"$work/in-line") == lines)); do sleep 0.5; done
    for ((student = 1; student <= hand_ins; ++student)); do
        (
            sleep "$((student * 60000 / hand_ins))e-3"
            # Not through `strand submit`, whose work is a laptop's and not these cores'.
            fetch $student /api/hand-ins -f -o /dev/null -w '%{time_total}\n' \
                --data-binary "@$work/hand-in$student" >>"$work/receipts"
        ) &
        groups+=($!)
    done
    for _ in {1..20}; do
        sleep 2
        find "/proc/$server/fd" -lname 'socket:*' 2>/dev/null | wc -l >>"$work/sockets" || true
        for page in / /leaderboard /staff /staff/people/2 /reports/1 /versions/1; do
            fetch 0 $page -f -o /dev/null -w "%{time_total} $page\n" >>"$work/pages" || echo "$page failed"
        done
    done
    for group in "${groups[@]}"; do
        wait "$group"
    done
    spread "sockets" <"$work/sockets"
    grep VmHWM "/proc/$server/status"
    spread "seconds for a page" <"$work/pages"
    spread "seconds for a receipt" <"$work/receipts"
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
    class | crowd | kills) "$@" ;;
    *) sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
