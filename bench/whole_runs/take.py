"""The jobs of subtraction games."""

from jobs import Job, Ladder, Limit, Peer


def move_sets(sequence: str, largest: int) -> Job:
    sets = 2 ** (largest - 1)
    return Job(
        f"`take.census`, {sequence} at {largest}",
        f"study = 'take.census'; sequence = '{sequence}'; largest_move = {largest}",
        sets,
        Peer("take", f"{sequence} {largest}", sets),
    )


def headlines(quick: bool) -> list[Job]:
    return [
        move_sets("wins", 23 if quick else 28),
        move_sets("grundy", 19 if quick else 24),
    ]


def awkward_cases() -> list[Job]:
    return []


def limits() -> list[Limit]:
    return []


def ladders() -> list[Ladder]:
    return []
