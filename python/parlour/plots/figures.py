"""Which figures each study has."""

from collections.abc import Callable, Iterator, Sequence

from matplotlib.figure import Figure

from . import cribbage, default, fairness, jenga, linked, physical, take
from .sweep import Sweep

ONE_FIGURE: dict[str, Callable[[Sweep], Figure]] = {
    "cribbage.map": cribbage.outcome_map,
    "cribbage.census": cribbage.census,
    "cribbage.random": cribbage.random_starts,
    "cribbage.survivors": cribbage.survivors,
    "cribbage.pouring": cribbage.pouring,
    "take.piles": take.piles,
    "take.periods": take.periods,
    "take.census": take.census,
}


def has_maps(sweep: Sweep) -> bool:
    """Whether a linked sweep still has a picture of its starts at each point."""
    if sweep.study != "cribbage.map" or "a" in sweep.linked:
        return False
    return sweep.stores("outcome") or bool(sweep.varying(["a_bin", "b_bin"]))


def figures_of(sweep: Sweep, file: Sequence[Sweep]) -> Iterator[tuple[str, Figure]]:
    """Each figure, with what it adds to the name of its files."""
    if sweep.linked:
        yield from linked.figures_of(sweep, cribbage.outcome_map if has_maps(sweep) else None)
    elif sweep.study in ONE_FIGURE:
        yield "", ONE_FIGURE[sweep.study](sweep)
    elif sweep.study in (jenga.SAMPLED, jenga.EXACT):
        yield "", jenga.lengths(sweep, file)
        if sweep.stores("row_density") or sweep.stores("closed_form_row_density"):
            yield ".density", jenga.densities(sweep, file)
    elif sweep.study == "jenga.physical":
        yield from physical.figures_of(sweep)
    elif sweep.study in ("jenga.fairness", "take.fairness"):
        yield "", fairness.by_size(sweep)
        if all(len(sweep.axes[name]) > 2 for name in fairness.RATES):
            yield ".rates", fairness.by_rates(sweep)
    elif datasets := default.datasets_to_draw(sweep):
        yield "", default.figure_of(sweep, datasets)
