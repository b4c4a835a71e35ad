"""Finds the parlour program. The submitter uses this, so it needs only Python 3.7."""

import os
import shutil
from pathlib import Path

from .errors import Failure

PACKAGE = Path(__file__).resolve().parent


def installed_program() -> str:
    """A wheel holds the program itself here, and CMake installs a link to it."""
    return os.path.realpath(PACKAGE / "bin/parlour")


def find_program() -> str:
    """$PARLOUR, else the one installed with this package, or built in its checkout, or on PATH."""
    named = os.environ.get("PARLOUR")
    built = [str(PACKAGE.parent.parent / name / "parlour") for name in ("build-release", "build")]
    for candidate in [named] if named else [installed_program(), *built, "parlour"]:
        found = shutil.which(candidate)
        if found:
            return os.path.abspath(found)
    place = f" at {named}" if named else ""
    raise Failure(f"cannot find the parlour program{place}: build it, or set PARLOUR to its path")
