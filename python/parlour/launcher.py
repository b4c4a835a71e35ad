"""The `parlour` command of a wheel, which becomes the program inside the package."""

import os
import signal
import sys
from typing import NoReturn

from .program import installed_program


def main() -> NoReturn:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # Not $PARLOUR or PATH, which may lead back to this command.
    os.execv(installed_program(), ["parlour", *sys.argv[1:]])
