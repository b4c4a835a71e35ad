"""Calls the commands that answer at once, and reads their JSON."""

import errno
import functools
import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from decimal import Decimal
from subprocess import PIPE
from typing import Any

import numpy as np

from .errors import BadInput, Failure, error_for
from .program import find_program
from .values import members_of, text_of


def start(words: Sequence[str], **streams: Any) -> "subprocess.Popen[bytes]":
    for word in words:
        if "\0" in word:
            raise BadInput(f"{word!a} holds a NUL character; take it out")
    try:
        return subprocess.Popen([find_program(), *words], **streams)
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise BadInput(
                "an argument is too long for a command line; give a huge number as '2^500000+1'"
            ) from None
        raise Failure(f"cannot start {error.filename}: {error.strerror}") from error


def call(*words: str, text: str = "") -> str:
    """Gives what the program prints, with `text` as its input. It fails in the program's words."""
    with start(words, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        try:
            printed, log = process.communicate(text.encode(errors="surrogateescape"))
        finally:
            process.kill()
            process.wait()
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
    return read_json(call(*command, "--json", "--", *arguments))


def read_json(text: str) -> dict[str, Any]:
    return dict(with_integers(json.loads(text)))


def with_integers(value: Any) -> Any:
    """The program prints integers above 2^53 as text, as other readers of JSON round them."""
    if isinstance(value, dict):
        return {key: with_integers(member) for key, member in value.items()}
    if isinstance(value, list):
        return [with_integers(member) for member in value]
    if isinstance(value, str) and re.fullmatch(r"[0-9]{16,}", value):
        return int(Decimal(value))  # int(str) refuses more than 4,300 digits
    return value


def studies() -> dict[str, Any]:
    """Each study by name, with its `help`, `parameters`, `datasets`, `limits` and `example`."""
    program = find_program()
    return read_json(printed_studies(program, os.stat(program).st_mtime_ns))


@functools.cache
def printed_studies(program: str, built_at: int) -> str:
    """The arguments tell one build of the program from another."""
    return call("studies", "--json")
