"""Measures text in points, and breaks it into lines that fit."""

import functools
import re
from collections.abc import Iterator, Sequence

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

TEXT_SIZE = 7  # points, which is the least that journals accept
TITLE_SIZE = 9
LINE_HEIGHT = 1.25  # times the size
HINTING = 1.05  # a screen or a PNG may make text this much wider than a PDF does


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float = TEXT_SIZE) -> float:
    font = FontProperties(family="DejaVu Sans", size=size)
    lines = text.replace(r"\$", "$").split("\n")
    widths = [text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines]
    return HINTING * float(max(widths))


def height_of(text: str, size: float = TEXT_SIZE) -> float:
    return LINE_HEIGHT * size * len(text.splitlines())


def letters_of(text: str) -> list[str]:
    """A dollar sign stays with the backslash that keeps it plain."""
    return re.findall(r"\\\$|.", text)


def pieces_that_fit(phrase: str, room: float, size: float) -> Iterator[tuple[str, str]]:
    """The phrase, or else its words, or else their letters. Each follows what joins it on."""
    if width_of(phrase, size) <= room:
        yield " ", phrase
        return
    for word in phrase.split(" "):
        first, *others = [word] if width_of(word, size) <= room else letters_of(word)
        yield " ", first
        yield from (("", letter) for letter in others)


def wrapped_phrases(phrases: Sequence[str], room: float, size: float = TEXT_SIZE) -> str:
    """Joins them with commas. It breaks a line inside a phrase only if that needs several."""
    lines: list[str] = []
    for phrase in [*(f"{each}," for each in phrases[:-1]), *phrases[-1:]]:
        for joint, piece in pieces_that_fit(phrase, room, size):
            if lines and width_of(lines[-1] + joint + piece, size) <= room:
                lines[-1] += joint + piece
            else:
                lines.append(piece)
    return "\n".join(lines)


def wrapped(text: str, room: float, size: float = TEXT_SIZE) -> str:
    """It keeps the breaks that the text has."""
    return "\n".join(wrapped_phrases([line], room, size) for line in text.splitlines())
