"""The parlour-plot command."""

import argparse
import math
import signal
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from ..errors import BadInput, Failure
from . import style
from .figures import figures_of
from .file_names import file_names
from .result import open_result
from .sweep import Sweep

# Without a date, the same values give the same bytes.
METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "png": {},
    "svg": {"Date": None},
}
EXAMPLES = """examples:
  parlour-plot demo.h5
  parlour-plot demo.h5 towers --at layers=18 --at rules=open -o figures
  parlour-plot map.h5 --at multiplier=3 --at a=1..729 --at b=1..729
  parlour-plot demo.h5 --format svg --width 85"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="parlour-plot",
        description="Draws the figures of a Parlour result file.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="a result file")
    parser.add_argument("sweep", metavar="SWEEP", nargs="?", help="default: every sweep")
    parser.add_argument(
        "--at",
        metavar="AXIS=VALUE",
        action="append",
        default=[],
        help="draw only this value of an axis, or the range LOW..HIGH",
    )
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", type=Path, help="default: the folder that FILE is in"
    )
    parser.add_argument(
        "--format", metavar="LIST", default="pdf,png", help="of pdf, png and svg (default: pdf,png)"
    )
    parser.add_argument(
        "--width", metavar="MM", type=float, help="the printed width (default: at most 180)"
    )
    return parser.parse_intermixed_args()


def choose_sweeps(file: Sequence[Sweep], name: str | None) -> list[Sweep]:
    if not file:
        raise BadInput("this snapshot holds no sweep yet: take another one later")
    chosen = [sweep for sweep in file if name in (None, sweep.name)]
    if not chosen:
        names = ", ".join(sweep.name for sweep in file)
        raise BadInput(f"there is no sweep '{name}': the file has {names}")
    return chosen


def parse_slice(options: Sequence[str], sweeps: Sequence[Sweep]) -> Mapping[str, str]:
    axes = list(dict.fromkeys(name for sweep in sweeps for name in sweep.axes))
    wanted = {}
    for option in options:
        name, _, value = (part.strip() for part in option.lower().partition("="))
        if not value:
            raise BadInput(f"--at {option}: write AXIS=VALUE, such as layers=18")
        if name not in axes:
            raise BadInput(f"--at {option}: there is no such axis: use {', '.join(axes)}")
        if name in wanted:
            raise BadInput(f"--at names {name} twice: give one value, or LOW..HIGH")
        wanted[name] = value
    return wanted


def parse_formats(text: str) -> list[str]:
    formats = [each.strip().lower() for each in text.split(",")]
    for name in formats:
        if name not in METADATA:
            raise BadInput(f"--format: '{name}' is no format: use pdf, png or svg, with commas")
    return list(dict.fromkeys(formats))


def dots_per_inch(figure: Figure) -> float:
    """Enough for each cell of an image to have a pixel, since a lone survivor is one cell."""
    needed = [style.SETTINGS["savefig.dpi"]]
    for panel in figure.axes:
        inches = panel.get_position().size * figure.get_size_inches()
        needed += [max(image.get_size()[::-1] / inches) for image in panel.images]
    return float(math.ceil(max(needed)))


def save(figure: Figure, folder: Path, name: str, formats: Sequence[str]) -> None:
    for suffix in formats:
        path = folder / f"{name}.{suffix}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            figure.savefig(path, metadata=METADATA[suffix], dpi=dots_per_inch(figure))
        except OSError as error:
            raise Failure(f"cannot write {path}: {error.strerror}") from error
        print(path)


def draw(
    sweep: Sweep,
    file: Sequence[Sweep],
    folder: Path,
    names: Mapping[str, str],
    formats: Sequence[str],
) -> None:
    for kind, figure in figures_of(sweep, file):
        save(figure, folder, names[kind], formats)
    if not names:
        print(
            f"warning: sweep '{sweep.name}' has no figure, as it stores only text, codes or empty "
            "tables: `parlour export` prints those",
            file=sys.stderr,
        )


def plot(arguments: argparse.Namespace) -> None:
    formats, folder = parse_formats(arguments.format), arguments.output or arguments.file.parent
    width = None if arguments.width is None else style.checked_width(arguments.width, "--width")
    with open_result(arguments.file) as file, matplotlib.style.context(["default", style.SETTINGS]):
        sweeps = choose_sweeps(file, arguments.sweep)
        wanted = parse_slice(arguments.at, sweeps)
        names = file_names(arguments.file.stem, file, wanted)
        for sweep in [replace(each.at(wanted), width=width) for each in sweeps]:
            draw(sweep, file, folder, names[sweep.name], formats)


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # a closed pipe ends it quietly
    try:
        plot(parse_arguments())
    except (BadInput, Failure) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0
