"""The manual's commands, programs and configs do what it shows, and its links lead somewhere."""

import ctypes
import ctypes.util
import os
import re
import subprocess
import sys

import h5py
import pytest
from conftest import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("results/*.md")]
# These differ from run to run.
MEASURES = re.compile(r"(\d+ min )?[\d.]+ (s|kB|MB)\b|(?<= on ).* threads?$", re.M)
# Only a slow run logs these.
PROGRESS = re.compile(r"^\w+( \(\d+ of \d+\))?: +[\d.]+%(, .* left)?\n", re.M)


def name_of(path):
    return str(path.relative_to(ROOT))


def blocks_of(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def examples_of(page):
    """The blocks to run here. The conformance test and test_jenga.py run the two exceptions."""
    return [
        (language, text)
        for language, text in blocks_of(page)
        if language in ("console", "toml", "python", "cpp", "cmake")
        and (page.name, language) not in [("studies.md", "toml"), ("jenga.md", "python")]
    ]


def links_of(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)


def shell(parlour, command):
    path = f"{parlour.program.parent}:{os.environ['PATH']}"
    settings = {
        "CMAKE_PREFIX_PATH": str(parlour.program.parent),
        "MPLBACKEND": "agg",
        "PARLOUR": str(parlour.program),
        "PARLOUR_PYTHON": sys.executable,
        "PATH": path,
        "PYTHONPATH": str(ROOT / "python"),
    }
    return subprocess.check_output(
        command,
        shell=True,
        cwd=parlour.folder,
        env={**os.environ, **settings},
        stderr=subprocess.STDOUT,
        text=True,
    )


def check_transcript(parlour, transcript):
    """A line of three dots stands for any lines."""
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)
    assert steps
    for command, shown in steps:
        command = command.replace("scripts/run", "parlour run configs/demo.toml")
        printed = shell(parlour, command.replace("parlour-plot", "scripts/plot"))
        pattern = re.escape(MEASURES.sub("", shown)).replace(re.escape("...\n"), r"(.*\n)*")
        assert re.fullmatch(pattern, MEASURES.sub("", PROGRESS.sub("", printed))), printed


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=name_of)
def test_a_page_runs_as_shown(parlour, page):
    for folder in ("configs", "scripts", "results"):
        (parlour.folder / folder).symlink_to(ROOT / folder)
    if page.name == "format.md":
        parlour("run", "configs/demo.toml")
    for language, text in examples_of(page):
        if language == "console":
            check_transcript(parlour, text)
        elif page.name == "own-study.md" and language != "python":
            parlour.write(text.split()[1], text)  # the comment that opens it is its name
        elif language == "toml":
            named = re.match(r"# (\S+\.toml)\n", text)
            parlour("run", parlour.write(named[1] if named else "shown.toml", text), "--dry-run")
        else:
            printed = shell(parlour, f"{sys.executable} {parlour.write('shown.py', text)}")
            assert bool(printed) == ("print(" in text), printed


def test_the_format_page_defines_the_digest(parlour):
    parlour("run", ROOT / "configs/demo.toml", "--only", "towers", "--set=sweep.towers.towers=99")
    program = blocks_of(ROOT / "docs/format.md")[1][1]
    text = shell(parlour, f"{sys.executable} {parlour.write('shown.py', program)}").strip().encode()
    xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash") or "libxxhash.so.0").XXH3_64bits
    xxh3.restype = ctypes.c_uint64
    with h5py.File(parlour.folder / "demo.h5") as file:
        stored = file["towers/row_density"].attrs["digest"]
    assert f"{xxh3(text, ctypes.c_size_t(len(text))):016x}" == stored


@pytest.mark.slow
@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.toml")), ids=name_of)
def test_an_example_config_runs_and_verifies(parlour, config):
    parlour("run", config, "-o", "out.h5")
    assert "passed" in parlour("verify", "out.h5", "--samples", 1).stdout


def test_the_citation_names_this_version(parlour):
    version = parlour("--version").stdout.split()[1]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if links_of(page)], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
