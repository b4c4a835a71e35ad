"""Runs Parlour's studies, and opens and draws their results.

    falls = parlour.sweep("jenga.physical", placement_sd_mm=[0, 1, 2], drag_sd_mm=1,
                          tremor_sd_deg=0.5, towers=1e4)
    falls.fall_chance.plot()

`parlour.studies()` lists every study's keys, and docs/python.md is the manual.
"""

# Names are loaded on first use, since the submitter must run on Python 3.7 with no other package.
from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import BadInput, Failure, Stopped

if TYPE_CHECKING:
    from . import cribbage, jenga, take
    from .combining import combine
    from .commands import studies
    from .plots.api import plot
    from .result import Result
    from .result import open as open
    from .running import estimate, run, sweep

# Without `open`, which would hide the built-in one.
__all__ = [
    "BadInput",
    "Failure",
    "Result",
    "Stopped",
    "combine",
    "cribbage",
    "estimate",
    "jenga",
    "plot",
    "run",
    "studies",
    "sweep",
    "take",
]

_GAMES = ("cribbage", "jenga", "take")
_MODULE_OF = {
    "Result": "result",
    "combine": "combining",
    "estimate": "running",
    "open": "result",
    "plot": "plots.api",
    "run": "running",
    "studies": "commands",
    "sweep": "running",
}

if not TYPE_CHECKING:  # or a misspelt name would pass a type check

    def __getattr__(name: str) -> object:
        if name in _GAMES:
            return import_module(f"{__name__}.{name}")
        if name in _MODULE_OF:
            return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        raise AttributeError(f"module 'parlour' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "open"]
