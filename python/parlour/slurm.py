"""Slurm's commands, and the scripts of Parlour's jobs. It needs only Python 3.7."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

OPENING = """#!/bin/bash{shell_options}
#SBATCH --job-name={name}
#SBATCH --requeue
#SBATCH --open-mode=append

# After --export=NONE, Slurm's commands must still be found, and ranks must get this environment.
PATH=$PATH:{slurm_folder}
export SLURM_EXPORT_ENV=ALL
unset SLURM_CLUSTERS
{setup}
"""

RUN = r"""job=$SLURM_JOB_ID
[[ -z $SLURM_ARRAY_TASK_ID ]] || job=${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID
# The job's own CPUs count, not the login shell's setting.
unset OMP_NUM_THREADS
[[ -z $SLURM_CPUS_PER_TASK ]] || export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK{for_srun}

# A busy Slurm may fail to answer, so keep trying for a minute.
patiently() {{
  for pause in 1 2 4 8 15 30; do
    "$@" && return
    sleep $pause
  done
  "$@"
}}
ask_slurm() {{ squeue --noheader --states=all --jobs="$job" "$@"; }}

# Outlive a signal, since Slurm kills what is still saving once this script ends. Some signals come
# to the script alone. They go on as SIGUSR1, which every launcher passes to its ranks.
run= warned=
warn() {{
  warned=yes
  [[ -z $run ]] || kill -USR1 "$run" 2>/dev/null
}}
trap warn {signals}

# Stop early enough to save. squeue prints [[days-]hours:]minutes:seconds, or UNLIMITED.
limit=()
clock=$(patiently ask_slurm --format=%L)
if [[ $clock =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
  t=("${{BASH_REMATCH[@]}}")
  left=$((((10#0${{t[3]}} * 24 + 10#0${{t[4]}}) * 60 + 10#${{t[5]}}) * 60 + 10#${{t[6]}}))
  margin={margin}
  limit=(--time-limit "$((left > margin ? left - margin : 1))s")
fi

# The exit status cannot say whether work was saved, since a signal may end the launcher itself.
saved={folder}/saved-$job-${{SLURM_RESTART_COUNT:-0}}
{command} --mark "$saved" "${{limit[@]}}" &
run=$!
[[ -z $warned ]] || warn
while kill -0 "$run" 2>/dev/null; do wait "$run"; done # a signal cuts a wait short
wait "$run"
status=$?
run=

# Nor can a signal say why it was sent, so Slurm is asked.
requeue_if_useful() {{
  facts=$(SLURM_TIME_FORMAT=%s ask_slurm --Format=RestartCnt,State,PreemptTime,Reason) || return
  read -r restarts state pre_empted_at reason <<<"$facts"
  # Leave alone a job that is cancelled, or that Slurm has requeued already.
  [[ $restarts == "${{SLURM_RESTART_COUNT:-0}}" ]] || return 0
  [[ $state == RUNNING || $state == SIGNALING || $reason == TimeLimit ]] || return 0
  if [[ -e $saved || $pre_empted_at == [1-9]* ]]; then
    echo "The run is unfinished; requeueing job $job" >&2
    scontrol requeue "$job"
  else
    echo "Job $job saved nothing new, so it is not requeued" >&2
  fi
}}
if ((status != 0 && status != 2)); then # a refusal would only be repeated
  patiently requeue_if_useful || echo "Job $job cannot be requeued: run parlour-submit again" >&2
fi
rm -f "$saved"
exit $status
"""

# Some releases of srun must be told. An mpirun must not be: it starts one task for all the ranks of
# a node, which would then have the CPUs of one.
FOR_SRUN = " SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK"

MERGE = """cd {folder} || exit
# A merge cannot save, so it pays no heed to a warning that comes to the script alone.
trap : {signals}
{parlour} merge -o {output} part-{{0..{last}}}
"""

# Those at which Parlour saves and stops.
SIGNALS = "HUP INT TERM USR1 USR2 XCPU ALRM"

# Of the variables that Slurm reads, these say where it is, and not which job this is.
ADDRESS_VARIABLES = ("SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT")

SECONDS_BETWEEN_LOOKS = 2


class SubmitError(Exception):
    def __init__(self, message: str, exit_status: int = 2, output: str = "") -> None:
        super().__init__(message)
        self.exit_status = exit_status
        self.output = output  # of the program that failed


class Task(NamedTuple):
    """A job in the queue, or one task of an array."""

    job: str
    array_index: str


def quoted(*words: object) -> str:
    return " ".join(shlex.quote(str(word)) for word in words)


def full_path(program: str) -> str:
    """A job may not get this PATH. A program that is not on it is left for the job to find."""
    found = shutil.which(program)
    return os.path.abspath(found) if found else program


def opening(name: str, setup: list[str]) -> str:
    return OPENING.format(
        # Only a login shell is sure to know `module`.
        shell_options=" -l" if setup else "",
        name=name,
        slurm_folder=quoted(Path(shutil.which("sbatch") or "/usr/bin/sbatch").absolute().parent),
        setup="".join(f"{{\n{command}\n}} || exit 1\n" for command in setup),
    )


def run_script(
    launcher: list[str], command: str, folder: Path, margin: int | None, setup: list[str]
) -> str:
    if launcher:
        command = f"{quoted(full_path(launcher[0]), *launcher[1:])} {command}"
    return opening("parlour", setup) + RUN.format(
        for_srun=FOR_SRUN if "srun" in map(os.path.basename, launcher) else "",
        command=command,
        folder=quoted(folder),
        margin=margin or "$((left < 3000 ? left / 10 : 300))",
        signals=SIGNALS,
    )


def merge_script(parlour: str, folder: Path, output: Path, shards: int, setup: list[str]) -> str:
    return opening("parlour-merge", setup) + MERGE.format(
        folder=quoted(folder),
        parlour=quoted(parlour),
        output=quoted(output),
        last=shards - 1,
        signals=SIGNALS,
    )


def environment() -> dict[str, str]:
    """Without the filters that would hide our jobs, or the sizes of a job that this runs in."""
    unwanted = ["SQUEUE_", "SCANCEL_"]
    if "SLURM_JOB_ID" in os.environ:
        unwanted += ["SLURM_", "SRUN_", "PMI_", "PMIX_"]
    return {
        name: value
        for name, value in os.environ.items()
        if name.startswith(ADDRESS_VARIABLES) or not name.startswith(tuple(unwanted))
    }


def call(*command: object, script: str = "") -> str:
    """Gives a program's output. A failure is reported in the program's own words."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        raise SubmitError(f"{words[0]} is not on PATH: submit from a login node of a Slurm cluster")
    done = subprocess.run(
        words, input=os.fsencode(script), env=environment(), capture_output=True, check=False
    )
    if done.returncode:
        complaint = os.fsdecode(done.stderr).rstrip()
        message = f"{Path(words[0]).name} says:\n{complaint}"
        raise SubmitError(message, 2 if done.returncode == 2 else 1, os.fsdecode(done.stdout))
    return os.fsdecode(done.stdout)


def on_cluster(cluster: str) -> list[str]:
    """The local cluster has no name."""
    return [f"--clusters={cluster}"] if cluster else []


def submit(command: list[str], script: str) -> tuple[str, str]:
    """The number of the job that an `sbatch --parsable` command makes, and its cluster."""
    job, _, cluster = call(*command, script=script).split()[-1].partition(";")
    return job, cluster


def task_states(jobs: list[str], cluster: str) -> dict[Task, str]:
    # Asked by user, because squeue fails on a job number that it has forgotten.
    options = ["--noheader", "--all", "--array", f"--user={os.getuid()}", "--format=%F %K %T"]
    rows = [line.split() for line in call("squeue", *options, *on_cluster(cluster)).splitlines()]
    return {Task(row[0], row[1]): row[2] for row in rows if row and row[0] in jobs}


def queued_tasks(jobs: list[str], cluster: str) -> list[Task]:
    """Those of their tasks that wait or run.

    A task that is completing may have been cancelled or requeued, and only waiting shows which.
    """
    states = task_states(jobs, cluster)
    completing = [task for task, state in states.items() if state == "COMPLETING"]
    if completing:
        numbers = ", ".join(sorted({task.job for task in completing}))
        print(f"Waiting while Slurm completes job {numbers}", file=sys.stderr)
    while completing:
        time.sleep(SECONDS_BETWEEN_LOOKS)
        states = task_states(jobs, cluster)
        completing = [task for task in completing if states.get(task) == "COMPLETING"]
    return list(states)


def cancel(job: str, cluster: str) -> None:
    call("scancel", *on_cluster(cluster), job)
