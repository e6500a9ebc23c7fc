"""Each setting, by what a line gives without it and with it."""

import tomllib
from pathlib import Path

import pytest

from rules.book.ruleset import RULESETS, flat_settings, ruleset
from rules.errors import Refusal
from rules.schema import packaged
from tests.rules.playing import run, sheet, shown
from tests.saves.test_released import RELEASED

# The setting; lines parted by `;`; what the last one says as usual, and with the setting.
IN_PLAY = [
    ("costs = { DX = 20 }", "award rook 20; spend rook dx", "for 10", "for 20"),
    ("human_st_limit = 12", "award rook 20; spend rook st", "ST 13 for", "limit of 12"),
    ("unusual_background = { 13 = 7 }", "award rook 20; spend rook st", "for 10", "for 17"),
    ('strength = "kyos"', "attack rook thug nodef =9", "2d cut", "1d+3 cut"),
    ("session_award = 3", "end", "+1 CP", "+3 CP"),
    ("disad_limit = 3", "disad rook 2; disad rook 1", "at most 2", "+1 CP"),
    ("disad_required = false", "set rook trait Stubborn none; disad rook 1", "has no", "+1 CP"),
    ("hashes = false", "rook dx =15; undo", "hashes 1 to 0", "=15.$"),
    ("hashes_per_point = 2", "rook dx =15; rook dx =15", "Hash 2/3", "Hash 2/2: +1 CP"),
    ("check_hashes = false", "check rook knockdown =13", "by 1. Hash", "by 1. Rook"),
    ("check_hashes = false", "fright rook =13", "by 1. Hash", "by 1. Fright"),
    ("untrained_penalty = 2", "grab zoe thug", "Wrestling 10", "Wrestling 8"),
    ('dice_adds = "never"', "hit zoe 2d cut =6 =3", "6 injury", "9 injury"),
    ('dice_adds = "unarmoured"', "hit thug 2d cut =6 =3", "5 injury", "7 injury"),
    ('dice_adds = "unarmoured"', "hit zoe 2d cut =6 =3", "6 injury", "6 injury"),
    ("half_stat_spells = true", "cast zoe daze", "Daze 16", "Daze 14"),
    ("magery_discount = 1", "cast zoe daze cost 5 =9", "-4 QP", "-2 QP"),
    ("cast_on_credit = true", "qp zoe -11; cast zoe daze =9", "has 1 QP", "QP -1/12"),
    ("grapple_power = false", "grab thug zoe nodef =9 =1", "with 5", "with 3"),
    ("power_step = 2", "grab thug zoe nodef =9 =1", "with 5", "with 6"),
    ("hold_cap = false", "hold thug zoe 15; grab thug zoe nodef =9 =1", "with 17", "with 20"),
    (
        "held_may_retreat = true",
        "hold thug zoe 1; grab rook zoe retreat =9",
        "cannot",
        "+3 retreat",
    ),
    ("lock_control = 2", "hold thug zoe 6; lock thug nodef =9", "2d cr", "3d cr"),
    ("takedown_penalty = 2", "hold thug zoe 6; takedown thug 3", "-3 control", "-6 control"),
    (
        'thresholds = [{ name = "Caught", at = 0.2, dx = -1, parry = 0, dodge = 0 }]',
        "hold thug zoe 6; zoe dx",
        "-4 grappled",
        "-1 caught",
    ),
]
# The setting; a part of Ada's build; its usual value, and its value with the setting.
IN_BUILDING = [
    ("paths = { mundane = 250, supernatural = 100 }", "budget", 300, 250),
    ("disadvantages_refund = true", "spent", 20, 15),
    ("low_attributes_refund = true", "spent", 20, 10),
]


def told(campaign, lines: str) -> str:
    try:
        return f"{run(campaign, *lines.split('; ')).text}$"
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize(("setting", "lines", "usual", "changed"), IN_PLAY)
def test_a_setting_in_play(table, setting, lines, usual, changed):
    assert usual in told(table(), lines)
    assert changed in told(table(settings=setting), lines)


@pytest.mark.parametrize(("setting", "part", "usual", "changed"), IN_BUILDING)
def test_a_setting_in_building(table, setting, part, usual, changed):
    ada = sheet("Ada", "[traits]\nStubborn = -5", DX=12, CH=9)
    builds = [shown(table(settings=text, ada=ada), "ada")["build"] for text in ("", setting)]
    assert [build[part] for build in builds] == [usual, changed]


def test_the_budget_where_there_are_no_paths(table):
    campaign = table("gurps4e", "budget = 75", ada=sheet("Ada"))
    assert shown(campaign, "ada")["build"]["budget"] == 75


def test_every_setting_is_tried_somewhere():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.rglob("test_*.py"))
    assert [name for name in packaged("settings") if f"{name} = " not in tests] == []


@pytest.mark.parametrize("rules", RULESETS)
def test_format_1_has_a_value_for_every_setting_that_it_lacked(rules):
    log = RELEASED / "format-1" / rules / "sessions" / "0001.toml"
    had = tomllib.loads(log.read_text("utf-8"))["event"][0]["setup"]["settings"]
    lacked = dict(ruleset(rules).format_1)
    names = {*had, *had["options"], *lacked.pop("options", {}), *lacked} - {"options"}
    assert names == set(flat_settings(ruleset(rules).settings))
