"""The cribbage jobs."""

import math

from jobs import Job, Ladder, Limit, Peer, Step


def square_map(name: str, ratio: str, first: int, last: int, keys: str) -> Job:
    side = f"{{ from = {first}, to = {last} }}"
    starts = (last - first + 1) ** 2
    return Job(
        name,
        f"study = 'cribbage.map'; multiplier = '{ratio}'; a = {side}; b = {side}; {keys}",
        starts,
        Peer("cribbage", f"map {ratio.replace('/', ' ')} {first} {last}", starts),
    )


def census(name: str, ratio: str, last: int, rounding: str = "down") -> Job:
    starts = last * (last - 1) // 2
    return Job(
        name,
        f"study = 'cribbage.census'; multiplier = '{ratio}'; rounding = '{rounding}'; "
        f"total = {{ from = 2, to = {last} }}",
        starts,
        Peer("cribbage", f"census {ratio.replace('/', ' ')} 2 {last}", starts),
    )


def pouring_starts(players: int, first: int, last: int) -> int:
    # The ways to split each sum among one more player at a time.
    starts = [1] + [0] * (last - players)
    for parts in range(1, players + 1):
        for spare in range(parts, len(starts)):
            starts[spare] += starts[spare - parts]
    return sum(starts[first - players :])


def pouring(name: str, multiplier: int, players: int, first: int, last: int) -> Job:
    items = pouring_starts(players, first, last)
    return Job(
        name,
        f"study = 'cribbage.pouring'; multiplier = {multiplier}; players = {players}; "
        f"total = {{ from = {first}, to = {last} }}",
        items,
        Peer("pouring", f"{multiplier} {players} {first} {last}", items),
    )


def stored_tripling(last: int) -> Job:
    return square_map(f"`cribbage.map`, ×3, 1..{last}, stored", "3/1", 1, last, "")


def headlines(quick: bool) -> list[Job]:
    doubled, tripled = (1000, 8000) if quick else (4000, 30000)
    whole_totals, fraction_totals = (20_000, 2000) if quick else (150_000, 10_000)
    poured = 250 if quick else 400
    return [
        square_map(f"`cribbage.map`, ×2, 1..{doubled}, stored", "2/1", 1, doubled, ""),
        stored_tripling(tripled),
        square_map("the same in 1000 `bins`", "3/1", 1, tripled, "store = []; bins = 1000"),
        census(f"`cribbage.census`, ×3, to {whole_totals:,}", "3/1", whole_totals),
        census(f"`cribbage.census`, ×3/2, to {fraction_totals:,}", "3/2", fraction_totals),
        pouring(f"`cribbage.pouring`, 4 players, to {poured}", 2, 4, 4, poured),
    ]


def awkward_cases() -> list[Job]:
    tripling = Peer("cribbage", "map 3 1 1 10000", 1e8)
    tripling_map = "study = 'cribbage.map'; multiplier = 3; store = []"
    near = 2**62 - 20_000
    orders = f"parsum(t = {near}, {2**62 - 1}, znorder(Mod(2, t >> valuation(t, 2))))"
    return [
        square_map("map, ×5/2, stored", "5/2", 1, 6000, "rounding = 'down'"),
        square_map("map, ×5/2 to nearest, stored", "5/2", 1, 6000, "rounding = 'nearest'"),
        square_map("map, ×3/2, stored", "3/2", 1, 1500, "rounding = 'down'"),
        square_map("map, ×3, amounts near 2^61, stored", "3/1", 2**61, 2**61 + 15000, ""),
        Job(
            "map, ×3, one row",
            f"{tripling_map}; a = 1e8; b = {{ from = 1, to = 2e8 }}",
            2e8,
            tripling,
        ),
        Job(
            "map, ×3, one column",
            f"{tripling_map}; b = 1e8; a = {{ from = 1, to = 2e8 }}",
            2e8,
            tripling,
        ),
        Job(
            "map, ×3, one row, stored",
            "study = 'cribbage.map'; multiplier = 3; a = 1e8; b = { from = 1, to = 2e8 }",
            2e8,
            tripling,
        ),
        Job(
            "map, ×3, one column, stored",
            "study = 'cribbage.map'; multiplier = 3; b = 1e8; a = { from = 1, to = 2e8 }",
            2e8,
            tripling,
        ),
        Job(
            "map, ×3, strided",
            f"{tripling_map}; a = {{ from = 1, to = 1e8, step = 10007 }}; "
            "b = { from = 1, to = 1e8, step = 9973 }",
            9994 * 10028,
            tripling,
        ),
        Job(
            "map, ×2, periods near 2^62, beside PARI/GP's `znorder`",
            f"study = 'cribbage.map'; a = 1; b = {{ from = {near - 1}, to = {2**62 - 2} }}",
            20_000,
            Peer("gp", orders, 20_000),
        ),
        census("census, ×5/2", "5/2", 15_000),
        census("census, ×3/2 rounded up", "3/2", 3000, "up"),
        pouring("pouring, 3 players, to 1,000", 2, 3, 3, 1000),
        pouring("pouring, 3 players, 20,000 and 20,001", 2, 3, 20_000, 20_001),
        pouring("pouring, 5 players, to 200", 2, 5, 5, 200),
        pouring("pouring, 6 players, to 130", 2, 6, 6, 130),
        pouring("pouring, ×3, 4 players, to 400", 3, 4, 4, 400),
    ]


# Cycles for one operation, at Zen 3's throughput with AVX2.
SCALAR = 1 / 4
SCALAR_LOAD = 1 / 3
SCALAR_STORE = 1 / 2
VECTOR = 1 / 4
VECTOR_SHUFFLE = 1 / 2
VECTOR_STORE = 1
VECTOR_DIVISION = 5
BYTES = 32
FLOATS = 8
DOUBLES = 4


def storing_cycles(planes: int, deflate_cycles_a_byte: float) -> float:
    """For a start. Deflate is ISA-L's, at what it takes by itself on those planes, in the cache."""
    writing = VECTOR_STORE / BYTES
    digest = 10 * VECTOR / BYTES  # two widenings, four products and four sums
    adler = 6 * VECTOR / BYTES
    return planes * (writing + digest + adler + deflate_cycles_a_byte)


def tripling_cycles(last: int) -> float:
    """For a start of a square map, from the gaps of some rows and the starts between them."""
    gap = 2 * VECTOR_DIVISION / DOUBLES + VECTOR_STORE + 4 * SCALAR
    setting_up = 6
    games_after_the_gaps = 3
    game = 2

    def cycles_within(a: float, below: float, width: float, games: int) -> float:
        def b_at(share: float) -> float:
            return last if share >= last / (last + a) else a * share / (1 - share)

        # The gap of a long interval may lie past the end of the row.
        if b_at(below + 2 * width / 3) - b_at(below + width / 3) < 1.5 and (
            b_at(below + width) - b_at(below) < 16
        ):
            operations = setting_up + game * (games + games_after_the_gaps)
            return (b_at(below + width) - b_at(below)) * operations * VECTOR / FLOATS
        parts = (below, below + 2 * width / 3)
        return gap + sum(cycles_within(a, part, width / 3, games + 1) for part in parts)

    rows = [last * (i + 0.5) / 16 for i in range(16)]
    return sum(cycles_within(a, 0, 1, 0) for a in rows) / len(rows) / last


def progressions(multiplier: int, first: int, last: int) -> int:
    """Of a whole census: 2^(digits - 1) for each total, without its factors of the multiplier."""
    count = 0
    while last > 0:
        power, each = 1, 1
        while power <= last:
            low, high = max(first, power) - 1, min(last, power * multiplier - 1)
            count += each * max(high - low - (high // multiplier - low // multiplier), 0)
            power, each = power * multiplier, 2 * each
        first, last = -(-first // multiplier), last // multiplier
    return count


def limits() -> list[Limit]:
    def square(ratio: int, last: int) -> str:
        return square_map("", f"{ratio}/1", 1, last, "").keys.removesuffix("; ")

    doubled, tripled, binned = 18_000, 60_000, 500_000
    # Each odd divisor of the fixed amount writes periods, and a third of the starts have games.
    sieve = (0.23 + 1 / 3) * SCALAR_STORE

    whole_totals = 1_500_000
    split = 5
    # A progression holds a start with a chance of a half, and a start lasts three more games.
    games_of_a_progression = 1 + 3 / 2
    game_and_packing = 2 + 4

    fraction_totals = 160_000
    # A tenth of each total is tried. By count, n plays take ln(n) + 2.2 games each.
    candidates = fraction_totals**2 / 20
    games_of_a_candidate = 2.2 + math.log(fraction_totals / 10) - 1 / 2
    rounded_game = 5

    poured = 680
    # Counted over these totals.
    games_of_a_start, unpackings_of_a_start = 3.25, 0.61
    pouring_game = 20 * VECTOR / FLOATS + 6 * SCALAR_LOAD
    unpacking = 5 * SCALAR_STORE + 4 * 5 * VECTOR_SHUFFLE / FLOATS
    return [
        Limit(
            "`cribbage.map`, ×2, stored",
            square(2, doubled),
            "start",
            doubled**2,
            sieve + storing_cycles(planes=4, deflate_cycles_a_byte=3.5),
        ),
        Limit(
            "`cribbage.map`, ×3, stored",
            square(3, tripled),
            "start",
            tripled**2,
            tripling_cycles(tripled) + storing_cycles(planes=3, deflate_cycles_a_byte=0.4),
        ),
        Limit(
            "`cribbage.map`, ×3, in 1000 `bins`",
            f"{square(3, binned)}; store = []; bins = 1000",
            "1,000 starts",
            binned**2 / 1000,
            1000 * tripling_cycles(binned),
        ),
        Limit(
            "`cribbage.census`, ×3",
            census("", "3/1", whole_totals).keys,
            "progression",
            progressions(3, 2, whole_totals),
            (split + games_of_a_progression * game_and_packing) * VECTOR / FLOATS,
        ),
        Limit(
            "`cribbage.census`, ×3/2",
            census("", "3/2", fraction_totals).keys,
            "state tried",
            candidates,
            games_of_a_candidate * rounded_game * VECTOR / FLOATS,
        ),
        Limit(
            "`cribbage.pouring`, 4 players",
            pouring("", 2, 4, 4, poured).keys,
            "start",
            pouring_starts(4, 4, poured),
            games_of_a_start * pouring_game + unpackings_of_a_start * unpacking,
        ),
    ]


def span(first: float, count: int, step: int = 1) -> str:
    return f"{{ from = {int(first)}, to = {int(first) + (count - 1) * step}, step = {step} }}"


def stakes(ratio: object, rounding: str = "down") -> str:
    return f"multiplier = '{ratio}'; rounding = '{rounding}'"


def map_step(
    label: object, keys: str, height: int, width: int, first: int = 1, step: int = 1
) -> Step:
    axes = f"a = {span(first, height, step)}; b = {span(first, width, step)}"
    return Step(str(label), f"study = 'cribbage.map'; {keys}; {axes}", height * width)


def census_step(label: object, keys: str, first: float, count: int, items: float) -> Step:
    return Step(
        str(label), f"study = 'cribbage.census'; {keys}; total = {span(first, count)}", items
    )


def map_ladders() -> list[Ladder]:
    """An item is a start, unless the name says otherwise."""

    def row(label: str, first: int, count: int) -> Step:
        return Step(label, f"study = 'cribbage.map'; a = 1; b = {span(first, count)}", count)

    def storing(names: list[str]) -> Step:
        step = map_step("", f"{stakes(3)}; store = {names}", 12_000, 12_000)
        return Step(" and ".join(names), step.keys, step.items * len(names))

    def counts(ratio: str, total: float, side: int) -> Step:
        step = max(int(total) // (2 * side), 1)
        return map_step(f"{total:.2g}", f"{stakes(ratio)}; store = []", side, side, step=step)

    return [
        Ladder(
            "map, ×2, one row, by its first total",
            [row(f"2^{bits}", 2**bits, 400_000) for bits in (20, 22, 25, 28)],
        ),
        Ladder(
            "map, ×2, one long row, at the table's end",
            [row("below 2^25", 2**25 - 4_400_001, 4_400_000), row("above", 2**25, 4_400_000)],
        ),
        Ladder(
            "map, ×2, by amounts",
            [map_step(f"2^{bits}", stakes(2), 2000, 2000, 2**bits) for bits in (18, 19, 32, 61)],
        ),
        Ladder(
            "map, ×2, by step",
            [map_step(step, stakes(2), 2500, 2500, step=step) for step in (1, 300, 400, 10_000)],
        ),
        Ladder(
            "map, ×3, by columns",
            [
                map_step(width, stakes(3), 4 * 10**7 // width, width)
                for width in (1, 31, 255, 256, 4000, 200_000)
            ],
        ),
        Ladder(
            "map, ×3, a stored value, by `store`",
            [storing(["outcome", "games", "period"][:count]) for count in (1, 2, 3)],
        ),
        Ladder(
            "map, ×3, by `bins`",
            [
                map_step(bins, f"{stakes(3)}; store = []; bins = {bins}", 40_000, 40_000)
                for bins in (1, 1000)
            ],
        ),
        Ladder(
            "map, ×3, counts, by total",
            [counts("3", total, 30_000) for total in (1.3e6, 1.5e6, 8e14)],
        ),
        Ladder(
            "map, ×5/2, counts, by total",
            [counts("5/2", total, 12_000) for total in (8e5, 9e5, 5e14, 2e15)],
        ),
        Ladder(
            "map, by the digits of the multiplier, and rounding",
            [
                map_step(
                    f"{ratio} {rounding}", f"{stakes(ratio, rounding)}; store = []", 12_000, 12_000
                )
                for ratio, rounding in (("2.5", "up"), ("2.5000001234567891", "nearest"))
            ],
        ),
        Ladder(
            "map, ×3/2, 1,000 games, by amounts",
            [
                map_step(f"2^{bits}", f"{stakes('3/2')}; max_games = 1000", 400, 400, 2**bits)
                for bits in (19, 20)
            ],
        ),
        Ladder(
            "map, ×1.499, 1,000 games, by amounts",
            [
                map_step(f"2^{bits}", f"{stakes('1.499')}; max_games = 1000", 200, 250, 2**bits)
                for bits in (39, 40, 55)
            ],
        ),
        Ladder(
            "map, by multiplier",
            [
                map_step(ratio, stakes(ratio), side, side)
                for ratio, side in (("1.01", 1200), ("1.99", 1000), ("2.01", 1000), ("2.03", 1200))
            ],
        ),
    ]


def census_ladders() -> list[Ladder]:
    def whole(multiplier: int, first: float, count: int) -> Step:
        items = progressions(multiplier, int(first), int(first) + count - 1)
        return census_step(f"{first:.2g}", stakes(multiplier), first, count, items)

    def fraction(label: object, keys: str, first: float, count: int) -> Step:
        return census_step(label, keys, first, count, first * count)

    def descent(ratio: float, first: float, count: int) -> Step:
        intervals = count * (first / (2 * ratio)) ** math.log(2, ratio)
        return census_step(f"{first:.2g}", stakes(ratio), first, count, intervals)

    root = "1.41421356237309"
    return [
        Ladder(
            "census, ×2, a total, by total",
            [
                census_step(f"2^{bits}", stakes(2), 2**bits, 400_000, 400_000)
                for bits in (20, 22, 25, 28)
            ],
        ),
        Ladder(
            "census, ×3, a progression, by total",
            [whole(3, 5.5e6, 15_000), whole(3, 5.7e6, 15_000), whole(3, 1e11, 15)],
        ),
        Ladder(
            "census, ×10, a progression, by total",
            [whole(10, 8.71e14, 8000), whole(10, 9.13e14, 8000)],
        ),
        Ladder(
            "census, ×√2, a start, by total",
            [
                fraction(f"{first:.2g}", stakes(root), first, int(2e8 / first))
                for first in (2e7, 1e8)
            ],
        ),
        Ladder(
            "census, ×3/2, a start, by total",
            [fraction(f"{first:.2g}", stakes("3/2"), first, 150) for first in (1.3e6, 1.5e6)],
        ),
        Ladder(
            "census, ×3/2 with `cycles`, a start, by total",
            [
                fraction(
                    f"{first:.2g}", f"{stakes('3/2')}; store = ['cycles']", first, int(2e7 / first)
                )
                for first in (3e5, 2e6, 1e7)
            ],
        ),
        Ladder(
            "census, a holding that the richer can fall to, by multiplier",
            [
                census_step(ratio, stakes(ratio, "up"), 1e5, count, 1e5 * count * (ratio - 1))
                for ratio, count in (
                    (1.1, 20_000),
                    (1.9, 2000),
                    (1.999, 800),
                    (1.99997, 700),
                )
            ],
        ),
        Ladder(
            "census, ×2.01, an interval, by total",
            [descent(2.01, 2e5, 100), descent(2.01, 3e5, 60)],
        ),
        Ladder(
            "census, ×15/2, an interval, by total",
            [descent(7.5, 1.4e14, 300), descent(7.5, 1.6e14, 300), descent(7.5, 7e14, 150)],
        ),
    ]


def ladders() -> list[Ladder]:
    def random(ratio: str, max_amount: float, starts: int) -> Step:
        keys = f"{stakes(ratio)}; max_amount = {int(max_amount)}; starts = {starts}"
        return Step(f"{max_amount:.2g}", f"study = 'cribbage.random'; {keys}", starts)

    def survivors(max_total: float) -> Step:
        keys = f"study = 'cribbage.survivors'; multiplier = 10; max_total = {int(max_total)}"
        return Step(f"{max_total:.2g}", keys, max_total ** math.log(4, 10) / math.log(max_total))

    def poured(label: object, multiplier: int, players: int, last: int) -> Step:
        job = pouring("", multiplier, players, players, last)
        return Step(str(label), job.keys, job.items * math.comb(players, 2))

    return [
        *map_ladders(),
        *census_ladders(),
        Ladder(
            "random, ×5/2, a start, by `max_amount`",
            [random("5/2", most, 5_000_000) for most in (4e5, 5e5, 3e14)],
        ),
        Ladder(
            "random, ×3/2, a start, by `max_amount`",
            [random("3/2", 5e5, 8_000_000), random("3/2", 6e5, 600_000)],
        ),
        Ladder(
            "survivors, ×10, a branch, by `max_total`",
            [survivors(most) for most in (5e12, 6e12, 5e13, 6e13)],
        ),
        Ladder(
            "pouring, a pair of a start, by players",
            [
                poured(players, 2, players, last)
                for players, last in ((3, 750), (4, 260), (5, 140), (6, 105), (7, 90), (8, 80))
            ],
        ),
        Ladder(
            "pouring, a pair of a start, by multiplier",
            [poured(multiplier, multiplier, 4, 260) for multiplier in (2, 3, 4)],
        ),
    ]
