"""The chosen values of one axis. Its scale may be gigabytes, so it is read in pieces."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..errors import BadInput
from ..questions import ask
from .labels import labels_of_values

Array = NDArray[Any]
Span = range | tuple[int, ...]  # rising positions, which only linked axes leave gaps in

PIECE = 1 << 20
FARTHEST = Fraction(10**100)  # beyond every axis, and well within a float
MOST_COMPARED = 100  # values at each end of a scale, for the digits of its labels
LONGEST_SET = 24  # characters of a label


def parse_number(text: str) -> Fraction:
    """Reads a number as a config does: 1e6, 1_000, 3/2 or 2^61-1.

    Plain digits need no program, so that a slice can be drawn where there is none.
    """
    if re.fullmatch(r"[0-9]{1,19}(\.[0-9]{1,19})?", text):
        return Fraction(text)
    numerator, _, denominator = ask("number", text).partition("/")
    return Fraction(Decimal(numerator)) / Fraction(Decimal(denominator or 1))


def short_set(text: str) -> str:
    """A long set of moves as its first few, its last and their number. Other text stays."""
    if len(text) <= LONGEST_SET or not re.fullmatch(r"[\d,]+", text):
        return text
    moves = text.split(",")
    first = ",".join(moves[:3] if len(moves[0]) < 4 else moves[:1])
    return min(text, f"{first},...,{moves[-1]} ({len(moves):,} moves)", key=len)


def short_whole(number: int) -> str:
    """A large whole number as 1e18 or 2^62-1, if it has such a form."""
    digits = str(number)
    if number < 10**6:
        return digits
    if len(digits.rstrip("0")) == 1:
        return f"{digits[0]}e{len(digits) - 1}"
    return f"2^{number.bit_length()}-1" if number & (number + 1) == 0 else digits


def text_of(value: object) -> str:
    """A value as a person would type it: 1.5, but 4/3."""
    if isinstance(value, int):
        return short_whole(value)
    if not isinstance(value, float):
        return short_set(str(value))
    if float(short := f"{value:.9g}") == value:
        return short
    fraction = Fraction(value).limit_denominator(1_000_000)
    return str(fraction) if float(fraction) == value else repr(value)


def exact_text(value: Fraction) -> str:
    """The usual text of its float, unless that text means another number."""
    usual = text_of(float(value))
    return usual if Fraction(usual) == value else str(value)


def gather(read: Callable[[slice], Array], span: Span, longest: int, dimension: int = 0) -> Array:
    """Reads stretches of up to `longest` and drops the gaps, as HDF5 is slow to pick positions."""
    if isinstance(span, range):
        return read(slice(span.start, span.stop))
    positions = np.array(span)
    groups = np.split(positions, np.flatnonzero(np.diff(positions // longest)) + 1)
    parts = [read(slice(g[0], g[-1] + 1)).take(g - g[0], dimension) for g in groups]
    return np.concatenate(parts, dimension)


@dataclass(frozen=True)
class Axis:
    name: str
    scale: xr.Variable
    span: Span  # the positions in the scale that are chosen
    parts: tuple[xr.Variable, xr.Variable] | None = None  # exact numerators and denominators

    def __len__(self) -> int:
        return len(self.span)

    @property
    def numeric(self) -> bool:
        return self.scale.dtype.kind in "if"

    @property
    def swept(self) -> bool:
        """Whether a config sets it. Such an axis is described, and other dimensions only named."""
        return bool(self.scale.attrs["long_name"] != self.name.replace("_", " "))

    def part(self, start: int, stop: int) -> "Axis":
        return replace(self, span=self.span[start:stop])

    def picked(self, positions: Array) -> "Axis":
        return replace(self, span=tuple(self.span[position] for position in positions.tolist()))

    def bin_starts(self, most_bins: int) -> Array:
        """Where each bin begins, when value i of n falls in bin floor(i * bins / n)."""
        bins = min(most_bins, len(self))
        return -(-np.arange(bins) * len(self) // bins)

    def all_values(self) -> Array:
        return gather(lambda stretch: np.asarray(self.scale[stretch]), self.span, PIECE)

    def values(self, positions: Array) -> Array:
        """The values at these rising positions."""
        if len(self) <= 1000 * len(positions):
            return np.asarray(self.all_values()[positions])
        return np.concatenate([self.part(i, i + 1).all_values() for i in positions])

    def has_unit_steps(self) -> bool:
        """Whether each value is 1 more than the one before, or each 1 less."""
        steps: set[int] = set()
        for start in range(0, len(self) - 1, PIECE):
            some = np.diff(self.part(start, start + PIECE + 1).all_values())
            steps |= {some.min(), some.max()}
        return steps in (set(), {1}, {-1})

    def text(self, position: int = 0) -> str:
        return self.texts(np.array([position]))[0]

    def texts(self, positions: Array) -> list[str]:
        """Different values have different texts, even if they are the same float."""
        if self.parts:
            return list(map(exact_text, self.fractions(positions)))
        return list(map(text_of, self.values(positions).tolist()))

    def label(self, position: int = 0) -> str:
        return self.labels(np.array([position]))[0]

    def labels(self, positions: Array) -> list[str]:
        """As `texts`, but with one form for the whole scale, and only the digits that it needs."""
        whole = replace(self, span=range(self.scale.size))
        if self.scale.dtype.kind != "f" or len(whole) == 1:
            return self.texts(positions)
        shown = self.values(positions).tolist()
        # A long scale's closest values are nearly always at one of its ends.
        ends = [whole.part(0, MOST_COMPARED), whole.part(-MOST_COMPARED, len(whole))]
        values = sorted({*shown, *(value for end in ends for value in end.all_values().tolist())})
        has_twins = self.parts and any(
            len(end.distinct()[0]) > len(set(end.all_values())) for end in ends
        )
        if has_twins or len(values) == 1:
            return self.texts(positions)
        # Play changes entirely at a whole multiplier.
        wholes = [float(round(value)) for value in values] if self.parts else []
        labels = dict(zip(values, labels_of_values(values, wholes), strict=True))
        return [labels[value] for value in shown]

    def fractions(self, positions: Array) -> list[Fraction]:
        parts = [replace(self, scale=part).values(positions).tolist() for part in self.parts or ()]
        return list(map(Fraction, *parts))

    def distinct(self) -> tuple[Array, Array]:
        """Where each distinct value first comes, and which of them each value is."""
        scales = self.parts or [self.scale]
        rows = pd.MultiIndex.from_arrays([replace(self, scale=s).all_values() for s in scales])
        which = rows.factorize()[0]
        return np.unique(which, return_index=True)[1], which

    def choose(self, wanted: str) -> "Axis":
        """Narrows the axis to one value, or to LOW..HIGH."""
        found, first, last = 0, 0, 0
        for matches in self._positions_of(wanted):
            first, last = first if found else int(matches[0]), int(matches[-1])
            found += len(matches)
        if found != last - first + 1:
            raise BadInput(f"the values of {self.name} are not in order: choose just one")
        return self.part(first, last + 1)

    def same_as(self, other: "Axis") -> "Axis":
        """Narrows the axis to the first value of another. It is empty if it lacks that value."""
        equal = np.flatnonzero(self.all_values() == other.part(0, 1).all_values())
        same = [i for i in equal.tolist() if self.text(i) == other.text()]
        return self.part(same[0], same[0] + 1) if same else self.part(0, 0)

    def choose_all(self, wanted: str) -> "Axis":
        """As `choose`, for a linked axis, whose values may repeat and come in any order."""
        return self.picked(np.concatenate(list(self._positions_of(wanted))))

    def _positions_of(self, wanted: str) -> Iterator[Array]:
        """The matches of each piece that has any."""
        found = False
        for start in range(0, len(self), PIECE):
            matches = start + np.flatnonzero(self.part(start, start + PIECE)._matches(wanted))
            if len(matches):
                found = True
                yield matches
        if not found:
            raise BadInput(f"{self.name} has no value {wanted}: it has {self._choices()}")

    def _matches(self, wanted: str) -> Array:
        if self.numeric:
            return self._numbers_matching(*ends_of(wanted))
        word = re.sub(r"[\s\[\]{}]", "", wanted).lower().replace("è", "e")
        return np.asarray(self.all_values() == word)

    def _numbers_matching(self, low: Fraction, high: Fraction) -> Array:
        values = self.all_values()
        if values.dtype.kind != "f":
            # As whole numbers, since a float cannot tell large neighbours apart.
            return np.asarray((values >= -(-low // 1)) & (values <= high // 1))
        matches = np.asarray((values >= float(low)) & (values <= float(high)))
        if self.parts and matches.any():
            near = np.flatnonzero(matches)
            exact = [low <= value <= high for value in self.fractions(near)]
            # Otherwise it is a float's decimal, as 3.3333333333333335 is for 10/3.
            if any(exact):
                matches[near] = exact
        return matches

    def _choices(self) -> str:
        positions = np.arange(min(len(self), 10_000))
        texts = list(dict.fromkeys(self.texts(positions)))
        if len(texts) > 8:
            texts[6:] = ["...", self.text(len(self) - 1)]
        return (", " if self.numeric else "; ").join(texts) or "none"


def ends_of(wanted: str) -> tuple[Fraction, Fraction]:
    """Of LOW..HIGH, or of one number."""
    first, dots, last = wanted.partition("..")
    low, high = (parse_number(end) for end in (first, last if dots else first))
    return min(max(low, -FARTHEST), FARTHEST), min(max(high, -FARTHEST), FARTHEST)
