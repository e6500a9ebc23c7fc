"""Every verb: one line that works, and the lines that are refused with their reasons."""

import re
from pathlib import Path

import pytest

from rules.language.verb_names import NAMES, SHORT
from rules.language.verbs import REGISTERED, VERBS
from rules.subjects import load
from tests.rules.playing import refused, run, sheet, shown

# Lines are parted by `;`, and it is the last that counts.
WORKS = {
    "start The docks": "Session 1 starts: The docks",
    "end": "+1 CP to Rook Adair and Zoë Marsh",
    "title Rain": "now called Rain",
    "rook dx secret; reveal 1": "Revealed 1.1 rook dx secret",
    "note Hello": "Note: Hello",
    "gmnote Hush": "Secret note: Hush",
    "away rook, zoe": "Zoë Marsh is away",
    "away rook; back rook": "Rook Adair is here",
    "retire zoe": "Zoë Marsh retires",
    "day": "Day 2 begins",
    "roll rook stealth -2 dark =11": "Stealth 12 -2 dark, rolled 11, failure by 1. Hash 1/3.",
    "contest rook dx =9 vs thug dx =9": "Rook Adair wins by 3",
    "regular rook dx =9 vs thug dx =12": "Rook Adair wins",
    "dice 2d+1 =7": "total 8",
    "cast zoe daze =9": "-2 QP",
    "psi zoe per vs thug =5 =12": "Zoë Marsh wins by 7",
    "fright party rook=9 zoe=9": "Zoë Marsh fright: WILL 12",
    "selfcontrol rook =12": "Stubborn 12, rolled 12, success by 0",
    "self-control zoe -1 =12": "failure by 1",
    "react rook =10": "Neutral",
    "reaction +3 =10": "Good",
    "effort rook =9": "-1 FP",
    "grab thug rook dodge =9 =12 =4": "with 7 control",
    "hold thug rook 3; break rook nodef =8 =3": "Rook Adair is free",
    "hold thug zoe 6; reduce rook thug nodef =8 =2": "with 3 control",
    "hold thug zoe 6; release thug": "Zoë Marsh is free",
    "hold thug zoe 5": "Zoë Marsh is Grappled",
    "hold thug zoe 3; lock thug nodef =8 =2": "2 injury",
    "hold thug zoe 3; choke thug nodef =5 =1": "neck",
    "hold thug zoe 3; wrench thug @arm nodef =5 =1": "wrenches",
    "hold thug zoe 3; takedown thug =8 =15": "Zoë Marsh is lying",
    "hold thug zoe 3; disarm thug =8 =15": "Zoë Marsh is disarmed",
    "spawn 2 guard": "Guard 2 enters",
    "spawn guard; keep guard1 as Old Tom": "kept, as Old Tom",
    "fight thug": "Order: Rook Adair, ",
    "fight; next": "Zoë Marsh's turn",
    "attack rook thug nodef =9 =5": "4 injury",
    "hit rook 3 cut @arm": "4 injury",
    "fight; defend": "all-out defence",
    "check rook knockdown -1 =12": "Rook Adair is stunned",
    "fp rook -2; rest 10 minutes rook": "FP 11/12",
    "disad rook 2": "+2 CP (Stubborn)",
    "award party 1 to stealth for the heist": "Zoë Marsh +1 CP tied to Stealth (for the heist)",
    "hash rook stealth +4": "+1 CP",
    "award rook 10; spend rook dx": "buys DX 15 for 10 points",
    "hp rook -3": "HP 9/12",
    "fp rook -3": "FP 9/12",
    "qp zoe -3; qp zoe +9": "QP 12/12",
    "pool zoe qp -1": "QP 11/12",
    "posture rook prone": "is lying",
    "condition rook on fire": "is on fire",
    "mod -3 dark": "The scene: -3 dark",
    "condition rook stunned; clear rook stun": "no longer stunned",
    "set rook area knowledge (docks) 13; rook docks =9": "Area Knowledge (Docks) 13",
    "dice 2d-1(2) cut =7": "Damage 2d-1(2) cut, rolled 7",
    "set rook stealth 15": "Stealth 12 to 15",
    "hp rook -1; undo": "HP 11 to 12",
    "hp rook -1; undo; redo": "HP 12 to 11",
    "rook stealth =13; fix 1 +1": "Stealth hashes 1 to 0",
    "rook stealth =13; reroll =9": "Not kept: 13",
}
REFUSED = {
    "answer": "No question is waiting",
    "": "Type a command",
    "force": "Expected",
    "attak rook thug": "Did you mean attack",
    "rook stealht": "Did you mean Stealth",
    "rook sh": "could be",
    "spawn 2 guard; guard dx": "Guard 1 or Guard 2",
    "rook": "Expected a skill",
    "rook dx quickly": '"quickly" has no place',
    "rook dx secrt": "Did you mean secret",
    "rook dx on ht": "Only a skill",
    "rook parry on ht": "Only a skill",
    "rook lasso": "no default",
    "rook block": "has no Block",
    "rook dx -100001": "100000",
    "condition rook dead; rook dx": "is dead",
    "note " + "x" * 2000: "at most 2000",
    "party dx =9": "whose dice",
    "party dx thug=9": "not in the party",
    "party dx rook=9 rook=8": "has dice already",
    "start; start": "still open",
    "end except thug": "is an NPC",
    "end now": "no place",
    "title": "Expected a title",
    "note": "Expected some text",
    "back rook": "here already",
    "retire rook; back rook": "retired",
    "retire thug; fight thug": "retired",
    "day 2": "no place",
    "contest rook dx": "vs",
    "contest rook dx vs rook ht": "both sides",
    "regular rook dx vs": "Expected a character",
    "dice": "Expected dice",
    "dice 7 cut": "no dice",
    "dice 2d =13": "2 to 12",
    "cast rook daze": "mundane",
    "cast zoe stealth": "not one of their spells",
    "cast zoe daze =9 =9": "one set of dice",
    "psi rook in vs thug": "mundane",
    "psi zoe will vs thug": "IN or PER",
    "fright rook =9 =9 =9": "gives 3",
    "selfcontrol thug": "no disadvantage",
    "react rook =2": "3 to 18",
    "effort": "Expected a character",
    "grab rook rook": "themselves",
    "grab rook thug dodge parry": "one defence",
    "grab rook thug block": "no Block",
    "grab rook thug @random": "chosen location",
    "grab rook thug nodef =9 =7": "1 to 6",
    "away zoe; grab thug zoe": "is away",
    "away zoe; hold thug zoe 3": "is away",
    "condition rook stunned; grab rook thug": "stunned",
    "break rook": "not held",
    "break rook thug": "no hold",
    "reduce rook thug zoe": "no hold",
    "release rook": "no hold",
    "hold rook thug -1": "from 0",
    "condition rook dead; hold rook thug 3": "cannot hold",
    "lock rook thug": "no hold",
    "hold rook thug 2; takedown rook 3": "only 2",
    "hold rook thug 2; disarm rook @arm": "no hit location",
    "spawn 51 guard": "1 to 50",
    "spawn 2 !!": "needs a letter",
    "keep thug": "kept already",
    "spawn guard; keep guard1 rook": "already called",
    "fight; fight": "on already",
    "fight end": "no fight",
    "next": "no fight",
    "fight; next -1": "no modifier",
    "defend rook": "no fight",
    "attack rook rook": "themselves",
    "attack rook thug axe": "not a weapon",
    "attack rook thug @tail": "not a hit location",
    "attack rook thug sword 10yd": "ranged weapon",
    "attack rook thug speed 3": "ranged weapon",
    "attack rook thug rifle strong": "melee",
    "attack rook thug rifle shots 13": "rate of fire",
    "attack rook thug rifle parry": "cannot be met",
    "attack rook thug deceptive telegraphic": "both",
    "hit rook sw cut": "no attacker",
    "hit rook 3 sharp": "not a damage type",
    "check rook stun": "not stunned",
    "check rook": "knockdown, consciousness",
    "rest 0": "from 1",
    "disad rook 3": "1 to 2",
    "disad rook 1 Greed": "not one of their disadvantages",
    "award thug 1": "is an NPC",
    "award rook -1 force": "below 0",
    "award rook 1 to dodge": "not to dodge",
    "hash rook stealth -1": "below 0",
    "spend rook stealth": "has 0 free",
    "spend rook stealth -1": "more than 0",
    "study rook stealth 200 self": "study",
    "hp rook 3": "with its sign",
    "hp rook -3 -2": "no place",
    "pool rook mana -1": "not a pool",
    "posture rook flying": "not a posture",
    "condition rook reeling": "follows from",
    "condition rook Wet; condition rook wet": "already",
    "mod -3": "a label",
    "clear rook": "no modifier",
    "set rook dx +1": "no sign",
    "set rook encumbrance 5": "0 to 4",
    "undo": "nothing in the log",
    "start; undo 9": "no entry 1.9",
    "start; undo 7.1": "no session 7",
    "start; redo": "no undo",
    "rook dx; undo; undo 1": "undone already",
    "rook dx; undo 1.1.1": "undone whole",
    "start; fix 1 +1": "no dice",
    "rook dx; fix 1": "Expected the change",
    "rook dx; fix 1.1.2 +1": "has 1 roll,",
    "rook dx =9; fix 1 =9": "change nothing",
    "rook dx; fix 1 =19": "3 to 18",
    "rook dx; undo; fix 1 +1": "is undone",
    "dice 2d; fix 1 +1": "Only the dice",
    "dice 2d; fix 1 on ht": "not a character",
    "sc rook; fix 1 zoe": "only be for Stubborn",
    "check rook death; fix 1 zoe": "called for by the rules",
    "party dx; fix 1 =9": "whose dice",
    "start; reroll": "no roll",
    "party dx; reroll": "whose roll",
    "rook dx; reroll 1 zoe": "no such roll",
    "rook dx; reroll -1": "`fix` takes modifiers",
}


@pytest.mark.parametrize(("lines", "told"), WORKS.items())
def test_a_line_that_works(table, lines, told):
    assert told in run(table(), *lines.split("; ")).text


@pytest.mark.parametrize("lines", REFUSED, ids=lambda lines: lines[:60])
def test_a_line_that_is_refused(table, lines):
    campaign, (*before, line) = table(), lines.split("; ")
    for earlier in before:
        campaign.do(earlier)
    assert REFUSED[lines] in refused(campaign, line)


def test_every_verb_is_tried_somewhere():
    tests = "".join(
        path.read_text("utf-8") for path in Path(__file__).parents[1].rglob("test_*.py")
    )
    assert [name for name in VERBS if not re.search(rf'("|; ){name}[ "]', tests)] == []


def test_entries_are_numbered_stamped_and_join_a_closed_session(table):
    campaign = table()
    campaign.user = "gm"
    entries = [campaign.do(line).entry for line in ("rook dx", "end", "zoe dx", "start", "day")]
    assert [str(entry.ref) for entry in entries] == ["1.1", "1.2", "1.3", "2.1", "2.2"]
    assert all(entry.by == "gm" and entry.at for entry in entries)


def test_force_overrides_a_limit_and_the_entry_says_so(table):
    campaign = table(ada=sheet("Ada"))
    assert "`force`" in refused(campaign, "disad ada 1")
    assert "Forced, though Ada has no disadvantage" in campaign.do("disad ada 1 force").text


def test_set_costs_nothing(table):
    campaign = table()
    spent = shown(campaign, "rook")["build"]["spent"]
    run(campaign, "set rook dx 16", "set rook trait Fit 5", "set rook dr @arm 2")
    rook = shown(campaign, "rook")
    assert (rook["skills"]["Stealth"]["level"], rook["build"]["spent"]) == (13, spent)
    assert "1 injury" in campaign.do("hit rook 3 cr @left arm").text


def test_the_list_of_names_holds_every_verb_and_no_other():
    load("verbs")
    assert sorted(NAMES) == sorted(REGISTERED)
    assert {verb.short: verb.name for verb in reversed(REGISTERED.values()) if verb.short} == SHORT
