"""How close each kernel comes to the fewest cycles that its method can take."""

import subprocess

import all_jobs
from timing import Bench, print_header, print_row


def processor_pace(bench: Bench) -> tuple[float, float]:
    """Its cycles a second, and its additions a cycle."""
    clock, additions = subprocess.check_output([bench.build / "bench" / "processor_pace"]).split()
    return float(clock), float(additions)


def figure(cycles: float) -> str:
    return f"{cycles:,.0f}" if cycles >= 100 else f"{cycles:.3g}"


def print_limits(bench: Bench) -> None:
    print_header("job", "time", "unit", "cycles a unit", "least", "÷ least")
    paces = []
    for limit in bench.chosen(all_jobs.limits()):
        # Each least counts operations of AVX2's width, which would flatter a wider target.
        ours = bench.run(limit.keys, "--simd", "avx2", patience=6)
        clock, additions = processor_pace(bench)
        paces.append(f"{additions:.1f}")
        cycles = ours.cpu_seconds * clock / limit.units
        print_row(
            limit.name,
            f"{ours.seconds:.2g} s",
            limit.unit,
            figure(cycles),
            figure(limit.least_cycles),
            f"**{cycles / limit.least_cycles:.1f}**",
        )
    print(f"\nAdditions a cycle that the processor gave after each job: {', '.join(paces)}")
