"""Finds the parlour program. The submitter uses this, so it needs only Python 3.7."""

import os
import shutil
from pathlib import Path

from .errors import Failure


def find_program() -> str:
    """$PARLOUR, else the one installed with this package, or built in its checkout, or on PATH."""
    if "PARLOUR" in os.environ:
        candidates = [os.environ["PARLOUR"]]
    else:
        package = Path(__file__).resolve().parent
        # A wheel holds the program itself, and CMake installs a link to it.
        installed = os.path.realpath(package / "bin/parlour")
        built = [str(package.parents[1] / name / "parlour") for name in ("build-release", "build")]
        candidates = [installed, *built, "parlour"]
    for candidate in candidates:
        found = shutil.which(candidate)
        if found:
            return os.path.abspath(found)
    raise Failure("cannot find the parlour program: build it, or set PARLOUR to its path")
