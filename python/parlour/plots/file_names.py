"""The names of the figures' files, no two of which may be the same."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count

from ..errors import BadInput
from .figures import drawings_of
from .sweep import Sweep

Claim = tuple[str, str, str]  # a figure's sweep, slice and kind


def folded(name: str) -> str:
    """Some file systems ignore case, and how an accent is encoded."""
    return unicodedata.normalize("NFD", name).casefold()


def slice_text(sweep: Sweep, wanted: Mapping[str, str]) -> str:
    return "".join(f"-{name}={wanted[name]}" for name in sweep.axes if name in wanted)


def file_names(
    stem: str, file: Sequence[Sweep], wanted: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """For each sweep that has the wanted slice, the name of each kind of figure.

    Every sweep of the file counts, so that a name is the same whichever of them are drawn.
    """
    whole = [(sweep.name, "", kind) for sweep in file for kind in drawings_of(sweep, file)]
    sliced: list[Claim] = []
    for sweep in file:
        with suppress(BadInput):
            kinds = drawings_of(sweep.at(wanted), file)
            sliced += [(sweep.name, slice_text(sweep, wanted), kind) for kind in kinds]
    # A whole sweep's name comes before a slice's, and a main figure's before a further one's.
    claims = sorted({*whole, *sliced}, key=lambda c: (bool(c[1]), bool(c[2]), c))
    plain = [re.sub(r"[/\\\x00-\x1f]", "_", f"{stem}-{''.join(claim)}") for claim in claims]
    given = dict(zip(claims, made_distinct(plain), strict=True))
    names: dict[str, dict[str, str]] = {sweep.name: {} for sweep in file}
    for name, text, kind in sliced:
        names[name][kind] = given[name, text, kind]
    return names


def made_distinct(names: Sequence[str]) -> list[str]:
    """Adds ~2, ~3 and so on to each name that an earlier one has taken."""
    reserved, taken, distinct = set(map(folded, names)), set(), []
    for name in names:
        numbered = (f"{name}~{number}" for number in count(2))
        free = (each for each in numbered if folded(each) not in reserved)
        distinct.append(next(free) if folded(name) in taken else name)
        taken.add(folded(name))
        reserved.add(folded(distinct[-1]))
    return distinct
