"""What --dry-run says beside what a run takes, where blocks are longest or least alike."""

import json
from dataclasses import dataclass

from jobs import Case
from timing import Bench, print_header, print_row

STEADY = "placement_sd_mm = 0.01; drag_sd_mm = 0.01; tremor_sd_deg = 0"
NOISE = "placement_sd_mm = 1; drag_sd_mm = 1; tremor_sd_deg = 0.5"
PILES = "pile = {{from=0, to={}}}"

CASES = [
    Case("cribbage.map", "×2, 20,000² starts", "a = {from=1, to=2e4}; b = {from=1, to=2e4}"),
    Case("cribbage.map", "×2, near 1e18", "a = 1e18; b = {from=1, to=1e5}; max_games = '2^31-1'"),
    Case(
        "cribbage.map",
        "×1.999999, long games",
        "multiplier = 1.999999; rounding = 'up'; a = 1e18; b = {from=1, to=32}; max_games = 5e7",
    ),
    Case("cribbage.census", "×3/2, 1e10", "multiplier = 1.5; rounding = 'up'; total = 1e10"),
    Case(
        "cribbage.census",
        "×3/2, 1e9, with means",
        "multiplier = 1.5; rounding = 'up'; total = 1e9; store = ['mean_period']",
    ),
    Case("cribbage.census", "×5/2, 1e12", "multiplier = 2.5; rounding = 'up'; total = 1e12"),
    Case("cribbage.census", "×3, 1e16", "multiplier = 3; total = 1e16"),
    Case(
        "cribbage.random",
        "×2.000001",
        "multiplier = 2.000001; rounding = 'nearest'; max_amount = 1e18; starts = 1024; "
        "max_games = 1e8",
    ),
    Case("cribbage.survivors", "1e8, with starts", "max_total = 1e8; store = ['starts']"),
    Case("cribbage.pouring", "three players, 100,003", "total = 100_003"),
    Case("cribbage.pouring", "×3, three players, 150,000", "multiplier = 3; total = 150_000"),
    Case("cribbage.pouring", "two players, 2^29", "players = 2; total = '2^29'"),
    Case("cribbage.pouring", "six players, 450", "players = 6; total = 450"),
    Case(
        "cribbage.pouring",
        "four players, pruned, to 900",
        "players = 4; total = {from=4, to=900}; min_games = 7",
    ),
    Case(
        "jenga.random", "1,000 layers, rows", "layers = 1000; towers = 2e5; store = ['row_density']"
    ),
    Case("jenga.random", "10,000 layers", "layers = 10_000; towers = 3e6"),
    Case("jenga.random", "a precision", "precision = 5e-6; towers = 1e12"),
    Case("jenga.exact", "300 layers, rows", "layers = 300; store = ['row_density']"),
    Case(
        "jenga.exact",
        "5,000 layers, closed form",
        "layers = 5000; store = ['closed_form_row_density']",
    ),
    Case(
        "jenga.fairness",
        "10,000 layers",
        "layers = 10_000; random_move_first = [0.1, 0.2]; random_move_second = 0.1",
    ),
    Case("jenga.fairness", "7,000 layers, one perfect", "layers = 7000; random_move_first = 0.5"),
    Case("jenga.physical", "1,000 layers", f"{STEADY}; layers = 1000; towers = 2000"),
    Case(
        "jenga.physical",
        "200 layers, careful",
        f"{STEADY}; layers = 200; first_player = 'careful'; towers = 1000",
    ),
    Case(
        "jenga.physical",
        "a precision",
        f"{NOISE}; precision = 0.001; towers = 1e9; precision_of = 'first_player_win_chance'",
    ),
    Case("take.piles", "primes to 1e8", f"moves = 'primes'; {PILES.format('1e8')}"),
    Case("take.piles", "squares to 1e7", f"moves = 'squares'; {PILES.format('1e7')}"),
    Case("take.piles", "squares, who wins 5e7", "moves = 'squares'; pile = 5e7; store = []"),
    Case("take.piles", "fibonacci to 3e8", f"moves = 'fibonacci'; {PILES.format('3e8')}"),
    Case(
        "take.piles", "three long moves to 3e8", f"moves = [7, 1234567, 1e8]; {PILES.format('3e8')}"
    ),
    Case("take.fairness", "a pile of 1e9", "random_move_first = 0.1; pile = 1e9"),
    Case(
        "take.fairness",
        "long moves to 2e8",
        f"moves = [1, 1000, 1e8]; random_move_first = 0.1; {PILES.format('2e8')}",
    ),
    Case("take.periods", "a move of 1e8", "moves = [3, 1e8]; sequence = 'grundy'"),
    Case("take.periods", "three moves to 250", "moves = {move_count=3, up_to=250}"),
    Case("take.census", "every set to 32", "largest_move = 32"),
    Case("take.census", "five moves to 70", "move_count = 5; largest_move = 70"),
    Case(
        "take.census",
        "symmetric to 48",
        "family = 'symmetric'; largest_move = 48; store = ['period_table']",
    ),
]


@dataclass(frozen=True)
class Figure:
    real: float
    estimate: float
    bound: str  # "", "≥ " or "≤ "

    def is_right(self) -> bool:
        """A bound, too, may be off by the factor that a figure may."""
        is_too_high = self.estimate > 2 * self.real and self.bound != "≤ "
        is_too_low = self.estimate < self.real / 2 and self.bound != "≥ "
        return not is_too_high and not is_too_low

    def cells(self, unit: str, scale: float) -> tuple[str, str]:
        real, estimate = (
            f"{float(f'{x / scale:.2g}'):,g} {unit}" for x in (self.real, self.estimate)
        )
        return real, self.bound + estimate + ("" if self.is_right() else " (wrong)")


def figures_of(bench: Bench, keys: str) -> tuple[Figure, Figure, Figure]:
    """Processor time, memory and disk."""
    bench.result.unlink(missing_ok=True)
    options = ["--dry-run", "--json", "-o", str(bench.result), "--threads", str(bench.threads)]
    said = json.loads(bench.output_of("run", bench.config(keys), *options))["all"]
    real = bench.run_once(keys)

    def figure(key: str, measured: float) -> Figure:
        if said["lower_bound"] and key == "processor_seconds":
            return Figure(measured, said[key], "≥ ")
        return Figure(measured, said[key], "≤ " if key in said["upper_bounds"] else "")

    return (
        figure("processor_seconds", real.cpu_seconds),
        figure("memory_bytes", real.peak_bytes),
        figure("disk_bytes", bench.result.stat().st_size),
    )


def print_estimates(bench: Bench) -> None:
    print_header("study", "sweep", "processor time", "said", "memory", "said", "file", "said")
    wrong = 0
    for case in bench.chosen(CASES):
        time, memory, disk = figures_of(bench, f"study = '{case.study}'; {case.keys}")
        cells = (*time.cells("s", 1), *memory.cells("MB", 1e6), *disk.cells("MB", 1e6))
        print_row(f"`{case.study}`", case.label, *cells)
        wrong += sum(not figure.is_right() for figure in (time, memory, disk))
    if wrong > 0:
        raise SystemExit(f"error: {wrong} of the figures are off by more than a factor of 2")
