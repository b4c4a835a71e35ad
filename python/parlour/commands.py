"""Calls the commands that answer at once, and reads their JSON."""

import errno
import fcntl
import functools
import json
import os
import re
import signal
import subprocess
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from subprocess import PIPE
from typing import Any

import numpy as np

from .errors import BadInput, Failure, error_for
from .program import find_program
from .values import members_of, text_of


@contextmanager
def running(words: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """The program, which outlives neither this block nor Python."""
    lifeline, held = os.pipe()
    try:
        with start(words, pass_fds=[lifeline], **options) as process:
            try:
                terminate_on_hang_up(lifeline, process.pid)
                yield process
            finally:
                process.kill()
                process.wait()
    finally:
        os.close(lifeline)
        os.close(held)


def terminate_on_hang_up(pipe: int, pid: int) -> None:
    """However Python ends, its end of the pipe closes, and Linux then sends the signal."""
    fcntl.fcntl(pipe, fcntl.F_SETOWN, pid)
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGTERM)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def start(words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    refuse_nul(words)
    try:
        return subprocess.Popen([find_program(), *words], **options)
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise BadInput(
                "an argument is too long for a command line; give a huge number as '2^500000+1'"
            ) from None
        raise Failure(f"cannot start {error.filename}: {error.strerror}") from error


def refuse_nul(words: Sequence[str]) -> None:
    for word in words:
        if "\0" in word:
            raise BadInput(f"{word!a} holds a NUL character; take it out")


def call(*words: str, text: str = "") -> str:
    """Gives what the program prints, with `text` as its input. It fails in the program's words."""
    with running(words, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        printed, log = process.communicate(text.encode(errors="surrogateescape"))
    if process.returncode:
        raise error_for(process.returncode, complaint_in(log))
    return printed.decode(errors="replace")


def complaint_in(log: bytes) -> str:
    return re.sub(r"(?m)^error: ", "", log.decode(errors="replace")).strip()


def options_for(flags: Mapping[str, Any]) -> list[str]:
    """max_games=9 is --max-games=9, misere=True is --misere, and moves=[1, 2] is --moves=1,2."""
    words = []
    for key, value in flags.items():
        option = f"--{key.replace('_', '-')}"
        if isinstance(value, (bool, np.bool_)):
            words += [option] if value else []
        elif value is not None:
            words.append(f"{option}={joined(value, key)}")
    return words


def joined(value: Any, key: str) -> str:
    if isinstance(value, range) and value[100_000:]:
        raise BadInput(f"{key}: {value} has too many members for a command line; give fewer")
    members = members_of(value, key)
    text = ",".join(text_of(member, key) for member in ([value] if members is None else members))
    if not text:
        raise BadInput(f"{key}: it is empty; give a value, or leave it out")
    return text


def answer(command: Sequence[str], arguments: Sequence[str]) -> dict[str, Any]:
    """Runs `parlour COMMAND --json -- ARGUMENTS`."""
    return dict(json.loads(call(*command, "--json", "--", *arguments)))


def with_integers(facts: Mapping[str, Any], keys: Container[str]) -> dict[str, Any]:
    """Under these keys, integers above 2^53 come as text, as other readers of JSON round them."""
    return {key: integers_in(value) if key in keys else value for key, value in facts.items()}


def integers_in(value: Any) -> Any:
    if isinstance(value, list):
        return [integers_in(member) for member in value]
    if isinstance(value, str) and value.isdecimal():  # and not a fraction
        return int(Decimal(value))  # int(str) refuses more than 4,300 digits
    return value


def studies() -> dict[str, Any]:
    """Each study by name, with its `help`, `parameters`, `datasets`, `limits` and `example`."""
    found: dict[str, Any] = json.loads(printed_studies(build_of_program()))
    for study in found.values():
        for name, parameter in study["parameters"].items():
            study["parameters"][name] = with_integers(parameter, ["least", "most"])
    return found


def build_of_program() -> tuple[str, str]:
    """It tells one build of the program from another."""
    program = find_program()
    return program, str(os.stat(program).st_mtime_ns)


@functools.cache
def printed_studies(build: tuple[str, str]) -> str:
    return call("studies", "--json")
