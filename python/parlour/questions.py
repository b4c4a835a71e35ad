"""Asks `parlour for-python`, which one process answers for as long as Python runs.

Starting the program for each question would take several times as long as opening a result.
"""

import atexit
import json
import os
import tempfile
import threading
from contextlib import ExitStack
from subprocess import PIPE
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .commands import complaint_in, refuse_nul, running
from .errors import error_for
from .program import find_program


class Answerer:
    """It starts at the first question, and again after each that fails."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.opened = ExitStack()
        self.program = ""  # that is running, if any

    def ask(self, *fields: str, numbers: NDArray[Any] | None = None) -> Any:
        """Gives the answer, or fails in the program's words. It fills `numbers` with any sent."""
        refuse_nul(fields)
        program = find_program()
        with self.lock:
            try:
                if program != self.program or self.process.poll() is not None:
                    self.start(program)
                question = b"".join(os.fsencode(field) + b"\0" for field in fields)
                return self.exchange(question, numbers)
            except BaseException:
                self.stop()  # or this answer could be taken for the next
                raise

    def exchange(self, question: bytes, numbers: NDArray[Any] | None) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(question)
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        while numbers is not None and answer[:1].isdigit():
            offset, kind, count = answer.decode().split()
            sent = self.process.stdout.read(int(count) * np.dtype(kind).itemsize)
            piece = np.frombuffer(sent, kind, len(sent) // np.dtype(kind).itemsize)
            numbers[int(offset) : int(offset) + len(piece)] = piece
            answer = self.process.stdout.readline()
        if answer:
            return json.loads(answer)
        status = self.process.wait()
        self.log.seek(0)
        raise error_for(status, complaint_in(self.log.read()))

    def start(self, program: str) -> None:
        self.stop()
        self.log = self.opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # Out of reach of the terminal's Ctrl-C, and in no folder that a user may want to unmount.
        apart = {"start_new_session": True, "cwd": "/"}
        streams = {"stdin": PIPE, "stdout": PIPE, "stderr": self.log}
        self.process = self.opened.enter_context(running(["for-python"], **streams, **apart))
        self.program = program

    def stop(self) -> None:
        self.program = ""
        self.opened.close()

    def leave_to_parent(self) -> None:
        """A forked process needs its own. Popen ends only a true child, and not the parent's."""
        self.lock = threading.Lock()
        self.stop()


answerer = Answerer()
ask = answerer.ask
atexit.register(answerer.stop)
os.register_at_fork(after_in_child=answerer.leave_to_parent)
