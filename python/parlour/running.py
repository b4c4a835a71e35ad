"""Runs configs and single sweeps."""

import json
import math
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from numbers import Real
from pathlib import Path
from typing import Any

import xarray as xr

from .commands import build_of_program, call, options_for
from .config import toml_of
from .dataset import dataset_of
from .errors import BadInput, Failure, Stopped
from .file import File
from .points import Rows
from .process import follow
from .questions import ask
from .result import Result
from .values import FilePath, argument_for, members_of, refusal

Config = FilePath | Mapping[str, Any]
Files = FilePath | Sequence[FilePath] | None
TimeLimit = str | float | timedelta | None

# The journal files of the last sweep that was interrupted, under its config, options and program.
interrupted: dict[tuple[str, ...], dict[str, bytes]] = {}


def sweep(
    study: str,
    /,
    *,
    threads: int | None = None,
    reuse: Files = None,
    time_limit: TimeLimit = None,
    progress: bool | None = None,
    **keys: Any,
) -> xr.Dataset:
    """Computes one sweep into memory, and leaves no file.

    `keys` are the study's axes and settings, `store`, and `together` or `points`, a DataFrame or a
    dict of columns whose rows are the points. `seed` is the config's seed if it is a number, and
    an axis if it is a sequence. The other arguments are as for `run`.

    If it is interrupted, its work stays in memory, and the same call carries on from there.
    """
    if "study" in keys:
        raise BadInput("study: it is the first argument; give it only there")
    name, top = "result", {}
    if "seed" in keys and not is_axis(keys["seed"]):
        top["seed"] = keys.pop("seed")
    text, tables = toml_of({**top, "sweep": {name: {"study": study, **keys}}})
    reused = reuse_options(reuse)
    options = options_for({"threads": threads, "time_limit": time_text(time_limit)})
    with tempfile.TemporaryDirectory(prefix="parlour-") as folder:
        output = Path(folder, "sweep.h5").absolute()
        with keeping_progress(Path(f"{output}.partial"), (text, *reused, *build_of_program())):
            follow(["-", "-o", str(output), "--in-memory", *reused, *options], text, progress)
        try:
            return loaded(output, name, tables.get(name))
        except MemoryError:
            kept = output.rename(f"{folder}.h5")
            raise Failure(
                f"there is too little free memory to load the result, so it is kept as {kept}; "
                f"parlour.open('{kept}')['{name}'] reads its values only as they are used"
            ) from None


def loaded(output: Path, name: str, rows: Rows | None) -> xr.Dataset:
    with closing(File(output, is_fresh=True)) as file:
        data = dataset_of(file, name, lazy=False)
    # The file will be gone, so its config is the only record of how these values were made.
    data.attrs["config"] = file.config
    if "study_sources" in file.attrs:
        data.attrs["study_sources"] = file.attrs["study_sources"]
    del data.attrs["sweep"]
    return rows.of(data) if rows else data


def is_axis(value: Any) -> bool:
    return isinstance(value, (range, Mapping)) or members_of(value, "seed") is not None


@contextmanager
def keeping_progress(folder: Path, job: tuple[str, ...]) -> Iterator[None]:
    """Lends a run the journal that it left last time, and takes it back if it stops again."""
    for name, content in interrupted.get(job, {}).items():
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    try:
        yield
    except (KeyboardInterrupt, Stopped):
        if folder.exists():
            interrupted.clear()
            interrupted[job] = {file.name: file.read_bytes() for file in folder.iterdir()}
        raise
    interrupted.pop(job, None)


def run(
    config: Config,
    output: FilePath | None = None,
    *,
    threads: int | None = None,
    reuse: Files = None,
    overwrite: bool = False,
    time_limit: TimeLimit = None,
    progress: bool | None = None,
) -> Result:
    """Computes a config into a result file, or carries on from where it stopped, and opens it.

    config: a path, a dict shaped like the TOML, or the TOML itself.
    output: the result file. By default it is the config's `output`, else its name with .h5.
    reuse: earlier results, or one, to take work from.
    overwrite: whether a result of another config may be replaced.
    time_limit: seconds, a timedelta or text like "1h30m", after which it saves and raises Stopped.
    progress: whether to show a bar. By default, long runs do in a terminal or a notebook.

    Ctrl-C saves the run, and then raises KeyboardInterrupt.
    """
    source, text, tables = source_of(config)
    if output is None and lacks_output(config):
        raise BadInput(
            "output: this config names no result file; give one, as in run(config, 'result.h5'), "
            "or compute into memory with parlour.sweep"
        )
    options = run_options(output, threads, reuse, overwrite)
    options += options_for({"time_limit": time_text(time_limit)})
    written = follow([source, *options], text, progress)
    return Result(os.path.abspath(written) if output is None else output, tables)


def estimate(
    config: Config,
    output: FilePath | None = None,
    *,
    threads: int | None = None,
    reuse: Files = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Checks a run, and gives its cost for each of `sweeps` and for `all`. It writes nothing."""
    source, text, _ = source_of(config)
    is_nameless = output is None and lacks_output(config)
    with tempfile.TemporaryDirectory(prefix="parlour-") as folder:
        output = Path(folder, "estimate.h5") if is_nameless else output
        options = run_options(output, threads, reuse, overwrite)
        words = ["run", source, "--dry-run", "--json", "--no-mpi", "--quiet", *options]
        report: dict[str, Any] = json.loads(call(*words, text=text))
    return {**report, "output": None} if is_nameless else report


def source_of(config: Config) -> tuple[str, str, dict[str, Rows]]:
    """The CONFIG argument, the standard input that goes with it, and its tables of points."""
    if isinstance(config, Mapping):
        return "-", *toml_of(config)
    if is_toml(config):
        return "-", str(config), {}
    return argument_for(config, "config"), "", {}


def is_toml(config: object) -> bool:
    return isinstance(config, str) and "\n" in config and not os.path.exists(config)


def lacks_output(config: Config) -> bool:
    if isinstance(config, Mapping):
        return "output" not in config
    return is_toml(config) and not ask("output", str(config))


def run_options(
    output: FilePath | None, threads: int | None, reuse: Files, overwrite: bool
) -> list[str]:
    flags = {
        "output": None if output is None else argument_for(output, "output"),
        "threads": threads,
        "overwrite": bool(overwrite),
    }
    return [*options_for(flags), *reuse_options(reuse)]


def reuse_options(reuse: Files) -> list[str]:
    files = members_of(reuse, "reuse")
    if files is None:
        files = [] if reuse is None else [reuse]
    return [f"--reuse={argument_for(file, 'reuse')}" for file in files]


def time_text(limit: TimeLimit) -> str | None:
    if limit is None or isinstance(limit, str):
        return limit
    seconds: Any = limit.total_seconds() if isinstance(limit, timedelta) else limit
    if (
        isinstance(seconds, bool)
        or not isinstance(seconds, Real)
        or not 0 < float(seconds) < math.inf
    ):
        raise refusal(
            "time_limit", limit, "give seconds above 0, a timedelta, or text like '1h30m'"
        )
    return f"{float(seconds):f}s"
