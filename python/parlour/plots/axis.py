"""The chosen values of one axis. Its scale may be gigabytes, so it is read in pieces."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..errors import BadInput

Array = NDArray[Any]
Span = range | tuple[int, ...]  # rising positions, which only linked axes leave gaps in

PIECE = 1 << 20
LONGEST_SET = 24  # characters of a label


def parse_number(text: str) -> Fraction:
    """Reads a number as a config does: 1e6, 1_000, 3/2 or 2^61-1."""
    plain = text.replace("_", "").replace(" ", "")
    if power := re.fullmatch(r"(\d{1,19})\^(\d{1,2})([+-]\d+)?", plain):
        return Fraction(int(power[1]) ** int(power[2]) + int(power[3] or 0))
    if re.fullmatch(r"-?\d{1,40}(/0*[1-9]\d{0,40}|(\.\d{1,40})?([eE][+-]?\d{1,2})?)", plain):
        return Fraction(plain)
    raise BadInput(f"'{text}' is not a number: write one like 18, 1.5, 3/2, 1e6 or 2^20")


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

    def text(self, position: int = 0) -> str:
        return text_of(self.values(np.array([position])).tolist()[0])

    def choose(self, wanted: str) -> "Axis":
        """Narrows the axis to one value, or to LOW..HIGH."""
        found, first, last = 0, 0, 0
        for matches in self._positions_of(wanted):
            first, last = first if found else int(matches[0]), int(matches[-1])
            found += len(matches)
        if found != last - first + 1:
            raise BadInput(f"the values of {self.name} are not in order: choose just one")
        return self.part(first, last + 1)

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
            return numbers_matching(self.all_values(), wanted)
        word = re.sub(r"[\s\[\]{}]", "", wanted).lower().replace("è", "e")
        return np.asarray(self.all_values() == word)

    def _choices(self) -> str:
        positions = np.arange(min(len(self), 10_000))
        texts = list(dict.fromkeys(map(text_of, self.values(positions).tolist())))
        if len(texts) > 8:
            texts[6:] = ["...", self.text(len(self) - 1)]
        return (", " if self.numeric else "; ").join(texts) or "none"


def numbers_matching(values: Array, wanted: str) -> Array:
    """Which values equal a number, or lie in LOW..HIGH."""
    first, dots, last = wanted.partition("..")
    low, high = parse_number(first), parse_number(last if dots else first)
    if values.dtype.kind == "f":
        return np.asarray((values >= float(low)) & (values <= float(high)))
    # As whole numbers, since a float cannot tell large neighbours apart.
    return np.asarray((values >= -(-low // 1)) & (values <= high // 1))
