"""Gives one side of a panel its ticks, and labels for them that have room."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import matplotlib.axis
import numpy as np
from matplotlib import ticker

from .labels import labels_of_ticks
from .ruler import height_of, letters_of, width_of, wrapped

GAP = 4  # points between two labels
STEPS = [1, 2, 5, 10]
USUAL = (ticker.ScalarFormatter, ticker.LogFormatter, ticker.LogitFormatter)


def shown_among(side: matplotlib.axis.Axis, ticks: Sequence[float]) -> list[float]:
    scale = side.get_transform()
    low, high = sorted(scale.transform(side.get_view_interval()))
    slack = 1e-10 * (high - low)
    places = scale.transform(np.asarray(ticks, float))
    return [t for t, at in zip(ticks, places, strict=True) if low - slack <= at <= high + slack]


class OneForm(ticker.Formatter):
    """Matplotlib's own mix the forms, and have exponents in smaller type."""

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        assert isinstance(self.axis, matplotlib.axis.Axis)
        shown = shown_among(self.axis, values)
        labels = labels_of_ticks(shown, self.axis.get_scale() == "linear")
        return [labels[shown.index(value)] if value in shown else "" for value in values]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}"


class LogTicks(ticker.Locator):
    """Powers of ten, or where few of those show, finer steps."""

    def __call__(self) -> list[float]:
        assert isinstance(self.axis, matplotlib.axis.Axis)
        low, high = sorted(self.axis.get_view_interval())
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for digits in [1], [1, 2, 5]:
            ticks = [float(f"{digit}e{power}") for power in powers for digit in digits]
            if len(shown := shown_among(self.axis, ticks)) >= 3:
                return shown
        return [tick for tick in ticker.MaxNLocator(4, steps=STEPS).tick_values(low, high) if tick]


@dataclass(frozen=True)
class Label:
    tick: float
    share: float  # of the way along the side
    text: str
    along: float  # its size in points
    across: float


def reads_along(side: matplotlib.axis.Axis) -> bool:
    return bool(side.axis_name == "x" and side.get_major_ticks(1)[0].label1.get_rotation() == 0)


def labels_on(side: matplotlib.axis.Axis) -> list[Label]:
    ticks = shown_among(side, list(map(float, side.get_majorticklocs())))
    scale = side.get_transform()
    begin, end = scale.transform(side.get_view_interval())
    shares = (scale.transform(np.array(ticks, float)) - begin) / (end - begin)
    labels = []
    texts = side.get_major_formatter().format_ticks(ticks)
    for tick, share, text in zip(ticks, shares, texts, strict=True):
        sizes = width_of(text), height_of(text)
        along, across = sizes if reads_along(side) else sizes[::-1]
        labels.append(Label(tick, share, text, along, across))
    return sorted(labels, key=lambda label: label.share)


def have_room(labels: Sequence[Label], length: float, gap: float) -> bool:
    return all(
        (after.share - before.share) * length >= (before.along + after.along) / 2 + gap
        for before, after in itertools.pairwise(labels)
    )


def fit(side: matplotlib.axis.Axis, length: float, deepest: float) -> list[Label]:
    """For a side of at least that length. A label reaches at most `deepest` from it, in points."""
    is_across = side.axis_name == "x"
    has_numbers = isinstance(side.get_major_formatter(), USUAL)
    locator = side.get_major_locator()
    if isinstance(locator, ticker.MaxNLocator):
        locator.set_params(nbins=int(np.clip(length / (22 if is_across else 15), 4, 9)))
    if has_numbers:
        side.set_major_formatter(OneForm())
        side.set_minor_formatter(ticker.NullFormatter())
    if has_numbers and side.get_scale() == "log":
        side.set_major_locator(LogTicks())

    labels = labels_on(side)
    is_turned = False
    if is_across and not has_numbers and not any("\n" in label.text for label in labels):
        is_turned = not have_room(labels, length, GAP) or any(e.along > deepest for e in labels)
    if is_turned or not is_across:
        texts = [cut_to(label.text, deepest) for label in labels]
        if texts != [label.text for label in labels]:
            side.set_ticks([label.tick for label in labels], texts)
        side.set_tick_params(labelrotation=90 * is_turned)
    return thin(side, length)


def thin(side: matplotlib.axis.Axis, length: float) -> list[Label]:
    """Keeps every second tick, or every third and so on, until their labels have room."""
    labels, gap = labels_on(side), GAP if reads_along(side) else 0
    roundest = min(range(len(labels)), key=lambda i: distance_from_zero(side, labels[i]), default=0)
    for stride in itertools.count(1):
        kept = labels[roundest % stride :: stride]
        if have_room(kept, length, gap):
            break
    if len(kept) < len(labels):
        side.set_ticks([label.tick for label in kept], [label.text for label in kept])
    return kept


def distance_from_zero(side: matplotlib.axis.Axis, label: Label) -> float:
    return abs(float(side.get_transform().transform(np.array([label.tick]))[0]))


def cut_to(text: str, room: float) -> str:
    """Two lines if that is enough, and otherwise the text without its middle."""
    if width_of(text) <= room:
        return text
    if (lines := wrapped(text, room)).count("\n") == 1:
        return lines
    letters = letters_of(text)
    ends = ("".join([*letters[:n], "…", *letters[-n:]]) for n in range(len(letters) // 2, 0, -1))
    return next((each for each in ends if width_of(each) <= room), "…")
