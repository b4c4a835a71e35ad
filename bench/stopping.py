"""Measures the figures of docs/methods/precision.md, which depend on the seeds alone.

usage: python3 bench/stopping.py [PROGRAM]
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Values = dict[str, Floats]

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "build-release/parlour"
RUNS = 10_000
RARE_RUNS = 2_000
PAIRS = 200


def run(study: str, keys: str) -> Values:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "sweep.toml")
        config.write_text(f'[sweep.s]\nstudy = "{study}"\n{keys}')
        output = config.with_suffix(".h5")
        subprocess.run([PROGRAM, "run", config, "-o", output], check=True, capture_output=True)
        with h5py.File(output) as file:
            return {name: np.squeeze(dataset[()]) for name, dataset in file["s"].items()}


def print_coverage(layers: int, dataset: str, precision: float) -> None:
    exact = run("jenga.exact", f"layers = {layers}")[dataset]
    found = run(
        "jenga.random",
        f"layers = {layers}\nseed = {{ from = 1, to = {RUNS} }}\ntowers = 1e6\n"
        f'precision = {precision}\nprecision_of = "{dataset}"',
    )
    if f"{dataset}_stderr" in found:
        reach = 1.96 * found[f"{dataset}_stderr"]
        low, high = found[dataset] - reach, found[dataset] + reach
    else:
        low, high = found[f"{dataset}_low95"], found[f"{dataset}_high95"]
    coverage = np.mean((low <= exact) & (exact <= high))
    errors = (found[dataset] - exact) / found[dataset].std()
    print(
        f"| {layers} | `{dataset}` | {precision} | {found['samples'].mean():,.0f} "
        f"| {coverage:.1%} | {errors.mean():+.3f} |"
    )


@dataclass
class RareValue:
    """A sweep in which nearly every sample gives the same value."""

    study: str
    keys: str
    mean: str
    samples: str
    # How far from a mean the floor of its margin allows a rare value to lie.
    unseen_distance: Callable[[Floats], Floats | float]


def print_rare_coverage(case: RareValue) -> None:
    """Tries precisions that stop a point after about 1 to 64 sightings of a rare value."""
    truth = run(case.study, f"{case.keys}\n{case.samples} = 1e8\nseed = 0")[case.mean]
    by_margin = []
    by_error = []
    for samples in (1024, 2048, 4096, 8192, 16384, 32768, 65536):
        wanted = 8.01 * float(case.unseen_distance(truth)) / samples
        found = run(
            case.study,
            f"{case.keys}\n{case.samples} = 1e7\nseed = {{ from = 1, to = {RARE_RUNS} }}\n"
            f'absolute_precision = {wanted:.6f}\nprecision_of = "{case.mean}"',
        )
        miss = np.abs(found[case.mean] - truth)
        from_error = 1.96 * found[f"{case.mean}_stderr"]
        floor = 8 * case.unseen_distance(found[case.mean]) / found["samples"]
        by_margin.append(np.mean(miss <= np.maximum(from_error, floor)))
        by_error.append(np.mean(miss <= from_error))
    print(f"| `{case.study}` | {truth:.5f} | {min(by_margin):.1%} | {min(by_error):.1%} |")


def spread_of_difference(drag: float, dataset: str, common: str) -> float:
    found = run(
        "jenga.physical",
        f"seed = {{ from = 1, to = {PAIRS} }}\nplacement_sd_mm = 1\ntremor_sd_deg = 0.5\n"
        f"drag_sd_mm = [1, {drag}]\ntowers = 2000\ncommon_random_numbers = {common}",
    )
    return float(np.diff(found[dataset]).std())


def main() -> None:
    print_coverage(6, "mean_turns", 0.01)
    print_coverage(18, "mean_turns", 0.003)
    print_coverage(6, "first_player_win_chance", 0.05)
    print_coverage(2, "first_player_win_chance", 0.05)
    towers = "layers = 4\nside_chance = 1\nplacement_sd_mm = 0\ndrag_sd_mm = 0\ntremor_sd_deg ="
    most_turns = 18  # of those towers
    for case in (
        RareValue(
            "jenga.random", "layers = 2\nside_chance = 0.001", "mean_turns", "towers", lambda _: 3
        ),
        RareValue(
            "jenga.random", "layers = 6\nside_chance = 0.9999", "mean_turns", "towers", lambda _: 3
        ),
        RareValue(
            "jenga.physical",
            f"{towers} 2",
            "mean_turns",
            "towers",
            lambda mean: np.maximum(mean, most_turns - mean),
        ),
        RareValue(
            "cribbage.random",
            'multiplier = 2001\nmax_amount = 1e12\nstore = ["mean_games"]\nhistogram_length = 8',
            "mean_games",
            "starts",
            lambda mean: 2 * mean,
        ),
    ):
        print_rare_coverage(case)
    for drag in (1.001, 1.01, 1.1):
        gains = [
            spread_of_difference(drag, dataset, "false")
            / spread_of_difference(drag, dataset, "true")
            for dataset in ("mean_turns", "fall_chance")
        ]
        print(f"| {drag} | {gains[0]:.1f} | {gains[1]:.1f} |")


if __name__ == "__main__":
    main()
