"""What would stall a large node: the share of each step that only one thread is ready to run.

A command is given more threads than the machine has cores. Wherever there is parallel work several
are then ready, so a small machine is enough to find the serial steps. This sees neither the limits
of memory and disks nor contended cache lines. The files lie in memory, in /dev/shm.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from scaling import NOISE
from timing import Bench, print_header, print_row, timed


@dataclass(frozen=True)
class Large:
    """A sweep of about ten processor-seconds or more, with its largest datasets stored."""

    name: str
    keys: str
    exported: str = ""


def square(side: str) -> str:
    return f"a = {{from=1, to={side}}}; b = {{from=1, to={side}}}"


JOBS = [
    Large("cribbage.map, ×2", f"multiplier = 2; {square('3e4')}"),
    Large("cribbage.map, ×3", f"multiplier = 3; {square('9e4')}"),
    Large("cribbage.census", "multiplier = 2; total = {from=2, to=3e7}; store = ['cycles']"),
    Large("cribbage.random", "multiplier = 3; max_amount = {from=1e6, to=1.1e6}; starts = 2e4"),
    Large("cribbage.survivors", "max_total = 4e8; store = ['starts']", "start_a"),
    Large("cribbage.pouring", "total = {from=3, to=3500}; store = ['games_histogram', 'never']"),
    Large("jenga.random", "layers = 400; towers = 2e6; store = ['row_density', 'turns']"),
    Large(
        "jenga.random, a precision",
        "side_chance = {from=0.1, to=0.9, count=700}; towers = 1e9; precision = 1e-4",
    ),
    Large(
        "jenga.exact",
        "layers = 30; side_chance = {from=0, to=1, count=4000}; store = ['row_density']",
        "row_density",
    ),
    Large(
        "jenga.fairness",
        "layers = {from=1, to=150}; random_move_first = {from=0, to=1, count=5e4}",
    ),
    Large("jenga.physical", f"{NOISE}; towers = 1e7; store = ['turns', 'fall_row']", "turns"),
    Large("take.census", "move_count = 0; largest_move = {from=1, to=31}"),
    Large("take.periods", "moves = {move_count=4, up_to=120}"),
    Large("take.piles", "moves = {move_count=2, up_to=40}; pile = {from=0, to=3e6}"),
    Large(
        "take.fairness", "random_move_first = {from=0, to=1, count=6000}; pile = {from=0, to=1e5}"
    ),
]
MANY_THREADS = ["--threads", "8"]


def serial_share(command: Sequence[str | Path], most_seconds: float = float("inf")) -> str:
    """It ends the command after that much processor time."""
    environment = {**os.environ, "OMP_WAIT_POLICY": "passive"}  # a spinning thread looks ready
    nanoseconds: dict[Path, int] = {}
    alone = 0
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        while process.poll() is None and sum(nanoseconds.values()) < 1e9 * most_seconds:
            before = sum(nanoseconds.values())
            ready = 0
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                with suppress(OSError, IndexError):  # it may have ended
                    ready += (thread / "stat").read_text().rpartition(") ")[2][0] == "R"
                    nanoseconds[thread] = int((thread / "schedstat").read_text().split()[0])
            if ready <= 1:
                alone += sum(nanoseconds.values()) - before
            time.sleep(0.004)
        if process.poll():
            raise SystemExit(f"error: this failed: {' '.join(map(str, command))}")
        process.kill()
    spent = max(sum(nanoseconds.values()), 1)
    return f"{alone / spent:.3f} of {spent / 1e9:.2g} s"


def lock_share(bench: Bench, command: Sequence[str | Path]) -> str:
    """The most of its processor time that a run of 64 threads spends holding any one mutex."""
    environment = {**os.environ, "LD_PRELOAD": str(bench.build / "bench" / "liblock_times.so")}
    run = subprocess.run(
        [*command, "--threads", "64"], env=environment, capture_output=True, check=True
    )
    return f"{float(run.stderr.split()[-1]):.1%}"


def measure(bench: Bench, job: Large) -> list[str]:
    config = bench.config(f"study = '{job.name.partition(',')[0]}'; {job.keys}")
    other = bench.scratch / "other.h5"
    run: list[str | Path] = [bench.parlour, "run", config, "-q"]

    def seconds(command: Sequence[str | Path]) -> float:
        other.unlink(missing_ok=True)
        return timed(command, bench.threads).seconds

    def share(command: Sequence[str | Path], most_seconds: float = float("inf")) -> str:
        other.unlink(missing_ok=True)
        return serial_share([*command, *MANY_THREADS], most_seconds)

    parts = [bench.scratch / f"part{index}" for index in range(4)]
    for index, part in enumerate(parts):
        seconds([*run, "--shard", f"{index}/{len(parts)}", "-o", part])
    reuse: list[str | Path] = [*run, "--reuse", bench.result, "-o", other]
    verify: list[str | Path] = [bench.parlour, "verify", bench.result]
    merge: list[str | Path] = [bench.parlour, "merge", "-o", other, *parts]
    shares = [
        share([*run, "-o", bench.result]),
        share(reuse),
        share(verify),
        share(merge),
        share([bench.parlour, "snapshot", "-o", other, *parts]),
        share([bench.parlour, "export", bench.result, "s", *job.exported.split()], 10),
    ]
    other.unlink(missing_ok=True)
    locked = lock_share(bench, [*run, "-o", other])
    fresh = seconds([*run, "-o", other])
    copying = min(seconds(["cp", bench.result, other]) for _ in range(3))
    ratios = [
        seconds(reuse) / fresh,
        seconds(verify) / fresh,
        min(seconds(merge) for _ in range(3)) / copying,
    ]
    size = f"{bench.result.stat().st_size / 1e6:,.0f} MB"
    return [size, *shares, locked, *(f"{ratio:.2f}" for ratio in ratios)]


def print_large_node(bench: Bench) -> None:
    steps = ["`run`", "`--reuse`", "`verify`", "`merge`", "`snapshot`", "`export`"]
    ratios = ["`--reuse` ÷ `run`", "`verify` ÷ `run`", "`merge` ÷ `cp`"]
    print_header("job", "file", *steps, "one lock", *ratios)
    for job in bench.chosen(JOBS):
        scratch = Path(tempfile.mkdtemp(dir="/dev/shm"))
        try:
            print_row(job.name, *measure(replace(bench, scratch=scratch), job))
        finally:
            shutil.rmtree(scratch)
