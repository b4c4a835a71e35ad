"""Today's program beside that of the first release, where no baseline could finish the job."""

from dataclasses import replace

import cribbage
from timing import Bench, print_header, print_row

MEANS = "; store = ['mean_games', 'mean_period', 'cycles']"


def census(multiplier: str, first: float, last: float) -> str:
    totals = cribbage.span(first, int(last - first) + 1)
    return f"study = 'cribbage.census'; {cribbage.stakes(multiplier)}; total = {totals}"


# Each job's name, its keys, and further keys that only today's program is given.
JOBS = [
    ("census, ×2, totals to 1e7", census("2", 2, 1e7), ""),
    (
        "map, ×2, one row to 3e6",
        "study = 'cribbage.map'; a = 1; b = { from = 1, to = 3e6 }",
        "",
    ),
    ("census, ×5/2, a total of 1e9", census("5/2", 1e9, 1e9), ""),
    ("census with means, ×3, to 300,000", census("3", 2, 3e5), MEANS),
    ("census with means, ×5/2, to 20,000", census("5/2", 2, 2e4), MEANS),
    ("census with means, ×2, to 1e6", census("2", 2, 1e6), MEANS),
    ("census with means, ×3/2, to 20,000", census("3/2", 2, 2e4), MEANS),
    ("census with means, ×1.1, to 40,000", census("1.1", 2, 4e4), MEANS),
    ("census with means, ×1.01, to 100,000", census("1.01", 2, 1e5), MEANS),
]


def print_gains(bench: Bench) -> None:
    if bench.release is None:
        raise SystemExit("error: --table release needs --release FOLDER, a build of that release")
    release = replace(bench, build=bench.release)
    print_header("job", "time", "memory", "the first release", "its memory", "gain")
    for name, keys, further_keys in JOBS:
        theirs, ours = release.run(keys), bench.run(keys + further_keys)
        print_row(
            name,
            f"{ours.seconds:.2g} s",
            f"{ours.peak_bytes / 1e6:,.0f} MB",
            f"{theirs.seconds:.2g} s",
            f"{theirs.peak_bytes / 1e6:,.0f} MB",
            f"{theirs.seconds / ours.seconds:.3g}×",
        )
