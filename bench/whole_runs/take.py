"""The jobs of subtraction games."""

import random
from math import comb

from jobs import Job, Ladder, Limit, Peer, Step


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
    solved_sets = 73_869_074
    losing_piles = 20.1  # within preperiod + period + largest move
    jump, window, look_back, distances = 8, 3, 2, 2  # vector operations for each of them
    lanes = 4
    vector_cycles = losing_piles * (jump + window + look_back + distances) / lanes / 4
    first_to_matter = 20 / lanes / 4
    bisection, periodicity, new_family, tally = 5 * 4, 8, 6, 10  # scalar operations
    scalar_cycles = (bisection + periodicity + new_family + tally) / 4
    job = move_sets("wins", 31)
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


def every_set(label: str, sequence: str, largest: int, keys: str = "") -> Step:
    """Counts sets, since how many a family stands for is the method's own affair."""
    census = f"study = 'take.census'; sequence = '{sequence}'; largest_move = {largest}"
    return Step(label, census + keys, 2 ** (largest - 1))


def counted_sets(sequence: str, count: int, largest: int) -> Step:
    keys = f"study = 'take.census'; sequence = '{sequence}'; move_count = {count}"
    return Step(str(largest), f"{keys}; largest_move = {largest}", comb(largest - 1, count - 1))


def census_ladders() -> list[Ladder]:
    table = "; store = ['period_table']"
    symmetric = "study = 'take.census'; family = 'symmetric'; max_piles = 5000"
    ladders = [
        Ladder(
            "`take.census`, all sets at 27",
            [
                every_set("misère", "misere_wins", 27),
                every_set("normal", "wins", 27),
                every_set("with `period_table`", "wins", 27, table),
            ],
        ),
        Ladder(
            "`take.census`, grundy, all sets, largest move",
            [every_set(str(largest), "grundy", largest) for largest in (22, 23)],
        ),
    ]
    # The sequence, the number of moves, and largest moves on both sides of a switch.
    switches = [
        ("wins", 8, (30, 31)),
        ("wins", 5, (51, 52)),
        ("wins", 4, (127, 128)),
        ("grundy", 5, (51, 52)),
        ("grundy", 4, (128, 129)),
    ]
    for sequence, count, sides in switches:
        steps = [counted_sets(sequence, count, largest) for largest in sides]
        ladders.append(Ladder(f"`take.census`, {sequence}, {count} moves, largest move", steps))
    for sequence, lacking in (("wins", 5), ("grundy", 4)):
        steps = [counted_sets(sequence, largest - lacking, largest) for largest in (51, 52)]
        name = f"`take.census`, {sequence}, all but {lacking} moves, largest move"
        ladders.append(Ladder(name, steps))
    for sequence, pairs in (("wins", 5), ("grundy", 4)):
        count = 2 * pairs + 1
        keys = f"{symmetric}; sequence = '{sequence}'; move_count = {count}; largest_move ="
        steps = [Step(str(n), f"{keys} {n}", comb((n - 1) // 2, pairs)) for n in (51, 52)]
        ladders.append(Ladder(f"`take.census`, {sequence}, symmetric, largest move", steps))
    return ladders


def symmetric_set(draws: random.Random, least: int, count: int, largest: int) -> list[int]:
    """An even count needs an even largest move, whose half is its own mirror image."""
    lower = [least, *draws.sample(range(least + 1, largest // 2), (count - 1) // 2 - 1)]
    half = [largest // 2] if count % 2 == 0 else []
    return sorted([*lower, *half, *(largest - move for move in lower), largest])


def searches(label: int, sequence: str, shape: tuple[int, int, int], piles: int) -> Step:
    """Counts piles. Symmetric sets this large seldom repeat, so nearly all go as far as that."""
    draws = random.Random(1)
    count = max(1, (3 * 10**7 if sequence == "grundy" else 10**8) // piles)
    sets = sorted({tuple(symmetric_set(draws, *shape)) for _ in range(count)})
    keys = f"study = 'take.periods'; sequence = '{sequence}'; max_piles = {piles}"
    return Step(str(label), f"{keys}; moves = {[list(s) for s in sets]}", len(sets) * piles)


def period_ladders() -> list[Ladder]:
    def ladder(sequence: str, axis: str, steps: list[Step]) -> Ladder:
        return Ladder(f"`take.periods`, {sequence}, {axis}", steps)

    short, long = 100_000, 10_000_000
    return [
        ladder(
            "wins",
            "largest move",
            [searches(n, "wins", (7, 7, n), 5 * short) for n in (127, 128, 129, 256, 257)],
        ),
        ladder(
            "wins",
            "long periods, largest move",
            [searches(n, "wins", (7, 7, n), long) for n in (256, 257, 512, 513, 1024, 1025)],
        ),
        ladder(
            "wins",
            "least move",
            [searches(n, "wins", (n, 7, 1201), 5 * short) for n in (1, 2, 7, 15, 16, 32, 33)],
        ),
        ladder(
            "wins",
            "number of moves",
            [searches(n, "wins", (17, n, 1201), 5 * short) for n in (7, 15, 37, 39, 81)],
        ),
        ladder(
            "wins",
            "`max_piles`",
            [searches(n, "wins", (7, 7, 1201), n) for n in (800_000, 1_100_000)],
        ),
        ladder(
            "grundy",
            "largest move",
            [searches(n, "grundy", (7, 11, n), short) for n in (127, 128, 129, 256, 257)],
        ),
        ladder(
            "grundy",
            "largest move, with a least of 1",
            [searches(n, "grundy", (1, 11, n), short) for n in (128, 129)],
        ),
        ladder(
            "grundy",
            "least move",
            [searches(n, "grundy", (n, 7, 601), short) for n in (1, 2, 3, 7, 15, 16, 32, 33)],
        ),
        ladder(
            "grundy",
            "number of moves",
            [searches(n, "grundy", (17, n, 600), short) for n in (5, 7, 8, 9, 11, 19, 35, 37, 65)],
        ),
        ladder(
            "grundy",
            "`max_piles`",
            [searches(n, "grundy", (7, 7, 601), n) for n in (800_000, 1_100_000)],
        ),
    ]


def piles(label: str, moves: str, pile: str, store: str, items: float) -> Step:
    keys = f"study = 'take.piles'; moves = {moves}; pile = {pile}"
    return Step(label, f"{keys}; store = [{store}]", items)


def pile_ladders() -> list[Ladder]:
    count = 10_000_000
    first = f"{{ from = 1, to = {count} }}"
    far = f"{{ from = {10**18 + 1}, to = {10**18 + count} }}"
    wins, move, grundy = "'first_player_wins'", "'winning_move'", "'grundy'"
    repeating, unrepeating = "[[2, 5, 7]]", "[[7, 32, 38, 63, 70]]"
    named = ("factorials", "fibonacci")
    # Each named set, how many piles are timed, and how many moves are legal at a mean pile.
    growing = [("cubes", 3_000_000, 108), ("squares", 600_000, 516), ("triangular", 500_000, 666)]
    return [
        Ladder(
            "`take.piles`, `store`",
            [
                piles(name.strip("'"), repeating, first, name, count)
                for name in (wins, grundy, move)
            ],
        ),
        Ladder(
            "`take.piles`, grundy, piles and sets",
            [
                piles("near 10^18", repeating, far, grundy, count),
                piles("from 1", repeating, first, grundy, count),
                piles("no period", unrepeating, first, grundy, count),
                *(piles(name, f"'{name}'", first, grundy, count) for name in named),
            ],
        ),
        *(
            Ladder(
                f"`take.piles`, {name}, `winning_move` of every nth pile",
                [
                    piles(
                        str(n), f"'{name}'", f"{{ from = 1, to = {last}, step = {n} }}", move, last
                    )
                    for n in (3, 4, 5)
                ],
            )
            for name, last in (("cubes", 3_000_000), ("squares", 1_500_000))
        ),
        Ladder(
            "`take.piles`, grundy, a legal move of",
            [piles(name, f"'{name}'", str(n), grundy, n * legal) for name, n, legal in growing],
        ),
        Ladder(
            "`take.piles`, grundy, a move of 1 to",
            [
                piles(str(n), str([[*range(1, n), 10**6]]), "999999", grundy, n * 10**6)
                for n in (30, 32, 100, 309, 313)
            ],
        ),
    ]


def fairness_ladders() -> list[Ladder]:
    def chances(label: str, moves: str, rate: float, pile: int = 10_000_000) -> Step:
        rates = f"random_move_first = {rate}; random_move_second = 0"
        keys = f"study = 'take.fairness'; moves = {moves}; pile = {pile}; {rates}"
        return Step(label, keys, pile)

    sets = (
        [1, 2],
        [1, 3, 4],
        [1, 2, 6, 24, 120, 720],
        [16, 30, 51],
        [16, 30, 500_000],
        [16, 30, 2_000_000],
        [16, 30, 5_000_000],
    )
    return [
        Ladder(
            "`take.fairness`, moves",
            [chances(str(moves), str([moves]), 0.1) for moves in sets],
        ),
        Ladder(
            "`take.fairness`, `random_move_first`",
            [chances(str(rate), "[[1, 3, 4]]", rate) for rate in (0, 0.001, 0.5, 1)],
        ),
    ]


def ladders() -> list[Ladder]:
    return census_ladders() + period_ladders() + pile_ladders() + fairness_ladders()
