"""Submits a Parlour config to Slurm: as a job array of shards with its merge, or as one MPI job.

Jobs save their progress before the time limit and requeue themselves. Run again, it submits only
what is neither finished nor in the queue. Options after -- go to sbatch.
"""

# Needs only the standard library, and Python 3.7, since login nodes are often old.
from __future__ import annotations

import argparse
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .errors import Failure
from .program import find_program

USUAL_SHARDS = 8
MOST_SHARDS = 100_000

EXAMPLES = """examples:
  parlour-submit big.toml --shards 64 -- --time=4:00:00 --cpus-per-task=32 --account=games
  parlour-submit big.toml --mpi -- --nodes=4 --ntasks-per-node=1 --cpus-per-task=64
  parlour-submit big.toml --shards 64 --print"""

RUN_SCRIPT = r"""#!/bin/bash
#SBATCH --job-name=parlour
#SBATCH --requeue
#SBATCH --open-mode=append

job=$SLURM_JOB_ID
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

MERGE_SCRIPT = """#!/bin/bash
#SBATCH --job-name=parlour-merge
#SBATCH --requeue
#SBATCH --open-mode=append

cd {folder} || exit
exec {parlour} merge -o {output} part-{{0..{last}}}
"""


class SubmitError(Exception):
    def __init__(self, message: str, exit_status: int = 2) -> None:
        super().__init__(message)
        self.exit_status = exit_status


@dataclass
class Record:
    """What earlier submissions for the same result have done."""

    shards: int  # 0 for an MPI job
    run_options: list[str]
    jobs: list[str] = field(default_factory=list)
    merge: str = ""


def quoted(*words: object) -> str:
    return " ".join(shlex.quote(str(word)) for word in words)


def call(*command: object, script: str = "") -> str:
    """Gives a program's output. A failure is reported in the program's own words."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        raise SubmitError(f"{words[0]} is not on PATH: submit from a login node of a Slurm cluster")
    done = subprocess.run(words, input=os.fsencode(script), capture_output=True, check=False)
    if done.returncode:
        complaint = os.fsdecode(done.stderr).rstrip()
        message = f"{Path(words[0]).name} says:\n{complaint}"
        raise SubmitError(message, 2 if done.returncode == 2 else 1)
    return os.fsdecode(done.stdout)


def as_ranges(numbers: list[int]) -> str:
    """[0, 1, 2, 5] is "0-2,5"."""
    runs = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ends = [[number for _, number in run] for _, run in runs]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in ends)


class Submission:
    """The jobs that make one result. Their files are in the folder FILE.jobs."""

    def __init__(self, arguments: argparse.Namespace, sbatch_options: list[str]) -> None:
        self.arguments, self.sbatch_options = arguments, sbatch_options
        try:
            self.parlour = find_program()
        except Failure as error:
            raise SubmitError(str(error)) from None
        self.run_options = [f"--set={value}" for value in arguments.set]
        self.run_options += [f"--only={name}" for name in arguments.only]
        reused = [os.path.expandvars(os.path.expanduser(file)) for file in arguments.reuse]
        self.run_options += [f"--reuse={os.path.abspath(file)}" for file in reused]
        # A mistake is found now, not after a night in the queue.
        report = self.dry_run(*(["-o", arguments.output] if arguments.output else []))
        self.output = Path(os.path.abspath(output_in(report)))
        self.is_finished = report.endswith(" is finished already.\n")
        self.folder = Path(f"{self.output}.jobs")
        self.config = self.folder / "config.toml"
        self.record = self.read_record()

    def dry_run(self, *options: object) -> str:
        return call(
            self.parlour, "run", self.arguments.config, *self.run_options, "--dry-run", *options
        )

    def part(self, shard: int) -> Path:
        return self.folder / f"part-{shard}"

    def read_record(self) -> Record:
        shards = 0 if self.arguments.mpi else self.arguments.shards
        path = self.folder / "submitted.json"
        if not path.exists():
            return Record(USUAL_SHARDS if shards is None else shards, self.run_options)
        try:
            record = Record(**json.loads(path.read_text()))
        except (ValueError, TypeError):
            raise SubmitError(f"{path} is damaged: delete it once its jobs have ended", 1) from None
        if shards not in (None, record.shards):
            before = f"--shards {record.shards}" if record.shards else "--mpi"
            raise SubmitError(
                f"{self.output} was started with {before}: carry on with that, or cancel its jobs "
                f"and delete {self.folder} to start afresh"
            )
        return record

    def save_record(self) -> None:
        draft = self.folder / "submitted.new"
        draft.write_text(json.dumps(asdict(self.record)))
        draft.replace(self.folder / "submitted.json")

    def queued(self) -> list[tuple[str, str]]:
        """The job number and the array index of each of our tasks that waits or runs."""
        ours = [*self.record.jobs, self.record.merge]
        if not self.record.jobs:
            return []
        # Asked by user, because squeue fails on a job number that it has forgotten.
        listing = call(
            "squeue", "--noheader", "--all", "--array", f"--user={os.getuid()}", "--format=%F %K"
        )
        tasks = [line.split() for line in listing.splitlines()]
        return [(job, index) for job, index in tasks if job in ours]

    def check_same_config(self, busy: bool) -> None:
        """Jobs read a copy of the config, so that editing it cannot disturb them."""
        if not self.config.exists():
            return
        before = self.config.read_bytes(), self.record.run_options
        if before == (self.arguments.config.read_bytes(), self.run_options):
            return
        if busy:
            raise SubmitError(
                f"the jobs in the queue for {self.output} have another config ({self.config}) "
                "or other --set, --only or --reuse: cancel them, or choose another file with -o"
            )
        # Parlour knows whether the difference matters to the work that is saved.
        for shard in range(self.record.shards):
            if self.part(shard).exists() or Path(f"{self.part(shard)}.partial").exists():
                self.dry_run("--shard", f"{shard}/{self.record.shards}", "-o", self.part(shard))
                return

    def run_script(self) -> str:
        command = quoted(self.parlour, "run", self.config, *self.run_options)
        if self.record.shards:
            command += f' --shard "$SLURM_ARRAY_TASK_ID/{self.record.shards}"'
            command += f' -o {quoted(self.folder / "part-")}"$SLURM_ARRAY_TASK_ID"'
        else:
            launcher = quoted(*shlex.split(self.arguments.launcher))
            command = f"{launcher} {command} -o {quoted(self.output)}"
        margin = self.arguments.margin or "$((left < 3000 ? left / 10 : 300))"
        return RUN_SCRIPT.format(command=command, margin=margin)

    def sbatch(self, script: str, log: str, options: list[str]) -> str:
        """Gives the new job's number. Later options win, so the user's may rename the log."""
        log_path = str(self.folder).replace("%", "%%") + "/" + log
        command = ["sbatch", "--parsable", f"--output={log_path}", *self.sbatch_options, *options]
        if self.arguments.print:
            shown = quoted(*command).replace("\n", "\n# ")
            print(f"{script}# Submitted with: {shown}\n")
            return "JOB"
        return call(*command, script=script).split()[-1].partition(";")[0]

    def tell(self, message: str) -> None:
        if not self.arguments.print:
            self.save_record()
            print(message)

    def submit_shards(self, tasks: list[tuple[str, str]]) -> None:
        record = self.record
        busy = {int(index) for job, index in tasks if job != record.merge}
        # A part has its name only once it is whole.
        wanted = [i for i in range(record.shards) if i not in busy and not self.part(i).exists()]
        merge_waits = any(job == record.merge for job, _ in tasks)
        if not wanted and merge_waits:
            print(
                f"Nothing to submit: the jobs for {self.output} are in the queue", file=sys.stderr
            )
            return
        if wanted:
            throttle = f"%{self.arguments.max_running}" if self.arguments.max_running else ""
            array = f"--array={as_ranges(wanted)}{throttle}"
            record.jobs.append(self.sbatch(self.run_script(), "shard-%a.log", [array]))
            self.tell(
                f"Submitted job {record.jobs[-1]}: shards {as_ranges(wanted)} of {record.shards}"
            )
        if merge_waits and not self.arguments.print:
            call("scancel", record.merge)
        script = MERGE_SCRIPT.format(
            folder=quoted(self.folder),
            parlour=quoted(self.parlour),
            output=quoted(self.output),
            last=record.shards - 1,
        )
        # Not afterok: after a failed shard the merge should run and name it, not wait for ever.
        after = [f"--dependency=afterany:{':'.join(record.jobs)}"] if record.jobs else []
        options = ["--nodes=1", "--ntasks=1", *self.arguments.merge_option, *after]
        record.merge = self.sbatch(script, "merge.log", options)
        self.tell(f"Submitted job {record.merge}: the merge into {self.output}")

    def submit(self) -> None:
        if self.is_finished:
            print(f"Nothing to submit: {self.output} is finished", file=sys.stderr)
            return
        tasks = self.queued()
        self.check_same_config(busy=bool(tasks))
        self.record.run_options = self.run_options
        self.record.jobs = sorted({job for job, _ in tasks} - {self.record.merge})
        if not self.arguments.print and not tasks:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.config.write_bytes(self.arguments.config.read_bytes())
        if self.record.shards:
            self.submit_shards(tasks)
        elif tasks:
            print(f"Nothing to submit: the job for {self.output} is in the queue", file=sys.stderr)
        else:
            self.record.jobs = [self.sbatch(self.run_script(), "mpi.log", [])]
            self.tell(f"Submitted job {self.record.jobs[0]}: an MPI run into {self.output}")


def output_in(report: str) -> str:
    """A dry run's last line names the result file, and says how far it has got."""
    found = re.search(r"^(.*) (was not written|has saved progress|is finished).*\n\Z", report, re.M)
    if not found:
        raise SubmitError("this parlour's dry run does not name the result file: give it with -o")
    return found[1]


def positive(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text) or not 1 <= int(text) <= MOST_SHARDS:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {MOST_SHARDS}")
    return int(text)


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="parlour-submit",
        usage="%(prog)s CONFIG [--shards N | --mpi] [option]... [-- SBATCH_OPTION...]",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add, kind = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("config", metavar="CONFIG", type=Path)
    kind("--shards", metavar="N", type=positive, help=f"default: as before, else {USUAL_SHARDS}")
    kind("--mpi", action="store_true", help="one MPI job instead of shards")
    add("-o", "--output", metavar="FILE", help="as for parlour run")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="as for parlour run")
    add("--only", metavar="SWEEP", action="append", default=[], help="as for parlour run")
    add("--reuse", metavar="FILE", action="append", default=[], help="as for parlour run")
    add("--print", action="store_true", help="print the job scripts, and submit nothing")
    add("--max-running", metavar="N", type=positive, help="shards that may run at once")
    # srun can start ranks only where Slurm and MPI were built for each other.
    launcher = "mpirun --bind-to none" if shutil.which("mpirun") else "srun"
    add("--launcher", metavar="COMMAND", default=launcher, help=f"for --mpi (default: {launcher})")
    add("--margin", metavar="SECONDS", type=positive, help="stop so long before the time limit")
    add(
        "--merge-option",
        metavar="OPTION",
        action="append",
        default=[],
        help="for the merge's sbatch alone, such as --merge-option=--time=2:00:00",
    )
    end = words.index("--") if "--" in words else len(words)
    arguments, unknown = parser.parse_known_args(words[:end])
    if unknown:
        parser.error(f"unknown argument {unknown[0]}: options for sbatch go after --")
    for option in words[end + 1 :]:
        if re.match(r"-a|--array|--wrap|--no-requeue", option):
            parser.error(
                f"leave out {option}: parlour-submit writes the script, array and requeueing"
            )
    return arguments, words[end + 1 :]


def main() -> int:
    try:
        Submission(*parse_arguments(sys.argv[1:])).submit()
    except (SubmitError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, SubmitError) else 1
    return 0
