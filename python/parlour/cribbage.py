"""Single starts of the cribbage stakes. Flags of the commands are keywords here."""

from typing import Any

from .commands import answer, options_for
from .values import text_of


def play(a: Any, b: Any, **flags: Any) -> dict[str, Any]:
    """Plays one start of any size: `play(10, 27, multiplier=2.5, rounding="nearest")`."""
    return answer(["cribbage", "play", *options_for(flags)], [text_of(a, "a"), text_of(b, "b")])


def rewind(a: Any, b: Any, **flags: Any) -> dict[str, Any]:
    """Finds the start from the final holdings: `rewind(180, 180, winners="AB")`."""
    return answer(["cribbage", "rewind", *options_for(flags)], [text_of(a, "a"), text_of(b, "b")])


def solve(*holdings: Any, **flags: Any) -> dict[str, Any]:
    """Finds a shortest way for several players to clear one of them: `solve(5, 9, 13)`."""
    amounts = [text_of(holding, "holdings") for holding in holdings]
    return answer(["cribbage", "solve", *options_for(flags)], amounts)
