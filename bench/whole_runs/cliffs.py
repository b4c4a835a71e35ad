"""Looks for cliffs: places along an axis where an item costs three times its neighbour's."""

from itertools import pairwise

import all_jobs
from jobs import Ladder
from timing import Bench, print_header, print_row

CLIFF = 3
ROUNDS = 3
START_UP = "study = 'jenga.random'; towers = 1"


def item_seconds(bench: Bench, ladder: Ladder) -> dict[str, float]:
    """The steps take turns, so that a busy spell of the machine cannot spoil every run of one."""
    sweeps = [START_UP, *(step.keys for step in ladder.steps)]
    rounds = [[bench.run_once(keys).cpu_seconds for keys in sweeps] for _ in range(ROUNDS)]
    start_up, *best = map(min, zip(*rounds, strict=True))
    return {
        step.label: (seconds - start_up) / step.items
        for step, seconds in zip(ladder.steps, best, strict=True)
    }


def print_cliffs(bench: Bench) -> None:
    print_header("axis", "nanoseconds an item", "greatest ratio of neighbours")
    for ladder in bench.chosen(all_jobs.ladders()):
        costs = item_seconds(bench, ladder)
        steepest = max(max(pair) / min(pair) for pair in pairwise(costs.values()))
        print_row(
            ladder.name,
            ", ".join(f"{label}: {cost * 1e9:.3g}" for label, cost in costs.items()),
            f"**{steepest:.1f}, a cliff**" if steepest >= CLIFF else f"{steepest:.1f}",
        )
