"""Slurm's commands, and the scripts of Parlour's jobs. It needs only Python 3.7."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path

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
# The job's own CPUs count, not the login shell's setting. Some releases of srun must be told too.
unset OMP_NUM_THREADS
if [[ -n $SLURM_CPUS_PER_TASK ]]; then
  export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
fi

# Stop early enough to save. squeue prints [[days-]hours:]minutes:seconds, or UNLIMITED.
limit=()
clock=$(squeue --noheader --jobs="$job" --format=%L)
if [[ $clock =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
  t=("${{BASH_REMATCH[@]}}")
  left=$((((10#0${{t[3]}} * 24 + 10#0${{t[4]}}) * 60 + 10#${{t[5]}}) * 60 + 10#${{t[6]}}))
  margin={margin}
  limit=(--time-limit "$((left > margin ? left - margin : 1))s")
fi

# Outlive a signal, since Slurm kills what is still saving once this script ends. After SIGTERM the
# job is either cancelled, or pre-empted and then requeued by Slurm itself.
ended=
trap 'ended=yes' TERM
trap : USR1

{command} "${{limit[@]}}"
status=$?
if ((status == 75)) && [[ -z $ended ]]; then
  echo "Progress is saved; requeueing job $job" >&2
  scontrol requeue "$job" || echo "This cluster does not requeue: run parlour-submit again" >&2
fi
exit $status
"""

MERGE = """cd {folder} || exit
exec {parlour} merge -o {output} part-{{0..{last}}}
"""

# Of the variables that Slurm reads, these say where it is, and not which job this is.
ADDRESS_VARIABLES = ("SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT")


class SubmitError(Exception):
    def __init__(self, message: str, exit_status: int = 2) -> None:
        super().__init__(message)
        self.exit_status = exit_status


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


def run_script(command: str, margin: int | None, setup: list[str]) -> str:
    seconds = margin or "$((left < 3000 ? left / 10 : 300))"
    return opening("parlour", setup) + RUN.format(command=command, margin=seconds)


def merge_script(parlour: str, folder: Path, output: Path, shards: int, setup: list[str]) -> str:
    return opening("parlour-merge", setup) + MERGE.format(
        folder=quoted(folder), parlour=quoted(parlour), output=quoted(output), last=shards - 1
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
        raise SubmitError(message, 2 if done.returncode == 2 else 1)
    return os.fsdecode(done.stdout)


def on_cluster(cluster: str) -> list[str]:
    """The local cluster has no name."""
    return [f"--clusters={cluster}"] if cluster else []


def submit(command: list[str], script: str) -> tuple[str, str]:
    """The number of the job that an `sbatch --parsable` command makes, and its cluster."""
    job, _, cluster = call(*command, script=script).split()[-1].partition(";")
    return job, cluster


def queued_tasks(jobs: list[str], cluster: str) -> list[tuple[str, str]]:
    """The job number and the array index of each of their tasks that waits or runs."""
    # Asked by user, because squeue fails on a job number that it has forgotten.
    options = ["--noheader", "--all", "--array", f"--user={os.getuid()}", "--format=%F %K"]
    tasks = [line.split() for line in call("squeue", *options, *on_cluster(cluster)).splitlines()]
    return [(task[0], task[1]) for task in tasks if task and task[0] in jobs]


def cancel(job: str, cluster: str) -> None:
    call("scancel", *on_cluster(cluster), job)
