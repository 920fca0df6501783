#!/usr/bin/env bash
# Starts or stops a one-node Slurm on loopback, to try this profile out. For a throwaway machine, as root.
# Needs: apt-get install slurmctld slurmd slurm-client munge
set -euo pipefail

state=/var/tmp/textsweep-slurm
config=/etc/slurm/slurm.conf  # a job's srun looks nowhere else
mark="# written by textsweep's local-cluster.sh"

start() {
    if [ -e "$config" ]; then
        echo "$config exists: this machine has a Slurm already, or this one is running." >&2
        exit 1
    fi
    mkdir -m 755 "$state" "$state/controller" "$state/node"
    cat >"$config" <<CONFIG
$mark
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.lock
SlurmdPidFile=$state/slurmd.lock
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4 RealMemory=$(awk '/MemTotal/ {print int($2 / 1100)}' /proc/meminfo)
PartitionName=local Nodes=ALL Default=YES State=UP
CONFIG
    (umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
    launch munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
        --pid-file "$state/munged.lock" --seed-file "$state/munge.seed"
    sleep 1
    launch slurmctld -D
    launch slurmd -D
    for _ in $(seq 30); do
        if sinfo --noheader --format %T 2>/dev/null | grep -qx idle; then
            return
        fi
        sleep 1
    done
    echo "The node did not come up. See the logs in $state, then stop it." >&2
    exit 1
}

launch() {
    "$@" >"$state/$1.log" 2>&1 &
    echo $! >>"$state/pids"
}

stop() {
    grep -qsxF "$mark" "$config" || { echo "No cluster of this script's is running." >&2; exit 1; }
    for pid in $(tac "$state/pids"); do
        if grep -qsxE 'munged|slurmctld|slurmd' "/proc/$pid/comm"; then
            kill "$pid"
            timeout 10 tail --pid "$pid" -f /dev/null || true
        fi
    done
    rm -r "$config" "$state"
}

case "${1:-}" in
    start | stop) "$1" ;;
    *) echo "usage: $0 start|stop" >&2; exit 2 ;;
esac
