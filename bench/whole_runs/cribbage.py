"""The cribbage jobs."""

from jobs import Job, Ladder, Limit, Peer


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


def pouring(name: str, multiplier: int, players: int, first: int, last: int) -> Job:
    # The ways to split each sum among one more player at a time.
    starts = [1] + [0] * (last - players)
    for parts in range(1, players + 1):
        for spare in range(parts, len(starts)):
            starts[spare] += starts[spare - parts]
    items = sum(starts[first - players :])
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


def limits() -> list[Limit]:
    return []


def ladders() -> list[Ladder]:
    return []
