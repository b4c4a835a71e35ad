"""Looks for cliffs: places along an axis where an item costs three times its neighbour's."""

from itertools import pairwise

import all_jobs
from timing import Bench, print_header, print_row

CLIFF = 3


def print_cliffs(bench: Bench) -> None:
    start_up = bench.run("study = 'jenga.random'; towers = 1").cpu_seconds
    print_header("axis", "nanoseconds an item", "greatest ratio of neighbours")
    for ladder in bench.chosen(all_jobs.ladders()):
        costs = {
            step.label: (bench.run(step.keys, patience=0.5).cpu_seconds - start_up) / step.items
            for step in ladder.steps
        }
        steepest = max(max(pair) / min(pair) for pair in pairwise(costs.values()))
        print_row(
            ladder.name,
            ", ".join(f"{label}: {cost * 1e9:.3g}" for label, cost in costs.items()),
            f"**{steepest:.1f}, a cliff**" if steepest >= CLIFF else f"{steepest:.1f}",
        )
