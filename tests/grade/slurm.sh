# shellcheck shell=bash
# A one-node Slurm of the test's own, on the loopback interface, with all its files in $scratch.

start_slurm() {
  PATH=$PATH:/usr/sbin
  need munged slurmctld slurmd sbatch python3
  local home=${scratch:?}/cluster node user ports
  node=$(hostname -s) user=$(id -un)
  read -ra ports < <(python3 -c '
import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]])')
  mkdir -p "$home"/{state,spool}
  head -c 128 /dev/urandom >"$home/key" && chmod 600 "$home/key"
  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$home/munge,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=grading Nodes=ALL State=UP
EOF
  daemons=()
  trap 'stop_slurm; rm -rf "$scratch"' EXIT
  munged --foreground --force --key-file "$home/key" --socket "$home/munge" \
    --pid-file "$home/munged.pid" --seed-file "$home/seed" &>"$home/munged.log" &
  daemons+=($!)
  eventually test -S "$home/munge"
  slurmctld -D &>"$home/slurmctld.log" &
  daemons+=($!)
  slurmd -D &>"$home/slurmd.log" &
  daemons+=($!)
  eventually node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

stop_slurm() {
  scancel --me 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait "${daemons[@]}" || true
}
