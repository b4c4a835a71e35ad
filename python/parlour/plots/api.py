"""`parlour.plot`, which draws with pyplot so that notebooks and `plt.show()` show the figures."""

from dataclasses import replace

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from ..commands import studies
from ..errors import BadInput
from ..result import Result
from ..stored import computed_in
from ..values import refusal
from . import style
from .axis import Axis
from .figures import figures_of
from .result import sweep_of, sweeps_of
from .sweep import Sweep


def plot(source: xr.Dataset | Result, *, width: float | None = None) -> list[Figure]:
    """The figures that parlour-plot draws: of every sweep of a Result, or of one sweep's Dataset.

    To draw a slice, choose it first with `sel` or `isel`. `width` is the printed width in mm.
    """
    width = None if width is None else style.checked_width(width, "width")
    if isinstance(source, Result):
        return draw(sweeps_of(source), width)
    if not isinstance(source, xr.Dataset) or "study" not in source.attrs:
        raise refusal("plot", source, "give a Result, or a sweep's Dataset with its attrs")
    for name, scale in source.coords.items():
        # A table may have no rows, but an axis always has values.
        if scale.size == 0 and Axis(str(name), scale.variable, range(0)).swept:
            raise BadInput(f"plot: the selection leaves no values of {name}; choose some")
    source = without_additions(source)
    already_open = plt.get_fignums()
    try:
        return draw([sweep_of(source, snapshot=bool(source.attrs.get("snapshot")))], width)
    except KeyError as lacking:
        for begun in set(plt.get_fignums()).difference(already_open):
            plt.close(begun)
        raise BadInput(
            f"plot: the figures of {source.attrs['study']} need {lacking}, which this Dataset "
            "lacks; select from the whole sweep with sel or isel, and drop nothing"
        ) from lacking


def without_additions(data: xr.Dataset) -> xr.Dataset:
    """The figures' titles and intervals would be false for any but the sweep's own values."""
    computed = computed_in(data)
    own = studies().get(data.attrs["study"], {}).get("datasets", {}) if computed else {}
    for name in filter(own.__contains__, computed):
        raise BadInput(
            f"plot: {name} has been computed from the sweep's values, and the figures would pass "
            "it off as those; give the sweep or a selection of it, or use xarray's .plot() instead"
        )
    return data.drop_vars(computed)


def draw(sweeps: list[Sweep], width: float | None) -> list[Figure]:
    # This loads the backend. A notebook's changes settings as it loads, which the style would undo.
    plt.draw_if_interactive()
    shown = [replace(sweep, blank_figure=plt.figure, width=width) for sweep in sweeps]
    return [figure for sweep in shown for _, figure in figures_of(sweep, shown)]
