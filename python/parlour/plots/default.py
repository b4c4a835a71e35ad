"""The figure of a study that has none of its own: a panel for each dataset of quantities."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import matplotlib.axis
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..stored import PARTS, is_setting
from . import captions, histograms, panels, scales, style
from .axis import Axis
from .keys import ask_for_colours, ask_for_legend
from .series import series_of
from .sweep import POINT, SEED, Sweep

# These only qualify the dataset or the axis whose name they extend.
COMPANIONS = ("_low95", "_high95", "_stderr", *PARTS)


def datasets_to_draw(sweep: Sweep) -> list[str]:
    """Those with one value a point come first."""
    names = [str(name) for name in sweep.data.variables if is_drawn(sweep, str(name))]
    return sorted(names, key=lambda name: (len(table_dimensions(sweep, name)), name))


def is_drawn(sweep: Sweep, dataset: str) -> bool:
    data = sweep.data[dataset]
    is_quantity = data.dtype.kind in "if" and "flag_values" not in data.attrs
    return is_quantity and data.size > 0 and not (is_companion(sweep, dataset) or is_setting(data))


def is_companion(sweep: Sweep, dataset: str) -> bool:
    stem = dataset.rpartition("_")[0]
    return dataset.endswith(COMPANIONS) and (sweep.stores(stem) or stem in sweep.axes)


def table_dimensions(sweep: Sweep, dataset: str) -> list[str]:
    """Those along which it has several values at one point, such as a histogram's cells."""
    names = sweep.varying(sweep.dimensions(dataset))
    return [name for name in names if name != POINT and not sweep.axes[name].swept]


def longest_first(sweep: Sweep, names: Sequence[str]) -> list[str]:
    """Seeds and linked points come last, as their order means nothing."""
    return sorted(
        names,
        key=lambda n: (n not in (SEED, POINT), len(sweep.axes[n]), sweep.axes[n].numeric),
        reverse=True,
    )


def figure_of(sweep: Sweep, datasets: Sequence[str]) -> Figure:
    figure, places = style.new_figure(sweep, sweep.study, len(datasets))
    for panel, dataset in zip(places, datasets, strict=True):
        draw_dataset(panel, sweep, dataset)
    return figure


def without_unknown(panel: Axes, sweep: Sweep, dataset: str) -> Sweep:
    """A number that stands for no value becomes a gap, and the title says how many there are."""
    meaning = sweep.data[dataset].attrs.get("long_name", "")
    if not (found := re.search(r"(-1|max_games) if ([^,;]*)", meaning)):
        return sweep
    code = sweep.setting(found[1], -1)
    if count := float(sweep.pooled(dataset, {}, of=lambda values: values == code)):
        captions.add(panel, style.plain(f"without the {count:,.0f} that are {code:,} ({found[2]})"))
    return replace(sweep, hidden={**sweep.hidden, dataset: code})


def is_histogram(sweep: Sweep, dataset: str) -> bool:
    return dataset.endswith("_histogram") or histograms.has_open_ends(sweep, dataset)


def is_yes_or_no(sweep: Sweep, dataset: str) -> bool:
    """Whether it is a table of 0 and 1, whose curves would lie on one another."""
    if not table_dimensions(sweep, dataset) or sweep.data[dataset].dtype.kind != "i":
        return False
    return not sweep.pooled(dataset, {}, of=lambda values: (values != 0) & (values != 1))


def draw_dataset(panel: Axes, sweep: Sweep, dataset: str) -> None:
    sweep = without_unknown(panel, sweep, dataset)
    if len(table_dimensions(sweep, dataset)) > 1:
        draw_image(panel, sweep, dataset)
    elif is_histogram(sweep, dataset):
        cells = sweep.axes[sweep.dimensions(dataset)[-1]]
        histograms.draw(panel, sweep, dataset, POINT)
        panel.set_ylabel(label_of(dataset, {"units": "share of its total"}))
        relabel(panel.xaxis, cells)
    elif is_yes_or_no(sweep, dataset):
        draw_stripes(panel, sweep, dataset)
    else:
        draw_curves(panel, sweep, dataset)


def draw_stripes(panel: Axes, sweep: Sweep, dataset: str) -> None:
    """A row for each slice. A cell that pools several values has the shade of their mean."""
    along = sweep.axes[table_dimensions(sweep, dataset)[0]]
    rows = series_of(panel, sweep, panels.others(sweep, dataset, along.name))
    cells = [row.sweep.mean(dataset, {along.name: style.MOST_CELLS}) for row in rows]
    shades = LinearSegmentedColormap.from_list("", [style.PALE, style.COLOURS[0]])
    extent = (*panels.edges(panel.xaxis, along), -0.5, len(rows) - 0.5)
    look = {"origin": "lower", "aspect": "auto", "interpolation": "none", "vmin": 0, "vmax": 1}
    panel.imshow(np.array(cells), cmap=shades, extent=extent, **look)
    panel.set_yticks(range(len(rows)), [style.plain(row.values) for row in rows])
    panel.set_ylabel(style.plain("; ".join(rows[0].names)) or "the one point")
    relabel(panel.xaxis, along)
    keys = [Patch(facecolor=shades(float(n)), edgecolor="grey", label=str(n)) for n in (0, 1)]
    ask_for_legend(panel, keys, label_of(dataset, {}))


def draw_curves(panel: Axes, sweep: Sweep, dataset: str) -> None:
    choices = table_dimensions(sweep, dataset) or sweep.dimensions(dataset)
    axis = sweep.axes[longest_first(sweep, choices)[0]]
    label = label_of(dataset, sweep.data[dataset].attrs)
    pooling = "mean of " if len(axis) > style.MOST_POINTS else ""
    is_smooth = len(axis) <= style.MOST_MARKERS or sweep.data[dataset].dtype.kind == "f"
    panels.curves(panel, sweep, dataset, axis.name, pooling + label, is_smooth)
    scales.fit_heights([panel])
    relabel(panel.xaxis, axis)


def draw_image(panel: Axes, sweep: Sweep, dataset: str) -> None:
    across, up, *_ = longest_first(sweep, table_dimensions(sweep, dataset))
    others = panels.others(sweep, dataset, across, up)
    (first,) = sweep.slices(others, 1)
    cells = first.mean(dataset, dict.fromkeys([across, up], style.MOST_CELLS))
    shown = panels.image(panel, sweep.axes[across], sweep.axes[up], cells, cmap="viridis")
    ask_for_colours(shown, label_of(dataset, sweep.data[dataset].attrs))
    captions.describe(panel, first, others)
    relabel(panel.xaxis, sweep.axes[across])
    relabel(panel.yaxis, sweep.axes[up])


def label_of(name: str, attributes: Mapping[str, object]) -> str:
    units = f" ({attributes['units']})" if "units" in attributes else ""
    return style.plain(name.replace("_", " ") + units)


def relabel(side: matplotlib.axis.Axis, axis: Axis) -> None:
    """The usual labels are in other studies' words: this study's `row` may not be a tower's."""
    label = label_of(axis.name, axis.scale.attrs)
    side.set_label_text(side.get_label_text().replace(style.label_of(axis.name), label))
