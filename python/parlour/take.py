"""Single subtraction games. Flags of the command are keywords here."""

from typing import Any

from .commands import answer, options_for
from .values import text_of


def solve(*piles: Any, **flags: Any) -> dict[str, Any]:
    """Says who wins one heap or several, and how: `solve(21, moves=[1, 2, 3], misere=True)`."""
    return answer(["take", "solve", *options_for(flags)], [text_of(p, "piles") for p in piles])
