"""A user's own study beside the same function in a bare OpenMP loop."""

from timing import Bench, print_header, print_row, timed

SAMPLES = 200_000_000
POINTS = 50_000_000
CASES = {
    "samples: roll until a nine": (
        f"study='rolls'; faces=9; plays={SAMPLES}",
        f"rolls {SAMPLES} 9 0",
    ),
    "samples: add 16 dice": (f"study='dice'; faces=6; plays={SAMPLES}", f"dice {SAMPLES} 6 16"),
    "points: Collatz's rule": (
        f"study='collatz'; start={{from=1, to={POINTS}}}",
        f"collatz {POINTS}",
    ),
}


def print_own_studies(bench: Bench) -> None:
    """The two take turns, and the best of three counts for each."""
    print_header("function", "a call in the bare loop", "Parlour's speed ÷ the bare loop's")
    for name, (keys, arguments) in CASES.items():
        ours, bare = [], []
        for _ in range(3):
            bench.result.unlink(missing_ok=True)
            run = [bench.build / "bench/own_study", *bench.command(keys)[1:]]
            ours.append(timed(run, bench.threads))
            bare.append(
                timed([bench.build / "bench/own_study_baseline", *arguments.split()], bench.threads)
            )
        nanoseconds = 1e9 * min(bare).cpu_seconds / int(arguments.split()[1])
        print_row(name, f"{nanoseconds:.0f} ns", f"{min(bare).seconds / min(ours).seconds:.2f}")
