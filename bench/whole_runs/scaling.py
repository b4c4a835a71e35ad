"""How time and memory grow with size, threads, ranks and shards."""

import shutil

from timing import Bench, print_header, print_row, timed

NOISE = "placement_sd_mm = 1; drag_sd_mm = 1; tremor_sd_deg = 0.5"

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]

# A sweep of each study, with a size for {}. The second size is ten times the work, or the items.
GROWING = [
    ("cribbage.map", "multiplier = 3; a = {{from=1, to={}}}; b = {{from=1, to=3e4}}", 3334, 33340),
    (
        "cribbage.census",
        "multiplier = 1.5; rounding = 'up'; total = {{from=2, to={}}}",
        14000,
        44272,
    ),
    ("cribbage.random", "multiplier = 3; max_amount = 1e12; starts = {}", 3 * 10**7, 3 * 10**8),
    ("cribbage.survivors", "max_total = {}", 2 * 10**7, 2 * 10**8),
    ("jenga.random", "store = ['row_density']; towers = {}", 10**7, 10**8),
    ("jenga.exact", "layers = 900; side_chance = {{from=0, to=1, count={}}}", 100, 1000),
    (
        "jenga.fairness",
        "layers = 150; random_move_first = {{from=0, to=1, count={}}}",
        1000,
        10_000,
    ),
    ("jenga.physical", NOISE + "; towers = {}", 200_000, 2_000_000),
    ("take.census", "move_count = 0; largest_move = {}", 27, 30),
    ("take.periods", "moves = {{move_count=4, up_to={}}}", 40, 70),
    (
        "take.piles",
        "moves = {{move_count=2, up_to=20}}; pile = {{from=0, to={}}}",
        3 * 10**5,
        3 * 10**6,
    ),
    ("take.fairness", "random_move_first = {{from=0, to=1, count={}}}; pile = 1e5", 600, 6000),
]


def print_growth(bench: Bench) -> None:
    print_header("study", "sizes", "time", "memory", f"{bench.threads} threads ÷ 1", "file")
    for study, keys, *sizes in GROWING:
        small, large = (f"study = '{study}'; {keys.format(size)}" for size in sizes)
        before, after = bench.run(small), bench.run(large)
        file_bytes = bench.result.stat().st_size
        print_row(
            f"`{study}`",
            " → ".join(f"{size:,}" for size in sizes),
            f"{before.seconds:.2g} → {after.seconds:.2g} s",
            f"{before.peak_bytes / 1e6:.0f} → {after.peak_bytes / 1e6:.0f} MB",
            f"{bench.run(large, threads=1).seconds / after.seconds:.2f}",
            f"{file_bytes / 1e6:.2g} MB",
        )


def print_unequal_ranks(bench: Bench) -> None:
    """Ideally, two ranks have the sum of the paces that each has alone."""
    towers = "study = 'jenga.random'; store = ['row_density']; towers = {}".format
    pace = sum(
        count / bench.run(towers(count), "--simd", simd, threads=1).seconds
        for simd, count in (("auto", 1e8), ("portable", 3e7))
    )
    count = round(12 * pace)
    run = bench.command(towers(count))
    slow_rank = ["-n", "1", *map(str, run), "--simd", "portable"]
    both = bench.run(towers(count), threads=1, launcher=[*MPIRUN, *slow_rank, ":", "-n", "1"])
    print_row(
        "time of a `portable` rank with an `auto` one ÷ their ideal of 12 s",
        f"{both.seconds / (count / pace):.3f}",
    )


def print_cluster_costs(bench: Bench) -> None:
    print_header("measure", "value")
    towers = "study = 'jenga.random'; store = ['row_density']; towers = 4e8"
    threaded = bench.run(towers, threads=2)
    outside = 1 - bench.seconds_in_blocks() / threaded.cpu_seconds
    print_row(
        f"processor time outside blocks, in a {threaded.seconds:.0f} s run of `jenga.random`",
        f"{outside:.1%}",
    )
    idle = 1 - threaded.cpu_seconds / (2 * threaded.seconds)
    print_row("time that its two threads stood idle", f"{idle:.1%}")

    if "MPI: yes" in bench.output_of("--version") and shutil.which("mpirun"):
        ranks = bench.run(towers, threads=1, launcher=[*MPIRUN, "-n", "2"])
        print_row("time of two ranks ÷ two threads", f"{ranks.seconds / threaded.seconds:.3f}")
        print_unequal_ranks(bench)

    rising = bench.config(
        "study = 'cribbage.census'; multiplier = 1.5; rounding = 'up'; total = {from=2, to=1.5e5}"
    )
    shards = run_shards(bench, rising.as_posix(), 16)
    print_row(
        "slowest of 16 shards ÷ their mean, cost rising", f"{max(shards) * 16 / sum(shards):.3f}"
    )

    stored = "study = 'cribbage.map'; multiplier = 3; a = {from=1, to=3e4}; b = {from=1, to=3e4}"
    for count in (10, 1000):
        run_shards(bench, bench.config(stored).as_posix(), count)
        bench.result.unlink(missing_ok=True)
        parts = [bench.scratch / f"part{index}" for index in range(count)]
        merge = timed([bench.parlour, "merge", "-o", bench.result, *parts], 1)
        print_row(
            f"merging {count:,} parts into {bench.result.stat().st_size / 1e6:.0f} MB",
            f"{merge.seconds:.2f} s, {merge.peak_bytes / 1e6:.0f} MB of memory",
        )


def run_shards(bench: Bench, config: str, count: int) -> list[float]:
    """Leaves the parts in the scratch folder, and gives the seconds that each took."""
    seconds = []
    for index in range(count):
        part = bench.scratch / f"part{index}"
        part.unlink(missing_ok=True)
        options = ["-q", "--shard", f"{index}/{count}", "-o", str(part)]
        seconds.append(timed([bench.parlour, "run", config, *options], 1).seconds)
    return seconds
