"""Measures the Python figures of docs/performance.md. The long axis takes minutes to make.

usage: PYTHONPATH=python python3 bench/python_package.py [tiny | many | long]...
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import parlour
import xarray as xr
from parlour.program import find_program

TINY = {"placement_sd_mm": [0.5, 1], "drag_sd_mm": 1, "tremor_sd_deg": 0.5, "towers": 100}


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def tiny_sweep(folder: Path) -> None:
    """jenga.physical has the most datasets and scales to read."""

    def from_python() -> xr.Dataset:
        return parlour.sweep("jenga.physical", **TINY)  # type: ignore[arg-type]

    config, output = folder / "tiny.toml", folder / "tiny.h5"
    config.write_text(from_python().config)
    command = [find_program(), "run", str(config), "-o", str(output), "--quiet"]
    bare, wrapped = [], []
    for _ in range(50):
        bare.append(seconds_of(lambda: subprocess.check_output(command)))
        output.unlink()
        wrapped.append(seconds_of(from_python))
    ours, theirs = statistics.median(wrapped), statistics.median(bare)
    print(f"a tiny sweep: {ours * 1e3:.0f} ms, the bare program {theirs * 1e3:.0f} ms", end=", ")
    print(f"ratio {ours / theirs:.2f}")


def many_sweeps(folder: Path) -> None:
    path = folder / "many.h5"
    sweeps = {f"s{i}": {"study": "jenga.physical", **TINY} for i in range(200)}
    parlour.run({"sweep": sweeps}, path).close()
    ours = seconds_of(lambda: [data.load() for data in parlour.open(path).values()])
    print(f"200 sweeps opened and read: {ours:.1f} s", end=", ", flush=True)
    few = list(sweeps)[::50]
    theirs = seconds_of(lambda: [xr.load_dataset(path, group=n, engine="h5netcdf") for n in few])
    print(f"xarray alone {theirs / len(few):.2f} s for each of {len(few)}")


def long_axis(folder: Path) -> None:
    path = folder / "long.h5"
    piles = {"study": "take.piles", "pile": range(10**10), "store": ["first_player_wins"]}
    parlour.run({"sweep": {"s": piles}}, path).close()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    opening = seconds_of(lambda: parlour.open(path)["s"])
    wins = parlour.open(path)["s"].first_player_wins
    choosing = seconds_of(lambda: wins.sel(pile=9_876_543_210).item())
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1e3
    print(f"an axis of 1e10 values: opened in {opening:.2f} s, one value chosen in", end=" ")
    print(f"{choosing:.2f} s, peak memory up by {grown:.0f} MB")


def main() -> None:
    # The long axis comes first, as an earlier peak of memory would hide its own.
    jobs = {"long": long_axis, "tiny": tiny_sweep, "many": many_sweeps}
    if not set(sys.argv[1:]) <= set(jobs):
        sys.exit(__doc__)
    for name in sys.argv[1:] or jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder))


if __name__ == "__main__":
    main()
