"""What a figure says about itself: the values that it shows, and what it leaves out.

While a figure is drawn, each panel's title is a list of phrases, one to a line. `finish` moves the
phrases that all panels share to a caption under the figure, and lays the figure out.
"""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import layout, style
from .sweep import POINT, SEED, Sweep


def shown_axes(sweep: Sweep, names: Sequence[str]) -> list[str]:
    """A linked point is named by its values."""
    return [each for name in names for each in (sweep.linked if name == POINT else [name])]


def value_of(sweep: Sweep, name: str) -> str:
    if name == SEED and sweep.seeds > 1:
        return f"{sweep.seeds:,} seeds together"
    return style.plain(f"{name} = {sweep.axes[name].label()}")


def values_of(sweep: Sweep, name: str) -> str:
    """Names every value of an axis, by its ends."""
    axis = sweep.axes[name]
    if len(axis) == 1:
        return value_of(sweep, name)
    return f"{len(axis):,} values of {name} from {axis.label()} to {axis.label(len(axis) - 1)}"


def add(panel: Axes, *phrases: str) -> None:
    known = [*panel.get_title().splitlines(), *phrases]
    panel.set_title("\n".join(dict.fromkeys(filter(None, known))))


def describe(panel: Axes, sweep: Sweep, names: Sequence[str]) -> None:
    """Names a slice's value on each of these axes, and every axis that was thinned to reach it."""
    add(panel, *(value_of(sweep, name) for name in shown_axes(sweep, names)))
    for name, (shown, count) in sweep.thinned.items():
        what = "linked points" if name == POINT else f"values of {name}"
        add(panel, f"only {shown} of {count:,} {what}")


def finish(figure: Figure, remarks: Sequence[str]) -> None:
    places = list(figure.axes)
    titles = [panel.get_title().splitlines() for panel in places]
    shared = [each for each in titles[0] if len(places) > 1 and all(each in t for t in titles)]
    own = [[each for each in title if each not in shared] for title in titles]
    layout.arrange(figure, places, own, [*shared, *remarks])
