"""One point that takes long: how well threads share it, and what saving it part way costs.

It also runs each under a time limit of a fifth of its time, and fails if that takes too many runs
or gives another digest.
"""

import json
import subprocess
from dataclasses import dataclass

from large_node import MANY_THREADS, serial_share
from timing import Bench, print_header, print_row

MOST_RUNS = 8
STOPPED = 75


@dataclass(frozen=True)
class Question:
    name: str
    keys: str


def piles(moves: str, greatest: str, dataset: str) -> Question:
    return Question(
        f"take.piles, `{dataset}` of {moves} to {greatest}",
        f"moves = '{moves}'; pile = {{from=0, to='{greatest}'}}; max_piles = 1e10; "
        f"store = ['{dataset}']",
    )


QUESTIONS = [
    piles("squares", "2^29", "first_player_wins"),
    piles("squares", "1.2e7", "grundy"),
    piles("cubes", "1.6e8", "grundy"),
    piles("primes", "4e8", "grundy"),
    piles("fibonacci", "1.2e9", "grundy"),
    Question(
        "take.periods, one Grundy period",
        "moves = [5, 41, 58, 94, 99]; sequence = 'grundy'; max_piles = 3e9",
    ),
    Question(
        "take.fairness, a pile of 3e9", "random_move_first = 0.1; pile = 3e9; max_piles = 3e9"
    ),
    Question("cribbage.pouring, 3 players at 141,141", "total = 141141"),
    Question("cribbage.pouring, 5 players at 1,201", "players = 5; total = 1201"),
    Question(
        "cribbage.pouring, 7 players to 680, pruned",
        "players = 7; total = {from=7, to=680}; min_games = 5",
    ),
    Question(
        "cribbage.census, ×3/2 at 2.5e10", "multiplier = '3/2'; rounding = 'down'; total = 2.5e10"
    ),
    Question(
        "cribbage.census, `mean_period` of ×3/2 at 1.5e9",
        "multiplier = '3/2'; rounding = 'up'; total = 1.5e9; store = ['mean_period']",
    ),
    Question(
        "cribbage.map, one start of 5e8 games",
        "multiplier = '3/2'; rounding = 'down'; a = 1e18; b = '2^61+1'; max_games = 5e8",
    ),
    Question("jenga.exact, `row_density` of 290 layers", "layers = 290; store = ['row_density']"),
]


def digest_of(bench: Bench) -> str:
    return str(json.loads(bench.output_of("info", bench.result, "--json"))["sweeps"]["s"]["digest"])


def runs_needed(bench: Bench, keys: str, seconds: float) -> int:
    """Every other run has more threads."""
    bench.result.unlink()
    command = bench.command(keys)
    for runs in range(1, MOST_RUNS + 1):
        options = ["--time-limit", f"{seconds:.2f}s", "--threads", str(bench.threads + runs % 2)]
        run = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
        if run.returncode == 0:
            return runs
        if run.returncode != STOPPED:
            raise SystemExit(run.stderr)
    raise SystemExit(f"error: {MOST_RUNS} runs of {seconds:.1f} s did not finish: {keys}")


def print_hard_questions(bench: Bench) -> None:
    print_header("one point", "time", "memory", "serial share", "runs of a fifth of the time")
    for question in bench.chosen(QUESTIONS):
        keys = f"study = '{question.name.partition(',')[0]}'; {question.keys}"
        whole = bench.run_once(keys)
        digest = digest_of(bench)
        bench.result.unlink()
        command = bench.command(keys)
        share = serial_share([*command, *MANY_THREADS]).split()[0]
        runs = runs_needed(bench, keys, whole.seconds / 5)
        if digest_of(bench) != digest:
            raise SystemExit(f"error: stopping changed the digest: {keys}")
        memory = f"{whole.peak_bytes / 1e6:,.0f} MB"
        print_row(question.name, f"{whole.seconds:.1f} s", memory, share, runs)
