"""Which figures each study has."""

from collections.abc import Iterator, Sequence
from functools import partial

import matplotlib.style
from matplotlib.figure import Figure

from . import (
    captions,
    cribbage,
    cribbage_census,
    default,
    fairness,
    jenga,
    linked,
    physical,
    pouring,
    style,
    take,
)
from .style import Drawing
from .sweep import Sweep

GAPS = "several sweeps combined, without the points that none has"
ONE_FIGURE: dict[str, Drawing] = {
    "cribbage.map": cribbage.outcome_map,
    "cribbage.census": cribbage_census.figure_of,
    "cribbage.random": cribbage.random_starts,
    "cribbage.survivors": cribbage.survivors,
    "cribbage.pouring": pouring.figure_of,
    "take.piles": take.piles,
    "take.periods": take.periods,
    "take.census": take.census,
}


def has_maps(sweep: Sweep) -> bool:
    """Whether a linked sweep still has a picture of its starts at each point."""
    if sweep.study != "cribbage.map" or "a" in sweep.linked:
        return False
    return sweep.stores("outcome") or bool(sweep.varying(["a_bin", "b_bin"]))


def drawings_of(sweep: Sweep, file: Sequence[Sweep]) -> dict[str, Drawing]:
    """How to draw each figure, by what it adds to the name of its files."""
    if sweep.study == "jenga.physical" and physical.suits(sweep):
        return physical.drawings_of(sweep)
    if sweep.linked:
        return linked.drawings_of(sweep, cribbage.outcome_map if has_maps(sweep) else None)
    if sweep.study in ONE_FIGURE:
        return {"": ONE_FIGURE[sweep.study]}
    drawings: dict[str, Drawing] = {}
    if sweep.study in (jenga.SAMPLED, jenga.EXACT):
        drawings[""] = partial(jenga.lengths, file=file)
        if sweep.stores("row_density") or sweep.stores("closed_form_row_density"):
            drawings[".density"] = partial(jenga.densities, file=file)
    elif sweep.study in ("jenga.fairness", "take.fairness"):
        drawings[""] = fairness.by_size
        if all(len(sweep.axes[name]) > 2 for name in fairness.RATES):
            drawings[".rates"] = fairness.by_rates
    elif datasets := default.datasets_to_draw(sweep):
        drawings[""] = partial(default.figure_of, datasets=datasets)
    return drawings


def figures_of(sweep: Sweep, file: Sequence[Sweep]) -> Iterator[tuple[str, Figure]]:
    for kind, drawing in drawings_of(sweep, file).items():
        with matplotlib.style.context(["default", style.SETTINGS]):
            figure = drawing(sweep)
            captions.finish(figure, [GAPS] if sweep.combined else [])
        yield kind, figure
