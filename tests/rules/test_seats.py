"""What a seat may do, what it is asked, and what it is told."""

from datetime import timedelta

import pytest

from rules import limits
from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.language.verbs import VERBS
from rules.play.answers import Question
from rules.play.exchanges import Settled
from rules.seats.rights import RIGHTS
from saves.campaign import Campaign
from saves.seat import Seat
from saves.seated import seated, sitting
from tests.rules.seating import SHEETS, seat_at
from tui.reports.data import character_json, state_json
from tui.reports.seat import seat_json


@pytest.fixture
def gm(table):
    campaign = table("gurps4e", "hashes = true", **SHEETS)
    campaign.do("start")
    campaign.do("back ogre")
    return campaign


@pytest.fixture
def ann(gm):
    return seat_at(gm, "ann")


def test_every_verb_declares_who_may_use_it():
    assert sorted(RIGHTS) == sorted(VERBS)


def test_a_verb_that_declares_nothing_is_the_gms(ann, monkeypatch):
    monkeypatch.delitem(RIGHTS, "note")
    with pytest.raises(Refusal, match="`note` is for the GM"):
        ann.do("note hello")


def shown(gm, who="ann"):
    gm.refresh()
    return character_json(gm.state, who)


def last(gm):
    gm.refresh()
    return gm.history.latest.entries[-1]


def asked(seat):
    seat.refresh()
    return seat.asked()


def answer(seat, text):
    question = asked(seat)[0]
    return seat.answer(question, seat.reply(text, question, question.ways[0]))


def attacks(gm, line):
    with pytest.raises(Question):
        gm.ask(line)


@pytest.mark.parametrize(
    "line",
    ["stealth =9", "ann stealth =9", "roll stealth =9", "roll ann stealth =9", "[S:Stealth] =9"],
)
def test_the_name_may_be_left_out_and_the_log_names_the_seat(gm, ann, line):
    assert "Ann Ash: Stealth 13, rolled 9, success by 4" in ann.do(line).text
    assert (last(gm).by, last(gm).line) == ("seat:ann", line)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        *((line, "is for the GM") for line in (
            "hp +5", "ann hp +5", "award ann +5", "set ann ST 20", "gmnote x", "next", "fix 1 +1",
            "ask bo per", "encounter save x", "stealth secret", "[!Per]", "stealth nohash",
            "stealth force", "stealth =pass", "stealth =fail", "stealth =skip", "dice 1d =!6",
            "dice 1d secret", "attack ogre dr 0", "attack ogre injury 50", "attack ogre secret",
            "contest ann st vs ogre st", "buy cloak dr 9 1", "loot ogre",
        )),
        *((line, "alone") for line in (
            "bo stealth", "roll bo stealth", "party per", "ann bo per", "posture bo lying",
            "spend bo stealth", "bo attack ogre", "answer bo", "lose bo lamp",
        )),
        *((line, "not yours to give") for line in (
            "attack ogre nodef", "attack ogre dodge -5", "attack ogre =9 =18", "grab ogre =9 =18",
            "attack ogre =9 =? =4 =18", "feint ogre =9 =18", "psi per vs ogre will -9",
        )),
        ("give ann sword", "from nowhere"),
        ("money +5", "from nowhere"),
        ("give ann lamp from bo", "only its own"),
        ("buy rope 0", "less than its cost"),
        ("buy rope 1", "less than its cost"),
        ("sell rope 500", "more than its cost"),
        ("attack bo ogre", "not a weapon"),
        ("attack spy", "is not a character"),
        ("undo 1", "just `undo`"),
        ("stealth =19", "not possible"),
        ("note " + "x" * limits.SEAT_LINE, "at most 500"),
    ],
)  # fmt: skip
def test_what_is_refused_writes_nothing(gm, ann, line, why):
    before = last(gm)
    with pytest.raises(Refusal, match=why):
        ann.do(line)
    assert ann.preview(line).refused
    assert last(gm) == before


def test_a_line_without_its_foe_never_acts_for_whoever_has_the_turn(gm, ann):
    gm.do("fight")
    while gm.state.turn != "bo":
        gm.do("next")
    for line in ("attack", "attack ann", "grab ann", "evaluate ann"):
        with pytest.raises(Refusal):
            ann.do(line)
    ann.do("defend")
    gm.refresh()
    assert [bool(gm.state.characters[who].stances) for who in ("ann", "bo")] == [True, False]


def test_a_seat_cannot_clear_what_the_gm_imposed(gm, ann):
    gm.do("mod ann -2 curse")
    gm.do("condition ann stunned")
    for line in ("clear", "clear curse", "clear stunned", "clear all"):
        with pytest.raises(Refusal, match="only a spell"):
            ann.do(line)


def test_own_gear_money_and_points(gm, ann):
    gm.do("award ann +4")
    for line in ("give bo rope", "buy 2 torch 6", "give stash torch", "money -4 ale", "sell torch"):
        ann.do(line)
    ann.do("give ann torch from stash")
    ann.do("spend stealth")
    now = shown(gm)
    assert (now["money"], now["skills"]["Stealth"]["level"]) == (50 - 6 - 4 + 3, 14)
    assert [name.lower() for name in now["gear"]] == ["torch"]
    assert "Rope" in shown(gm, "bo")["gear"]


def test_a_seat_sells_at_the_cost_and_not_a_cent_more(gm, ann):
    with pytest.raises(Refusal, match="more than its cost"):
        ann.do("sell rope 5.01")
    ann.do("sell rope 5")
    assert shown(gm)["money"] == 50 + 5


def test_app_dice(table):
    ann = seat_at(gm := table("gurps4e", 'seat_dice = "app"', **SHEETS), "ann")
    gm.do("ask ann per")
    for line in ("stealth =3", "dice 1d =6", "answer =3"):
        with pytest.raises(Refusal, match="Hashmark rolls"):
            ann.do(line)
    assert ann.do("answer").rolls[0].typed is False


def test_a_hash_needs_a_call_or_ones_own_turn_or_the_gms_fix(gm, ann):
    unasked = ann.do("stealth =16").ref
    assert shown(gm)["hashes"] == {}
    gm.do(f"fix {unasked} -1")
    assert shown(gm)["hashes"] == {}
    gm.do(f"fix {unasked} hash")
    assert shown(gm)["hashes"] == {"Stealth": 1}
    gm.do("ask ann stealth")
    ann.do("answer =16")
    assert shown(gm)["hashes"] == {"Stealth": 2}
    gm.do("fight")
    assert gm.state.turn == "ann"
    ann.do("per =16")
    gm.do("next")
    ann.do("per =16")
    assert shown(gm)["hashes"] == {"Stealth": 2, "PER": 1}


def test_undo_is_for_its_own_latest_entry_without_dice(gm, ann):
    ann.do("stealth =9")
    ann.do("posture kneeling")
    gm.do("note The GM's own")
    ann.do("undo")
    assert "kneeling" not in shown(gm)["conditions"]
    assert last(gm).undoes[0].entry == 4
    with pytest.raises(Refusal, match="had dice"):
        ann.do("undo")


@pytest.mark.parametrize("rules", RULESETS)
def test_a_call_for_the_party(table, rules):
    gm = table(rules, ann='name = "Ann"', bo='name = "Bo"')
    gm.do("ask party per -2 dark")
    assert state_json(gm.state)["asked"] == [
        {"who": "ann", "text": "Ann: PER -2 dark"},
        {"who": "bo", "text": "Bo: PER -2 dark"},
    ]
    ann = seat_at(gm, "ann")
    assert [x["who"] for x in seat_json(ann)["asked"]] == ["ann"]
    assert answer(ann, "7").rolls[0].target == 8
    assert "rolled 12" in gm.do("answer bo =12").text
    gm.do("undo")
    assert [call.who for call in gm.state.called] == ["bo"]
    gm.do("ask bo none")
    assert gm.state.called == []


def test_a_call_is_answered_once_and_lapses_with_the_session(gm, ann):
    gm.do("ask party per")
    question = asked(ann)[0]
    gm.do("answer ann")
    with pytest.raises(Settled):
        ann.answer(question, question.ways[0].answer)
    gm.do("end")
    gm.do("start")
    assert gm.state.called == []


def test_a_secret_call_shows_neither_modifier_nor_result(gm):
    ann = seat_at(gm, "ann", faces=[6, 5, 5])
    gm.do("ask ann stealth -2 ambush secret")
    assert asked(ann)[0].text == "Ann Ash: Stealth, in secret"
    with pytest.raises(Refusal, match="no dice"):
        ann.do("answer =9")
    done = ann.do("answer")
    assert (done.text, done.rolls) == ("Ann Ash rolls Stealth in secret.", [])
    assert asked(ann) == []
    assert character_json(ann.table, "ann")["hashes"] == {}
    assert shown(gm)["hashes"] == {"Stealth": 1}


def test_a_defence_comes_with_its_odds_and_stays_the_gms_entry(gm, ann):
    attacks(gm, "attack ogre ann =9")
    question = asked(ann)[0]
    # Broadsword 14 gives Parry 10, and Speed 6 gives Dodge 9.
    assert [way.text.removeprefix("Ann Ash: ") for way in question.ways] == [
        "Parry 10 (Sword) (50%)",
        "Dodge 9 (38%)",
        "Parry 10 (Sword) +1 retreat = 11 (63%)",
        "Dodge 9 +3 retreat = 12 (74%)",
        "No defence",
    ]
    assert question.so_far == ("Ogre attacks Ann Ash: Axe/Mace, success.",)
    assert asked(seat_at(gm, "bo")) == []
    for text in ("pass", "block", "19"):
        with pytest.raises(Refusal):
            answer(ann, text)
    assert answer(ann, "dodge retreat 12").rolls[0].outcome == "success"
    assert (last(gm).by, last(gm).line) == (gm.user, "attack ogre ann =9")


def test_a_dodge_and_drop_comes_with_its_odds(gm, ann):
    gm.do("set ogre weapon Pistol skill Guns (Pistol) damage 2d pi level 12")
    attacks(gm, "attack ogre ann pistol 2yd =9")
    told = "Dodge and drop, and you end up prone. Dodge 9 +3 drop = 12 (74%)"
    assert told in [way.text for way in asked(ann)[0].ways]


def test_a_secret_question_stays_with_the_gm(gm, ann):
    attacks(gm, "attack ogre ann secret =9")
    assert asked(ann) == []
    with pytest.raises(Refusal, match="Nothing has been asked"):
        ann.do("answer")


def test_an_npcs_steps_are_rolled_at_once_and_an_attack_cannot_be_abandoned(gm):
    ann = seat_at(gm, "ann", faces=[5])
    assert ann.do("attack ogre =9", "asking") is None
    assert asked(ann)[0].text == "Ann Ash: 1d for damage"
    with pytest.raises(Refusal, match="First finish"):
        ann.do("attack ogre =3", "asking")
    # 1d+2 cutting at ST 10 with sw+2: 3 + 2 is 5, and half as much again is 7.
    assert "437" not in answer(seat_at(gm, "ann"), "3").text
    assert shown(gm, "ogre")["pools"]["HP"]["current"] == 437 - 7
    assert last(gm).by == "seat:ann"


def test_another_pcs_defence_waits_only_for_one_who_is_seated(gm):
    ann = seat_at(gm, "ann", faces=[2])
    assert "Bo Birch: Parry 9" in ann.do("attack bo =9", "asking").text
    with sitting(gm.folder, "bo"):
        assert seated(gm.folder) == {"bo"}
        assert ann.do("attack bo =9", "asking") is None
    assert seated(gm.folder) == set()
    assert ann.waits() == ["`attack bo =9` waits on Bo Birch."]
    gm.do("answer bo =5")
    assert last(gm).by == "seat:ann"


def test_what_only_the_true_table_refuses_goes_to_the_gm(gm, ann):
    gm.do("hold ann ogre 4")
    done = ann.do("lock ogre 6 =9")
    assert done.text == "Ann Ash tries `lock ogre 6 =9`, which the GM must rule on."
    assert "only 4 control" in last(gm).events[1].text
    assert gm.state.control("ann", "ogre") == 4


def test_the_limits_on_rate(gm, monkeypatch):
    monkeypatch.setattr(limits, "SEAT_MINUTE", 3)
    monkeypatch.setattr(limits, "SEAT_SESSION", 4)
    for _ in range(3):
        seat_at(gm, "ann").do("note again")
    with pytest.raises(Refusal, match="3 entries a minute"):
        seat_at(gm, "ann").do("note again")
    seat_at(gm, "bo").do("note Another seat is not held up")
    later = Campaign.open(gm.folder)
    later.clock = lambda: gm.clock() + timedelta(seconds=61)
    Seat(later, "ann").do("note A minute later")
    with pytest.raises(Refusal, match="4 entries in a session"):
        Seat(later, "ann").do("note again")


def test_a_broken_file_is_not_named(gm, ann):
    (gm.folder / "characters" / "spy.toml").write_text("marmalade = ", "utf-8")
    with pytest.raises(Refusal, match=r"^The campaign's files need the GM's attention"):
        ann.do("stealth")


MAGE = """
name = "Zoe"
traits = { Magery = { points = 15, level = 1 } }

[spells]
Light = { points = 12, cost = 2, duration = "1min", maintain = 1 }
Mend = { points = 12, heals = 2, most = 4 }
Blink = { points = 12, cost = 2, kind = "blocking" }
"""


def test_a_seats_spells(table):
    gm = table("gurps4e", **SHEETS, zoe=MAGE)
    zoe = seat_at(gm, "zoe")
    for line, why in [("light cost 0", "`cost` is for the GM"), ("mend", "after `cost`")]:
        with pytest.raises(Refusal, match=why):
            zoe.do(line)
    zoe.do("light =9")
    zoe.do("clear light")
    assert shown(gm, "zoe")["effects"] == []
    zoe.do("light =9")
    with pytest.raises(Question):
        gm.ask("time +1min")
    assert [way.answer.choice for way in asked(zoe)[0].ways] == ["no", "yes"]
    answer(zoe, "y")
    assert [effect["name"] for effect in shown(gm, "zoe")["effects"]] == ["Light"]
    attacks(gm, "attack ogre zoe =9")
    assert "Blink" in answer(zoe, "cast bl 8").text


def test_who_is_near_a_blast_waits_for_the_gm(table):
    bomb = """name = "Cy"
skills = { Throwing = { level = 14 } }
weapons = [{ name = "Bomb", skill = "Throwing", damage = "2d cr ex", ranged = true }]"""
    gm = table("gurps4e", **SHEETS, cy=bomb)
    gm.do("back ogre")
    cy = seat_at(gm, "cy", faces=[5])
    with pytest.raises(Refusal, match="`near` is for the GM"):
        cy.do("attack ogre bomb 5yd near bo 1yd")
    assert cy.do("attack ogre bomb 5yd =9", "asking") is None
    assert cy.waits() == ["`attack ogre bomb 5yd =9` waits on the GM."]
    gm.do("answer")
    assert last(gm).by == "seat:cy"


def test_a_command_that_cannot_go_on_does_not_hold_a_seat(gm):
    gm.do("spawn thug")
    gm.do("fight")
    ann = seat_at(gm, "ann", faces=[5])
    ann.do("attack thug1 =9", "asking")
    attacks(gm, "attack thug1 ann =9")
    gm.do("fight end clear")
    assert len(asked(ann)) == 1
    assert "the GM must rule" in answer(ann, "").text
    assert asked(ann) == []
    assert [exchange.line for exchange in Campaign.open(gm.folder).waiting] == [
        "attack thug1 ann =9"
    ]
