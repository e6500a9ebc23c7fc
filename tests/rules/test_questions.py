"""An exchange step by step, and the preview of a line."""

import pytest

from rules import interpreter
from rules.errors import Refusal
from rules.log.rolled import Rolled
from rules.play.answers import Given, Question, seen
from tests.conftest import PARTY
from tests.rules.playing import loaded, no_dice, npc, of, run, sheet


@pytest.fixture
def duel(table):
    """A table at which the thug too is a PC, so that every step of an exchange waits."""
    sheets = {path.stem: path.read_text("utf-8") for path in PARTY.glob("*.toml")}
    return lambda: table(**sheets | {"thug": sheets["thug"].replace('"npc"', '"pc"')})


def asked(campaign, line, answers=None) -> Question:
    with pytest.raises(Question) as stop:
        campaign.ask(line, answers or {})
    return stop.value


def answered(question: Question, text: str) -> dict:
    return question.answers | {question.step: interpreter.reply(text, question)}


def converse(campaign, line, *replies):
    """The steps that were asked, and the receipt."""
    steps, answers = [], {}
    for text in replies:
        question = asked(campaign, line, answers)
        steps.append(question.step)
        answers = answered(question, text)
    return steps, campaign.ask(line, answers)


def test_an_exchange_is_one_entry_and_a_draft_until_its_last_step(duel):
    campaign = duel()
    before = campaign.state
    question = asked(campaign, "grab thug rook", answered(asked(campaign, "grab thug rook"), "9"))
    assert (campaign.state, campaign.history.sessions) == (before, [])
    assert "Parry 11" in question.prompt
    assert question.choices == ("dodge (9)", "retreat", "nodef")
    assert "rolled 9" in question.so_far[0]
    steps, receipt = converse(campaign, "grab thug rook", "9", "13", "4")
    assert (steps, receipt.entry.number) == (["attack", "defence", "effect"], 1)
    assert receipt.state.control("thug", "rook") == 7


def test_dice_on_the_line_skip_their_questions(duel):
    assert converse(duel(), "grab thug rook =9 =13", "4")[0] == ["effect"]
    assert converse(duel(), "grab thug rook =? =? =?")[0] == []


def test_dice_that_the_app_rolled_are_not_rolled_again(duel):
    campaign = duel()
    loaded(campaign, 3, 3, 3, 5, 5, 5, 4)
    _, receipt = converse(campaign, "grab thug rook", "", "", "")
    assert [roll.total for roll in of(receipt, Rolled)] == [9, 15]


def test_a_pcs_checks_wait_and_an_npcs_roll_themselves(table):
    assert converse(table(), "hit rook 7 burn", "9")[0] == ["knockdown"]
    assert of(converse(table(), "hit thug 9 burn")[1], Rolled)[0].action == "knockdown"


def test_a_tie_in_the_turn_order_is_broken_once(table):
    campaign = table(ada=sheet("Ada"), bo=sheet("Bo"))
    run(campaign, "condition ada stunned", "condition bo stunned")
    loaded(campaign, 5, 700)
    assert converse(campaign, "fight", "9")[1].state.fight.turn == "bo"


@pytest.mark.parametrize(
    ("replies", "defence"),
    [
        (["d", "12"], [("Dodge", 9, 12)]),
        (["dodge retreat 12"], [("Dodge", 12, 12)]),
        (["r", "r", "3 4 5"], [("Parry", 11, 12)]),
        (["-2 blind", "=3, 4, 5"], [("Parry", 9, 12)]),
        (["- 2 12"], [("Parry", 9, 12)]),
        (["dodge 3,4,5"], [("Dodge", 9, 12)]),
        (["nodef"], []),
        (["fail"], []),
    ],
)
def test_replies_at_the_defence(table, replies, defence):
    campaign, answers = table(), {}
    for text in replies:
        answers = answered(asked(campaign, "grab thug rook =9", answers), text)
    receipt = campaign.perform(interpreter.command("grab thug rook =9"), "", answers=answers)
    assert [(r.trait, r.target, r.total) for r in of(receipt, Rolled)[1:]] == defence


def test_a_command_is_no_reply_and_a_slip_is_no_command(duel):
    question = asked(duel(), "grab thug rook")
    assert [interpreter.reply(line, question) for line in ("rook dx", "n", "undo 3")] == [None] * 3
    for slip in ("1o", "10 11", "9 quickly", "/", "=x"):
        with pytest.raises(Refusal):
            interpreter.reply(slip, question)


def test_an_impossible_reply_commits_nothing(duel):
    campaign = duel()
    with pytest.raises(Refusal, match="3 to 18"):
        campaign.ask("grab thug rook", answered(asked(campaign, "grab thug rook"), "19"))
    assert campaign.history.sessions == []


def test_a_changed_target_is_asked_again_and_enter_keeps_the_dice(duel):
    campaign, line = duel(), "grab thug rook nodef"
    effect = asked(campaign, line, answered(asked(campaign, line), "10"))
    campaign.do("mod -3 dark")
    again = asked(campaign, line, answered(effect, "4"))
    assert (again.step, again.stale, "-3 dark" in again.prompt) == ("attack", Given(10), True)
    (roll,) = of(campaign.ask(line, answered(again, "")), Rolled)
    assert (roll.total, roll.outcome) == (10, "failure")


def test_a_miss_fixed_into_a_hit_offers_the_defence_now(duel):
    campaign = duel()
    run(campaign, "grab thug rook =13")
    campaign.roller = no_dice
    steps, receipt = converse(campaign, "fix 1 +2", "dodge 12", "4", "y")
    assert (steps, receipt.state.control("thug", "rook")) == (["defence", "effect", "confirm"], 7)


def test_a_correction_shows_what_will_change_but_a_bare_undo_never_asks(table):
    campaign = table()
    run(campaign, "hp rook -3")
    question = asked(campaign, "undo 1")
    assert (question.kind, question.so_far[-1]) == ("confirm", "Rook Adair: HP 9 to 12.")
    with pytest.raises(Refusal, match="Nothing was changed"):
        campaign.ask("undo 1", answered(question, "n"))
    assert converse(campaign, "undo")[1].entry.number == 2


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("rook stealth -2 dark", "Stealth 12 -2 dark -4 grappled = 6 (9%)"),
        ("break rook", "Wrestling 13 -4 grappled = 9 (38%), removes 1d+1"),
        ("party per", "Rook 13 (84%), Zoë 10 (50%)"),
        ("contest zoe 10 vs thug 10", "wins 45%"),
        ("regular zoe 10 vs thug 10", "wins 50%"),
        ("cast zoe daze", "Daze 16 (98%), 2 QP"),
        ("attack zoe thug @random", "Brawling 10 (default) (50%)"),
        ("hit zoe 2d+3 cut", "3d+4"),
        ("fight", "A fight begins"),
        ("hp zoe -3", "HP 7/10"),
        ("undo 2", "7 to 0"),
        ("fix 1 +3", "Stealth hashes 1 to 0"),
        ("reroll 1", "keep the best"),
    ],
)
def test_a_preview_never_rolls_or_commits(table, line, told):
    campaign = table()
    before = run(campaign, "rook stealth =15", "hold thug rook 7").state
    campaign.roller = no_dice
    assert told in campaign.preview(line).text
    assert (campaign.state, campaign.history.latest.last_number) == (before, 2)


def test_a_preview_tells_a_mistake_from_an_unfinished_line(table):
    campaign = table()
    previews = [campaign.preview(line) for line in ("rook", "rook xyzzy", "rook dx")]
    flags = [(found.unfinished, found.refused, found.rolls) for found in previews]
    assert flags == [(True, False, False), (False, True, False), (False, False, True)]


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("gra", "grab"),
        ("grab r", "grab rook"),
        ("rook ste", "rook Stealth"),
        ("rook dx sec", "rook dx secret"),
        ("attack rook thug ri", "attack rook thug Rifle"),
        ("hit rook 3 @sk", "hit rook 3 @skull"),
    ],
)
def test_completion(table, line, whole):
    assert whole in [line[: c.start] + c.text for c in table().preview(line).completions]


def test_a_name_with_no_sheet_yet_is_explained(table):
    assert "not a command or a character" in table(bo=npc("Bo")).preview("ada dx").text


def test_only_the_tables_dice_are_waited_for(table):
    campaign = table()
    loaded(campaign, 3, 3, 3, 4)
    assert converse(campaign, "grab thug rook", "15")[0] == ["defence"]
    loaded(campaign, 6, 6, 3)
    assert converse(campaign, "grab zoe thug", "7", "4")[0] == ["attack", "effect"]


def test_a_preview_that_was_seen_answers_the_roll_that_it_showed(duel):
    campaign, line = duel(), "grab thug rook"
    loaded(campaign, 3, 3, 3)
    assert asked(campaign, line, seen(campaign.preview(line).text)).step == "defence"
    typed = f"{line} =9"
    assert asked(campaign, typed, seen(campaign.preview(typed).text)).step == "defence"


def test_a_preview_of_another_target_answers_nothing(duel):
    campaign, line = duel(), "grab thug rook"
    before = campaign.preview(line).text
    campaign.do("mod -3 dark")
    campaign.roller = no_dice
    assert asked(campaign, line, seen(before)).step == "attack"
