"""Follows one `parlour run --json` to its end, and leaves no process behind however that comes."""

import json
import subprocess
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import closing

from .commands import complaint_in, running
from .errors import error_for
from .progress import Progress


def follow(arguments: Sequence[str], text: str, progress: bool | None) -> str:
    """Gives the path of the result. `text` is its standard input."""
    words = ["run", "--json", "--no-mpi", "--quiet", *arguments]
    output, errors = "", []
    # Files, since a pipe that filled up would stall both sides.
    with tempfile.TemporaryFile() as config, tempfile.TemporaryFile() as log:
        config.write(text.encode(errors="surrogateescape"))
        config.seek(0)
        with (
            closing(Progress(progress)) as bar,
            running(words, stdin=config, stdout=subprocess.PIPE, stderr=log) as run,
        ):
            try:
                for event in map(json.loads, run.stdout or ()):
                    kind = event["event"]
                    if kind == "progress":
                        bar.show(event)
                    elif kind == "warning":
                        warnings.warn(event["message"], stacklevel=3)
                    elif kind == "error":
                        errors.append(event["message"])
                    elif kind == "done":
                        output = event["output"]
                        bar.finish()
                run.wait()
            except BaseException:
                stop(run)
                raise
        if run.returncode:
            log.seek(0)
            raise error_for(run.returncode, "\n".join(errors) or complaint_in(log.read()))
    return output


def stop(run: "subprocess.Popen[bytes]") -> None:
    """Waits while the run saves its work. A second Ctrl-C gives up on that."""
    run.terminate()
    run.communicate()
