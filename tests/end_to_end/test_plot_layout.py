"""Figures fit their printed width, and say only what is so."""

import itertools
from dataclasses import replace

import numpy as np
import parlour as package
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from parlour.plots.figures import figures_of
from parlour.plots.labels import labels_of_ticks, labels_of_values
from parlour.plots.result import open_result
from test_plot import SMALLEST, figures, make, panels, plot  # noqa: F401

pytestmark = pytest.mark.slow

LEVELS = np.linspace(0.2, 1.8, 7).tolist()
LONG_SETS = [list(range(first, 4000, 333)) for first in range(1001, 1008)]
THIRDS = '["7/3", "22/7", 2.0001234567, "1000001/300000"]'
PATH = (
    f"placement_sd_mm = {LEVELS}\ndrag_sd_mm = {LEVELS}\ntremor_sd_deg = 0.5\n"
    'together = ["placement_sd_mm", "drag_sd_mm"]\ntowers = 3000'
)
LONG_LABELS = [
    (
        "cribbage.map",
        f'multiplier = {THIRDS}\nrounding = "nearest"\na = {{from="2^61", to="2^61+9"}}\n'
        "b = {from=1e15, to=9e15, step=1e15}",
    ),
    ("cribbage.map", 'a = [1e17, 3, 5]\nb = [7, "2^60+1", 9]\ntogether = ["a", "b"]'),
    ("cribbage.census", 'multiplier = [2, 3]\ntotal = 123456789012\nstore = ["mean_period"]'),
    (
        "cribbage.random",
        f'multiplier = {THIRDS}\nrounding = ["up", "nearest", "down"]\n'
        'max_amount = [1234567, "2^62-1"]\nstarts = 200\nstore = ["mean_games"]',
    ),
    ("cribbage.survivors", "multiplier = [3, 4, 5]\nmax_total = 3e5"),
    (
        "cribbage.pouring",
        "multiplier = [2, 3, 4]\nplayers = [2, 3, 4]\ntotal = {from=4, to=130}\n"
        'store = ["games_histogram"]',
    ),
    ("jenga.random", f"layers = [3, 9, 12]\nside_chance = {LEVELS[:4]}\ntowers = 999"),
    ("jenga.exact", 'layers = 5\nrules = ["official", "open"]\nstore = ["row_density"]'),
    ("jenga.fairness", f"random_move_first = {LEVELS[:4]}\nrandom_move_second = [0, 1e-9, 1]"),
    ("jenga.physical", PATH + '\nstore = ["fall_turn_histogram"]'),
    ("take.piles", f"moves = {LONG_SETS}\npile = {{from=1e15, to=2e15, step=1e14}}"),
    ("take.fairness", f"moves = {LONG_SETS}\nrandom_move_first = [0.1, 0.2]\npile = [9, 5000]"),
    ("take.periods", f"moves = {LONG_SETS}\nmax_piles = 1e5"),
    (
        "take.census",
        'largest_move = {from=1, to=9}\nmove_count = [0, 2, 3]\nstore = ["period_table"]',
    ),
]


def drawn_texts(figure, monkeypatch):
    """Each text that the figure really draws, with its box."""
    found, draw = [], Text.draw

    def note(text, renderer):
        if text.get_visible() and text.get_text().strip():
            found.append((text.get_text(), text.get_fontsize(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", note)
        FigureCanvasAgg(figure).draw()
    return found


def check_layout(figure, monkeypatch, width):
    millimetres = 25.4 * figure.get_figwidth()
    assert millimetres == pytest.approx(width) if width else millimetres <= 180 + 1e-9
    texts = drawn_texts(figure, monkeypatch)
    assert len(texts) >= 4
    for words, size, box in texts:
        assert size >= 7 and "$" not in words.replace(r"\$", ""), words  # a formula has small type
        assert figure.bbox.count_contains(box.corners()) == 4, words
    for (first, _, box), (second, _, other) in itertools.combinations(texts, 2):
        assert not box.padded(-0.5).overlaps(other), (first, second)
    for panel in figure.axes:
        inside = {text.get_text() for text in panel.texts}
        for words, _, box in texts:
            assert words in inside or not box.overlaps(panel.bbox.padded(-1)), words
        assert panel.get_label() == "<colorbar>" or panel.bbox.width > 20 / 25.4 * figure.dpi


def check_file(path, monkeypatch, width=None):
    with open_result(path) as file:
        for sweep in file:
            for _, figure in figures_of(replace(sweep, width=width), file):
                check_layout(figure, monkeypatch, width)


def test_short_labels_have_room_in_every_study(make, monkeypatch):  # noqa: F811
    assert set(SMALLEST) == {study for study, _ in LONG_LABELS} == set(package.studies())
    sweeps = {
        f"s{i}": f'study = "{name}"\n{keys}' for i, (name, keys) in enumerate(SMALLEST.items())
    }
    check_file(make(**sweeps), monkeypatch)


@pytest.mark.parametrize(("study", "keys"), LONG_LABELS, ids=[study for study, _ in LONG_LABELS])
def test_long_labels_have_room_at_any_width(make, monkeypatch, study, keys):  # noqa: F811
    path = make(**{"a long name that costs $5 or $6 " + "W" * 60: f'study = "{study}"\n{keys}'})
    for width in None, 60:
        check_file(path, monkeypatch, width)


def test_the_command_takes_formats_and_a_width(make, plot, tmp_path):  # noqa: F811
    make(s='study = "jenga.exact"')
    assert plot("made.h5", "--format", "SVG, pdf", "--width", "127").stdout.split() == [
        "made-s.svg",
        "made-s.pdf",
    ]
    assert 'width="360pt"' in (tmp_path / "made-s.svg").read_text()
    assert "use pdf, png or svg" in plot("made.h5", "--format", "eps", status=2).stderr
    assert "in mm" in plot("made.h5", "--width", "7", status=2).stderr
    (figure,) = package.plot(package.open(tmp_path / "made.h5"), width=85)
    assert 25.4 * figure.get_figwidth() == pytest.approx(85)
    with pytest.raises(package.BadInput, match="in mm"):
        package.plot(package.open(tmp_path / "made.h5"), width="85mm")


def test_an_axis_has_one_form_and_few_digits():
    assert labels_of_values(LEVELS) == ["0.2", "0.47", "0.73", "1", "1.3", "1.5", "1.8"]
    assert labels_of_values([1 / 3, 0.5, 2.0]) == ["1/3", "1/2", "2"]
    assert labels_of_values([0.125, 2.0001]) == ["0.125", "2.0001"]
    assert labels_of_values([2.0001234567, 7 / 3], [2.0]) == ["2.0001", "2.3333"]
    assert labels_of_values([0.0, 1e-9, 0.25]) == ["0", "1e-9", "2.5e-1"]
    assert labels_of_ticks([0.001, 0.01, 1.0], False) == ["0.001", "0.01", "1"]
    assert labels_of_ticks([1e-6, 0.01, 1.0], False) == ["10⁻⁶", "10⁻²", "10⁰"]
    assert labels_of_ticks([1e-17, 0.1 + 0.2, 1.0], True) == ["0.0", "0.3", "1.0"]


def test_a_histogram_of_few_samples_hides_no_other(make):  # noqa: F811
    path = make(s=f'study = "jenga.physical"\n{PATH}')
    with open_result(path) as (sweep,):
        falls = sweep.pooled("fall_row_histogram", {"point": 7})
    assert falls[falls < 30].sum() > 0 and falls.max() > 1000
    rows = panels(path, "s")[2]
    assert len(rows.lines) == (falls >= 30).sum()
    assert "without those of n under 30" in rows.get_title().replace("\n", " ")


def labels_in(panel):
    return {text.get_text() for text in panel.texts}


def test_a_least_total_is_a_bound_where_totals_were_skipped(make):  # noqa: F811
    pouring = 'study = "cribbage.pouring"\ntotal = '
    path = make(
        some=pouring + "{ from = 100, to = 1000, step = 100 }",
        gap=pouring + str([*range(3, 12), 27]),
        every=pouring + "{ from = 3, to = 30 }",
    )
    some = labels_in(panels(path, "some")[0])
    assert some and all(label.startswith("≤") for label in some)
    assert labels_in(panels(path, "gap")[0]) == {"3", "6", "11", "≤ 27"}
    assert labels_in(panels(path, "every")[0]) == {"3", "6", "11", "15", "23", "27", "> 30"}


def test_a_count_of_some_piles_says_so(make):  # noqa: F811
    piles = 'study = "take.piles"\nstore = ["first_player_wins"]\npile = '
    path = make(
        every=piles + "{ from = 0, to = 999 }",
        strided=piles + "{ from = 0, to = 9999, step = 10 }",
        later=piles + "{ from = 500, to = 999 }",
    )
    for name in "every", "strided", "later":
        assert ("swept" in panels(path, name)[0].get_ylabel()) == (name != "every")


def test_an_undecided_value_of_a_linked_sweep_is_a_gap(make):  # noqa: F811
    keys = 'moves = [[1, 2], [5, 41, 58, 94, 99]]\nsequence = ["wins", "grundy"]\nmax_piles = 999'
    path = make(s=f'study = "take.periods"\n{keys}\ntogether = ["moves", "sequence"]')
    figure = figures(path, "s")[""]
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_ydata(), [3, np.nan])
    assert any("without the 1 that are -1 (undecided)" in text.get_text() for text in figure.texts)
