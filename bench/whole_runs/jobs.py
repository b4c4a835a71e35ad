"""The kinds of job that are timed. Each game's module lists its own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    """A program in bench/baseline/ with its arguments, or PARI/GP with its script."""

    program: str
    arguments: str
    items: float


@dataclass(frozen=True)
class Job:
    """A sweep beside a peer. Where no peer plays the very same job, their rates are compared."""

    name: str
    keys: str
    items: float
    peer: Peer


@dataclass(frozen=True)
class Limit:
    """A sweep of a few seconds, and the fewest cycles that its method can take for a unit of it."""

    name: str
    keys: str
    unit: str
    units: float
    least_cycles: float


@dataclass(frozen=True)
class Case:
    """A sweep whose cost is hard to estimate."""

    study: str
    label: str
    keys: str

    @property
    def name(self) -> str:
        return f"{self.study} {self.label}"


@dataclass(frozen=True)
class Step:
    """A sweep of a tenth of a second or more. Its items are each about the same work."""

    label: str
    keys: str
    items: float


@dataclass(frozen=True)
class Ladder:
    """Steps along one axis, with neighbours on both sides of each switch between methods."""

    name: str
    steps: list[Step]
