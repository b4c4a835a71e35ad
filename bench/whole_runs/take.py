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


# A census solves one set for each family, so its unit is a solved set. The numbers of those, and
# their mean sizes, are counted from the families that the lanes return, on any machine alike.
def wins_limit() -> Limit:
    solved_sets = 146_471_511
    losing_piles = 21.1  # within preperiod + period + largest move
    jump, window, look_back, distances = 8, 3, 2, 2  # vector operations for each of them
    lanes = 4
    vector_cycles = losing_piles * (jump + window + look_back + distances) / lanes / 4
    first_to_matter = 20 / lanes / 4
    bisection, periodicity, new_family, tally = 5 * 4, 8, 6, 10  # scalar operations
    scalar_cycles = (bisection + periodicity + new_family + tally) / 4
    job = move_sets("wins", 32)
    least = vector_cycles + first_to_matter + scalar_cycles
    return Limit(job.name, job.keys, "solved set", solved_sets, least)


def grundy_limit() -> Limit:
    solved_sets = 18_026_793
    piles = 285.3  # preperiod + period + largest move
    moves = 13.5
    mask_and_or, least_missing, code, hashing, transposing, look_back = 2, 2, 2, 4, 2.5, 2
    operations = moves * mask_and_or + least_missing + code + hashing + transposing + look_back
    lanes = 16
    proof, new_family, tally = 20, 24, 10  # operations for each set
    job = move_sets("grundy", 27)
    least = piles * operations / lanes / 4 + (proof + new_family + tally) / 4
    return Limit(job.name, job.keys, "solved set", solved_sets, least)


def limits() -> list[Limit]:
    return [wins_limit(), grundy_limit()]


def ladders() -> list[Ladder]:
    return []
