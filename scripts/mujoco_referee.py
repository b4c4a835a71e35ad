#!/usr/bin/env python3
"""Have the MuJoCo physics engine judge the towers of a jenga.physical sweep.

Each position comes from `parlour jenga replay --json`. Its blocks, with their true thicknesses, are
stacked in level rows and let go as separate bodies, so MuJoCo is told nothing of how they rest.
Starting towers show which blocks are loose and how far the top leans, and last positions whether
a tower stands. Needs a Python that has the mujoco package.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco  # type: ignore[import-not-found, import-untyped, unused-ignore]

Position = dict[str, Any]
Block = dict[str, Any]

BLOCK_KG = 0.01927
GRAVITY = 9.81
LEAST_MARGIN_MM = 1.0
FALLEN_METRES = 0.02  # how far a block must drop; settling lowers it by a few mm
RESTING_METRES = 5e-5  # how far a block at rest may move between two looks
LOOK_SECONDS = 0.2
MOST_SECONDS = 4.0
ROCKED_DEGREES = 0.2  # well above the jitter of a row that rests as Parlour has it
NEAR_CLEARANCE_MM = 0.02

# MuJoCo's contacts are soft, and with its defaults they shake sound towers down. Stiff and damped
# contacts, rows that already touch, extra rotational inertia and a drag on all motion stop that.
# Inertia and drag change how fast a tower settles or falls, not where it can rest.
STEP_SECONDS = 0.002
CONTACT = 'solimp="0.9999 0.9999 0.001" friction="1"'
ROW_OVERLAP_METRES = 1e-6
INERTIA = 1e-3
DRAG_PER_SECOND = 8.0
# Level rows gain speed as they sink onto their slopes. This much drag at first takes that away.
GENTLE_DRAG_PER_SECOND = 60.0
GENTLE_SECONDS = 1.5


@dataclass(frozen=True)
class Outcome:
    fell: bool
    leans: list[list[float]]  # of each row towards x and y, in degrees
    gaps: list[float]  # over each block, in mm


def block_xml(block: Block, floor: float) -> str:
    half_height = block["thickness"] / 2000
    is_even = block["row"] % 2 == 0
    half_sizes = "0.0375 0.0125" if is_even else "0.0125 0.0375"
    # Even rows touch only odd ones, and the table counts as odd: neighbours in a row pass no force.
    kind, touches = (1, 2) if is_even else (2, 1)
    return f"""
      <body pos="{block["x"] / 1000} {block["y"] / 1000} {floor + half_height}">
        <freejoint/>
        <inertial pos="0 0 0" mass="{block["mass"] * BLOCK_KG}"
                  diaginertia="{INERTIA} {INERTIA} {INERTIA}"/>
        <geom type="box" size="{half_sizes} {half_height}"
              contype="{kind}" conaffinity="{touches}"/>
      </body>"""


def rows_of(blocks: list[Block]) -> list[list[int]]:
    """The numbers of each row's blocks."""
    rows: list[list[int]] = [[] for _ in range(blocks[-1]["row"] + 1)]
    for number, block in enumerate(blocks):
        rows[block["row"]].append(number)
    return rows


def scene_xml(blocks: list[Block], tilt: list[float], step: float) -> str:
    bodies, floor = [], 0.0
    for row in rows_of(blocks):
        floor -= ROW_OVERLAP_METRES
        bodies += [block_xml(blocks[number], floor) for number in row]
        floor += max(blocks[number]["thickness"] for number in row) / 1000
    sideways = [GRAVITY * math.radians(angle) for angle in tilt]
    return f"""
      <mujoco>
        <option timestep="{step}" gravity="{sideways[0]} {sideways[1]} {-GRAVITY}"/>
        <default><geom solref="{2 * step} 2" {CONTACT}/></default>
        <worldbody>
          <geom type="plane" size="1 1 1" contype="2" conaffinity="1"/>
          {"".join(bodies)}
        </worldbody>
      </mujoco>"""


def let_go(
    blocks: list[Block], tilt: list[float], step: float = STEP_SECONDS, gently: bool = False
) -> Outcome:
    """Runs until the tower has fallen or come to rest. Body and geom 0 are the table's."""
    model = mujoco.MjModel.from_xml_string(scene_xml(blocks, tilt, step))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    heights = data.xpos[:, 2].copy()
    for _ in range(round(GENTLE_SECONDS / step) if gently else 0):
        mujoco.mj_step(model, data)
        data.qvel *= 1 - GENTLE_DRAG_PER_SECOND * step
    for _ in range(round(MOST_SECONDS / LOOK_SECONDS)):
        before = data.xpos.copy()
        for _ in range(round(LOOK_SECONDS / step)):
            mujoco.mj_step(model, data)
            data.qvel *= 1 - DRAG_PER_SECOND * step
            if (heights - data.xpos[:, 2]).max() > FALLEN_METRES:
                return Outcome(True, [], [])
        if abs(data.xpos - before).max() < RESTING_METRES:
            break

    def lean(row: list[int], axis: int) -> float:
        upward = statistics.fmean(data.xmat[number + 1][3 * axis + 2] for number in row)
        return math.degrees(math.asin(upward))

    def gap(number: int, above: list[int]) -> float:
        pairs = ((number + 1, upper + 1) for upper in above)
        metres = (mujoco.mj_geomDistance(model, data, *pair, 0.01, None) for pair in pairs)
        return 1000 * float(min(metres, default=0))

    rows = rows_of(blocks)
    gaps = [gap(n, above) for row, above in zip(rows, [*rows[1:], []], strict=True) for n in row]
    return Outcome(False, [[lean(row, 0), lean(row, 1)] for row in rows], gaps)


def rocked_rows(position: Position, outcome: Outcome) -> set[int]:
    """The rows on which MuJoCo's next row lies at another slope than Parlour's."""
    errors = [
        (theirs[0] - ours[0], theirs[1] - ours[1])
        for theirs, ours in zip(outcome.leans, position["lean"], strict=True)
    ]
    rows = range(len(errors) - 1)
    return {row for row in rows if math.dist(errors[row], errors[row + 1]) > ROCKED_DEGREES}


def replay(options: argparse.Namespace, tower: int) -> Position:
    command = [options.parlour, "jenga", "replay", options.file, options.sweep, "--json"]
    command += [word for at in options.at for word in ("--at", at)]
    done = subprocess.run([*command, "--tower", str(tower)], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    position: Position = json.loads(done.stdout)
    return position


def judge_starts(options: argparse.Namespace) -> None:
    verdicts: Counter[str] = Counter()
    leans, errors = [], []
    for tower in range(options.starts):
        game = replay(options, tower)
        start = game["start"]
        outcome = let_go(start["blocks"], [0, 0], STEP_SECONDS / 2)  # gaps need stiff contacts
        if outcome.fell:
            print(f"tower {tower} falls in MuJoCo before its first turn")
            continue
        rocked = rocked_rows(start, outcome)
        leans.append(math.hypot(*start["lean"][-1]))
        errors.append(math.dist(outcome.leans[-1], start["lean"][-1]))
        if rocked:
            print(f"tower {tower}: rows {sorted(rocked)} rock; the top is {errors[-1]:.2f} deg off")
        for block, gap in zip(start["blocks"][:-3], outcome.gaps, strict=False):
            if (gap >= game["clearance"]) == block["loose"]:
                verdicts[
                    "agree that it is loose" if block["loose"] else "agree that it is not"
                ] += 1
            elif block["row"] in rocked:
                verdicts["differ, in a row that rocks"] += 1
            elif abs(gap - game["clearance"]) < NEAR_CLEARANCE_MM:
                verdicts[f"differ, at a gap within {NEAR_CLEARANCE_MM} mm of the clearance"] += 1
            else:
                verdicts["differ otherwise"] += 1
                print(f"tower {tower}, row {block['row']}, slot {block['slot']}: gap {gap:.3f} mm")
    for verdict, count in sorted(verdicts.items()):
        print(f"{count} blocks: the two {verdict}")
    if leans:
        print(
            f"The top of {len(leans)} towers leans by {statistics.median(leans):.3f} degrees "
            f"in the median; MuJoCo differs by {statistics.median(errors):.3f}, "
            f"and at most by {max(errors):.3f}"
        )


def clear_positions(options: argparse.Namespace) -> Iterator[tuple[int, Position]]:
    """Yield the first towers that are clear of the limit, half of them fallen."""
    wanted = {True: options.positions // 2, False: (options.positions + 1) // 2}
    for tower in range(100 * options.positions):
        position = replay(options, tower)
        if abs(position["margin"]) >= LEAST_MARGIN_MM and wanted[position["fell"]] > 0:
            wanted[position["fell"]] -= 1
            yield tower, position
            if not any(wanted.values()):
                return
    sys.exit("too few towers fall, or too few stand; pick another point with --at")


def judge_endings(options: argparse.Namespace) -> int:
    """Gives the number of disagreements that no second try resolves."""
    agreed: dict[bool, list[bool]] = {True: [], False: []}
    unresolved = 0
    for tower, position in clear_positions(options):
        fell, blocks, tilt = position["fell"], position["blocks"], position["tilt"]
        agreed[fell].append(let_go(blocks, tilt).fell == fell)
        if agreed[fell][-1]:
            continue
        if let_go(blocks, tilt, STEP_SECONDS / 2).fell == fell:
            cure = "but not with half the step and stiffer contacts"
        elif let_go(blocks, tilt, gently=True).fell == fell:
            cure = "but not if the rows settle gently"
        else:
            cure = "also with stiffer contacts, and if the rows settle gently"
            unresolved += 1
        margin = position["margin"]
        print(f"tower {tower}, with a margin of {margin:.2f} mm: MuJoCo disagrees, {cure}")
    for fell, name in ((True, "fallen"), (False, "standing")):
        print(
            f"MuJoCo {mujoco.__version__} agrees on {sum(agreed[fell])} "
            f"of {len(agreed[fell])} {name} positions"
        )
    return unresolved


def main() -> int:
    build = os.environ.get("PARLOUR_BUILD") or Path(__file__).resolve().parents[1] / "build-release"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a result file")
    parser.add_argument("sweep", help="its sweep of jenga.physical")
    parser.add_argument("--at", action="append", default=[], metavar="AXIS=VALUE")
    parser.add_argument("--starts", type=int, default=50, help="how many starting towers to judge")
    parser.add_argument("--positions", type=int, default=100, help="how many last positions")
    parser.add_argument("--parlour", default=str(Path(build, "parlour")), help="the program")
    options = parser.parse_args()
    if min(options.starts, options.positions) < 0:
        parser.error("--starts and --positions must be at least 0")
    if not shutil.which(options.parlour):
        parser.error(
            f"there is no program at {options.parlour}; build it with scripts/run, "
            "or name its folder in PARLOUR_BUILD, or the program with --parlour"
        )

    judge_starts(options)
    return 1 if options.positions > 0 and judge_endings(options) > 0 else 0


if __name__ == "__main__":
    sys.exit(main())
