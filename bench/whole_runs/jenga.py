"""The Jenga jobs."""

from jobs import Job, Ladder, Limit, Peer


def towers(name: str, count: int, layers: int, keys: str = "") -> Job:
    density = "store = ['row_density']" in keys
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


def headlines(quick: bool) -> list[Job]:
    scale = 1 if quick else 20
    density = "store = ['row_density']"
    return [
        towers("`jenga.random`, 18 layers, `row_density`", 1_000_000 * scale, 18, density),
        towers("`jenga.random`, 18 layers, lengths alone", 4_000_000 * scale, 18),
        falling_towers("`jenga.physical`, 18 layers", 60_000 * scale, 1),
        uneven_towers(30_000 * scale, "random"),
        uneven_towers(30_000 * scale, "feeling"),
        uneven_towers(8000 * scale, "careful"),
    ]


def awkward_cases() -> list[Job]:
    density = "store = ['row_density']"
    return [
        towers("Jenga, policy `row`", 2_000_000, 18, f"{density}; policy = 'row'"),
        towers("Jenga, policy `remaining`", 2_000_000, 18, f"{density}; policy = 'remaining'"),
        towers("Jenga, side chance 0.37", 2_000_000, 18, f"{density}; side_chance = 0.37"),
        towers("the same, lengths alone", 5_000_000, 18, "side_chance = 0.37"),
        towers("Jenga, 3 layers", 30_000_000, 3, density),
        towers("Jenga, 87 layers", 600_000, 87, density),
        towers("Jenga, 100 layers", 600_000, 100, density),
        towers("Jenga, 300 layers", 60_000, 300, density),
        falling_towers("falling towers, with noise of 5 mm", 1_000_000, 5),
        Job(
            "Jenga, a million points of 100 towers",
            "study = 'jenga.random'; layers = 6; towers = 100; "
            "side_chance = { from = 1e-6, to = 1, step = 1e-6 }",
            1e8,
            Peer("jenga", "6 20000000 0", 2e7),
        ),
    ]


def limits() -> list[Limit]:
    return []


def ladders() -> list[Ladder]:
    return []
