"""The curves of one panel: which slices they show, their colours, and their legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D

from . import captions, style
from .keys import ask_for_legend
from .sweep import Sweep


@dataclass(frozen=True)
class Series:
    sweep: Sweep
    names: Sequence[str]  # the axes on which it differs from the panel's other series
    colour: str
    marker: str
    size: float  # of its marks, which shrink from series to series so that equal values all show
    remark: str = ""  # for the legend

    @property
    def label(self) -> str:
        return ", ".join(captions.value_of(self.sweep, name) for name in self.names)

    @property
    def values(self) -> str:
        labels = [self.sweep.axes[name].label() for name in self.names]
        return ("; " if any("," in label for label in labels) else ", ").join(labels)


def series_of(panel: Axes, sweep: Sweep, names: Sequence[str]) -> list[Series]:
    """One series for each slice of these axes. The title names the values that they all share."""
    slices = sweep.slices(names, style.MOST_SERIES)
    counts = {name: len({each.axes[name].span for each in slices}) for name in names}
    varied = [name for name in names if counts[name] > 1]
    captions.describe(panel, slices[0], [name for name in names if name not in varied])
    looks = looks_of(len(slices), counts[varied[0]] if varied else 1)
    shown = captions.shown_axes(sweep, varied)
    sizes = np.linspace(1.45, 0.85, len(slices)) if len(slices) > 1 else np.ones(1)
    return [
        Series(each, shown, *look, size)
        for each, look, size in zip(slices, looks, sizes, strict=True)
    ]


def looks_of(count: int, groups: int) -> list[tuple[str, str]]:
    """A colour and a marker for each series, of which the first axis makes so many groups."""
    if count <= len(style.COLOURS):
        return list(zip(style.COLOURS[:count], style.MARKERS, strict=False))
    if groups == count:
        ramp = colormaps["viridis"](np.linspace(0, 0.9, count))
        return list(zip(map(to_hex, ramp), style.MARKERS * 2, strict=False))
    shades = np.linspace(-0.4, 0.5, count // groups)
    return [
        (shaded(colour, shade), marker)
        for colour in style.COLOURS[:groups]
        for shade, marker in zip(shades, style.MARKERS, strict=False)
    ]


def shaded(colour: str, shade: float) -> str:
    """Mixed with so much white, or if it is negative, black."""
    return str(to_hex(np.array(to_rgb(colour)) * (1 - abs(shade)) + max(shade, 0)))


def key(label: str, all_series: Sequence[Series], **look: Any) -> Line2D:
    """A legend's entry for a kind of value that every series has."""
    colour = all_series[0].colour if len(all_series) == 1 else "black"
    return Line2D([], [], **({"label": label, "color": colour, "marker": "o"} | look))


def legend(panel: Axes, all_series: Sequence[Series], keys: Sequence[Line2D] = ()) -> None:
    """Under the panel, where it hides nothing. Its title names the axes whose values it lists."""
    entries = []
    for series in all_series:
        values = series.values
        label = f"{values} ({series.remark})" if values and series.remark else values
        look = {"color": series.colour, "marker": series.marker, "markersize": 4, "linestyle": ""}
        if label or series.remark:
            entries.append(Line2D([], [], label=style.plain(label or series.remark), **look))
    if handles := [*entries, *keys]:
        ask_for_legend(panel, handles, style.plain(", ".join(all_series[0].names)))
