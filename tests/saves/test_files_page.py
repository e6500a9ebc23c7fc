"""docs/files.md is true: its examples load and run, and it promises exactly the public API."""

import json
import re
import subprocess
import sys

import pytest

import rules
import saves
from rules.sheet import sheet
from saves import Campaign
from tests.saves.running import ROOT, hashmark

PAGE = (ROOT / "docs" / "files.md").read_text("utf-8")


def fenced(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


# Each TOML example begins with a comment that names its file.
EXAMPLES = {text.split()[1]: text for text in fenced("toml")}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "characters").mkdir()
    for name, text in EXAMPLES.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_the_examples_make_a_campaign_that_gives_the_json_shown(folder):
    ran = hashmark(folder, "do", "--json", "tamsin broadsword -2 dark =15")
    assert json.loads(ran.out) == json.loads(fenced("json")[0])
    campaign = Campaign.open(folder)
    assert campaign.state.characters.keys() == {"tamsin", "witch"}
    assert "DX 14 -2 seasick" in hashmark(folder, "do", "condition tamsin seasick", "tamsin dx").out


def test_every_key_of_a_sheet_and_of_the_json_is_described(folder):
    parts = ("Sheet", "SkillLine", "Trait", "Weapon", "Armour", "Custom", "StartingPoints")
    parts += ("Part", "Situation")
    keys = {name for part in parts for name in getattr(sheet, part).__struct_fields__}
    data = json.loads(hashmark(folder, "show", "--json").out)
    keys |= {*data, *data["characters"][0], *data["characters"][0]["derived"]}
    assert {name for name in keys if f"`{name}`" not in PAGE} == {"terms"}


@pytest.mark.parametrize(("depth", "told"), [(80, "unknown key"), (81, "recurs")])
def test_the_nesting_limit_is_as_stated(folder, depth, told):
    (folder / "campaign.toml").write_text(f"deep = {'[' * depth}{']' * depth}")
    assert told in hashmark(folder, "check").err


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(fenced("python")[0], {})
    assert Campaign.open("night").state.title == "The docks"


def test_the_public_names_are_these_and_each_is_described():
    assert saves.__all__ == ["Campaign", "Receipt", "create"]
    assert rules.__all__ == ["Refusal", "chance", "judge", "read_dice"]
    for package in (saves, rules):
        for name in package.__all__:
            assert getattr(package, name).__name__ == name
            assert f"`{package.__name__}.{name}" in PAGE
    assert not hasattr(rules, "no_such_name")


def test_one_small_module_does_not_import_the_rest():
    script = "import sys, rules.names; print(sorted(m for m in sys.modules if 'rules' in m))"
    told = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert told == "['rules', 'rules.names']\n"
