"""Single starts of the cribbage stakes. Flags of the commands are keywords here."""

from typing import Any

from .commands import answer, options_for, with_integers
from .values import text_of

OF_ANY_SIZE = ("a", "b", "period", "states")


def play(a: Any, b: Any, **flags: Any) -> dict[str, Any]:
    """Plays one start of any size: `play(10, 27, multiplier=2.5, rounding="nearest")`."""
    return answer_to("play", [text_of(a, "a"), text_of(b, "b")], flags)


def rewind(a: Any, b: Any, **flags: Any) -> dict[str, Any]:
    """Finds the start from the final holdings: `rewind(180, 180, winners="AB")`."""
    return answer_to("rewind", [text_of(a, "a"), text_of(b, "b")], flags)


def solve(*holdings: Any, **flags: Any) -> dict[str, Any]:
    """Finds a shortest way for several players to clear one of them: `solve(5, 9, 13)`."""
    return answer_to("solve", [text_of(holding, "holdings") for holding in holdings], flags)


def answer_to(command: str, amounts: list[str], flags: dict[str, Any]) -> dict[str, Any]:
    return with_integers(answer(["cribbage", command, *options_for(flags)], amounts), OF_ANY_SIZE)
