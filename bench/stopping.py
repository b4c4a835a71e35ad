"""Measures the figures of docs/methods/precision.md, which depend on the seeds alone.

usage: python3 bench/stopping.py [PROGRAM]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Values = dict[str, NDArray[np.float64]]

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "build-release/parlour"
RUNS = 10_000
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
    for drag in (1.001, 1.01, 1.1):
        gains = [
            spread_of_difference(drag, dataset, "false")
            / spread_of_difference(drag, dataset, "true")
            for dataset in ("mean_turns", "fall_chance")
        ]
        print(f"| {drag} | {gains[0]:.1f} | {gains[1]:.1f} |")


if __name__ == "__main__":
    main()
