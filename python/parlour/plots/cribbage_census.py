"""The figure of cribbage.census: how many starts end, how long they take, and their cycles."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import captions, cribbage, panels, scales, style
from .axis import Array
from .series import Series, legend, series_of
from .sweep import Sweep

TITLE = "Every way to split a total"
AXES = [*cribbage.RULES, "total"]
OF_ENDINGS = {"longest_ending": "longest ending (games)", "mean_games": "mean ending (games)"}
OF_CYCLES = {
    "longest_period": "longest period (games)",
    "mean_period": "mean period (games)",
    "cycles": "distinct cycles",
}
LABELS = OF_ENDINGS | OF_CYCLES
FEWEST_FITTED = 10  # totals, over two decades or more


def figure_of(sweep: Sweep) -> Figure:
    if not sweep.varying(["total"]) and len(sweep.axes["multiplier"]) <= cribbage.MOST_BAR_CHARTS:
        return single_totals(sweep)
    main = "total" if sweep.varying(["total"]) else "multiplier"
    ends = bool(sweep.pooled("cleared", {}) + sweep.pooled("bust", {}))
    cycles = bool(sweep.pooled("cycle", {}))
    shares = sweep.varying(["multiplier", "total"]) if ends and cycles else []
    wanted = [*(OF_ENDINGS if ends else []), *(OF_CYCLES if cycles else [])]
    datasets = [name for name in wanted if sweep.stores(name)]
    figure, places = style.new_figure(sweep, TITLE, len(shares) + len(datasets))
    for panel, name in zip(places, shares, strict=False):
        if name == "total":
            cribbage.draw_ending_shares(panel, sweep, name, cribbage.RULES)
        else:
            captions.add(panel, "over " * (main == "total") + captions.values_of(sweep, "total"))
            cribbage.draw_ending_shares(panel, sweep, name, ["rounding"])
    for panel, dataset in zip(places[len(shares) :], datasets, strict=True):
        draw_dataset(panel, sweep, dataset, main)
        captions.add(panel, "" if shares else "every start ends" if ends else "no start ends")
    return figure


def single_totals(sweep: Sweep) -> Figure:
    """Too few points for a curve, so each has its counts as bars, and its other values in words."""
    slices = sweep.slices(AXES, style.MOST_SERIES)
    figure, places = style.new_figure(sweep, TITLE, len(slices))
    for panel, point in zip(places, slices, strict=True):
        captions.describe(panel, point, AXES)
        cribbage.draw_counts(panel, point)
        values = {label: point.values(n).item() for n, label in LABELS.items() if point.stores(n)}
        captions.add(panel, *(f"{label}: {rounded(n):,}" for label, n in values.items() if n > 0))
    return figure


def rounded(value: float) -> float:
    """A count is a float too where a combination has gaps."""
    return int(value) if value == int(value) else round(value, 2)


def draw_dataset(panel: Axes, sweep: Sweep, dataset: str, main: str) -> None:
    x, bins = scales.along(panel, sweep, main), {main: style.MOST_POINTS}
    all_series = series_of(panel, sweep, [name for name in AXES if name != main])
    drawn: dict[int, Array] = {}
    for i, series in enumerate(all_series):
        if dataset.startswith("longest"):
            y = series.sweep.pooled(dataset, bins, np.maximum)
            y[y == 0] = np.nan  # there is no such start
        else:
            y = series.sweep.mean(dataset, bins)
        # Roundings can agree everywhere, and dots on dots would blend into another colour.
        twins = [j for j, other in drawn.items() if np.array_equal(y, other, equal_nan=True)]
        if np.isnan(y).all():
            all_series[i] = replace(series, remark="none")
        elif twins:
            all_series[i] = replace(series, remark=f"same as {all_series[twins[0]].values}")
        else:
            panels.draw(panel, series, x, y, **(panels.dots(x) if main == "total" else {}))
            drawn[i] = y
    panel.set_ylabel(LABELS[dataset])
    scales.fit_heights([panel])
    if panel.get_yscale() == "linear" and not dataset.startswith("mean"):
        panel.locator_params("y", integer=True, min_n_ticks=1)
    if main == "total" and panel.get_xscale() == "log":
        for i, y in drawn.items():
            all_series[i] = fit_line(panel, all_series[i], x, y)
    legend(panel, all_series)


def fit_line(panel: Axes, series: Series, x: Array, y: Array) -> Series:
    """Draws the least-squares line on the panel's own scales, and puts its slope in the legend."""
    x, y = x[y > 0], y[y > 0]
    if len(x) < FEWEST_FITTED or x.max() < 100 * x.min():
        return series
    scale = panel.yaxis.get_transform()
    slope, height = np.polyfit(np.log10(x), scale.transform(y), 1)
    ends = np.array([x.min(), x.max()])
    line = scale.inverted().transform(height + slope * np.log10(ends))
    panel.plot(ends, line, color=series.colour, linewidth=series.size**2)
    captions.add(panel, "lines are least-squares fits")
    is_power = panel.get_yscale() == "log"
    return replace(series, remark=f"power {slope:.2f}" if is_power else f"{slope:+.2f} a decade")
