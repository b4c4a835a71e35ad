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

from .commands import complaint_in, refuse_nul, running
from .errors import error_for
from .program import find_program


class Answerer:
    """It starts at the first question, and again after each that fails."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.opened = ExitStack()
        self.program = ""  # that is running, if any

    def ask(self, *fields: str) -> Any:
        """Gives the answer, or fails in the program's words."""
        refuse_nul(fields)
        program = find_program()
        with self.lock:
            try:
                if program != self.program or self.process.poll() is not None:
                    self.start(program)
                return self.exchange(b"".join(os.fsencode(field) + b"\0" for field in fields))
            except BaseException:
                self.stop()  # or this answer could be taken for the next
                raise

    def exchange(self, question: bytes) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(question)
        self.process.stdin.flush()
        if answer := self.process.stdout.readline():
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
