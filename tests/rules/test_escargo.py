from decimal import Decimal
from fractions import Fraction

import pytest

from rules.character import budget
from rules.character.weapons import arms
from rules.errors import Refusal
from rules.play.command import carry_out
from rules.points.spending import Spend
from rules.systems.escargo import scale
from tests.rules.built import built, level, seated

COSTS = ".1 .15 .2 .3 .5 .7 1 1.5 2 3 5 7 10 15 20 30 50 70 100"
ATTRIBUTES = "-110 -100 -90 -80 -70 -60 -50 -40 -25 -15 0 15 30 50 80 110 150 210 270 380 590"


def ada(sheet="", campaign=""):
    return built("escargo", sheet, campaign)


def skills(**lines):
    """Skills on IQ 10, so that a level less 10 is the level as the rules give it."""
    rows = (f'{name} = {{ base = "IQ", {line} }}' for name, line in lines.items())
    return "\n".join(["[skills]", *rows, ""])


def above(who, *names):
    return [level(who, name) - 10 for name in names]


def ease(who, name):
    return who.book.system.kin(who).ease(who.skill(name))


def bought(who, *purchases):
    play = seated(who, 1000)
    for name in purchases:
        carry_out(Spend("ada", name, None), play)
    return play.profile("ada"), [event.cost for event in play.events]


def test_the_scale():
    for rung, cost in enumerate(map(Fraction, COSTS.split()), -8):
        assert scale.cost(rung) == cost == scale.cost(rung + 12) / 100
        assert scale.level_paid(cost) == scale.level_covering(cost) == rung
        assert scale.level_paid(cost - Fraction(1, 1000)) == rung - 1
        assert scale.level_covering(cost + Fraction(1, 1000)) == rung + 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ease = 0, points = 1", -2),
        ("ease = 0, points = 2", 0),
        ("ease = 0, points = 7", 3),
        ("ease = -4, points = 2", -4),
        ("ease = 2, points = 2", 2),
        ('difficulty = "easy", points = 2', 1),
        ('difficulty = "hard", points = 2', -1),
        ('difficulty = "very hard", points = 2', -2),
        ("hobby = true, points = 2", 2),
        ("ease = 3", -2),
        ("ease = 3, default = -7", -7),
        ("points = 0.1", -5),
    ],
)
def test_level_is_attribute_plus_scale_plus_ease(line, expected):
    assert above(ada(skills(Lore=line)), "Lore") == [expected]


def test_a_default_follows_the_ease_unless_the_skill_has_none():
    who = ada('[skills]\nStealth.ease = 2\nLore = { base = "IQ", default = false }')
    assert [level(who, name) for name in ("Stealth", "Karate", "Lore")] == [7, None, None]


def test_mental_ease_leaves_physical_skills_alone():
    who = ada("skills = { Merchant = 2, Stealth = 2 }", "settings.mental_ease = 2")
    assert above(who, "Merchant", "Stealth") == [2, 0]


def test_ease_as_a_multiplier():
    assert [scale.multiplier(n) for n in (-1, -6, 2)] == [Fraction(3, 2), 10, Fraction(1, 2)]


def test_the_base_of_an_overlap():
    assert [scale.overlap_base(Fraction(1, n)) for n in (2, 3, 5, 10)] == [-2, -3, -4, -6]


@pytest.mark.parametrize(
    ("first", "second", "overlap", "onward", "back"),
    [
        (-1, 1, "1/10", -4, -8),
        (0, 3, "1/3", 0, -6),
        (0, 6, "1/3", 3, -9),
        (0, 4, "1/5", 0, -8),
        (0, 0, "1/10", -6, -6),
        (0, 6, "1/10", 0, -12),
    ],
)
def test_an_overlap_written_once_runs_both_ways(first, second, overlap, onward, back):
    campaign = skills(A=f"ease = {first}", B=f'ease = {second}, overlap.A = "{overlap}"')
    assert level(ada("skills.A.level = 20", campaign), "B") == 20 + onward
    assert level(ada("skills.B.level = 20", campaign), "A") == 20 + back


def test_a_default_written_once_runs_both_ways():
    who = ada(skills(A="ease = -1", B="ease = 1, level = 20, defaults.A = -4"))
    assert level(who, "A") == 12


def test_defaults_chain_through_untrained_skills():
    campaign = skills(A="ease = 0", B="overlap.A = 0.5", C='overlap.B = "1/3"')
    who = ada("skills.A = 20", campaign)
    assert above(who, "A", "B", "C") == [6, 4, 1]
    assert [s.name for s in who.book.system.relatives(who, who.skill("C"))] == ["A", "B"]


def test_a_loop_feeds_nothing():
    ring = {"B": "overlap.A = 0.75", "C": "ease = 6, overlap = { A = 0.75, B = 0.75 }"}
    assert above(ada(skills(A="points = 2", **ring)), "A", "B", "C") == [0, -1, 5]


def test_a_dense_web_is_quick():
    names = [f"S{n}" for n in range(60)]
    web = {
        name: f"points = 2, overlap = {{ {', '.join(f'{o} = 0.01' for o in names[:n])} }}"
        for n, name in enumerate(names)
    }
    assert above(ada(skills(**web)), *names) == [0] * 60


def test_an_unlisted_specialty_takes_its_familys_defaults():
    assert level(ada('skills."Guns (Rifle)".level = 16'), "Guns (Harpoon Gun)") == 12


def test_buying_up_pays_the_difference_on_the_scale():
    who = ada(skills(A="ease = 1, points = 2", B="ease = 1, overlap.A = 0.5"))
    assert above(who, "B") == [-1]
    who, costs = bought(who, "B", "B", "B")
    assert (above(who, "B"), sum(costs[:2]), sum(costs)) == ([2], 1, 2)


def test_the_attribute_default_earns_no_credit():
    who, costs = bought(ada(), "Stealth")
    assert (level(who, "Stealth"), costs) == (6, [Decimal("0.5")])


@pytest.mark.parametrize(("harder", "levels"), [(0, (2, 4)), (-1, (1, 3))])
def test_ancient_history(harder, levels):
    for points, expected in enumerate(levels):
        ancient = f'points = {points}, part_of = "History", share = "1/5"'
        who = ada(skills(History=f"ease = {harder}, points = 5", Ancient=ancient))
        assert above(who, "History", "Ancient") == [2 + harder, expected]


@pytest.mark.parametrize("in_play", [False, True])
def test_a_specialty_stays_put_until_the_default_overtakes_it(in_play):
    ancient = f'points = {0 if in_play else 1}, part_of = "History", share = "1/5"'
    who = ada(skills(History="ease = 0, points = 5", Ancient=ancient))
    first = ["Ancient"] * 2 * in_play
    found = [above(bought(who, *first, *["History"] * n)[0], "Ancient")[0] for n in range(4)]
    assert found == [4, 4, 4, 5]


def test_the_ease_of_a_specialty():
    who = ada(
        '[skills]\n"Chemistry (Organic)".part_of = "Chemistry"\n'
        'Feint = { base = "DX", part_of = "Knife", share = "1/10" }'
    )
    assert (ease(who, "Chemistry (Organic)"), ease(who, "Feint")) == (2, 7)


def style(eases, line):
    parts = {f"P{n}": f"ease = {own}" for n, own in enumerate(eases)}
    return ada(skills(**parts, Style=f"parts = {list(parts)}, {line}")), list(parts)


TEN = [-2, 1, 1, *[2] * 7]


@pytest.mark.parametrize(
    ("eases", "expected"),
    [
        ([0] * 2, -2),
        ([0] * 5, -4),
        ([0] * 7, -5),
        ([4, 1], 0),
        ([2, 2], 0),
        (TEN, -5),
        ([3] * 3, 0),
        ([1] * 7, -4),
        ([0, 7], -1),
        ([0, 8], 0),
    ],
)
def test_the_ease_of_a_combination(eases, expected):
    assert ease(style(eases, "points = 0")[0], "Style") == expected


@pytest.mark.parametrize(
    ("eases", "line", "levels"),
    [
        ([4, 1], "points = 15", [5, 5]),
        (TEN, "points = 10", [-1] * 10),
        (TEN, 'points = 10, combining = "differences"', [-4, -1, -1, *[0] * 7]),
    ],
)
def test_a_combination_gives_all_its_parts(eases, line, levels):
    who, parts = style(eases, line)
    assert above(who, *parts) == levels


def test_a_style_is_training_in_its_parts_and_a_default_is_not():
    who = ada('skills.Alley = { base = "DX", points = 20, parts = ["Wrestling", "Knife"] }')
    assert (who.training("Wrestling"), who.training("Shortsword")) == (4, None)


def test_a_combination_with_a_default_bought_up_to_match():
    both = 'points = 50, parts = ["A", "B"], combining = "defaults"'
    who = ada(skills(A="ease = -1", B="ease = -1, defaults.A = -3", Both=both))
    assert (ease(who, "Both"), above(who, "A", "B")) == (-2, [6, 6])


@pytest.mark.parametrize(("overlap", "expected"), [("A = 0.5", -7), ("A = 0.5, B = 0.5", 8)])
def test_a_style_does_not_inherit_a_default_that_only_one_part_has(overlap, expected):
    other = f"level = 20, overlap = {{ {overlap} }}"
    who = ada(skills(A="ease = 0", B="ease = 0", Style='parts = ["A", "B"]', Other=other))
    assert above(who, "Style") == [expected]


def test_attribute_costs():
    for score, cost in enumerate(map(int, ATTRIBUTES.split())):
        who = ada(f"attributes = {{ DX = {score}, IQ = {score}, HT = {score}, ST = {score} }}")
        costs = [budget.attribute_points(who, name) for name in ("DX", "IQ", "HT", "ST")]
        assert costs == [cost, cost, cost, 10 * (score - 10)]
    assert bought(ada("attributes.DX = 13"), "DX")[1] == [30]


@pytest.mark.parametrize(
    ("settings", "costs"),
    [
        ("attribute_flat = 5", [-15, 0, 10, 60]),
        ("attribute_rounding = 1", [-25, 0, 15, 80]),
        ("attribute_rounding = 20", [-40, 0, 0, 80]),
        ("attribute_scale = 6", [-30, 0, 20, 120]),
    ],
)
def test_the_attribute_recipe_is_the_gms_to_change(settings, costs):
    people = (ada(f"attributes.IQ = {n}", f"settings.{settings}") for n in (8, 10, 11, 14))
    assert [budget.sheet_cost(who) for who in people] == costs


@pytest.mark.parametrize("name", ["attribute_rounding", "attribute_flat", "combining_margin"])
def test_a_recipe_that_cannot_work_is_refused(name):
    with pytest.raises(Refusal, match=f"{name}: must be from"):
        ada(campaign=f"settings.{name} = -1")


@pytest.mark.parametrize("name", ["Hobby Skill", "Hobby Skill (Chess)"])
def test_hobby_skill_is_a_hobby(name):
    assert (level(ada(f'skills."{name}" = 1'), name), level(ada(), name)) == (11, 8)
    assert level(ada(f'skills."{name}" = {{ points = 1, hobby = true }}'), name) == 11


def test_eidetic_memory():
    who = ada('traits."Eidetic Memory" = { level = 2, talent = ["Law"] }\nskills.Law = 2')
    assert above(who, "Memory", "Law", "Merchant") == [2, 1, -5]
    assert budget.breakdown(who)["traits"] == 30
    with pytest.raises(Refusal, match="Daze: Eidetic Memory never adds to spells"):
        ada('traits."Eidetic Memory".talent = ["spells"]\nspells.Daze = 1')


@pytest.mark.parametrize(
    ("known", "held", "penalty"),
    [
        ("Broadsword", "Shortsword", -2),
        ("Broadsword", "Knife", -3),
        ("Knife", "Broadsword", -5),
        ("Broadsword", "Thrown Weapon (Knife)", -10 + 1),
        ("Broadsword", "Axe/Mace", -4),
        ("Broadsword", "Flail", -8 - 1),
        ("Two-Handed Sword", "Two-Handed Axe/Mace", -4),
        ("Two-Handed Sword", "Staff", -2),
        ("Spear", "Polearm", -6 - 2),
    ],
)
def test_the_wrong_weapon_after_ease(known, held, penalty):
    assert level(ada(f'skills."{known}".level = 20'), held) == 20 + penalty


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Broadsword = 10", 12),
        ('Broadsword = 10, "Axe/Mace".balance = "semi-balanced"', 14),
        ("Broadsword = 1", 7),
    ],
)
def test_a_swordsman_picks_up_an_axe(lines, expected):
    axe = 'weapons = [{ name = "Axe", skill = "Axe/Mace", damage = "sw+2 cut" }]'
    assert arms(ada(f"attributes.DX = 12\nskills = {{ {lines} }}\n{axe}"))[0].level == expected


def test_every_melee_weapon_defaults_from_a_sword():
    who = ada("skills.Broadsword.level = 30")
    every = map(who.skill, who.book.catalogue.names.values())
    weapons = [s for s in every if "melee weapon" in s.groups and s.name != "Broadsword"]
    assert {who.level(skill).source for skill in weapons} == {"Broadsword"}


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ({"A": "ease = 6", "B": "defaults.A = -4"}, r"B: from A, .* base of \+2"),
        ({"A": "defaults.B = -3", "B": "ease = 1, defaults.A = -3"}, "A: .* twice the Ease gap"),
        ({"A": "ease = 0", "B": "overlap.A = 0.9"}, "B: an overlap of 9/10 .* must be negative"),
        ({"A": "ease = 0", "B": 'overlap.A = "3/2"'}, "B: a share is a fraction"),
        ({"A": "ease = 0", "B": "overlap.A = nan"}, "B: a share is a fraction"),
        ({"A": "overlap.B = 0.5", "B": "overlap.A = 0.1"}, "A: an overlap runs both ways"),
        ({"A": "overlap.A = 0.5"}, "A: a skill cannot overlap itself"),
        ({"A": 'part_of = "Histroy"'}, 'A: "Histroy" is not a known skill. Did you mean History'),
        ({"A": 'part_of = "B"', "B": 'part_of = "A"'}, "A: .* made from itself, as in A > B > A"),
        ({"A": 'parts = ["Law"]'}, "A: a combined skill needs two or more parts"),
        ({"A": "share = 0.5"}, 'A: "share" needs "part_of"'),
        ({"A": "ease = 1000"}, "A.ease: must be a whole number from -60 to 60"),
        ({"A": 'grip = "loose"'}, "A.grip: must be close, centre or wide"),
    ],
)
def test_refusals_name_the_skill_and_the_rule(lines, why):
    for files in ((skills(**lines), ""), ("", skills(**lines))):
        with pytest.raises(Refusal, match=why):
            ada(*files)


def test_no_skill_rests_on_strength():
    with pytest.raises(Refusal, match="Hauling: no skill is based on ST"):
        ada('skills.Hauling = { base = "ST", points = 1 }')
