"""Python's values as the program reads them. Each is exact, or is refused by its key's name."""

import array
import math
import os
import reprlib
import sys
from collections import UserString
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from .errors import BadInput

FilePath = str | os.PathLike[str]


def refusal(key: str, value: object, advice: str) -> BadInput:
    return BadInput(f"{key}: cannot take {reprlib.repr(value)} ({type(value).__name__}); {advice}")


def members_of(value: Any, key: str) -> list[Any] | None:
    """The members of a sequence that is not text, or of a set, array or Series. Otherwise None."""
    if isinstance(value, (str, UserString, bytes, bytearray)):
        return None
    if isinstance(value, (array.array, memoryview)):
        value = np.asarray(value)  # which remembers if they are float32
    if isinstance(value, Sequence):
        return list(value)
    if isinstance(value, (set, frozenset)):
        try:
            return sorted(value)
        except TypeError:
            raise refusal(key, value, "its members have no order, so give a list") from None
    if isinstance(value, Mapping) or not hasattr(value, "__array__") or np.ndim(value) == 0:
        return None
    if np.ndim(value) > 1:
        raise BadInput(
            f"{key}: an array of shape {np.shape(value)} has {np.ndim(value)} dimensions; "
            "give one with one dimension, or for several sets a list of lists"
        )
    return list(np.asanyarray(value))


def text_of(value: Any, key: str) -> str:
    """One number, word or truth value."""
    if hasattr(value, "__array__") and np.ndim(value) == 0:
        value = np.asanyarray(value)[()]
    if isinstance(value, (str, os.PathLike)):
        return str.__str__(os.fsdecode(value))  # a subclass, such as an enum, may print otherwise
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (int, np.integer)) and not isinstance(value, np.timedelta64):
        return str(Decimal(int(value)))  # str(int) refuses more than 4,300 digits
    if isinstance(value, Fraction):
        return f"{text_of(value.numerator, key)}/{text_of(value.denominator, key)}"
    if isinstance(value, (float, np.floating, Decimal)):
        if not (value.is_finite() if isinstance(value, Decimal) else math.isfinite(value)):
            raise BadInput(f"{key}: {value} is not a finite number; give one that is")
        return str(value) if isinstance(value, Decimal) else float_text(value)
    raise refusal(key, value, "a single value is an int, a float, a Fraction, a bool or a str")


def float_text(value: Any) -> str:
    """Its shortest decimal, unless that is only a rounding of a whole number, as with 2.0**60."""
    shortest = repr(float(value)) if isinstance(value, float) else str(value)
    digits = shortest.partition("e")[0].replace(".", "").strip("-0")
    # Any decimal of this many digits survives as a float, so a longer one was not typed.
    typed_digits = (
        sys.float_info.dig if isinstance(value, float) else np.finfo(value.dtype).precision
    )
    if len(digits) > typed_digits and value == int(value):
        return str(int(value))
    return shortest


def argument_for(path: object, key: str) -> str:
    """A path that the program takes as Python would: not as an option, or as a variable."""
    text = os.fsdecode(path) if isinstance(path, (str, os.PathLike)) else ""
    if not text or "\0" in text:
        raise refusal(key, path, "give a file's path")
    text = os.path.expanduser(text)
    return f"./{text}" if text.startswith(("-", "$", "~")) else text
