"""Lays a drawn figure out for its printed width, so that no text meets another or the edge.

Matplotlib's own layouts keep the figure's size and shrink the panels, and they neither wrap nor
thin any text. Here the width is fixed and the height follows. Each cell of the grid is a stack: the
title, the panel, its ticks and label, and then its colour bar and legend. Lengths are in points,
from the top left.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text

from . import keys, ticks
from .ruler import TITLE_SIZE, height_of, width_of, wrapped, wrapped_phrases

MM = 72 / 25.4
MARGIN = 3
GAP = 6  # between two cells, and between the parts of a stack
PAD = 3  # between a panel and its title, and between its ticks' labels and its own
TICK = 5  # from a panel to its ticks' labels
BAR = 6  # the thickness of a colour bar
PAGE = 230 * MM  # the height that a figure keeps to, while its panels can shrink
LEAST_HEIGHT = 22 * MM
# Where a value's label may stand, if it has no room where it was put.
OFFSETS = [(4, -8), (4, 2), (-4, 2), (-4, -8), (0, 5), (0, -12)]


@dataclass
class Page:
    """What is placed is moved only at the end, when the height is known."""

    figure: Figure
    height: float = 0
    moves: list[Callable[[], None]] = field(default_factory=list)

    @property
    def width(self) -> float:
        return 72 * float(self.figure.get_figwidth())

    def share_of(self, x: float, y: float) -> tuple[float, float]:
        return x / self.width, 1 - y / self.height

    def put_panel(self, panel: Axes, x: float, y: float, width: float, height: float) -> None:
        def move() -> None:
            corner = self.share_of(x, y + height)
            panel.set_position((*corner, width / self.width, height / self.height))

        self.moves.append(move)

    def put_across(self, text: Text, y: float) -> float:
        """For a text of the whole figure. Gives where the next thing can begin."""
        text.set_verticalalignment("top")
        self.moves.append(lambda: text.set_position(self.share_of(self.width / 2, y)))
        return y + height_of(text.get_text(), float(text.get_fontsize())) + GAP

    def put_legend(
        self, wanted: keys.WantedLegend, panel: Axes, x: float, y: float, room: float
    ) -> float:
        legend, height = wanted.make(panel, room)
        where = self.figure.transFigure
        self.moves.append(lambda: legend.set_bbox_to_anchor(self.share_of(x + room / 2, y), where))
        return y + height + GAP

    def put_colours(
        self, wanted: keys.WantedColours, panel: Axes, x: float, y: float, room: float
    ) -> float:
        bar = self.figure.add_axes((0, 0, 1, 1), label="<colorbar>")
        self.figure.colorbar(panel.images[0], bar, orientation="horizontal", **wanted.options)
        length = min(0.7 * room, 70 * MM)
        ticks.fit(bar.xaxis, length, room)
        bar.set_xlabel(label := wrapped(wanted.label, room))
        self.put_panel(bar, x + (room - length) / 2, y, length, BAR)
        return y + BAR + TICK + height_of("0") + PAD + height_of(label) + GAP

    def finish(self, height: float) -> None:
        self.height = height
        self.figure.set_figheight(height / 72)
        for move in self.moves:
            move()


class Cell:
    """A panel, with its labels made to fit, and the room that they take on each side of it."""

    def __init__(self, panel: Axes, phrases: Sequence[str], width: float, height: float) -> None:
        self.panel, self.width = panel, width
        panel.set_title(wrapped_phrases(phrases, width), y=1)
        self.above = height_of(panel.get_title()) + PAD

        up = ticks.fit(panel.yaxis, height, 0.35 * width)
        panel.set_ylabel(label := wrapped(panel.get_ylabel(), height + 2 * PAD))
        self.left = TICK + max((each.across for each in up), default=0) + PAD + height_of(label)

        length = 0.9 * (width - self.left)
        across = ticks.fit(panel.xaxis, length, min(0.6 * width, 35 * MM))
        self.right = max([PAD, *(each.along / 2 - (1 - each.share) * length for each in across)])
        self.left = max([self.left, *(each.along / 2 - each.share * length for each in across)])
        panel.set_xlabel(wrapped(panel.get_xlabel(), width))
        label = panel.get_xlabel() if panel.xaxis.label.get_visible() else ""
        self.below = (
            TICK + max((each.across for each in across), default=0) + PAD + height_of(label)
        )

    def centre(self, left: float, length: float) -> None:
        """Its title and label are centred on the panel, as far as that keeps them in the cell."""
        ticks.thin(self.panel.xaxis, length)
        for text in self.panel.title, self.panel.xaxis.label:
            half = width_of(text.get_text()) / 2
            middle = min(max(left + length / 2, half), self.width - half)
            text.set_x((middle - left) / length)


def arrange(
    figure: Figure, panels: Sequence[Axes], titles: Sequence[Sequence[str]], caption: Sequence[str]
) -> None:
    """`titles` has the phrases of each panel's title."""
    page = Page(figure)
    room = page.width - 2 * MARGIN
    rows, columns = panels[0].get_gridspec().get_geometry()
    width = (room - GAP * (columns - 1)) / columns
    is_square = panels[0].get_box_aspect() is not None
    height = min(
        max((PAGE - 30 * MM) / rows - 17 * MM, LEAST_HEIGHT), 0.4 * width + 16 * MM, 0.3 * PAGE
    )
    height = max(0.7 * width if is_square else height, LEAST_HEIGHT)
    cells = [Cell(panel, title, width, height) for panel, title in zip(panels, titles, strict=True)]

    heading = figure.texts[0]
    heading.set_text(wrapped(heading.get_text(), room, TITLE_SIZE))
    y = page.put_across(heading, MARGIN)
    has_one_legend = len({words_of_legend(panel) for panel in panels} - {None}) == 1
    for first in range(0, len(cells), columns):
        row = cells[first : first + columns]
        top = y + max(cell.above for cell in row)
        bottoms = []
        for column, cell in enumerate(row):
            same = cells if is_square else cells[column::columns]
            left = max(each.left for each in same)
            length = width - left - max(each.right for each in same)
            x = MARGIN + column * (width + GAP)
            cell.panel.set_box_aspect(None)
            cell.centre(left, length)
            page.put_panel(cell.panel, x + left, top, length, length if is_square else height)
            bottom = top + (length if is_square else height) + cell.below + GAP
            colours = keys.COLOUR_BARS.get(cell.panel)
            if colours and not colours.is_for_all:
                bottom = page.put_colours(colours, cell.panel, x, bottom, width)
            bottoms.append(bottom)
        y = max(bottoms) if has_one_legend and rows > 1 else put_legends(page, row, bottoms)

    if has_one_legend and rows > 1:
        owner = next(panel for panel in reversed(panels) if panel in keys.LEGENDS)
        y = page.put_legend(keys.LEGENDS[owner], owner, MARGIN, y, room)
    for panel in panels:
        if (colours := keys.COLOUR_BARS.get(panel)) and colours.is_for_all:
            y = page.put_colours(colours, panel, MARGIN, y, room)
    if caption:
        y = page.put_across(figure.supxlabel(wrapped_phrases(caption, room)), y)
    page.finish(y - GAP + MARGIN)
    for panel in panels:
        find_room_for_values(figure, panel)


def words_of_legend(panel: Axes) -> tuple[str, ...] | None:
    return keys.LEGENDS[panel].words if panel in keys.LEGENDS else None


def put_legends(page: Page, row: Sequence[Cell], bottoms: Sequence[float]) -> float:
    """Neighbours that have the same legend share one. Gives where the next row can begin."""
    y, step = max(bottoms), row[0].width + GAP
    for words, run in groupby(range(len(row)), lambda i: words_of_legend(row[i].panel)):
        if words:
            columns = list(run)
            panel, top = row[columns[-1]].panel, max(bottoms[i] for i in columns)
            x, room = MARGIN + step * columns[0], step * len(columns) - GAP
            y = max(y, page.put_legend(keys.LEGENDS[panel], panel, x, top, room))
    return y


def find_room_for_values(figure: Figure, panel: Axes) -> None:
    """Moves each value's label to a free place in its panel. One that has none is left out."""
    renderer = RendererAgg(1, 1, figure.dpi)
    frame = panel.get_window_extent(renderer)
    notes = [text for text in panel.texts if isinstance(text, Annotation)]
    taken = [text.get_window_extent(renderer) for text in panel.texts if text not in notes]
    for note in notes:
        places = [((x, y), "left" if x > 0 else "right" if x else "center") for x, y in OFFSETS]
        for offset, side in [(note.xyann, note.get_horizontalalignment()), *places]:
            note.xyann = offset
            note.set_horizontalalignment(side)
            box = note.get_window_extent(renderer).padded(figure.dpi / 72)
            if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            note.remove()
