"""The jobs of all three games together."""

import cribbage
import jenga
import take
from jobs import Job, Ladder, Limit


def headlines(quick: bool) -> list[Job]:
    return jenga.headlines(quick) + cribbage.headlines(quick) + take.headlines(quick)


def awkward_cases() -> list[Job]:
    return jenga.awkward_cases() + cribbage.awkward_cases() + take.awkward_cases()


def limits() -> list[Limit]:
    return jenga.limits() + cribbage.limits() + take.limits()


def ladders() -> list[Ladder]:
    return jenga.ladders() + cribbage.ladders() + take.ladders()
