from decimal import Decimal
from fractions import Fraction

import pytest

from rules.character import budget
from rules.character.ruling import SheetRuling
from rules.character.weapons import skill_ability
from rules.errors import Refusal
from rules.play.answers import Answer
from rules.play.command import carry_out
from rules.points import learning, spending
from rules.points.learning import Study
from rules.points.spending import Spend
from rules.rulings.rulings import rule_on
from rules.sessions.events import DayBegan, Ended
from tests.rules.built import built, level, seated, typed

EIGHTH = Decimal("0.125")
LADDERS = {
    ("DX", "average"): "1/8 1/4 1/2 1 2 4 8 16 24 32",
    ("HT", "very hard"): "1/8 1/4 1/2 1 2 4 8 16 24 32",
    ("ST", "easy"): "1/8 1/4 1/2 1 2 4 8 16 24 32",
    ("IQ", "hard"): "1/8 1/4 1/2 1 2 4 6 8 10 12",
    ("IQ", "very hard"): "1/8 1/4 1/2 1 2 4 8 12 16 20",
}
STARTS = {"easy": 10, "average": 9, "hard": 8, "very hard": 7}


def ada(sheet="", settings=""):
    return built("racial-average", sheet, f"[settings]\n{settings}")


def use(play, name, *dice):
    play = typed(play, *dice)
    learning.after_success(play, "ada", play.profile("ada").skill(name))
    return play


def study(play, hours, way, die=10):
    play = typed(play, die)
    carry_out(Study("ada", "Chemistry", Decimal(hours), way), play)
    return play


def spend(play, name, *dice, points=None):
    play = typed(play, *dice)
    carry_out(Spend("ada", name, points), play)
    return play


def points(play, name):
    who = play.profile("ada")
    return who.line(who.skill(name)).points


@pytest.mark.parametrize(("base", "difficulty"), LADDERS)
def test_each_rung_costs_what_the_table_says_and_not_an_eighth_less(base, difficulty):
    def at(cost):
        line = f'{{ points = "{cost}", base = "{base}", difficulty = "{difficulty}" }}'
        return level(ada(f"attributes.{base} = 15\nskills.Ability = {line}"), "Ability")

    for steps, cost in enumerate(map(Fraction, LADDERS[base, difficulty].split()), -3):
        assert at(cost) == STARTS[difficulty] + steps
        assert at(cost - Fraction(1, 8)) == (None if steps == -3 else at(cost) - 1)


@pytest.mark.parametrize("score", [7, 10, 16])
def test_an_adult_of_any_score_starts_from_ten(score):
    who = ada(f"attributes = {{ IQ = {score}, DX = {score} }}\nskills.Merchant = 0.5")
    assert level(who, "Merchant") == 8
    assert level(who, "Thrown Weapon (Axe/Mace)") == 6


def test_a_five_year_old_starts_from_their_own_average():
    who = ada("racial_average.iq = 7\nskills = { Merchant = 0.5, Observation = 1 }")
    assert (level(who, "Merchant"), level(who, "Observation")) == (5, 6)


def test_a_strange_average_is_named():
    with pytest.raises(Refusal, match='racial_average: unknown key "Luck"'):
        ada("racial_average.Luck = 7")


@pytest.mark.parametrize("strength", [8, 14])
def test_any_other_default_uses_the_real_score(strength):
    who = ada(f"attributes = {{ ST = {strength}, HT = 13, IQ = 15 }}")
    assert level(who, "Leadership") == strength - 5
    assert level(who, "Swimming") == 13 - 4


def test_a_default_from_a_skill_needs_half_a_point():
    lore = 'skills.Lore = { base = "IQ", defaults = { Merchant = -1 } }\n'
    assert level(ada(lore + "skills.Merchant = 0.375"), "Lore") is None
    assert level(ada(lore + "skills.Merchant = 0.5"), "Lore") == 7


def test_rolling_on_another_base_uses_that_average():
    who = ada("attributes = { DX = 14, IQ = 13 }\nracial_average.IQ = 8\nskills.Stealth = 2")
    assert skill_ability(who, who.skill("Stealth"), "IQ").level == 8


def test_the_cost_table_stays_when_the_base_is_off():
    who = ada("attributes.IQ = 13\nskills.Merchant = 0.5", "racial_base = false")
    assert (level(who, "Merchant"), level(who, "Chemistry")) == (11, 7)


@pytest.mark.parametrize(
    ("way", "earned"),
    [("teacher", "1 1/2 1/4 1/8"), ("self", "1/2 1/4 1/8 -"), ("job", "1/4 1/8 - -")],
)
def test_the_study_table(way, earned):
    for hours, share in zip(("100", "50", "25", "12.5"), earned.split(), strict=True):
        if share == "-":
            with pytest.raises(Refusal, match=f"Chemistry is studied .* not {hours}"):
                study(seated(ada()), hours, way)
        else:
            play = study(seated(ada()), hours, way)
            assert points(play, "Chemistry") == play["ada"].account.earned == Fraction(share)
            assert play["ada"].account.total == 0


@pytest.mark.parametrize(
    ("iq", "die", "outcome"),
    [(14, 14, "success"), (14, 15, "failure"), (2, 4, "success"), (19, 17, "failure")],
)
def test_study_rolls_the_real_attribute_with_no_criticals(iq, die, outcome):
    play = study(seated(ada(f"attributes.IQ = {iq}")), "100", "teacher", die)
    assert (play.events[0].target, play.events[0].outcome) == (iq, outcome)
    assert points(play, "Chemistry") == (outcome == "success")


@pytest.mark.parametrize(
    ("held", "dice", "learns"),
    [(2, (12, 11), True), (2, (12, 10), False), (2, (13,), False), (96, (12, 17), True)],
)
def test_learning_needs_the_attribute_and_then_a_roll_above_the_skill(held, dice, learns):
    play = use(seated(ada(f"attributes.DX = 12\nskills.Stealth = {held}")), "Stealth", *dice)
    assert points(play, "Stealth") == held + EIGHTH * learns


def test_a_day_teaches_an_eighth_in_one_skill_and_a_point_in_all():
    skills = "Acting Bow Climbing Dancing Escape Filch Gambling Hiking Judo".split()  # noqa: SIM905
    play = seated(ada())
    for name in (skills[0], *skills):
        play = use(play, name, 10, 17)
    assert [points(play, name) for name in skills] == [EIGHTH] * 8 + [0]
    play.log(DayBegan())
    assert points(use(play, "Acting", 10, 17), "Acting") == 2 * EIGHTH


def test_a_roll_takes_the_dice_of_its_learning_test(table):
    campaign = table("racial-average", ada='name = "Ada"\nskills.Stealth = 2')
    campaign.do("ada stealth =8 =10 =9")
    assert "Not needed: =10 =14" in campaign.do("ada stealth =15 =10 =14").text
    assert points(campaign.state, "Stealth") == 2
    assert points(campaign.do("ada stealth =8 =10 =14").state, "Stealth") == 2 + EIGHTH
    with pytest.raises(Refusal, match="2 more for learning"):
        campaign.do("ada stealth =8 =10 =14 =3")


def test_learning_may_be_declined():
    play = typed(seated(ada()))
    play.answers["learn:ada:stealth"] = Answer(choice="no")
    learning.after_success(play, "ada", play.profile("ada").skill("Stealth"))
    assert not play.events


@pytest.mark.parametrize("dice", [(11,), (10, 10)])
def test_a_failed_purchase_loses_nothing_and_blocks_that_skill_until_the_award(dice):
    play = spend(seated(ada("skills.Merchant = 2"), 10), "Merchant", *dice)
    assert (play["ada"].account.free, points(play, "Merchant")) == (10, 2)
    with pytest.raises(Refusal, match="Merchant failed its test"):
        spend(play, "Merchant", 10, 11)
    play = spend(play, "Chemistry", 10, 11)
    play.log(Ended(("ada",), Decimal(1)))
    assert points(spend(play, "Merchant", 10, 11), "Merchant") == 4


def test_study_stays_open_while_a_purchase_is_blocked():
    play = spend(seated(ada(), 10), "Chemistry", 18)
    assert points(study(play, "100", "teacher"), "Chemistry") == 1


def test_a_purchase_is_one_level_at_most():
    with pytest.raises(Refusal, match="Merchant may rise only one level"):
        spend(seated(ada("skills.Merchant = 2"), 10), "Merchant", 10, 11, points=Decimal(4))


def test_each_way_of_learning_can_be_off():
    off = "study = false\nlearn_as_you_go = false\ntested_purchases = false"
    play = seated(ada(settings=off), 10)
    assert not use(play, "Stealth").events
    assert points(spend(play, "Stealth", points=Decimal(8)), "Stealth") == 8
    with pytest.raises(Refusal, match="Study is off"):
        study(play, "100", "teacher")


@pytest.mark.parametrize(
    ("aptitude", "first", "helped", "passed_over"),
    [
        ("Business Sense", 3, "Merchant", "Acting"),
        ("Driving Aptitude", 3, "Driving (Automobile)", "Shiphandling (Ship)"),
        ("Great Communicator", 3, "Teaching", "Merchant"),
        ("Military Genius", 3, "Tactics", "Soldier"),
        ("Seat of the Pants", 3, "Piloting (Helicopter)", "Piloting (Glider)"),
        ("Salty Dog", 4, "Seamanship", "Tactics"),
        ("Soldier's Spirit", 5, "Soldier", "Strategy"),
        ("Craftsman", 6, "Carpentry", "Chemistry"),
        ("Deadeye", 6, "Guns (Rifle)", "Broadsword"),
        ("Scientific Aptitude (Hard)", 6, "Chemistry", "Sociology"),
        ("Scientific Aptitude (Soft)", 6, "Sociology", "Chemistry"),
    ],
)
def test_every_aptitude(aptitude, first, helped, passed_over):
    skills = f'skills = {{ "{helped}" = 1, "{passed_over}" = 1 }}\n'
    gifted = f'{skills}traits."{aptitude}".level = 3'
    plain, apt = ada(skills), ada(gifted)
    assert [level(apt, s) - level(plain, s) for s in (helped, passed_over)] == [3, 0]
    assert budget.breakdown(apt)["traits"] == 3 * first - 3
    assert budget.breakdown(ada(gifted, "racial_base = false"))["traits"] == 3 * first


@pytest.mark.parametrize("written", ["{ level = 2 }", "11"])
def test_an_aptitude_comes_after_the_points_and_needs_half_of_one(written):
    trait = f'traits."Scientific Aptitude (Hard)" = {written}\n'
    assert level(ada("skills.Chemistry = 1"), "Chemistry") == 8
    assert level(ada(trait + "skills.Chemistry = 1"), "Chemistry") == 10
    assert level(ada(trait + "skills.Chemistry = 0.25"), "Chemistry") == 6


def test_an_aptitude_is_bought_a_level_at_a_time_up_to_three():
    play = seated(ada(), 30)
    for price in (6, 5, 4):
        spending.buy_trait(play, "ada", "deadeye", Decimal(price))
    assert play.profile("ada").trait_level("Deadeye") == 3
    with pytest.raises(Refusal, match=r"Deadeye at level 4 is past .* 3"):
        spending.buy_trait(play, "ada", "deadeye", Decimal(3))
    rule_on(play, "ada", SheetRuling("trait", "Craftsman", {"level": 2}))
    assert play.profile("ada").trait_level("Craftsman") == 2


def test_experience_raises_only_the_defaults_that_the_average_took():
    traits = 'traits = { "Mentally Experienced".level = 2, "Physically Experienced".level = 1 }'
    who = ada(f"attributes = {{ IQ = 12, DX = 11 }}\n{traits}\nskills.Merchant = 1")
    levels = [level(who, name) for name in ("Acting", "Climbing", "Merchant", "Leadership")]
    assert levels == [7, 6, 9, 5]
    assert (budget.breakdown(who)["traits"], budget.broken_limits(who)) == (18, [])
    assert "allows 1" in budget.broken_limits(ada(f"attributes.IQ = 11\n{traits}"))[0]


def test_aptitudes_can_be_off():
    who = ada("traits.Deadeye.level = 1\nskills.Bow = 1", "aptitudes = false")
    assert level(who, "Bow") == 9
    assert "aptitudes are off" in budget.broken_limits(who)[0]
