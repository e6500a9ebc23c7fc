from decimal import Decimal
from itertools import permutations
from random import Random

import pytest

from rules.character import budget
from rules.character.ruling import SheetRuling
from rules.character.weapons import skill_ability
from rules.errors import Refusal
from rules.log.files import SheetRead
from rules.play import defences
from rules.play.answers import Given
from rules.play.command import carry_out
from rules.play.defences import DEFENCES
from rules.points.spending import Spend
from rules.rolls.contests import Contest
from rules.rolls.rolls import Attempt, PlainRoll
from rules.rulings.rulings import rule_on
from rules.sheet.effect import Modifier
from tests.rules.built import built, level, seated

EXAMPLE = {
    "Melee Weapons": 3, "Blades": 2, "Polearm": 2,
    "Single Edge Sword": 1, "Dagger": 1, "Bastard Sword": 1,
}  # fmt: skip
SPACER = {"Physics": 2, "Technology": 2}


def ada(levels=(), more="", campaign=""):
    lines = "".join(f'"{name}".level = {n}\n' for name, n in dict(levels).items())
    return built("yaugs", f"[skills]\n{lines}{more}", campaign)


def target(who, name):
    return skill_ability(who, who.skill(name)).level


def remark(who, name):
    return who.book.system.remark(who, who.skill(name))


def costs(play, *names):
    for name in names:
        carry_out(Spend("ada", name, None), play)
    return [event.cost for event in play.events[-len(names) :]]


def test_the_three_classes():
    play = seated(ada(SPACER), 1000)
    assert costs(play, *["Reading"] * 3) == [10, 20, 30]
    assert costs(play, *["Science"] * 3) == [15, 30, 45]
    assert costs(play, *["Starship Gunnery"] * 3) == [25, 50, 75]


def test_a_sheet_may_give_points_instead_of_a_level():
    assert [level(ada(more=f"Reading = {n}"), "Reading") for n in (9, 59, 60)] == [None, 2, 3]


def test_the_chance_at_every_level():
    expected = [10, 20, 30, 40, 50, 57, 64, 71, 78, 85, *range(90, 136, 5)]
    assert [target(ada({"Reading": n}), "Reading") for n in range(1, 21)] == expected


def test_the_worked_example():
    who = ada(EXAMPLE)
    assert budget.sheet_cost(who) == 60
    found = [(level(who, s), target(who, s)) for s in ("Flail", "Broadsword", "Single Edge Sword")]
    assert found == [(3, 30), (5, 50), (6, 57)]
    assert budget.sheet_cost(ada(EXAMPLE | {"Katana": 1})) == 65


def test_the_worked_example_bought_in_play():
    play = seated(ada(), 70)
    purchases = [name for name, count in (EXAMPLE | {"Katana": 1}).items() for _ in range(count)]
    assert costs(play, *purchases) == [10, 20, 30, *[0] * 7, 5]
    assert level(play.profile("ada"), "Katana") == 7


def test_one_child_takes_at_most_half_and_all_at_most_the_whole():
    assert budget.sheet_cost(ada({"Melee Weapons": 3, "Blades": 3})) == 60 + 30
    assert budget.sheet_cost(ada({"Melee Weapons": 3, "Blades": 2, "Axe": 2, "Blunt": 1})) == 70


def test_what_a_parent_gains_in_play_is_all_new_flow():
    play = seated(ada({"Melee Weapons": 1}, "Blades = 10"), 100)
    assert costs(play, "Melee Weapons") == [20]
    assert remark(play.profile("ada"), "Melee Weapons") == "30 of 30 left to flow"
    assert costs(play, "Axe") == [0]
    assert remark(play.profile("ada"), "Melee Weapons") == "20 of 30 left to flow"
    assert remark(play.profile("ada"), "Axe") == "5 of the next level flows from Melee Weapons"
    assert budget.spent(play.profile("ada")) == 40


@pytest.mark.parametrize("name", ["Physics", "Nuclear Physics", "Virology", "Electronics"])
def test_sciences_and_engineering_are_advanced_at_every_tier(name):
    assert budget.sheet_cost(ada({name: 3})) == 90


def test_half_of_ten_is_too_little_for_katana():
    who = ada(EXAMPLE)
    assert remark(who, "Katana") == "5 of the next level flows from Single Edge Sword"
    assert costs(seated(who, 5), "Katana") == [5]


def test_a_sheet_costs_the_same_whatever_its_skills_are_called():
    # 60 flows. The children cost 60, 30, 10 and 10, and could take 30, 30, 10 and 10 of it.
    for names in permutations("ABCD"):
        children = zip(names, (3, 2, 1, 1), strict=True)
        lines = (f'{name} = {{ parent = "Melee Weapons", level = {n} }}' for name, n in children)
        assert budget.sheet_cost(ada({"Melee Weapons": 3}, "\n".join(lines))) == 60 + 110 - 60


def test_any_sheet_costs_its_levels_less_all_the_flow_that_can_be_used():
    dice = Random(12)
    for _ in range(40):
        parents = {"A": "", "B": "A", "C": "A", "D": "A", "E": "A", "F": "B", "G": "B", "H": "B"}
        rates = {name: dice.choice((10, 15)) for name in parents}
        levels = {name: dice.randint(1, 5) for name in parents}
        price = {n: rates[n] * sum(range(levels[n] + 1)) for n in parents}
        wanted = {
            top: sum(min(price[n], price[top] / 2) for n in parents if parents[n] == top)
            for top in "AB"
        }
        lines = [
            f'{n} = {{ parent = "{parents[n]}", level = {levels[n]}, '
            f'class = "{"basic" if rates[n] == 10 else "advanced"}" }}'
            for n in dice.sample(sorted(parents), len(parents))
        ]
        flowed = sum(min(price[top], wanted[top]) for top in "AB")
        assert budget.sheet_cost(ada(more="\n".join(lines))) == sum(price.values()) - flowed


def test_a_purchase_takes_the_flow_first_and_says_so():
    play = seated(ada({"Melee Weapons": 2, "Blades": 1}), 100)
    assert remark(play.profile("ada"), "Blades").startswith("5 of the next level flows from Melee")
    assert costs(play, "Blades") == [15]
    who, gain = play.profile("ada"), play.events[-1].gain
    assert who.book.system.purchase_note(who, gain) == "5 flowed from Melee Weapons"
    assert (level(who, "Blades"), costs(play, "Blades")) == (4, [30])
    assert who.book.system.purchase_note(who, play.events[-1].gain) == ""


def test_points_that_are_named_are_all_paid():
    play = seated(ada({"Melee Weapons": 3}), 10)
    carry_out(Spend("ada", "Axe", Decimal(10)), play)
    assert remark(play.profile("ada"), "Melee Weapons") == "60 of 60 left to flow"


def test_a_skill_on_three_dice_stays_outside_the_tree():
    who = ada({"Espionage": 3}, 'Stealth = { dice = "3d", difficulty = "hard", points = 4 }')
    ability = skill_ability(who, who.skill("Stealth"))
    assert (ability.level, ability.die, budget.sheet_cost(who)) == (10, "3d", 64)
    assert costs(seated(who, 4), "Stealth") == [4]


def test_the_level_in_use_stops_at_twenty():
    who = ada({"Melee Weapons": 15, "Blades": 20})
    assert (level(who, "Dagger"), target(who, "Dagger")) == (20, 135)
    with pytest.raises(Refusal, match="Blades stops at level 20"):
        costs(seated(who, 1000), "Blades")


def test_the_sheet_shows_the_tree():
    who = ada({"Katana": 1, "Axe": 1, "Reading": 1})
    assert [(depth, skill.name) for depth, skill in who.book.system.outline(who)] == [
        (0, "Melee Weapons"),
        (1, "Axe"),
        (1, "Blades"),
        (2, "Single Edge Sword"),
        (3, "Katana"),
        (0, "Reading"),
    ]


def test_the_starter_tree_is_sound():
    anyone = ada()
    who = ada(dict.fromkeys(anyone.book.catalogue.names.values(), 2))
    assert level(who, "Virology") == level(who, "Astrophysics") == 6
    assert (budget.budget(who), who.book.settings.session_award) == (1000, 20)


def test_a_campaign_extends_the_tree():
    tree = '[skills]\nKukri.parent = "Dagger"\nCooking = {}'
    who = ada({"Blades": 2, "Kukri": 1, "Cooking": 1}, campaign=tree)
    assert (level(who, "Kukri"), level(who, "Cooking")) == (3, 1)


@pytest.mark.parametrize(("chemistry", "expected"), [(4, 1), (5, 3)])
def test_a_high_prerequisite_gives_its_bonus(chemistry, expected):
    needs = "prerequisites.Chemistry = { level = 2, high = 5, bonus = 2 }"
    tree = f'skills.Demolition = {{ class = "advanced", {needs} }}'
    who = ada({"Chemistry": chemistry, "Demolition": 1}, campaign=tree)
    assert level(who, "Demolition") == expected


def test_a_prerequisite_counts_the_level_in_use():
    play = seated(ada({"Science": 1, "Technology": 2}), 100)
    with pytest.raises(Refusal, match=r"Starship Gunnery: .* Physics at level 2, and Ada has 1"):
        costs(play, "Starship Gunnery")
    assert costs(play, "Physics", "Starship Gunnery") == [15 - 7.5, 25]


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ('A.parent = "B"\nB.parent = "A"', "A: the tree has a loop, A under B under A"),
        ('A.parent = "A"', "A: the tree has a loop"),
        ('A.parent = "Blade"', 'A: its parent "Blade" is not in the tree. Did you mean Blades'),
        ('A.parent = "Katana"', "A: the tree may be only 4 deep"),
        ("A.prerequisites.Physics = 1", "A: a Basic skill has no prerequisites"),
        ('A.class = "complex"', "A: a Complex skill has two or more prerequisites"),
        ('A = { class = "advanced", prerequisites.Zzz = 1 }', 'A: its prerequisite "Zzz" is not'),
    ],
)
def test_a_bad_tree_is_refused_in_either_file(lines, why):
    for files in ({"more": lines}, {"campaign": f"[skills]\n{lines}"}):
        with pytest.raises(Refusal, match=why):
            ada(**files)


@pytest.mark.parametrize(
    ("levels", "more", "why"),
    [
        ({"Pilot (Starship)": 1}, "", r"Pilot \(Starship\): its prerequisite is Physics"),
        ({"Reading": 21}, "", "Reading: levels run from 0 to 20"),
        ({"Steath": 1}, "", "Steath: it is not in the tree. Did you mean Stealth"),
        ({"Melee Weapons": 2}, "Axe = { level = 2, points = 10 }", "Axe: .* more than half"),
        (
            {"Melee Weapons": 2},
            "Axe.credit = 15\nBlunt.credit = 15\nFlail.credit = 10",
            "Axe: .* from Melee Weapons, .* overspend that by 10",
        ),
    ],
)
def test_a_bad_sheet_is_refused(levels, more, why):
    with pytest.raises(Refusal, match=why):
        ada(levels, more)


def test_the_gm_may_forbid_the_fourth_tier():
    with pytest.raises(Refusal, match="Katana: the tree may be only 3 deep"):
        ada({"Katana": 1}, campaign="settings.quaternary = false")


def test_the_gm_sets_the_level_in_use():
    play = seated(ada(EXAMPLE), 100)
    rule_on(play, "ada", SheetRuling("skill", "Blades", {"level": 7}))
    assert (level(play.profile("ada"), "Dagger"), costs(play, "Blades")) == (8, [50])
    assert level(play.profile("ada"), "Blades") == 8
    with pytest.raises(Refusal, match="more than half"):
        rule_on(play, "ada", SheetRuling("skill", "Melee Weapons", {"level": 1}))


@pytest.mark.parametrize(
    ("own", "modifier", "die", "outcome"),
    [
        (6, 0, 57, "success"),
        (6, 0, 58, "failure"),
        (6, -20, 38, "failure"),
        (1, 0, 1, "success"),
        (1, 0, 100, "failure"),
        (20, 0, 100, "success"),
    ],
)
def test_rolls_are_percentile_with_nothing_automatic(own, modifier, die, outcome):
    play = seated(ada({"Reading": own}))
    play.supply([Given(die)])
    carry_out(PlainRoll(Attempt("ada", "Reading", (Modifier(modifier),))), play)
    assert (play.events[0].die, play.events[0].outcome) == ("d100", outcome)


def test_dodge_is_the_only_defence_and_spells_stay_on_three_dice():
    who = ada(EXAMPLE, "[spells]\nDaze = 4")
    state = seated(who).state
    assert [len(defences.checks(state, "ada", kind)) for kind in DEFENCES] == [1, 0, 0]
    ability = skill_ability(who, who.skill("spell:daze"))
    assert (ability.level, ability.die) == (10, "3d")


def test_a_mixed_contest_is_refused():
    play = seated(ada({"Stealth": 5}))
    play.log(SheetRead("bo", ada().sheet))
    with pytest.raises(Refusal, match="Stealth is rolled on d100 and PER on 3d"):
        carry_out(Contest(Attempt("ada", "Stealth"), Attempt("bo", "PER")), play)
