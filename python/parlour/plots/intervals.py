"""The uncertainty of sampled values, and how it is drawn."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from . import captions, style
from .axis import Array
from .series import Series
from .sweep import SEED, Sweep

NOTE = "with 95% intervals"
SEED_SPREAD = "mean ± standard deviation of the seeds"
TOO_MANY = "too many points to show their intervals"
Z = 1.959963984540054  # standard deviations each way that hold 95%


def note(sweep: Sweep, dataset: str) -> str:
    """What `of` gives for this dataset, or nothing if it has no interval."""
    if sweep.seeds > 1 and SEED in sweep.dimensions(dataset):
        return SEED_SPREAD
    return NOTE if sweep.stores(f"{dataset}_low95") or sweep.stores(f"{dataset}_stderr") else ""


def of(sweep: Sweep, dataset: str, bins: Mapping[str, int]) -> tuple[Array, Array]:
    """The spread of the seeds if there are several, and otherwise the 95% interval."""
    if note(sweep, dataset) == SEED_SPREAD:
        half = sweep.deviation(dataset, bins)
    elif sweep.stores(f"{dataset}_low95"):
        return sweep.mean(f"{dataset}_low95", bins), sweep.mean(f"{dataset}_high95", bins)
    else:
        half = Z * sweep.mean(f"{dataset}_stderr", bins)
    mean = sweep.mean(dataset, bins)
    return mean - half, mean + half


def wilson(counts: Array, trials: Array | float) -> tuple[Array, Array]:
    """The 95% interval of each share counts / trials, as the program computes it for a chance."""
    middle = counts + Z**2 / 2
    half = Z * np.sqrt(counts * (trials - counts) / np.maximum(trials, 1) + Z**2 / 4)
    return np.where(counts > 0, middle - half, 0) / (trials + Z**2), (middle + half) / (
        trials + Z**2
    )


def bars(panel: Axes, series: Series, x: Array, low: Array, high: Array) -> None:
    if not np.isnan(high - low).all():  # which Matplotlib 3.6 fails on
        panel.vlines(x, low, high, color=series.colour, linewidth=1)


def band(panel: Axes, series: Series, x: Array, low: Array, high: Array) -> None:
    """A point between two gaps has a bar, as its band would have no width."""
    order = np.argsort(x)
    x, low, high = x[order], low[order], high[order]
    known = np.pad(np.isfinite(high - low), 1)
    if known.any():
        panel.fill_between(x, low, high, color=series.colour, alpha=0.2, linewidth=0)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    bars(panel, series, x[alone], low[alone], high[alone])


def draw(
    panel: Axes,
    series: Series,
    dataset: str,
    axis: str,
    x: Array,
    shown: Array | slice = slice(None),
) -> None:
    """The intervals of a curve whose bins lie at x, if it has any. The title says what they are."""
    meaning = note(series.sweep, dataset)
    if meaning and len(x) < len(series.sweep.axes[axis]):
        meaning = TOO_MANY
    elif meaning:
        low, high = of(series.sweep, dataset, {axis: len(x)})
        mark = bars if len(x) <= style.MOST_MARKERS else band
        mark(panel, series, x[shown], low[shown], high[shown])
    captions.add(panel, meaning)
