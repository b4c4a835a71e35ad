"""Parlour's rate over a baseline's, for whole processes on equal threads."""

import re
import shutil

import all_jobs
import cribbage
import jenga
from jobs import Job, Peer
from timing import Bench, print_header, print_row, timed


def peer_rate(bench: Bench, peer: Peer) -> float:
    if peer.program == "gp":
        command = ["gp", "-q", "-D", f"nbthreads={bench.threads}"]
        return peer.items / timed(command, bench.threads, peer.arguments + "\n").seconds
    program = bench.build / "bench" / f"{peer.program}_baseline"
    return peer.items / timed([program, *peer.arguments.split()], bench.threads).seconds


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def print_headlines(bench: Bench) -> None:
    best, *others = re.findall(r"SIMD targets: (.*)", bench.output_of("--version"))[0].split(", ")
    print_header(
        "job", "time", "items/s", f"÷ baseline, {best}", *others,
        f"{bench.threads} threads ÷ 1", "bytes an item", "memory",
    )  # fmt: skip
    rates: dict[Peer, float] = {}
    for job in bench.chosen(all_jobs.headlines(bench.quick)):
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
            f"{size / job.items:.2g}",
            f"{ours.peak_bytes / 1e6:.0f} MB",
        )


def print_awkward_case(bench: Bench, job: Job, name: str, threads: int) -> None:
    rate = job.items / bench.run(job.keys, threads=threads).seconds
    print_row(name, f"{rate:.3g}", times(rate / peer_rate(bench, job.peer)))


def print_awkward_cases(bench: Bench) -> None:
    print_header("case", "items/s", "÷ baseline")
    for job in bench.chosen(all_jobs.awkward_cases()):
        if job.peer.program != "gp" or shutil.which("gp"):
            print_awkward_case(bench, job, job.name, bench.threads)
    for job in bench.chosen([jenga.awkward_cases()[0], cribbage.stored_tripling(8000)]):
        print_awkward_case(bench, job, f"{job.name}, on 64 threads", 64)
