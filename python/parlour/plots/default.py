"""The figure of a study that has none of its own: a panel for each dataset of quantities."""

from collections.abc import Mapping, Sequence

import matplotlib.axis
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..stored import PARTS, is_setting
from . import captions, histograms, panels, scales, style
from .axis import Axis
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
        draw_dataset(figure, panel, sweep, dataset)
    return figure


def draw_dataset(figure: Figure, panel: Axes, sweep: Sweep, dataset: str) -> None:
    if len(table_dimensions(sweep, dataset)) > 1:
        draw_image(figure, panel, sweep, dataset)
    elif dataset.endswith("_histogram"):
        cells = sweep.axes[sweep.dimensions(dataset)[-1]]
        histograms.draw(panel, sweep, dataset, POINT)
        panel.set_ylabel(label_of(dataset, {"units": "share of its total"}))
        relabel(panel.xaxis, cells)
    else:
        draw_curves(panel, sweep, dataset)


def draw_curves(panel: Axes, sweep: Sweep, dataset: str) -> None:
    choices = table_dimensions(sweep, dataset) or sweep.dimensions(dataset)
    axis = sweep.axes[longest_first(sweep, choices)[0]]
    label = label_of(dataset, sweep.data[dataset].attrs)
    pooling = "mean of " if len(axis) > style.MOST_POINTS else ""
    panels.curves(panel, sweep, dataset, axis.name, pooling + label)
    scales.fit_heights([panel])
    relabel(panel.xaxis, axis)


def draw_image(figure: Figure, panel: Axes, sweep: Sweep, dataset: str) -> None:
    across, up, *_ = longest_first(sweep, table_dimensions(sweep, dataset))
    others = panels.others(sweep, dataset, across, up)
    (first,) = sweep.slices(others, 1)
    cells = first.mean(dataset, dict.fromkeys([across, up], style.MOST_CELLS))
    shown = panels.image(panel, sweep.axes[across], sweep.axes[up], cells, cmap="viridis")
    figure.colorbar(shown, ax=panel, label=label_of(dataset, sweep.data[dataset].attrs))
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
