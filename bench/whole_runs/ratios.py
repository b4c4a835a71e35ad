"""Parlour's rate over a baseline's, for whole processes on equal threads."""

import re
import shutil
from pathlib import Path

from jobs import Job, Peer, awkward_jobs, headline_jobs, stored_tripling
from timing import Bench, print_header, print_row, timed


def peer_rate(bench: Bench, peer: Peer) -> float:
    if peer.program == "gp":
        command = ["gp", "-q", "-D", f"nbthreads={bench.threads}"]
        return peer.items / timed(command, bench.threads, peer.arguments + "\n").seconds
    program = bench.build / "bench" / f"{peer.program}_baseline"
    return peer.items / timed([program, *peer.arguments.split()], bench.threads).seconds


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def clock_rate() -> float:
    found = re.search(r"cpu MHz\s*: ([\d.]+)", Path("/proc/cpuinfo").read_text())
    return float(found[1]) * 1e6 if found else float("nan")


def print_headlines(bench: Bench) -> None:
    best, *others = re.findall(r"SIMD targets: (.*)", bench.output_of("--version"))[0].split(", ")
    print_header(
        "job", "time", "items/s", f"÷ baseline, {best}", *others,
        f"{bench.threads} threads ÷ 1", "cycles an item", "bytes an item", "memory",
    )  # fmt: skip
    rates: dict[Peer, float] = {}
    for job in headline_jobs(bench.quick):
        if job.peer not in rates:
            rates[job.peer] = peer_rate(bench, job.peer)
        peer_seconds = job.items / rates[job.peer]
        ours = bench.run(job.keys)
        size = bench.result.stat().st_size
        print_row(
            job.name,
            f"{ours.seconds:.3g} s",
            f"{job.items / ours.seconds:.3g}",
            f"**{times(peer_seconds / ours.seconds)}**",
            *(times(peer_seconds / bench.run(job.keys, "--simd", name).seconds) for name in others),
            f"{bench.run(job.keys, threads=1).seconds / ours.seconds:.2f}",
            f"{ours.cpu_seconds * clock_rate() / job.items:.3g}",
            f"{size / job.items:.2g}",
            f"{ours.peak_bytes / 1e6:.0f} MB",
        )


def print_awkward_case(bench: Bench, job: Job, name: str, threads: int) -> None:
    rate = job.items / bench.run(job.keys, threads=threads).seconds
    print_row(name, f"{rate:.3g}", times(rate / peer_rate(bench, job.peer)))


def print_awkward_cases(bench: Bench) -> None:
    print_header("case", "items/s", "÷ baseline")
    for job in awkward_jobs():
        if job.peer.program != "gp" or shutil.which("gp"):
            print_awkward_case(bench, job, job.name, bench.threads)
    for job in awkward_jobs()[0], stored_tripling(8000):
        print_awkward_case(bench, job, f"{job.name}, on 64 threads", 64)
