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
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import slurm
from .errors import Failure
from .program import find_program
from .slurm import SubmitError, Task, call, quoted

USUAL_SHARDS = 8
MOST_SHARDS = 100_000

EXAMPLES = """examples:
  parlour-submit big.toml --shards 64 -- --time=4:00:00 --cpus-per-task=32 --account=games
  parlour-submit big.toml --mpi -- --nodes=4 --ntasks-per-node=1 --cpus-per-task=64
  parlour-submit big.toml --shards 64 --print"""


@dataclass
class Record:
    """What earlier submissions for the same result have done."""

    shards: int  # 0 for an MPI job
    run_options: list[str]
    jobs: list[str] = field(default_factory=list)
    merge: str = ""
    cluster: str = ""  # where those jobs are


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
        report = self.check(*(["-o", arguments.output] if arguments.output else []))
        self.output = Path(os.path.abspath(report["output"]))
        self.is_finished = report["state"] == "finished"
        self.folder = Path(f"{self.output}.jobs")
        self.config = self.folder / "config.toml"
        self.record = self.read_record()

    def check(self, *options: object) -> dict[str, str]:
        config = ["--", self.arguments.config]
        look = ["--check", "--json", "--no-mpi", *self.run_options, *options]
        report: dict[str, str] = json.loads(call(self.parlour, "run", *look, *config))
        return report

    def part(self, shard: int) -> Path:
        return self.folder / f"part-{shard}"

    def describe_part(self, shard: int) -> dict[str, object]:
        """What `parlour info` says of a part. It is empty if the part is missing or unreadable."""
        part = self.part(shard)
        if not part.exists():
            return {}
        try:
            return dict(json.loads(call(self.parlour, "info", "--json", part)))
        except SubmitError as error:
            # Any other failure, such as a read error, may pass and leave a good part.
            if json.loads(error.output or "{}").get("recognised", True):
                raise
            # A run would not replace a file that it does not know.
            if not self.arguments.print:
                part.replace(self.folder / f"unreadable-{part.name}")
            return {}

    def has_part(self, shard: int) -> bool:
        """A part that was cut short or damaged is mended by running its shard again."""
        return bool(self.describe_part(shard).get("whole"))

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

    def queued(self) -> list[Task]:
        jobs = self.record.jobs + ([self.record.merge] if self.record.merge else [])
        return slurm.queued_tasks(jobs, self.record.cluster) if jobs else []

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
            if self.describe_part(shard) or Path(f"{self.part(shard)}.partial").exists():
                self.check("--shard", f"{shard}/{self.record.shards}", "-o", self.part(shard))
                return

    def run_script(self) -> str:
        command = quoted(self.parlour, "run", self.config, *self.run_options)
        launcher = []
        if self.record.shards:
            command += f' --no-mpi --shard "$SLURM_ARRAY_TASK_ID/{self.record.shards}"'
            command += f' -o {quoted(self.folder / "part-")}"$SLURM_ARRAY_TASK_ID"'
        else:
            launcher = shlex.split(self.arguments.launcher)
            command += f" -o {quoted(self.output)}"
        return slurm.run_script(
            launcher, command, self.folder, self.arguments.margin, self.arguments.setup
        )

    def sbatch(self, script: str, log: str, options: list[str]) -> str:
        """Gives the new job's number. Later options win, so the user's may rename the log."""
        log_path = str(self.folder).replace("%", "%%") + "/" + log
        command = ["sbatch", "--parsable", f"--output={log_path}", *self.sbatch_options, *options]
        # A job can wait only for those on its own cluster.
        command += slurm.on_cluster(self.record.cluster)
        if self.arguments.print:
            shown = quoted(*command).replace("\n", "\n# ")
            print(f"{script}# Submitted with: {shown}\n")
            return "JOB"
        job, self.record.cluster = slurm.submit(command, script)
        return job

    def tell(self, message: str) -> None:
        if not self.arguments.print:
            self.save_record()
            print(message)

    def submit_shards(self, tasks: list[Task]) -> None:
        record = self.record
        busy = {int(index) for job, index in tasks if job != record.merge}
        wanted = [i for i in range(record.shards) if i not in busy and not self.has_part(i)]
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
            slurm.cancel(record.merge, record.cluster)
        script = slurm.merge_script(
            self.parlour, self.folder, self.output, record.shards, self.arguments.setup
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
        if not tasks:
            self.record.cluster = ""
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
    add(
        "--setup",
        metavar="COMMAND",
        action="append",
        default=[],
        help="what each job runs first, such as 'module load openmpi'",
    )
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
    except KeyboardInterrupt:
        return 130
    return 0
