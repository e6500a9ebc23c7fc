"""The manual's tables are complete, and the figures in its prose are true."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rules
import saves
from rules.book.bodies import known_plans
from rules.book.criticals import Critical
from rules.book.qualities import QUALITIES
from rules.book.ruleset import RULESETS, ruleset
from rules.character import budget
from rules.sheet import sheet
from saves import Campaign
from tests.examples import fenced, page_text
from tests.rules.built import built, level
from tests.rules.shelved import shelve
from tests.saves.running import ROOT, hashmark


def missing(names, text):
    return {name for name in names if f"`{name}`" not in text}


def with_files_of(page, table):
    campaign = table("gurps4e", someone='name = "Someone"')
    for text in fenced(page_text(page), "toml"):
        shelve(campaign, text.split()[1].removesuffix(".toml"), text)
    return campaign


def test_every_key_of_a_sheet_is_described():
    parts = ("Sheet", "SkillLine", "Trait", "Weapon", "Armour", "Custom", "Part", "Situation")
    keys = {name for part in parts for name in getattr(sheet, part).__struct_fields__}
    assert missing(keys, page_text("sheet-files.md")) == {"terms"}
    assert not missing(sheet.StartingPoints.__struct_fields__, page_text("points.md"))


def test_every_key_of_a_spell_and_of_a_critical_is_described():
    keys = page_text("magic.md").partition("## A spell's keys")[2].partition("## Learning")[0]
    assert not missing(sheet.SPELL_KEYS, keys)
    assert not missing(Critical.__struct_fields__, page_text("criticals.md"))


def test_every_key_of_the_json_is_described(table):
    data = json.loads(hashmark(table().folder, "show", "--json").out)
    keys = {*data, *data["characters"][0], *data["characters"][0]["derived"]}
    assert not missing(keys, page_text("scripts.md"))


def test_every_body_and_quality_is_named():
    text = " ".join(page_text("creatures.md").split())
    assert [name for name in (*known_plans(), *QUALITIES) if name not in text] == []


@pytest.mark.parametrize("name", RULESETS)
def test_each_setting_of_a_skill_system_is_explained(name):
    page = page_text("rulesets.md" if name == "gurps4e" else f"{name}.md")
    assert [option for option in ruleset(name).settings.options if f"`{option}" not in page] == []


@pytest.mark.parametrize("name", RULESETS)
def test_each_setting_that_an_upgrade_changes_is_listed_with_its_old_value(name):
    then, settings = dict(ruleset(name).format_1), ruleset(name).settings
    now = {key: getattr(settings, key, None) for key in then} | settings.options
    then |= then.pop("options", {})
    changed = [f"{key} = {json.dumps(old)}" for key, old in then.items() if old != now[key]]
    assert changed and not missing(changed, page_text("upgrading.md"))


@pytest.mark.parametrize(
    ("name", "written", "skill", "expected"),
    [
        ("escargo", "skills.Karate = 1", "Karate", 7),
        ("escargo", 'skills.All = { base = "IQ", difficulty = "wildcard", points = 2 }', "All", 5),
        ("escargo", "attributes.DX = 12\nskills.Broadsword.level = 10", "Axe/Mace", 7),
        ("escargo", "skills.Accounting.level = 18", "Merchant", 15),
        ("escargo", 'skills.Odd = { base = "IQ", ease = -4, points = 2 }', "Odd", 6),
        ("house", "attributes.DX = 26", "Stealth", 10),
        ("house", "attributes = { DX = 14, HT = 12 }\nskills.Karate = 8", "Karate", 12),
        ("racial-average", "racial_average.IQ = 7\nskills.Observation = 1", "Observation", 6),
        ("racial-average", "attributes.HT = 16\nskills.Swimming = 7", "Swimming", 12),
        ("racial-average", "attributes.HT = 16\nskills.Swimming = 8", "Swimming", 13),
    ],
)
def test_the_levels_in_the_rulings(name, written, skill, expected):
    assert level(built(name, written), skill) == expected


def test_the_yaugs_sheet_costs_what_its_table_says():
    assert budget.sheet_cost(built("yaugs", fenced(page_text("yaugs.md"), "toml")[0])) == 65


def test_each_bracket_is_read(table):
    campaign = with_files_of("preparing.md", table)
    campaign.do("spawn guard")
    cells = re.findall(r"^\| (`[^`]*\[.*?`) \| ", page_text("preparing.md"), re.MULTILINE)
    lines = [line.replace("\\|", "|") for cell in cells for line in re.findall("`(.*?)`", cell)]
    assert len(lines) > 20
    for line in lines:
        assert campaign.do(line).entry.line == line
        campaign.do("undo")


def test_check_tries_what_is_prepared_and_names_each_that_is_refused(table):
    campaign = with_files_of("preparing.md", table)
    assert "2 encounters, 3 tables" in hashmark(campaign.folder, "check").out
    shelve(campaign, "encounters/lost", 'lines = ["hp nobody -1"]')
    shelve(campaign, "tables/gap", 'dice = "1d"\n[results]\n1 = "a"\n3 = "b"')
    ran = hashmark(campaign.folder, "check")
    assert ran.status == 1
    assert "encounters/lost.toml, line 1" in ran.err and "tables/gap.toml, line 4" in ran.err
    assert not list(campaign.folder.glob("sessions/*.toml"))


@pytest.mark.parametrize(("depth", "told"), [(80, "unknown key"), (81, "recurs")])
def test_the_nesting_limit_is_as_stated(tmp_path, depth, told):
    (tmp_path / "campaign.toml").write_text(f"deep = {'[' * depth}{']' * depth}")
    assert told in hashmark(tmp_path, "check").err


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(fenced(page_text("scripts.md"), "python")[0], {})
    assert Campaign.open(Path("night")).state.title == "The docks"


def test_the_public_names_are_these_and_each_is_described():
    assert saves.__all__ == ["Campaign", "Receipt", "create"]
    assert rules.__all__ == ["Refusal", "chance", "judge", "read_dice"]
    for package in (saves, rules):
        for name in package.__all__:
            assert getattr(package, name).__name__ == name
            assert f"`{package.__name__}.{name}" in page_text("scripts.md")
    assert not hasattr(rules, "no_such_name")


def test_one_small_module_does_not_import_the_rest():
    script = "import sys, rules.names; print(sorted(m for m in sys.modules if 'rules' in m))"
    told = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert told == "['rules', 'rules.names']\n"
