import json
import re


def study_names(parlour):
    names = re.findall(r"^(\w+\.\w+) ", parlour("studies").stdout, re.MULTILINE)
    assert {"cribbage.map", "jenga.random"} <= set(names)
    return names


def test_the_reference_page_has_a_section_for_each_study(parlour):
    page = parlour("studies", "--markdown").stdout
    assert re.findall(r"^## (.*)", page, re.MULTILINE) == study_names(parlour)


def test_a_study_shows_its_keys_limits_and_datasets(parlour):
    text = parlour("studies", "Cribbage.Map").stdout
    assert "multiplier: a number above 1; default 2" in text
    assert "to 2^62-1; required" in text
    assert "outcome: int8 [axes]; stored by default" in text
    assert "cycle: int64 [multiplier, rounding, a_bin, b_bin]; always stored" in text
    assert "1 cleared, 2 bust, 3 cycle, 4 undecided" in " ".join(text.split())


def test_every_printed_example_is_a_config(parlour, tmp_path):
    for name in study_names(parlour):
        example = parlour("studies", name).stdout.split("\nExample\n")[1]
        assert f'study = "{name}"' in example
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        parlour("run", "example.toml", "--dry-run")


def test_an_unknown_study_gets_the_nearest_name(parlour):
    assert 'did you mean "jenga.random"' in parlour("studies", "jenga.radnom", status=2).stderr


def test_json_gives_each_studys_parameters_and_datasets(parlour):
    studies = json.loads(parlour("studies", "--json").stdout)
    assert list(studies) == study_names(parlour)
    assert list(json.loads(parlour("studies", "take.piles", "--json").stdout)) == ["take.piles"]
    keys = studies["take.piles"]["parameters"]
    assert (keys["moves"]["kind"], keys["moves"]["default"]) == ("set", [1, 2])
    assert (keys["pile"]["required"], keys["pile"]["most"]) == (True, str(2**63 - 1))
    assert (keys["convention"]["role"], keys["max_piles"]["role"]) == ("axis", "setting")
    assert not studies["jenga.random"]["parameters"]["seed"]["required"]
    grundy = studies["take.piles"]["datasets"]["grundy"]
    assert (grundy["dimensions"], grundy["stored"]) == (["moves", "pile"], "by_default")
    parlour("studies", "--json", "--markdown", status=2)
