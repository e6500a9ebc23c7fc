"""A question is bound to its characters, says whose it is, and is answered just once."""

import json

import pytest

from rules.errors import Refusal
from rules.log.rolled import Rolled
from rules.play.answers import Answer, Given, Question
from saves.campaign import Campaign
from tests.rules.playing import left, of, refused, run
from tests.saves.running import hashmark


def asked(step):
    with pytest.raises(Question) as question:
        step()
    return question.value


def answered(campaign, question, total):
    answers = question.answers | {question.step: Answer(Given(total))}
    return campaign.answer(question.exchange, answers)


@pytest.fixture
def windows(table):
    first = table()
    # Rook is the fastest, so it is his turn.
    run(first, "fight thug")
    return first, Campaign.open(first.folder)


def test_an_attack_stays_with_its_attacker_when_the_turn_moves_on(windows):
    first, second = windows
    question = asked(lambda: first.ask("a thug nodef"))
    second.do("next")
    roll = of(answered(first, question, 17), Rolled)[0]
    assert (roll.who, roll.against, roll.trait) == ("rook", "thug", "Broadsword")


def test_a_turn_that_another_window_has_taken_is_refused(windows):
    first, second = windows
    run(first, "condition zoe stunned", "next")
    question = asked(lambda: first.ask("next"))
    second.do("next =9")
    with pytest.raises(Refusal, match="turn has moved on"):
        answered(first, question, 9)


def test_a_question_is_answered_once(windows):
    first, second = windows
    question = asked(lambda: first.ask("attack rook zoe nodef =9"))
    assert second.poll()
    same = asked(lambda: second.ask("answer"))
    assert (same.step, same.exchange.id) == ("effect", question.exchange.id)
    # 2d cut is rolled as 3d. 3 on those is 3 injury, which calls for no check.
    assert answered(second, same, 3).entry.line == "attack rook zoe nodef =9"
    with pytest.raises(Refusal, match="answered or dropped in another window"):
        answered(first, question, 4)
    assert (left(first, "zoe"), first.waiting) == (7, [])


def test_dice_for_a_step_that_has_been_passed_go_nowhere_else(windows):
    first, second = windows
    question = asked(lambda: first.ask("attack rook zoe dodge"))
    second.refresh()
    assert asked(lambda: second.ask("answer =9")).who == "zoe"
    with pytest.raises(Refusal, match="another window"):
        answered(first, question, 12)


def test_a_question_says_whose_it_is_and_a_script_can_answer_it(windows):
    first, _ = windows
    asked(lambda: first.ask("attack rook zoe dodge =9"))
    (waiting,) = json.loads(hashmark(first.folder, "show", "--json").out)["asked"]
    assert (waiting["who"], waiting["text"][:21]) == ("zoe", "Zoë Marsh: Dodge 8 (2")
    assert "waiting on Rook" in refused(first, "answer rook =5")
    assert "rolled 5, success by 3" in hashmark(first.folder, "do", "answer zoe =5").out
    assert json.loads(hashmark(first.folder, "show", "--json").out)["asked"] == []


def test_an_exchange_that_landed_is_not_offered_though_its_file_was_left(windows):
    first, second = windows
    question = asked(lambda: first.ask("attack rook zoe"))
    (path,) = (first.folder / ".waiting").glob("*.toml")
    kept = path.read_bytes()
    answered(first, question, 17)
    path.write_bytes(kept)
    assert "No question" in refused(Campaign.open(first.folder), "answer")
    second.do("note Later")
    assert not path.exists()


def test_a_dropped_or_damaged_question_is_gone(windows):
    first, _ = windows
    first.withdraw(asked(lambda: first.ask("attack rook zoe")).exchange)
    (first.folder / ".waiting" / "odd.toml").write_text("id = [")
    assert Campaign.open(first.folder).waiting == []
