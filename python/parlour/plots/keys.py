"""Legends and colour bars. A drawing asks for them, and the layout puts them under the panels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.legend import Legend

from .ruler import TEXT_SIZE, height_of, width_of, wrapped

# In points. A legend takes them as multiples of the text's size.
HANDLE, HANDLE_GAP, COLUMN_GAP, ROW_GAP = 14, 3, 8, 1


@dataclass(frozen=True)
class WantedLegend:
    handles: Sequence[Artist]
    title: str

    @property
    def words(self) -> tuple[str, ...]:
        return self.title, *(str(handle.get_label()) for handle in self.handles)

    def make(self, panel: Axes, room: float) -> tuple[Legend, float]:
        """With as few rows as that width allows. Also gives its height."""
        title = wrapped(self.title, room)
        labels = [wrapped(label, room - HANDLE - HANDLE_GAP) for label in self.words[1:]]
        for rows in range(1, len(labels) + 1):
            columns = np.array_split(np.array(labels, object), math.ceil(len(labels) / rows))
            widths = [max(map(width_of, column)) + HANDLE + HANDLE_GAP for column in columns]
            if sum(widths) + COLUMN_GAP * (len(columns) - 1) <= room:
                break
        gaps = {"handlelength": HANDLE, "handletextpad": HANDLE_GAP, "columnspacing": COLUMN_GAP}
        gaps |= {"labelspacing": ROW_GAP, "borderpad": 0, "borderaxespad": 0}
        look: dict[str, Any] = {name: points / TEXT_SIZE for name, points in gaps.items()}
        legend = panel.legend(
            self.handles, labels, title=title, ncols=len(columns), loc="upper center", **look
        )
        heights = [sum(height_of(label) + ROW_GAP for label in column) for column in columns]
        return legend, height_of(title) + max(heights)


@dataclass(frozen=True)
class WantedColours:
    label: str
    is_for_all: bool  # the panels of its figure
    options: dict[str, Any]


LEGENDS: WeakKeyDictionary[Axes, WantedLegend] = WeakKeyDictionary()
COLOUR_BARS: WeakKeyDictionary[Axes, WantedColours] = WeakKeyDictionary()


def ask_for_legend(panel: Axes, handles: Sequence[Artist], title: str = "") -> None:
    LEGENDS[panel] = WantedLegend(handles, title)


def ask_for_colours(image: AxesImage, label: str, is_for_all: bool = False, **options: Any) -> None:
    COLOUR_BARS[image.axes] = WantedColours(label, is_for_all, options)
