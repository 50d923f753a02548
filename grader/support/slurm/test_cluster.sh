#!/usr/bin/env bash
# Runs a command beside a real Slurm of one node, which fails once while a job runs on it.
#
#     test_cluster.sh COMMAND...
#     test_cluster.sh --hosts N COMMAND...     N nodes that do not fail, each a host with its own address
#     test_cluster.sh --possible     says why not, if this machine cannot do it
#
# The daemons have a network of their own that leads nowhere else, and their files are temporary.
# They have their own process ids too, so the kernel ends them all when the command has ended.
set -euo pipefail
apart=(unshare --net --pid --mount-proc --kill-child)

if [[ $1 == --possible ]]; then
    ((EUID == 0)) || { echo "Only root can start Slurm." && exit 1; }
    for program in ip munged sbatch slurmctld slurmd; do
        command -v "$program" >/dev/null || { echo "$program is not installed." && exit 1; }
    done
    exec "${apart[@]}" true
fi
if [[ $1 != --inside ]]; then
    site=$(mktemp -d /tmp/strand-slurm-XXXXXX)
    trap 'rm -rf "$site"' EXIT
    "${apart[@]}" "$0" --inside "$site" "$@" || { tail --lines=20 "$site"/*.log && exit 1; }
    exit
fi
site=$2
shift 2
hosts=0
if [[ $1 == --hosts ]]; then
    hosts=$2
    shift 2
fi

# Slurm resolves its own address only if there is one besides 127.0.0.1.
ip link set lo up
ip address add 127.0.0.2/8 dev lo
controller=127.0.0.1 nodes=node addresses=127.0.0.1
if ((hosts > 0)); then
    controller=10.0.0.254 nodes="node[1-$hosts]" addresses="10.0.0.[1-$hosts]"
    ip link add name switch up type bridge
    ip address add $controller/24 dev switch
fi

# until_true COMMAND...
until_true() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "Gave up waiting for: $*" && exit 1; }
        sleep 0.1
    done
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
has_own_network() { [[ ! /proc/$1/ns/net -ef /proc/self/ns/net ]]; }
has_cable() { ip link show eth0 &>/dev/null; }

# start_host NUMBER: with a name, a network and shared memory of its own, and a cable to the switch.
start_host() {
    unshare --net --uts --mount bash -ec "$(declare -f until_true has_cable)
        until_true has_cable
        hostname node$1
        mount -t tmpfs none /dev/shm
        ip link set lo up && ip link set eth0 up && ip address add 10.0.0.$1/24 dev eth0
        mkdir $site/tmp-node$1
        exec slurmd -D -N node$1" &>"$site/slurmd-$1.log" &
    until_true has_own_network $!
    ip link add name "port$1" up master switch type veth peer name eth0 netns $!
}

chmod 755 "$site"
(umask 077 && head --bytes=128 /dev/urandom >"$site/munge.key")
export SLURM_CONF=$site/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname --short)($controller)
SlurmUser=root
AuthInfo=socket=$site/munge.socket
StateSaveLocation=$site/state
SlurmdSpoolDir=$site/spool-%n
TmpFS=$site/tmp-%n
SlurmctldPidFile=$site/slurmctld.pid
SlurmdPidFile=$site/slurmd-%n.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
JobCompType=jobcomp/filetxt
JobCompLoc=$site/jobs.txt
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmdTimeout=30
# The node stays down until this script resumes it.
ReturnToService=0
NodeName=$nodes NodeAddr=$addresses CPUs=2
PartitionName=marking Nodes=$nodes
END
if ((hosts == 0)); then
    # The first job does nothing until its node has failed, however quick it would be.
    install /dev/stdin "$site/hold" <<END
#!/bin/sh
mkdir $site/held 2>/dev/null || exit 0
until [ -e $site/failed ]; do sleep 0.1; done
exit 1
END
    echo "TaskProlog=$site/hold" >>"$SLURM_CONF"
fi
echo "CgroupPlugin=cgroup/v1" >"$site/cgroup.conf"

munged --foreground --key-file="$site/munge.key" --socket="$site/munge.socket" \
    --pid-file="$site/munged.pid" --seed-file="$site/munged.seed" &>"$site/munged.log" &
until_true test -S "$site/munge.socket"
slurmctld -D &>"$site/slurmctld.log" &
if ((hosts > 0)); then
    for ((host = 1; host <= hosts; ++host)); do start_host $host; done
    until_true node_is_idle
    SBATCH_PARTITION=marking "$@"
    exit
fi
mkdir "$site/tmp-node"
slurmd -D -N node &>"$site/slurmd.log" &
until_true node_is_idle

"$@" &
command=$!
until_true test -d "$site/held"
scontrol update NodeName=node State=down Reason=test
touch "$site/failed"
scontrol update NodeName=node State=resume
wait "$command"
grep --only-matching 'JobState=[A-Z_]*' "$site/jobs.txt"
