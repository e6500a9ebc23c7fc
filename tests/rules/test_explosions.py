"""Explosions. Each expected wound is worked out beside it."""

import re

import pytest

from rules.book.ruleset import RULESETS
from rules.health.events import Caught, Wounded
from rules.interpreter import reply
from rules.log.rolled import Rolled, Thrown
from rules.play.answers import Question
from rules.views.view import View
from tests.rules.playing import left, loaded, npc, of, refused, run, sheet

TOUGH = {"ST": 100, "HP": 100}


@pytest.fixture
def yard(table):
    def make(*tables, rules="gurps4e", top="", settings=""):
        return table(
            rules,
            settings,
            ivo=sheet("Ivo", *tables, top=top, **TOUGH),
            mara=sheet("Mara", **TOUGH),
            guard=npc("Guard", **TOUGH),
        )

    return make


def hurt(receipt):
    return [(wound.who, wound.injury) for wound in of(receipt, Wounded)]


def test_one_roll_thins_with_distance_and_fragments_hit_by_the_margin(yard):
    campaign = yard()
    loaded(campaign, *[3, 3, 4, 2, 2] * 3)  # each fragment: the torso, and 4 cut
    receipt = run(campaign, "blast 8d [2d] cr ex mara 4yd =28 =7")
    assert "on 13 or less" in of(receipt, Thrown)[1].label
    assert hurt(receipt) == [("mara", 2), ("mara", 6), ("mara", 6), ("mara", 6)]


@pytest.mark.parametrize("rules", RULESETS)
def test_everyone_in_reach_is_one_entry_that_undoes_whole(yard, rules):
    campaign = yard(rules=rules)
    before = [left(campaign, who) for who in ("ivo", "mara", "guard")]
    receipt = run(campaign, "blast 3d cr ex ivo 0yd mara 2yd guard 7yd =18")
    assert hurt(receipt) == [("ivo", 18), ("mara", 3)]  # 3d reaches 6 yards
    run(campaign, f"fix {receipt.entry.ref} =12")
    assert [left(campaign, "ivo"), left(campaign, "mara")] == [before[0] - 12, before[1] - 2]
    run(campaign, f"undo {receipt.entry.ref}")
    assert [left(campaign, who) for who in ("ivo", "mara", "guard")] == before


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("8d(5) cr ex ivo 0yd =45", 43),  # DR 10 / 5
        ("8d(5) cr ex ivo 1yd =45", 5),  # 15, and the whole of DR 10
        ("8dx2 ivo 3ft =45", 20),
        ("45 burn ivo 1 yd", 5),
    ],
)
def test_the_armour_divisor_holds_only_at_the_centre(yard, line, wanted):
    assert hurt(run(yard("[dr]\ntorso = 10"), f"blast {line}")) == [("ivo", wanted)]


def test_reach_is_two_yards_a_die_and_five_for_fragments(yard):
    campaign = yard()
    receipt = run(campaign, "blast 2dx2 [2d] cr ex ivo 8yd mara 10yd guard 11yd =12 =18 =18")
    assert hurt(receipt) == [("ivo", 1)]
    assert [roll.who for roll in of(receipt, Thrown)[1:]] == ["ivo", "mara"]


def test_fragments_allow_for_range_posture_and_size_alone(yard):
    campaign = yard(top="sm = 1")
    receipt = run(
        campaign, "posture ivo lying", "mod scene -5 dark", "blast 1d [2d] ivo 7yd =1 =12"
    )
    assert "on 11 or less" in of(receipt, Thrown)[1].label  # 15 - 3 - 2 + 1
    assert not hurt(receipt)


def test_whoever_is_at_the_centre_takes_a_fragment(yard):
    receipt = run(yard(), "blast 1d [1d] ivo 0yd mara 1yd =1 =18 =18")
    assert [(x.who, x.fragments) for x in of(receipt, Caught)] == [("ivo", 1), ("mara", 0)]


def test_the_diffuse_take_a_blast_in_full(yard):
    campaign = yard('[traits]\n"Injury Tolerance (Diffuse)" = {}')
    assert hurt(run(campaign, "blast 8d cr ex ivo 1yd =30")) == [("ivo", 10)]


def test_dice_and_adds_leaves_the_shared_roll_alone(yard):
    campaign = yard(settings='dice_adds = "always"')
    assert hurt(run(campaign, "blast 2d cut ivo 0yd =10")) == [("ivo", 15)]


def test_several_names_share_a_distance_and_one_may_be_singled_out(yard):
    campaign = yard()
    run(campaign, "spawn 2 guard")
    receipt = run(campaign, "blast 36 party 3yd mara 1yd guards 2yd guard 2 4 yd")
    assert sorted(n for _, n in hurt(receipt)) == [3, 4, 6, 12]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("blast ivo 3yd", "Expected the damage"),
        ("blast 8d", "Expected a character"),
        ("blast 8d ivo", "how far Ivo"),
        ("blast 8d ivo 3", "how far Ivo"),
        ("blast 8d ivo 1yd ivo 2yd", "two distances"),
        ("blast sw cr ivo 1yd", "dice or a number"),
        ("blast 8d ivo 1yd -2", "no modifier"),
        ("blast 8d ivo 1yd =3", "not possible"),
    ],
)
def test_a_bad_blast_says_why(yard, line, why):
    assert why in refused(yard(), line)


GRENADE = '[[weapons]]\nname = "Grenade"\nlevel = 14\nranged = true\ndamage = "4d cr ex"'
THROW = "attack ivo guard grenade 20yd"  # 14 - 6 for the range


def distances(receipt):
    return {caught.who: caught.yards for caught in of(receipt, Caught)}


@pytest.mark.parametrize("rules", RULESETS)
def test_a_grenade_that_hits_catches_those_near(yard, rules):
    receipt = run(yard(GRENADE, rules=rules), f"{THROW} near mara 2yd nodef =8 =18")
    assert hurt(receipt) == [("guard", 18), ("mara", 3)]


def test_the_ground_is_at_plus_four_whatever_the_target_does(yard):
    campaign = yard(GRENADE)
    receipt = run(campaign, "posture guard lying", "cover guard -2", f"{THROW} ground =12 =10")
    assert [roll.target for roll in of(receipt, Rolled)] == [12]
    assert hurt(receipt) == [("guard", 10)]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("20yd =11 scatter=1", {"guard": 3}),
        ("20yd dodge =8 =6 scatter=1", {"guard": 2}),  # Dodge 8
        ("5yd =16 scatter=1", {"guard": 3, "ivo": 8}),  # missed by 4, but half of 5 is 3
        ("5yd =16 scatter=4", {"guard": 3, "ivo": 2}),
        ("5yd =16 scatter=3", {"guard": 3, "ivo": 4}),  # the root of 25 + 9 - 15
        ("20yd near mara 4yd =11 scatter=2", {"guard": 3, "mara": 5}),
        ("5yd near ivo out =16 scatter=4", {"guard": 3}),
    ],
)
def test_a_miss_or_a_dodge_scatters(yard, words, wanted):
    assert distances(run(yard(GRENADE), f"attack ivo guard grenade {words}")) == wanted


def answered(campaign, line, *replies):
    with pytest.raises(Question) as asked:
        campaign.ask(line)
    question = asked.value
    for text in replies:
        answers = question.answers | {question.step: reply(text, question)}
        try:
            return campaign.answer(question.exchange, answers)
        except Question as another:
            question = another
    raise AssertionError(question.prompt)


def test_the_app_asks_who_is_near_and_a_fix_keeps_the_answer(yard):
    campaign = yard(GRENADE)
    receipt = answered(campaign, f"{THROW} =11", "mara 1yd guard out", "18", "")
    assert hurt(receipt) == [("mara", 6)]
    run(campaign, f"fix {receipt.entry.ref}.3 =12")
    assert (left(campaign, "mara"), left(campaign, "guard")) == (96, 100)
    run(campaign, f"fix {receipt.entry.ref} =12")  # it lands elsewhere, 4 yards from the guard
    assert (left(campaign, "mara"), left(campaign, "guard")) == (100, 99)


def test_ground_and_near_need_an_explosive(yard):
    assert "no `ex` damage" in refused(yard(), "attack ivo guard punch near mara 1yd")
    assert "as a label" in run(yard(GRENADE), "attack ivo guard -1 dark near mara 9yd =16").text
    assert "no hit location" in refused(yard(GRENADE), f"{THROW} ground @face")


@pytest.mark.parametrize(("row", "wanted"), [(10, {"ivo": 0}), (3, {}), (7, {"guard": 10})])
def test_a_fumbled_grenade_is_dropped_or_a_dud_or_scatters(yard, row, wanted):
    campaign = yard(f"{GRENADE}\nthrown = true", '[[gear]]\nname = "Grenade"\ncount = 3')
    assert distances(run(campaign, f"{THROW} =18 crit={row}")) == wanted
    assert campaign.state.profile("ivo").items["grenade"].ready == 2


def test_the_players_see_none_of_an_npcs_numbers(yard):
    campaign = yard()
    run(campaign, "spawn guard", "blast 8d [1d] cr ex guard1 1yd mara 9yd =39 =17")
    session = View(campaign.history, players=True).latest
    told = " ".join(row.sentence for row in session.rows(len(session) - 1))
    assert "Guard 1 is wounded" in told
    assert "Mara, torso: 1 injury" in told
    assert not re.search(r"8d|39|13|15|87", told)
