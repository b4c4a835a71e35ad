"""The look and the words that all figures share."""

import math
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .sweep import Sweep

Drawing = Callable[[Sweep], Figure]

# From Okabe and Ito's palette for colour-blind readers. The markers repeat what the colours say.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "osDPXp"  # no triangles, which stand for bounds and for values beyond a scale
PALE = "#EBEBEB"
MOST_SERIES = 2 * len(COLOURS)
MOST_PANELS = 9
MOST_COLUMNS = 3
MOST_MARKERS = 100  # of a curve
MOST_POINTS = 2000  # of a curve
MOST_CELLS = 800  # along one side of an image, so that each has a pixel in the PNG

SETTINGS: dict[Any, Any] = {
    "axes.formatter.min_exponent": 3,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "small",
    "font.size": 10,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.title_fontsize": "small",
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 220,
}

LABELS = {
    "a": "A's starting amount (units)",
    "a_bin": "A's starting amount (units)",
    "b": "B's starting amount (units)",
    "b_bin": "B's starting amount (units)",
    "clearance_mm": "least gap over a loose block (mm)",
    "drag_sd_mm": "drag, standard deviation (mm)",
    "game": "length (games)",
    "largest_move": "largest move (counters)",
    "layers": "starting height (layers)",
    "mass_sd": "block mass, standard deviation (share of the mean)",
    "max_amount": "largest starting amount (units)",
    "move_count": "number of moves (0: any)",
    "moves": "set of moves",
    "pile": "pile (counters)",
    "placement_sd_mm": "placement, standard deviation (mm)",
    "random_move_first": "first player's chance of a random move",
    "random_move_second": "second player's chance of a random move",
    "row": "row (0 is the bottom)",
    "side_chance": "chance that a full row loses a side first",
    "thickness_sd_mm": "block thickness, standard deviation (mm)",
    "total": "total of both amounts (units)",
    "tremor_sd_deg": "tremor, standard deviation (degrees)",
    "turn": "turns played",
}


def label_of(axis: str) -> str:
    return LABELS.get(axis, axis.replace("_", " "))


def plain(text: str) -> str:
    """Keeps a user's words from being read as a formula."""
    return text.replace("$", r"\$")


def new_figure(
    sweep: Sweep,
    title: str,
    panels: int = 1,
    size: tuple[float, float] = (5.8, 4.2),
    columns: int = 0,
) -> tuple[Figure, list[Axes]]:
    columns = columns or (2 if panels == 4 else min(panels, MOST_COLUMNS))
    rows = math.ceil(panels / columns)
    figure = sweep.blank_figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    name = f" ({sweep.name})" if sweep.name else ""
    warning = "\nsnapshot of an unfinished run" if sweep.snapshot else ""
    figure.suptitle(plain(f"{title}{name}{warning}"))
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(panels)]
