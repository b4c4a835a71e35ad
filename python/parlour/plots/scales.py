"""Chooses the scales of a panel, so that neither small values nor close ones are lost."""

from collections.abc import Sequence

import matplotlib.axis
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from . import captions, style
from .axis import Array, Axis
from .sweep import POINT, SEED, Sweep

WIDE = 50  # a value this many times less than the greatest is lost on a linear scale


def tick_by_position(side: matplotlib.axis.Axis, axis: Axis) -> None:
    """For words, and for numbers that a linear scale cannot place."""
    positions = axis.bin_starts(8 if side.axis_name == "x" else 24)
    side.set_ticks(positions, list(map(style.plain, axis.labels(positions))))


def fits_floats(axis: Axis, values: Array) -> bool:
    """Whether the values are numbers whose spread is not lost beside their size."""
    return axis.numeric and float(np.ptp(values)) > 1e-12 * float(np.abs(values).max())


def middles(axis: Axis) -> Array:
    """The middle position of each bin of a curve."""
    starts = axis.bin_starts(style.MOST_POINTS)
    return np.asarray((starts + np.append(starts[1:], len(axis)) - 1) // 2)


def along(panel: Axes, sweep: Sweep, name: str) -> Array:
    """Sets up the horizontal axis for curves, and gives the place of each bin."""
    if name == POINT and (leader := leader_of_path(sweep)):
        return along_path(panel, sweep, leader)
    axis = sweep.axes[name]
    positions = middles(axis)
    pooling = f", in {len(positions):,} bins" if len(axis) > len(positions) else ""
    panel.set_xlabel(style.label_of(name) + pooling)
    if not axis.numeric or not fits_floats(axis, values := axis.values(positions)):
        tick_by_position(panel.xaxis, axis)
        return positions
    return place(panel, name, values)


def crowds_at_zero(values: Array) -> bool:
    return bool(values.min() > 0 and values.max() > 8 * np.median(values))


def place(panel: Axes, name: str, values: Array) -> Array:
    """Chooses the horizontal scale for an axis's numbers, and gives their places on it."""
    # Doubling is a threshold, so multipliers that close in on it are placed by their distance.
    if name == "multiplier" and values.min() < 2.1 and crowds_at_zero(values - 2):
        values = values - 2
        panel.set_xlabel(panel.get_xlabel().replace(name, f"{name} \N{MINUS SIGN} 2"))
    if crowds_at_zero(values):
        panel.set_xscale("log")
    elif values.dtype.kind == "i":
        panel.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return values.astype(float)


def leader_of_path(sweep: Sweep) -> str:
    """If no linked axis ever turns back, the first that moves at every point. Otherwise nothing."""
    axes = [sweep.axes[name] for name in sweep.linked]
    if not all(a.numeric and a.name != SEED and 1 < len(a) <= style.MOST_POINTS for a in axes):
        return ""
    steps = {axis.name: np.sign(np.diff(axis.all_values())) for axis in axes}
    if any(np.ptp(signs) == 2 for signs in steps.values()):
        return ""
    return next((name for name, signs in steps.items() if signs.all()), "")


def along_path(panel: Axes, sweep: Sweep, leader: str) -> Array:
    """Places linked points by their leader. Each tick has a line for every linked axis."""
    x = place(panel, POINT, sweep.axes[leader].all_values())
    across = panel.xaxis.get_transform().transform(x)
    ticks = [0]
    for i in range(1, len(x)):
        if abs(across[i] - across[ticks[-1]]) >= np.ptp(across) / 12:
            ticks.append(i)
    rows = [sweep.axes[name].labels(np.array(ticks)) for name in sweep.linked]
    panel.set_xticks(x[ticks], ["\n".join(column) for column in zip(*rows, strict=True)])
    panel.xaxis.set_minor_locator(NullLocator())
    panel.set_xlabel("\n".join(map(style.label_of, sweep.linked)))
    return x


def heights(places: Sequence[Axes]) -> Array:
    values = np.concatenate([[], *(line.get_ydata() for panel in places for line in panel.lines)])
    return np.asarray(values[np.isfinite(values)])


def is_wide(values: Array) -> bool:
    positive = values[values > 0]
    return len(positive) > 0 and values.min() >= 0 and positive.max() > WIDE * positive.min()


def fit_heights(places: Sequence[Axes]) -> None:
    """Gives panels that are drawn a log scale, if a linear one would lose their least values."""
    if is_wide(heights(places)):
        stretch(places, "log")


def fit_shares(places: Sequence[Axes]) -> None:
    """As `fit_heights`, for shares whose distance from 1 matters as much as that from 0."""
    values = heights(places)
    if is_wide(1 - values):
        stretch(places, "logit")
    else:
        fit_heights(places)
    for panel in places:
        low, high = panel.get_ylim()
        panel.set_ylim(max(low, -0.03), min(high, 1.03))


def stretch(places: Sequence[Axes], scale: str) -> None:
    """Sets a log or logit scale. Values that it cannot place become triangles on its edge."""
    top = 1 if scale == "logit" else np.inf
    values = heights(places)
    paths = [path for panel in places for each in panel.collections for path in each.get_paths()]
    ends = np.concatenate([[], *(path.vertices[:, 1] for path in paths)])
    for panel in places:
        panel.set_autoscaley_on(False)
        panel.set_ylim(0.1, 0.9)  # for now, any that both scales can place
        panel.set_yscale(scale, nonpositive="clip")
    transform = places[0].yaxis.get_transform()
    values, ends = (transform.transform(v[(v > 0) & (v < top)]) for v in (values, ends))
    # An interval may run almost to 0, so only a decade of it is given room.
    room = np.append(values, ends.clip(values.min() - 1, values.max() + 1))
    margin = 0.06 * max(float(np.ptp(room)), 1)
    limits = transform.inverted().transform(np.array([room.min() - margin, room.max() + margin]))
    for panel in places:
        panel.set_ylim(*limits)
    for edge, value, marker in (0, 0, "v"), (1, top, "^"):
        moved = [move_to_edge(panel, edge, value, marker) for panel in places]
        for panel in places if any(moved) else []:
            captions.add(panel, f"triangles on the {'upper' if edge else 'lower'} edge are {value}")


def move_to_edge(panel: Axes, edge: int, value: float, marker: str) -> bool:
    """Takes the points that have this value out of each curve, and says whether there were any."""
    moved = False
    for line in panel.lines:
        x, y = line.get_xydata().T
        if (beyond := y == value).any():
            line.set_ydata(np.where(beyond, np.nan, y))
            look = {"facecolors": "white", "edgecolors": line.get_color(), "linewidths": 0.7}
            where = {"transform": panel.get_xaxis_transform(), "clip_on": False, "zorder": 3}
            size = 12 if len(x) <= style.MOST_MARKERS else 5
            panel.scatter(
                x[beyond], np.full(beyond.sum(), edge), size, marker=marker, **look, **where
            )
            moved = True
    return moved
