"""Users' own studies, built outside the checkout against an installation, as the manual says."""

import json
import os
import shutil
import signal
import subprocess

import h5py
import numpy as np
import parlour as package
import pytest
from conftest import PROGRAM, ROOT, Parlour, wait_for_line, wait_until

pytestmark = pytest.mark.slow
EXAMPLES = ["two-multipliers", "all-in", "own-moves"]

ODD = """
#include <parlour/study.hpp>
#include <unistd.h>
#include <cstdlib>
#include <stdexcept>
#include "rules.hpp"

int bonus();

void parlour::user::declare(Catalog& catalog) {
  auto study = catalog.exact("odd", "Sleeps or fails");
  const auto n = study.axis(NAME, "a number", Whole{});
  const auto score = study.whole("score", "its score");
  const auto note = study.text("note", "a note");
  study.solve([=](Point& point) {
    if (point[n] == 13 && std::getenv("FAIL")) throw std::runtime_error("unlucky");
    while (point[n] == 900 && std::getenv("HANG")) point.poll();
    if (std::getenv("SLOW")) usleep(100'000);
    point.set(score, FACTOR * point[n] + bonus() + (std::getenv("CHEAT") ? 1 : 0));
    point.set(note, point[n] % 2 == 0 ? "=even" : "");
  });
}
"""
FILES = {
    "study.cpp": ODD,
    "rules.hpp": '// caf\xe9\n#define NAME "n"\n',
    "more rules/bonus.cpp": "int bonus() { return 0; }\n",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.21)
project(odd CXX)
find_package(Parlour REQUIRED)
parlour_add_program(odd study.cpp)
add_library(more "more rules/bonus.cpp")
target_link_libraries(odd PRIVATE more)
target_compile_definitions(odd PRIVATE FACTOR=2)
""",
}


def cmake(*words):
    done = subprocess.run(["cmake", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "a prefix"
    cmake("--install", PROGRAM.parent, "--prefix", folder)
    return folder


def build(folder, prefix):
    cmake("-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake("--build", folder / "build")


@pytest.fixture(scope="module")
def programs(prefix):
    for name in EXAMPLES:
        shutil.copytree(prefix / "share/parlour/examples" / name, prefix.parent / name)
    for name, text in FILES.items():
        (prefix.parent / "odd" / name).parent.mkdir(exist_ok=True)
        (prefix.parent / "odd" / name).write_text(text, encoding="latin-1")
    for name in [*EXAMPLES, "odd"]:
        build(prefix.parent / name, prefix)
    return {name: prefix.parent / name / "build" / name for name in [*EXAMPLES, "odd"]}


@pytest.fixture
def own(parlour, programs, monkeypatch):
    """Chooses the program, for the command and for Python."""

    def use(name):
        monkeypatch.setenv("PARLOUR", str(programs[name]))
        parlour.program = programs[name]
        return parlour

    return use


def odd_config(parlour, last=1000, axis="n"):
    return parlour.write("odd.toml", f"[sweep.s]\nstudy = 'odd'\n{axis} = {{from=1, to={last}}}")


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_short_and_any_program_reads_its_result(own, name, monkeypatch):
    code = (ROOT / "examples" / name / "study.cpp").read_text()
    lines = [line.strip() for line in code.splitlines()]
    assert sum(bool(line) and not line.startswith("//") for line in lines) <= 50
    program = own(name)
    config = ROOT / "examples" / name / f"{name}.toml"
    assert "was not written" in program("run", config, "--dry-run").stdout
    program("run", config, "-o", "out.h5")
    assert program("verify", "out.h5").stdout.endswith("passed every check\n")

    plain = Parlour(program.folder)
    assert "could do no more" in plain("verify", "out.h5").stdout
    assert f"command: {name} run" in plain("info", "out.h5").stdout
    assert code in plain("info", "out.h5", "--sources").stdout
    (sweep,) = plain.digests("out.h5")
    assert plain("export", "out.h5", sweep).stdout == program("export", "out.h5", sweep).stdout
    monkeypatch.setenv("PARLOUR", str(PROGRAM))
    assert code in package.open(program.folder / "out.h5").attrs["study_sources"]
    subprocess.run([ROOT / "scripts/plot", "out.h5"], cwd=program.folder, check=True)
    assert f"out-{sweep}.png" in program.files()


def test_a_study_written_for_a_release_keeps_its_values_and_its_saved_work(parlour, prefix):
    shutil.copytree(ROOT / "tests/release/1.2.0/own", parlour.folder, dirs_exist_ok=True)
    build(parlour.folder, prefix)
    parlour.program = parlour.folder / "build/own"
    assert "blocks computed again" in parlour("verify", "own.h5").stdout
    parlour("run", "own.toml", "--shard", "0/2", "-o", "new.part")
    parlour("merge", "-o", "merged.h5", "new.part", "own-1-of-2.part")
    assert parlour.digests("merged.h5") == parlour.digests("own.h5")


def test_unequal_multipliers_follow_the_rules(own):
    def fate(a, total, factors):
        seen = set()
        while 0 < a < total and a not in seen:
            seen.add(a)
            a = a * factors[0] if 2 * a <= total else total - (total - a) * factors[1]
        return "cycle" if a in seen else "cleared" if a in (0, total) else "bust"

    own("two-multipliers")
    outcomes, totals = ["cleared", "bust", "cycle"], [*range(2, 60), 1000, 1001]
    data = package.sweep("cribbage.unequal", multiplier_a=[2, 3], multiplier_b=[2, 3], total=totals)
    for a, b, total in data.cleared.to_series().index:
        fates = [fate(start, total, (a, b)) for start in range(1, total)]
        point = data.sel(multiplier_a=a, multiplier_b=b, total=total)
        assert [point[name] for name in outcomes] == [fates.count(name) for name in outcomes]
    assert data[outcomes].to_array().values[:, 0, 1, -2].tolist() == [5, 980, 14]
    assert data[outcomes].to_array().values[:, 1, 0, -1].tolist() == [0, 961, 39]
    census = package.sweep("cribbage.census", multiplier=3, total=totals)
    assert (census.bust.values.ravel() == data.bust.values[1, 1]).all()
    assert "cribbage.unequal" in data.attrs["study_sources"]


# Angel and Holmes's game; see arXiv 2410.15329.
def test_all_in_has_the_published_chances(own):
    own("all-in")
    rows = {"a": [1, 2, 3], "b": [2, 1, 1], "c": [3, 3, 2]}
    data = package.sweep("cribbage.all_in", points=rows, plays=2e6, seed=1)
    chances = np.array([113 / 217, 69 / 217, 5 / 31])
    assert data.a_out_chance.values.ravel() == pytest.approx(chances, abs=0.0013)
    assert (abs(data.mean_games - 12 / 7) < 4 * data.mean_games_stderr).all()
    assert (data.games_histogram.sum("game") == 2e6).all()
    # If the poorer always loses, the first game is the last, and A is in two of the three pairs.
    harsh = package.sweep("cribbage.all_in", a=1, b=2, c=3, poorer_win_chance=0, plays=1e6)
    assert harsh.mean_games.item() == 1
    assert harsh.a_out_chance.item() == pytest.approx(2 / 3, abs=0.002)


def test_own_moves_follow_the_rules(own):
    own("own-moves")
    data = package.sweep("take.partizan", first_moves=[[1, 2]], second_moves=[[1, 3]], piles=99)
    assert np.flatnonzero(data.first_wins_starting.values == 0).tolist() == [0]
    assert np.flatnonzero(data.second_wins_starting.values).tolist() == [1, 3]
    alike = package.sweep("take.partizan", first_moves=[[2, 5]], second_moves=[[2, 5]], piles=99)
    take = package.sweep("take.piles", moves=[[2, 5]], pile=range(99))
    assert (
        alike.second_wins_starting.values.ravel() == take.first_player_wins.values.ravel()
    ).all()


def test_a_sampled_study_has_seeds_precisions_and_common_numbers(own):
    own("all-in")
    keys = {"a": 1, "b": 2, "c": 3}
    for judged in "a_out_chance", "mean_games":
        found = package.sweep(
            "cribbage.all_in", **keys, plays=1e12, precision=0.01, precision_of=judged
        )
        assert found.precision_met.item() == 1
        assert 1e4 < found.samples.item() < 1e5
        fixed = package.sweep("cribbage.all_in", **keys, plays=found.samples.item())
        assert fixed[judged].item() == found[judged].item()
    seeds = package.sweep("cribbage.all_in", **keys, plays=1e4, seed=[0, 1])
    assert len(set(seeds.mean_games.values.ravel())) == 2
    doubled = {"a": [1, 2], "b": [2, 4], "c": [3, 6]}
    common = package.sweep("cribbage.all_in", points=doubled, plays=1e4, common_random_numbers=True)
    assert len(set(common.mean_games.values.ravel())) == 1


def test_one_digest_through_any_history(own, mpirun):
    program, config = own("all-in"), ROOT / "examples/all-in/all-in.toml"
    program("run", config, "-o", "whole.h5")
    program("run", config, "-o", "ranks.h5", launcher=mpirun(2))
    for shard in range(3):
        program("run", config, "--shard", f"{shard}/3", "-o", f"part{shard}")
    program("snapshot", "part0", "part1", "-o", "look.h5")
    program("merge", "part0", "part1", "part2", "-o", "merged.h5")
    program("run", config, "-o", "grown.h5", "--reuse", "look.h5")
    for name in "ranks.h5", "merged.h5", "grown.h5":
        assert program.digests(name) == program.digests("whole.h5")
    plain = Parlour(program.folder)
    assert "snapshot" in plain("info", "look.h5").stdout
    assert "this program lacks" in plain("merge", "part0", "-o", "no.h5", status=2).stderr
    job = subprocess.check_output(
        [ROOT / "scripts/submit", config, "-o", "big.h5", "--print"], cwd=program.folder, text=True
    )
    assert str(program.program) in job


def test_an_exception_names_its_point_and_loses_no_finished_block(own):
    program = own("odd")
    config = odd_config(program)
    failed = program("run", config, "--threads", 1, status=1, env={**os.environ, "FAIL": "1"})
    assert "odd at n=13: unlucky" in failed.stderr
    assert program.blocks_saved("odd.h5.partial") == 1
    program("run", config)
    assert '2,4,"\'=even"' in program("export", "odd.h5", "s").stdout
    cheating = program("verify", "odd.h5", status=3, env={**os.environ, "CHEAT": "1"})
    assert "comes out otherwise" in cheating.stdout


def test_a_function_that_polls_can_be_stopped(own, monkeypatch):
    program = own("odd")
    monkeypatch.setenv("HANG", "1")
    run = program.start("run", odd_config(program))
    wait_for_line(run, "^computing")
    wait_until(lambda: program.blocks_saved("odd.h5.partial") > 0, run)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 75


def test_slow_calls_are_saved_within_their_block(own, monkeypatch):
    program = own("odd")
    config = odd_config(program, 1_000_000)  # a block of it sleeps for three minutes
    monkeypatch.setenv("SLOW", "1")
    program.run_out_of_time("run", config)
    assert list((program.folder / "odd.h5.partial").glob("*.checkpoint"))
    monkeypatch.delenv("SLOW")
    program("run", config)
    program("run", config, "-o", "fresh.h5")
    assert program.digests("odd.h5") == program.digests("fresh.h5")


def test_an_edit_never_mixes_old_work_with_new(parlour, programs, prefix):
    folder = parlour.folder / "odd"
    shutil.copytree(programs["odd"].parents[1], folder, ignore=shutil.ignore_patterns("build"))
    build(folder, prefix)
    parlour.program = programs["odd"]
    config = odd_config(parlour)
    parlour("run", config, "-o", "done.h5")
    parlour("run", config, "-o", "part", "--shard", "0/1")
    parlour("run", config, "-o", "begun.h5", status=1, env={**os.environ, "FAIL": "1"})
    parlour.program = folder / "build/odd"
    assert "finished already" in parlour("run", config, "-o", "done.h5").stderr
    assert "café" in parlour("info", "done.h5", "--sources").stdout

    def version():
        return json.loads(parlour("studies", "--json").stdout)["odd"]["model_version"]

    versions = {version()}
    for name, old, new in [
        ("more rules/bonus.cpp", b"0", b"1"),
        ("CMakeLists.txt", b"FACTOR=2", b"FACTOR=3"),
        ("rules.hpp", b'"n"', b'"m"'),
    ]:
        (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
        cmake("--build", folder / "build")
        versions.add(version())
    assert len(versions) == 4

    config, why = odd_config(parlour, axis="m"), "other sources of odd"
    for output in "done.h5", "begun.h5":
        assert why in parlour("run", config, "-o", output, status=2).stderr
    assert why in parlour("merge", "part", "-o", "merged.h5", status=2).stderr
    assert why in parlour("snapshot", "begun.h5", "-o", "look.h5", status=2).stderr
    assert why in parlour("run", config, "-o", "new.h5", "--reuse", "done.h5").stderr
    assert "could do no more" in parlour("verify", "done.h5").stdout
    with h5py.File(parlour.folder / "new.h5", "r+") as file:
        assert file["s/score"][0] == 4
        file.attrs["study_sources"] = "other code"
    assert "labels_digest" in parlour("verify", "new.h5", status=3).stdout
