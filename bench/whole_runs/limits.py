"""How close each kernel comes to the fewest cycles that its method can take."""

import subprocess

import all_jobs
from timing import Bench, print_header, print_row


def clock_rate(bench: Bench) -> float:
    return float(subprocess.check_output([bench.build / "bench" / "clock_rate"]))


def print_limits(bench: Bench) -> None:
    print_header("job", "time", "unit", "cycles a unit", "least", "÷ least")
    for limit in bench.chosen(all_jobs.limits()):
        ours = bench.run(limit.keys)
        cycles = ours.cpu_seconds * clock_rate(bench) / limit.units
        print_row(
            limit.name,
            f"{ours.seconds:.2g} s",
            limit.unit,
            f"{cycles:,.0f}" if cycles >= 100 else f"{cycles:.3g}",
            f"{limit.least_cycles:,.0f}" if cycles >= 100 else f"{limit.least_cycles:.3g}",
            f"**{cycles / limit.least_cycles:.2f}**",
        )
    print(f"\nThe clock ran at {clock_rate(bench) / 1e9:.2f} GHz.")
