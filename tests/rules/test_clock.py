"""The clock, what ends by it, and timers."""

import random
import shutil
from pathlib import Path

import pytest

from rules.book.calendar import moment_text, read_start
from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.log.upgrade import upgrade
from rules.play.clock import clock_json, effects_json, shown_clock, with_time_left
from rules.time import menus
from rules.units import DAY, HOUR, brief_duration
from rules.views.narration import sentences
from rules.views.view import View
from saves.campaign import Campaign
from tests.rules.playing import left, loaded, no_dice, npc, refused, rolls, run, sheet, target
from tests.rules.test_questions import asked, converse

TROLL = npc("Troll", '[traits]\n"Regeneration (Regular)" = 25', ST=10, DX=8)


@pytest.fixture(params=RULESETS)
def night(request, table):
    """Ann is quicker than Bob under any rules."""
    return lambda settings="": table(
        request.param, settings, ann=sheet("Ann", DX=12), bob=sheet("Bob"), troll=TROLL
    )


@pytest.fixture
def two(table):
    return table(ann=sheet("Ann", DX=12), bob=sheet("Bob"), troll=TROLL)


def seen(campaign):
    """The players' table, and all that their log says."""
    view = View(campaign.history, players=True)
    rows = (row for place in range(len(view.latest)) for row in view.latest.rows(place))
    return view.state(), " ".join(sentences(rows))


def test_every_passage_moves_the_one_clock(night):
    campaign = night('starts = "1987-10-16 21:00"')
    steps = [
        ("time +30s", 30), ("time +2 min", 120), ("rest 10", 600), ("rest 1h 30min ann", 5400),
        ("time 23:00", 1050), ("time 23:00", DAY), ("sleep until 7am", 8 * HOUR), ("day", HOUR),
        ("recover 2", 2 * DAY), ("time +3d", 3 * DAY), ("time 1pm", 5 * HOUR),
        ("party rest for 2h", 2 * HOUR), ("time 10min", 600), ("time +3 turns", 3),
    ]  # fmt: skip
    for line, seconds in steps:
        before = campaign.state.clock
        campaign.do(line)
        assert campaign.state.clock - before == seconds, line
    assert clock_json(campaign.state)["text"] == "Fri 23 Oct 1987 15:10:03"


def test_a_round_is_a_second(night):
    campaign = night()
    run(campaign, "fight", "next")
    assert campaign.state.clock == 0
    run(campaign, "next", "next", "next", "fight end")
    assert campaign.state.clock == 2


def test_study_takes_its_hours(table):
    campaign = table("racial-average", ann=sheet("Ann"))
    run(campaign, "study ann stealth 50 self =9")
    assert campaign.state.clock == 50 * HOUR


def test_the_clock_is_unseen_until_it_is_asked_for(two):
    assert run(two, "rest 30 minutes").text == "Rested 30 minutes."
    assert run(two, "fight", "next", "next", "fight end", "day").text == "Day 2 begins."
    assert shown_clock(two.state) == ""
    two.do("timer 1h secret")
    assert (shown_clock(two.state), shown_clock(seen(two)[0])) == ("Day 2 08:00", "")
    two.do("time +1min")
    assert shown_clock(two.state) == shown_clock(seen(two)[0]) == "Day 2 08:01"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('"1987-10-16 21:00"', "Fri 16 Oct 1987 21:00"),
        ("1987-10-16T21:00:00", "Fri 16 Oct 1987 21:00"),
        ("1987-10-16 21:00:00-05:00", "Fri 16 Oct 1987 21:00"),
        ("1987-10-16T21:00:00.250Z", "Fri 16 Oct 1987 21:00"),
        ("1987-10-16", "Fri 16 Oct 1987 08:00"),
        ("21:00:00", "Day 1 21:00"),
        ('"9:30 PM"', "Day 1 21:30"),
        ('"2000/2/29, 6:05"', "Tue 29 Feb 2000 06:05"),
    ],
)
def test_starts_as_people_write_it(table, written, shown):
    campaign = table(settings=f"starts = {written}")
    campaign.do("note begun")
    assert clock_json(Campaign.open(campaign.folder).state) == {"seconds": 0, "text": shown}


@pytest.mark.parametrize("written", ['"soon"', '"1987-02-30"', '"25:00"', '"16/10/1987"', "1987"])
def test_a_bad_start_is_named(table, written):
    with pytest.raises(Refusal, match="starts"):
        table(settings=f"starts = {written}").do("time +1h")


def test_the_calendar_outlasts_the_year_9999():
    assert moment_text(read_start("9999-12-31"), DAY) == "Sat 1 Jan 10000 08:00"


@pytest.mark.parametrize(
    ("seconds", "text"), [(1, "1s"), (60, "1min"), (90, "90s"), (599, "10min"), (40 * DAY, "40d")]
)
def test_what_is_left_is_rounded_up(seconds, text):
    assert brief_duration(seconds) == text


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("time -1h", "never runs backward"),
        ("time 24:30", "not an hour"),
        ("time +0s", "from 1 second"),
        ("time +1001 years", "1000 years"),
        ("time +10", "Expected a duration"),
        ("time next", "nothing is due"),
        ("recover 0", "from 1"),
        ("sleep 8", "Expected a duration"),
        ("mod ann -2 dark for 0s", "from 1 second"),
        ("condition ann stunned for 10", "Expected a duration"),
        ("condition ann kneeling for 10s", "posture"),
        ("timer 1s x1001 tick", "1000 times"),
        ("timer 1h", "what the timer is for"),
        ("timer 1s timer 1s again", "cannot set a timer"),
        ("timer 1s time +1s", "cannot run `time`"),
        ("timer 1s ann rest 10", "cannot run `rest`"),
        ("timer cancel 1", "No timer"),
        ("poison ann 1d every 1h", "needs both"),
    ],
)
def test_refusals(two, line, why):
    assert why in refused(two, line)


def test_effects_end_when_their_time_is_up_and_undo_brings_them_back(night):
    campaign = night()
    run(campaign, "time +1h", "mod ann -2 dazzled for 10min", "condition ann blind for 2 h")
    run(campaign, "mod scene -1 smoke for 30s on all", "mod ann +1 waiting for help")
    assert effects_json(campaign.state, "ann") == [
        {"name": "dazzled", "ends": 4200},
        {"name": "blind", "ends": 10800},
        {"name": "waiting for help", "ends": None},
    ]
    assert target(campaign, "time +599s", "ann dx =10") == 12 - 2 + 1
    assert with_time_left(campaign.state, "ann", "blind") == "blind 111min"
    assert "dazzled is over" in campaign.do("time +1s").text
    assert "no longer blind" in campaign.do("rest 200").text
    run(campaign, "undo", "undo")
    assert [x["name"] for x in effects_json(campaign.state, "ann")][:2] == ["dazzled", "blind"]
    campaign.do("undo 1")
    assert effects_json(campaign.state, "ann")[0]["ends"] == 600


def test_a_turn_lasts_until_its_own_place_comes_round(night):
    """Bob acts last, and what he does to Ann for a turn must outlast the top of the round."""
    campaign = night()
    run(campaign, "fight", "next", "mod ann -4 dazzled for 1 turn")
    assert target(campaign, "next", "ann dx =10") == 8
    assert "dazzled is over" in campaign.do("next").text
    assert campaign.state.characters["ann"].effects == ()


def test_the_players_do_not_see_how_long_a_foe_has(two):
    run(two, "back troll", "condition troll blind for 1h", "mod troll +2 rage for 1h")
    assert effects_json(seen(two)[0], "troll") == [{"name": "blind", "ends": None}]
    two.do("time +1h")
    assert "Troll is no longer blind" in seen(two)[1] and "rage" not in seen(two)[1]


def test_midnight_resets_the_daily_limits(table):
    campaign = table("racial-average", "learn_as_you_go = true", ann=sheet("Ann"))
    run(campaign, "ann stealth =4 =4 =18")
    assert run(campaign, "time 23:59").state.characters["ann"].marks
    assert not run(campaign, "time +1min").state.characters["ann"].marks


def test_format_1_rests_and_days_are_on_the_clock(tmp_path):
    events = [{"kind": "remarked", "text": t} for t in ("Rested 1 minute", "Rested well")]
    upgrade(events, 1)
    assert [event.get("seconds") for event in events] == [60, None]
    released = Path(__file__).parents[1] / "saves/released/format-1/house"
    campaign = Campaign.open(shutil.copytree(released, tmp_path / "old"))
    moved = {}
    for session in campaign.history.sessions:
        log = campaign.history.session_log(session)
        for entry, before, after in zip(log.entries, log.states, log.states[1:], strict=False):
            if entry.line.startswith("rest"):
                moved["rest"] = after.clock - before.clock == 60 * int(entry.line.split()[1])
            elif entry.line == "day":
                moved["day"] = (after.day, after.clock % DAY) == (before.day + 1, 0)
    assert moved == {"rest": True, "day": True}
    assert shown_clock(campaign.state) == ""


def test_timers_remind_run_and_stay_secret(night):
    campaign = night()
    run(campaign, "timer 10min x3 the torch gutters", "timer 25min x2 hp ann -2")
    assert "Timer 2, every 25 minutes x2, runs: hp ann -2" in campaign.do("timers").text
    assert "torch" not in campaign.do("time +9min").text
    assert "Timer 1 x2 from Day 1 08:10: the torch gutters" in campaign.do("time +16min").text
    assert left(campaign, "ann") == 8
    assert run(campaign, "time next").state.clock == 30 * 60
    run(campaign, "time +10 years")
    assert (left(campaign, "ann"), campaign.state.timers) == (6, ())
    campaign.do("undo")
    assert (left(campaign, "ann"), len(campaign.state.timers)) == (8, 1)
    table, log = seen(campaign)
    assert not table.timers and "Timer" not in log and "torch" not in log
    assert (table.clock, table.characters["ann"].lost) == (30 * 60, {"HP": 2})
    run(campaign, "timer cancel 2", "time +1h")
    assert left(campaign, "ann") == 8


def test_a_timers_secret_roll_hides_only_itself(two):
    run(two, "timer 1min x2 ann per secret", "fp bob -3", "rest 10")
    table, log = seen(two)
    assert (table.clock, table.characters["bob"].lost) == (600, {"FP": 2})
    assert "PER" not in log


def test_a_timers_rolls_can_be_fixed(two):
    two.do("timer 1min x2 hit ann 1d cr")
    loaded(two, 2, 3)
    number = two.do("time +5min").entry.number
    two.roller = no_dice
    two.do(f"fix 1.{number}.2 =1")
    assert left(two, "ann") == 10 - 2 - 1


def test_a_timer_rings_in_a_fight_and_takes_none_of_the_turns_dice(two):
    run(two, "fight", "timer 1s hit bob 1d cr", "next", "condition ann stunned")
    loaded(two, 2)
    assert [roll.total for roll in rolls(two, "next =9")] == [9]
    assert left(two, "bob") == 8


def test_a_command_that_is_refused_when_due_is_only_told(two):
    assert "Not run" in run(two, "timer 1min clear ann dark", "time +1h").text
    assert two.state.clock == HOUR


def test_a_fight_that_a_timer_begins_ends_the_rest(two):
    run(two, "timer 2h fight ann troll", "sleep 8h")
    assert two.state.clock == 2 * HOUR and two.state.fight


def test_undoing_earlier_time_does_not_run_a_timer_twice(two):
    run(two, "timer 1h hp ann -1", "time +40min", "time +40min", "undo 2", "time +1 day")
    assert left(two, "ann") == 9


def test_timers_have_limits(two, monkeypatch):
    monkeypatch.setattr("rules.limits.STOPS", 20)
    assert "at most 20 stops" in run(two, "timer 1s x1000 note tick", "time +1h").text
    assert two.state.clock == 20
    two.do("timer cancel all")
    for seconds in range(1, 101):
        two.do(f"timer {seconds}s tick")
    assert "At most 100 timers" in refused(two, "timer 1s tick")


def test_ten_years_are_one_small_entry(night):
    campaign = night("bleeding = true\nmissed_sleep = true")
    run(campaign, "back troll", "hp troll -9", "timer 1 day x1000 rent", "mod ann -1 ill for 1yr")
    campaign.roller = no_dice
    assert len(campaign.do("time +10 years").entry.events) < 10
    assert (left(campaign, "troll"), left(campaign, "ann", "FP")) == (10, 10)


def test_a_spell_may_be_called_sleep(table):
    mage = sheet("Ann", "[spells]\nSleep = { level = 14, cost = 4 }")
    campaign = table("gurps4e", ann=mage, bob=sheet("Bob"))
    assert "casts" in campaign.do("ann sleep vs bob =9 =12").text
    assert "Slept 8 hours" in campaign.do("ann sleep 8h").text


def test_every_line_of_the_menus_can_be_run(night):
    campaign = night()
    run(campaign, "hp ann -4", "fp ann -2", "timer 1h dawn")
    lines = [*menus.for_table(campaign.state), *menus.for_character(campaign.state, "ann")]
    assert {"bandage bob ann", "timer cancel 1"} <= {line.command for line in lines}
    for line in lines:
        preview = campaign.preview(line.command)
        assert (preview.refused, preview.unfinished) == (False, not line.whole), line


PASSAGES = ["time +7s", "time +50min", "rest 25", "rest 2h ann", "sleep 3h", "time +2 days"]
OTHERS = [
    "mod ann -1 ill for 1h", "mod scene -2 dark for 20s", "condition bob blind for 3h",
    "timer 40min x3 drip", "hp troll -2", "fp ann -2", "fp bob -1", "hp troll +1",
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(5))
def test_undoing_any_passage_equals_leaving_it_out(table, seed):
    def played(lines):
        campaign = table(RULESETS[seed], ann=sheet("Ann", HT=14), bob=sheet("Bob"), troll=TROLL)
        run(campaign, "back troll", "time +1s")
        return campaign, {place: campaign.do(line).entry.number for place, line in lines}

    def facts(state):
        timers = [(x.text, x.due, x.times) for x in state.timers]
        return state.clock, state.characters, state.scene, timers

    dice = random.Random(seed)
    lines = [dice.choice(PASSAGES if dice.random() < 0.4 else OTHERS) for _ in range(14)]
    lines = list(enumerate(lines))
    campaign, numbers = played(lines)
    passages = [place for place, line in lines if line in PASSAGES]
    assert passages
    for place in passages:
        campaign.do(f"undo {numbers[place]}")
        without = played(lines[:place] + lines[place + 1 :])[0]
        assert facts(campaign.state) == facts(without.state), lines[place]
        campaign.do("redo")


def test_the_app_offers_a_timers_command_and_a_fix_keeps_the_answer(two):
    run(two, "timer 1h x2 hp ann -1", "hp bob -1")
    assert asked(two, "recover 1 bob").prompt == "Timer: run `hp ann -1`?"
    steps, receipt = converse(two, "recover 1 bob =12", "n", "")
    assert (len(steps), left(two, "ann"), left(two, "bob")) == (2, 9, 9)
    two.do(f"fix {receipt.entry.number} =9")
    assert (left(two, "ann"), left(two, "bob")) == (9, 10)


def test_the_app_stops_for_a_life_and_not_for_a_days_rest(two):
    two.do("hp party -5")
    assert converse(two, "recover 3")[1].state.clock == 3 * DAY
    two.do("condition ann mortally wounded")
    steps, receipt = converse(two, "time +1 day", "9", "11")
    assert len(steps) == 2 and "Ann is dead" in receipt.text


def test_a_secret_timer_in_a_fight_does_not_hide_the_turn(two):
    run(two, "fight", "timer 1s ann per secret", "next", "next")
    table, log = seen(two)
    assert (table.fight.round, table.clock) == (2, 1) and "PER" not in log


def test_time_does_not_show_the_players_someone_they_have_not_met(two):
    run(two, "hp troll -15", "condition troll unconscious", "time +3h")
    assert "troll" not in seen(two)[0].characters and "Troll" not in seen(two)[1]
