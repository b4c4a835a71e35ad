"""Single Jenga towers. Flags of the command are keywords here."""

from collections.abc import Mapping, Sequence
from typing import Any

from .commands import answer, options_for
from .values import FilePath, argument_for, members_of, text_of


def replay(
    file: FilePath, sweep: str, *, at: Mapping[str, Any] | Sequence[str] = (), **flags: Any
) -> dict[str, Any]:
    """Plays one tower of a result again: `replay("a.h5", "tall", tower=41, at={"layers": 18})`.

    `at` may also be "AXIS=VALUE", or a list of those.
    """
    if isinstance(at, Mapping):
        at = [f"{axis}={text_of(value, f'at.{axis}')}" for axis, value in at.items()]
    choices = members_of(at, "at")
    point = [f"--at={text_of(choice, 'at')}" for choice in ([at] if choices is None else choices)]
    arguments = [argument_for(file, "file"), text_of(sweep, "sweep")]
    return answer(["jenga", "replay", *point, *options_for(flags)], arguments)
