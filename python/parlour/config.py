"""Writes a dict as a config. The program judges it; this only makes sure that it means the same."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from .commands import studies
from .errors import BadInput
from .points import Rows, with_points_as_axes
from .values import members_of, refusal, text_of

LONGEST_LIST = 1_000_000
DEEPEST = 16


def toml_of(config: Mapping[Any, Any]) -> tuple[str, dict[str, Rows]]:
    """Also gives the rows of each sweep whose table of points is not just what the config lists.

    It writes one key a line, so that a message which quotes the line shows that key alone.
    """
    is_table = {key: isinstance(value, Mapping) for key, value in config.items()}
    lines = list(lines_of({key: config[key] for key in config if not is_table[key]}, ""))
    tables = {}
    for key in filter(is_table.get, config):
        if key != "sweep":
            lines += [f"[{key_of(key, '')}]", *lines_of(config[key], f"{key}.")]
            continue
        for name, sweep in config[key].items():
            heading = f"sweep.{key_of(name, 'sweep.')}"
            if not isinstance(sweep, Mapping):
                raise refusal(heading, sweep, "a sweep is a dict, as in {'sweep': {NAME: {...}}}")
            keys, rows = as_in_a_config(sweep, f"{heading}.")
            lines += [f"[{heading}]", *lines_of(keys, f"{heading}.")]
            if rows:
                tables[name] = rows
    return "".join(f"{line}\n" for line in lines), tables


def as_in_a_config(sweep: Mapping[Any, Any], place: str) -> tuple[dict[Any, Any], Rows | None]:
    """Rewrites what only Python can say: a table of points, and a range that stands for a set."""
    keys = dict(sweep)
    for key, value in sweep.items():
        if isinstance(value, range) and takes_sets(sweep.get("study"), key):
            keys[key] = listed(value, f"{place}{key}")
    return with_points_as_axes(keys, place, spelling_of) if "points" in keys else (keys, None)


def spelling_of(member: Any, key: str) -> str:
    """One text for the members of a list that the program would take for the same."""
    if (moves := members_of(member, key)) is not None:  # a set, in any order
        return ",".join(sorted(value_of(move, key, 2) for move in moves))
    return value_of(member, key, 1).removesuffix(".0")


def takes_sets(study: object, key: object) -> bool:
    parameters = studies().get(str(study), {}).get("parameters", {})
    return key in parameters and parameters[key]["kind"] == "set"


def lines_of(table: Mapping[Any, Any], place: str, depth: int = 0) -> Iterator[str]:
    for key, value in table.items():
        yield f"{key_of(key, place)} = {value_of(value, f'{place}{key}', depth)}"


def key_of(key: object, place: str) -> str:
    if not isinstance(key, str):
        raise refusal(place.rstrip(".") or "config", key, "a name or a key must be a str")
    text = text_of(key, place)
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else quoted(text, f"{place}{key!a}")


def value_of(value: Any, key: str, depth: int) -> str:
    if depth > DEEPEST:
        raise BadInput(f"{key}: lists or dicts are nested over {DEEPEST} deep; flatten them")
    if isinstance(value, range):
        if not value:
            raise BadInput(f"{key}: {value} is empty; give at least one value")
        # Inside a list it can only be a set.
        ends = {"from": value[0], "to": value[-1], "step": value.step}
        value = listed(value, key) if depth else ends
    if isinstance(value, Mapping):
        return f"{{ {', '.join(lines_of(value, f'{key}.', depth + 1))} }}"
    if (members := members_of(value, key)) is not None:
        return f"[{', '.join(value_of(member, key, depth + 1) for member in members)}]"
    text = text_of(value, key)
    # What a user gives as text stays text, even if it looks like a number.
    is_bare = not is_text(value) and "/" not in text and len(text) < 25
    return text if is_bare else quoted(text, key)


def is_text(value: Any) -> bool:
    return isinstance(value.item() if hasattr(value, "item") else value, (str, os.PathLike))


def listed(numbers: range, key: str) -> list[int]:
    if numbers[LONGEST_LIST:]:
        raise BadInput(f"{key}: {numbers} has too many members for a set; give fewer")
    return list(numbers)


def quoted(text: str, key: str) -> str:
    """Escapes all that is not printable, since the program reads a no-break space as a space."""
    if re.search("[\ud800-\udfff]", text):
        raise BadInput(f"{key}: {text!a} is not valid Unicode; give text that UTF-8 can hold")
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
