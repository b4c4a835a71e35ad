"""Times whole processes."""

import json
import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar


class HasName(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=HasName)


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def timed(command: Sequence[str | Path], threads: int, text: str = "") -> Timing:
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as process:
        assert process.stdin
        process.stdin.write(text.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"error: this failed: {' '.join(map(str, command))}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    threads: int
    quick: bool
    only: str

    @property
    def parlour(self) -> Path:
        return self.build / "parlour"

    @property
    def result(self) -> Path:
        return self.scratch / "result.h5"

    def chosen(self, jobs: list[Named]) -> list[Named]:
        return [job for job in jobs if re.search(self.only, job.name)]

    def config(self, keys: str) -> Path:
        """A config of one sweep, from keys with semicolons between them."""
        path = self.scratch / "config.toml"
        path.write_text("[sweep.s]\n" + keys.replace("; ", "\n"))
        return path

    def command(self, keys: str) -> list[str | Path]:
        return [self.parlour, "run", self.config(keys), "-q", "-o", self.result]

    def run_once(
        self, keys: str, *options: str, threads: int = 0, launcher: Sequence[str] = ()
    ) -> Timing:
        self.result.unlink(missing_ok=True)
        return timed([*launcher, *self.command(keys), *options], threads or self.threads)

    def run(
        self,
        keys: str,
        *options: str,
        threads: int = 0,
        launcher: Sequence[str] = (),
        patience: float = 3,
    ) -> Timing:
        """The best of up to five runs, or of as many as begin within `patience` seconds."""
        timings: list[Timing] = []
        if self.quick:
            patience /= 10
        while len(timings) < 5 and sum(timing.seconds for timing in timings) < patience:
            timings.append(self.run_once(keys, *options, threads=threads, launcher=launcher))
        return min(timings)

    def output_of(self, *arguments: str | Path) -> str:
        return subprocess.check_output([self.parlour, *arguments], text=True)

    def seconds_in_blocks(self) -> float:
        """The processor time that the last result's blocks took."""
        facts = json.loads(self.output_of("info", self.result, "--json"))
        return float(facts["sweeps"]["s"]["cpu_seconds"])


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
