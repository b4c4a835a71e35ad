"""The look and the words that all figures share."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import BadInput
from .layout import PAD, TICK
from .ruler import TEXT_SIZE, TITLE_SIZE
from .sweep import Sweep

Drawing = Callable[[Sweep], Figure]

# From Okabe and Ito's palette for colour-blind readers. The markers repeat what the colours say.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "osDPXp"  # no triangles, which stand for bounds and for values beyond a scale
PALE = "#EBEBEB"
MOST_SERIES = 2 * len(COLOURS)
MOST_PANELS = 9
MOST_COLUMNS = 3
# In millimetres. The usual width is that of a journal's page, and a lone panel needs less.
USUAL_WIDTH, LONE_WIDTH, LEAST_PANEL_WIDTH = 180, 120, 55
LEAST_WIDTH, MOST_WIDTH = 55, 1000
MOST_MARKERS = 100  # of a curve
MOST_POINTS = 2000  # of a curve
MOST_CELLS = 800  # along one side of an image, so that each has a pixel in the PNG

SETTINGS: dict[Any, Any] = {
    "axes.labelpad": PAD,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": PAD + 1,
    "axes.titlesize": TEXT_SIZE,
    "figure.dpi": 150,
    "figure.labelsize": TEXT_SIZE,
    "figure.titlesize": TITLE_SIZE,
    "font.size": TEXT_SIZE,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markeredgewidth": 0.7,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 300,
    "svg.hashsalt": "parlour",  # or the same figure would have other bytes each time
    "text.hinting": "none",
    **{f"{side}tick.major.{part}": TICK / 2 for side in "xy" for part in ("size", "pad")},
    **{f"{side}tick.major.width": 0.6 for side in "xy"},
    **{f"{side}tick.minor.width": 0.4 for side in "xy"},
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


def checked_width(width: object, place: str) -> float:
    if isinstance(width, Real) and LEAST_WIDTH <= float(width) <= MOST_WIDTH:
        return float(width)
    raise BadInput(f"{place}: give the printed width in mm, from {LEAST_WIDTH} to {MOST_WIDTH:,}")


def new_figure(
    sweep: Sweep, title: str, panels: int = 1, columns: int = 0
) -> tuple[Figure, list[Axes]]:
    """It has fewer columns if its width has no room for them. The layout gives it its height."""
    width = sweep.width or (USUAL_WIDTH if panels > 1 else LONE_WIDTH)
    columns = columns or (2 if panels == 4 else panels)
    columns = min(columns, MOST_COLUMNS, int(width // LEAST_PANEL_WIDTH))
    rows = math.ceil(panels / columns)
    figure = sweep.blank_figure(figsize=(width / 25.4, 1))
    name = f" ({sweep.name})" if sweep.name else ""
    warning = "\nsnapshot of an unfinished run" if sweep.snapshot else ""
    figure.suptitle(plain(f"{title}{name}{warning}"))
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(panels)]
