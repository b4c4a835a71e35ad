"""Numbers as a figure shows them: those of one axis in one form, with no needless digit."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

MINUS = "\N{MINUS SIGN}"
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_TYPED_DIGITS = 5  # a value with more is taken to have been computed
MOST_TYPED_DENOMINATOR = 12


def positional(value: float, digits: int | None = None) -> str:
    """Rounded to so many significant digits, or else as exact as a float is."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def labels_of_values(values: Sequence[float], apart_from: Sequence[float] = ()) -> list[str]:
    """For the different values of an axis. No other is rounded to one of `apart_from`."""
    fractions = [Fraction(value).limit_denominator(MOST_TYPED_DENOMINATOR) for value in values]
    if all(float(positional(value, MOST_TYPED_DIGITS)) == value for value in values):
        digits = MOST_TYPED_DIGITS
    elif all(float(fraction) == value for fraction, value in zip(fractions, values, strict=True)):
        return list(map(str, fractions))
    else:
        all_values = {*values, *apart_from}
        digits = next(
            tried
            for tried in range(2, 18)
            if len({f"{value:.{tried}g}" for value in all_values}) == len(all_values)
        )
    sizes = [abs(value) for value in values if value]
    if sizes and (min(sizes) < 1e-5 or max(sizes) >= 1e7):
        exact = [Decimal(f"{value:.{digits}g}").normalize() for value in values]
        return [f"{value:e}".replace("+", "") if value else "0" for value in exact]
    return [positional(value, digits) for value in values]


def labels_of_ticks(ticks: Sequence[float], is_linear: bool) -> list[str]:
    """All as decimals, or all with powers of ten."""
    noise = 1e-13 * max(map(abs, ticks), default=0) * is_linear
    exact = [Decimal(f"{tick:.15g}" if abs(tick) > noise else 0).normalize() for tick in ticks]
    places = [max(-int(tick.as_tuple().exponent), 0) for tick in exact]
    if is_linear:
        places = [max(places)] * len(places) if places else []
    decimals = [f"{tick:,.{count}f}" for tick, count in zip(exact, places, strict=True)]
    powers = list(map(with_power, exact))
    longest_decimal, longest_power = (max(map(len, each), default=0) for each in (decimals, powers))
    is_short = longest_decimal <= max(6, longest_power + 1)
    return [text.replace("-", MINUS) for text in (decimals if is_short else powers)]


def with_power(number: Decimal) -> str:
    if not number:
        return "0"
    digits, _, power = f"{number:e}".partition("e")
    return f"{digits}\N{MULTIPLICATION SIGN}".removeprefix("1\N{MULTIPLICATION SIGN}") + (
        "10" + str(int(power)).translate(RAISED)
    )
