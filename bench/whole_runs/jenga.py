"""The Jenga jobs."""

from typing import Any

from jobs import Job, Ladder, Limit, Peer, Step

DENSITY = "store = ['row_density']"


def towers(name: str, count: int, layers: int, keys: str = "") -> Job:
    density = DENSITY in keys
    return Job(
        name,
        f"study = 'jenga.random'; layers = {layers}; towers = {count}; {keys}",
        count,
        Peer("jenga", f"{layers} {count} {int(density)}", count),
    )


def falling_towers(name: str, count: int, noise_mm: float) -> Job:
    return Job(
        name,
        f"study = 'jenga.physical'; towers = {count}; "
        f"placement_sd_mm = {noise_mm}; drag_sd_mm = {noise_mm}; tremor_sd_deg = 0.5",
        count,
        Peer("physical", f"18 {count} {noise_mm} {noise_mm} 0.5", count),
    )


def uneven_towers(count: int, player: str) -> Job:
    return Job(
        f"the same, uneven, `{player}` players",
        f"study = 'jenga.physical'; towers = {count}; "
        "placement_sd_mm = 1; drag_sd_mm = 1; tremor_sd_deg = 0.5; thickness_sd_mm = 0.17; "
        f"first_player = '{player}'; second_player = '{player}'",
        count,
        Peer("uneven", f"18 {count} 1 1 0.5 0.17 {player} {player}", count),
    )


def towers_apart(name: str, keys_and_axis: str, together: Job) -> Job:
    """The side chance stays near the baseline's 2/3, so that the games are as long."""
    keys = f"{keys_and_axis} = {{ from = 0.66000001, to = 0.67, step = 1e-8 }}; towers = 1"
    return Job(f"{name}, a million points of one tower", keys, 1e6, together.peer)


def headlines(quick: bool) -> list[Job]:
    scale = 1 if quick else 20
    return [
        towers("`jenga.random`, 18 layers, `row_density`", 4_000_000 * scale, 18, DENSITY),
        towers("`jenga.random`, 18 layers, lengths alone", 4_000_000 * scale, 18),
        falling_towers("`jenga.physical`, 18 layers", 60_000 * scale, 1),
        uneven_towers(30_000 * scale, "random"),
        uneven_towers(30_000 * scale, "feeling"),
        uneven_towers(8000 * scale, "careful"),
    ]


def awkward_cases() -> list[Job]:
    return [
        towers("Jenga, policy `row`", 2_000_000, 18, f"{DENSITY}; policy = 'row'"),
        towers("Jenga, policy `remaining`", 2_000_000, 18, f"{DENSITY}; policy = 'remaining'"),
        towers("Jenga, side chance 0.37", 2_000_000, 18, f"{DENSITY}; side_chance = 0.37"),
        towers("the same, lengths alone", 5_000_000, 18, "side_chance = 0.37"),
        towers("Jenga, 3 layers", 30_000_000, 3, DENSITY),
        towers("Jenga, 86 layers", 2_000_000, 86, DENSITY),
        towers("Jenga, 87 layers", 2_000_000, 87, DENSITY),
        towers("Jenga, 100 layers", 2_000_000, 100, DENSITY),
        towers("Jenga, 300 layers", 300_000, 300, DENSITY),
        falling_towers("falling towers, with noise of 5 mm", 1_000_000, 5),
        Job(
            "Jenga, a million points of 100 towers",
            "study = 'jenga.random'; layers = 6; towers = 100; "
            "side_chance = { from = 1e-6, to = 1, step = 1e-6 }",
            1e8,
            Peer("jenga", "6 20000000 0", 2e7),
        ),
        towers_apart("Jenga", "study = 'jenga.random'; side_chance", towers("", 2_000_000, 18)),
        towers_apart(
            "falling towers",
            "study = 'jenga.physical'; placement_sd_mm = 1; drag_sd_mm = 1; tremor_sd_deg = 0.5; "
            "side_chance",
            falling_towers("", 100_000, 1),
        ),
    ]


# The counts below are of vector operations, for 18 layers.
OPERATIONS_A_CYCLE = 4
TOWERS_A_PLANE = 256
TOWERS_A_VECTOR = 8
SFC64_STEP = 8
PHILOX = 10 * 16  # ten rounds, for a vector
SIDE_NUMBER = 12 * (SFC64_STEP + 2)  # each leading bit is drawn and compared


def least_for_lengths() -> float:
    rows_used = 36.9
    add_to_cost = 2 * 6
    settle_ties = TOWERS_A_PLANE / 2**12 * 60  # one scalar Philox for each
    plane = PHILOX + rows_used * (SIDE_NUMBER + add_to_cost + settle_ties)
    return plane / TOWERS_A_PLANE / OPERATIONS_A_CYCLE


def least_for_densities() -> float:
    moves, rows_drawn, playable_rows = 61.6, 37.2, 26.9
    draw = 16 * SFC64_STEP
    multiply = 16 * 6  # unpack, both halves of the product, two for the doubt, and pack
    transpose, find_rank, keep_counts = 66, 53, 45
    scan_row = 3 + 7 + 4  # is it of the kind, count down, and take its block
    tally_row = (7 + 2 * (4 * 5 + 3 * 7)) / 7  # for both kinds, 4 adders and 3 counts to 7 planes
    pick = draw + multiply + transpose + find_rank + keep_counts
    move = pick + playable_rows * (scan_row + tally_row)
    plane = 2 * PHILOX + rows_drawn * SIDE_NUMBER + moves * move
    return plane / TOWERS_A_PLANE / OPERATIONS_A_CYCLE


def least_for_falls(turns: float, rows: float, player: str, uneven: bool) -> float:
    """`turns` counts the one in which a tower falls, and `rows` is the mean height at a turn."""
    word, rest_row = 14, 45
    pair = 2 * word + 56  # of normal variates
    start = PHILOX + (3 * 18 - 1) * pair + 18 * 6
    turn = 4 * word + (3 + 1 / 3) * pair
    turn += 20 + 26 * rows + 15  # the screen's slack, its rows, and laying the block
    if uneven:
        start += PHILOX + 18 * (2 * pair + rest_row)
        turn += 6 * rows + (1 + 1 / 3) * rest_row  # leans, and rows that change
    playable = rows - 2
    if player == "careful":
        survey, bound, one_trial, three_slots, list_row = 30, 17, 19, 18, 3
        loose_blocks, bound_block = 11, 25
        turn += (survey + bound + one_trial) * rows + 2 / 3 * (survey + three_slots) * rows
        turn += list_row * playable + loose_blocks * bound_block
    else:
        turn += 34 + 4 * playable  # the kind and the rank, and the scan for that row
    if player == "feeling":
        turn += 20 + 3 * playable
    return (start + turns * turn) / TOWERS_A_VECTOR / OPERATIONS_A_CYCLE


def limits() -> list[Limit]:
    def limit(job: Job, least_cycles: float) -> Limit:
        return Limit(job.name, job.keys, "tower", job.items, least_cycles)

    return [
        limit(
            towers("`jenga.random`, 18 layers, `row_density`", 100_000_000, 18, DENSITY),
            least_for_densities(),
        ),
        limit(
            towers("`jenga.random`, 18 layers, lengths alone", 1_500_000_000, 18),
            least_for_lengths(),
        ),
        limit(
            falling_towers("`jenga.physical`, 18 layers", 2_500_000, 1),
            least_for_falls(54.2, 28.0, "random", uneven=False),
        ),
        limit(uneven_towers(1_600_000, "random"), least_for_falls(53.8, 28.0, "random", True)),
        limit(uneven_towers(1_600_000, "feeling"), least_for_falls(50.9, 27.2, "feeling", True)),
        limit(uneven_towers(400_000, "careful"), least_for_falls(51.8, 27.3, "careful", True)),
    ]


def random_step(
    label: str, moves: float, layers: int, keys: str = "", side_chance: float = 2 / 3
) -> Step:
    """About that many moves, by the mean length in docs/methods/jenga.md."""
    s = side_chance
    turns = (1 + s) / (2 - s) * (3 * (layers - 1) - (3 - s) / (2 - s))
    count = round(moves / turns)
    return Step(
        label, f"study = 'jenga.random'; layers = {layers}; towers = {count}; {keys}", count * turns
    )


def random_ladders() -> list[Ladder]:
    def by_weight(layers: int, moves: float) -> list[Step]:
        """Whole weights, then small ratios, and then any other."""
        steps = [
            random_step(policy, moves, layers, f"{DENSITY}; policy = '{policy}'")
            for policy in ("row", "block")
        ]
        for side, of in ((1, 1), (2, 3), (67, 100)):
            keys = f"{DENSITY}; policy = 'remaining'; side_chance = '{side}/{of}'"
            steps.append(random_step(f"remaining at {side}/{of}", moves, layers, keys, side / of))
        return steps

    def points_of(count: int) -> Step:
        keys = f"study = 'jenga.random'; layers = 6; towers = {count}; {DENSITY}"
        return Step(str(count), keys + "; seed = { from = 1, to = 4000 }", 4000 * count * 16.6)

    heights = {2: 4e7, 3: 1e8, 6: 2e8, 22: 2e8, 23: 2e8, 50: 1e8, 86: 6e7, 87: 6e7}
    heights |= {150: 5e7, 300: 4e7}
    return [
        Ladder(
            "`jenga.random`, a move, by layers, with `row_density`",
            [random_step(str(layers), moves, layers, DENSITY) for layers, moves in heights.items()],
        ),
        Ladder(
            "`jenga.random`, a move, by layers, lengths alone",
            [random_step("2", 2e8, 2), random_step("3", 8e8, 3)]
            + [random_step(str(layers), 3e9, layers) for layers in (6, 22, 23, 1000, 10_000)],
        ),
        Ladder("`jenga.random`, a move, by policy, 18 layers", by_weight(18, 1.5e8)),
        Ladder("`jenga.random`, a move, by policy, 100 layers", by_weight(100, 6e7)),
        Ladder(
            "`jenga.random`, a move, by side chance, with `row_density`",
            [
                random_step(str(chance), 1.5e8, 18, f"{DENSITY}; side_chance = {chance}", chance)
                for chance in (0, 0.001, 0.5, 0.999, 1)
            ],
        ),
        Ladder(
            "`jenga.random`, a move, by rules, 86 layers",
            [
                random_step(rules, 6e7, 86, f"{DENSITY}; rules = '{rules}'")
                for rules in ("official", "open")
            ],
        ),
        Ladder(
            "`jenga.random`, a move, by towers a point, with `row_density`",
            [points_of(count) for count in (256, 257, 512, 1024, 1792, 1793)],
        ),
        Ladder(
            "`jenga.random`, a move, by what is stored",
            [
                random_step("nothing", 3e9, 18),
                random_step("turns", 6e8, 18, "store = ['turns']"),
                random_step("row_density", 2e8, 18, DENSITY),
                random_step("both", 2e8, 18, "store = ['turns', 'row_density']"),
            ],
        ),
    ]


def solved_ladders() -> list[Ladder]:
    """These studies have one method each. Chances near the least double could slow them."""

    def densities(label: str, layers: int, keys: str = "") -> Step:
        return Step(
            label, f"study = 'jenga.exact'; layers = {layers}; {DENSITY}; {keys}", layers**4
        )

    def lengths(least: int, most: int) -> Step:
        keys = f"study = 'jenga.exact'; layers = {{ from = {least}, to = {most} }}"
        return Step(str(most), keys, sum(layers**2 for layers in range(least, most + 1)))

    def fairness(label: str, layers: int, rate: float) -> Step:
        rates = f"random_move_first = {rate}; random_move_second = {rate}"
        return Step(label, f"study = 'jenga.fairness'; layers = {layers}; {rates}", 3 * layers**2)

    return [
        Ladder(
            "`jenga.exact`, lengths, by layers, over their square",
            [lengths(800, 1000), lengths(2980, 3000), lengths(9997, 10_000)],
        ),
        Ladder(
            "`jenga.exact`, densities, by layers, over their fourth power",
            [densities(str(layers), layers) for layers in (70, 85, 100)],
        ),
        Ladder(
            "`jenga.exact`, densities, by side chance",
            [densities(str(s), 90, f"side_chance = {s}") for s in (0, 1e-9, 0.001, 0.5, 0.999, 1)],
        ),
        Ladder(
            "`jenga.fairness`, a position, by the rate of random moves",
            [fairness(str(rate), 2500, rate) for rate in (0, 1e-18, 0.001, 0.5, 1)],
        ),
    ]


def physical_step(
    label: object, count: int, turns: float, layers: int = 18, **keys: object
) -> Step:
    """An item is a row at a turn, and building a tower counts as one turn more.

    `turns` is roughly the mean number that its towers begin.
    """
    usual = {"placement_sd_mm": 1, "drag_sd_mm": 1, "tremor_sd_deg": 0.5}
    text = "; ".join(f"{key} = {value!r}" for key, value in (usual | keys).items())
    return Step(
        str(label),
        f"study = 'jenga.physical'; layers = {layers}; towers = {count}; {text}",
        count * (turns + 1) * (layers + turns / 6),
    )


def physical_ladders() -> list[Ladder]:
    def noise(mm: float, tremor: float = 0.5) -> dict[str, Any]:
        return {"placement_sd_mm": mm, "drag_sd_mm": mm, "tremor_sd_deg": tremor}

    def players(first: str, second: str, thickness: float = 0.17) -> dict[str, Any]:
        return {"first_player": first, "second_player": second, "thickness_sd_mm": thickness}

    careful = players("careful", "careful")
    steady = players("careful", "careful", 0.017) | noise(0.1, 0.05) | {"clearance_mm": 0.005}
    pairs = [("random", "random"), ("feeling", "feeling"), ("feeling", "careful"), ("careful",) * 2]
    # Each list has an axis's value, the towers, and their turns.
    heights = [(2, 2_000_000, 1.7), (3, 1_000_000, 5.3), (6, 400_000, 17), (18, 80_000, 62)]
    heights += [(39, 20_000, 140), (40, 20_000, 144), (200, 1000, 744)]
    noises = [(0, 80_000, 62), (2, 100_000, 29), (4, 150_000, 11), (7, 200_000, 4.8)]
    noises += [(10, 200_000, 2.2), (20, 200_000, 1)]
    tremors = [
        (0, 80_000, 60),
        (1, 80_000, 37),
        (2, 150_000, 16),
        (5, 300_000, 5),
        (20, 500_000, 1),
    ]
    masses = [(0, 80_000, 54), (0.3, 80_000, 54), (1, 80_000, 46), (1000, 80_000, 25)]
    thicknesses = [(0, 80_000, 54), (0.0001, 60_000, 54), (0.5, 60_000, 36), (2, 100_000, 8)]
    careful_heights = [(6, 60_000, 13), (18, 10_000, 49), (25, 5000, 70), (40, 1500, 115)]
    careful_heights += [(55, 900, 162), (57, 900, 168)]
    careful_noises = [
        (0, 12_000, 50),
        (4, 20_000, 28),
        (7, 20_000, 17),
        (10, 8000, 8),
        (20, 12_000, 1),
    ]
    careful_thicknesses = [(0, 6000, 46), (0.05, 6000, 57), (0.17, 12_000, 52), (2, 12_000, 32)]
    ladders = {
        "layers": [physical_step(x, n, t, x, **noise(0.02, 0.01)) for x, n, t in heights],
        "noise": [physical_step(x, n, t, **noise(x)) for x, n, t in noises],
        "tremor": [physical_step(x, n, t, tremor_sd_deg=x) for x, n, t in tremors],
        "`mass_sd`": [physical_step(x, n, t, mass_sd=x) for x, n, t in masses],
        "thickness": [physical_step(x, n, t, thickness_sd_mm=x) for x, n, t in thicknesses],
        "players": [physical_step("/".join(pair), 25_000, 52, **players(*pair)) for pair in pairs],
        "layers, `careful`": [physical_step(x, n, t, x, **steady) for x, n, t in careful_heights],
        "noise, `careful`": [
            physical_step(x, n, t, **careful, **noise(x)) for x, n, t in careful_noises
        ],
        "thickness, `careful`": [
            physical_step(x, n, t, **players("careful", "careful", x))
            for x, n, t in careful_thicknesses
        ],
    }
    return [
        Ladder(f"`jenga.physical`, a row at a turn, by {axis}", steps)
        for axis, steps in ladders.items()
    ]


def ladders() -> list[Ladder]:
    return random_ladders() + solved_ladders() + physical_ladders()
