"""What format 2's campaigns hold, and that they play on. Each ruleset's had the same two nights."""

import json
import shutil
import tomllib
from functools import cache

import pytest

from rules.events import KINDS
from rules.log.event import FORMAT
from rules.play.command import Command, command_from
from rules.subjects import load
from saves import Campaign
from tests.saves.running import contents, hashmark, play
from tests.saves.test_released import RELEASED

RULESETS = ("house", "gurps4e", "racial-average", "escargo", "yaugs")
# Only racial-average has study, learning by doing and tested purchases. Under the other rulesets
# nothing is marked, and a purchase rolls no dice, so its command is not logged.
LEARNING_EVENTS, LEARNING_COMMANDS = {"marked"}, {"study", "spend", "learn"}
# A correction is logged as events alone, and the other two are only the bases of commands.
NEVER_LOGGED = {"undo", "fix", "reroll", "Order", "Treatment"}


@cache
def written(rules):
    paths = sorted(RELEASED.glob(f"format-2/{rules}/sessions/*.toml"))
    return [event for path in paths for event in tomllib.loads(path.read_text("utf-8"))["event"]]


def kinds_in(rules):
    return {event["kind"] for event in written(rules)}


def commands_in(rules):
    return {event["meant"]["verb"] for event in written(rules) if "meant" in event}


def tags_under(kind):
    return {tag for x in kind.__subclasses__() for tag in (x.__struct_config__.tag, *tags_under(x))}


def copied(tmp_path, name):
    return shutil.copytree(RELEASED / "format-2" / name, tmp_path / "campaign")


def shown(folder, *words):
    table = json.loads(hashmark(folder, "show", "--json", *words).out)
    return table | {one["id"]: one for one in table["characters"]}


def entry_of(campaign, line):
    entries = (x for session in campaign.log.sessions() for x in campaign.log.entries(session))
    return next(entry.ref for entry in entries if entry.line == line)


@pytest.mark.skipif(FORMAT > 2, reason="today's kinds are those of a later format")
def test_they_hold_every_kind_of_event_and_command():
    """A new kind fails this until the format is raised, as a release that lacks it must be told."""
    load("verbs")
    assert kinds_in("racial-average") == {kind.__struct_config__.tag for kind in KINDS}
    assert commands_in("racial-average") == tags_under(Command) - NEVER_LOGGED


@pytest.mark.parametrize("rules", sorted(set(RULESETS) - {"racial-average"}))
def test_each_ruleset_has_all_the_kinds_that_it_can_make(rules):
    assert kinds_in(rules) == kinds_in("racial-average") - LEARNING_EVENTS
    assert commands_in(rules) == commands_in("racial-average") - LEARNING_COMMANDS


@pytest.mark.parametrize("rules", RULESETS)
def test_its_totals_are_those_of_its_commands_and_it_plays_on(tmp_path, rules):
    folder = copied(tmp_path, rules)
    before, table = contents(folder), shown(folder)
    ada, ivo = table["ada"], table["ivo"]
    # Carried 5; awards of 500, 4, 3 and 7; 2 for Greed and 2 for the session. Eighths are learnt.
    assert int(ada["build"]["earned"]) == 5 + 500 + 4 + 3 + 7 + 2 + 2
    # A third of $90, ten rounds at 50 cents, a boat hook, and $20 to the stash. The tip is undone.
    assert ada["money"] == 100 + 30 - 5 - 12 - 20
    assert (ivo["money"], table["stash"]["money"]) == (10 + 30 + 4, 20)
    # She bought ten, fired three, lost one to the jam, and then filled the pistol.
    assert (ada["gear"]["Rounds"]["count"], ada["weapons"]["Pistol"]["loaded"]) == (26, 8)
    assert (ada["gear"]["Ration"]["count"], ada["gear"]["Salve"]["uses"]) == (3 - 1, 3 - 1)
    # A blow of 1 and a splinter of 5; then 2 from a spell and 1 from First Aid.
    assert ivo["pools"]["HP"]["current"] == 10 - 1 - 5 + 2 + 1
    # From 20:00 on the 4th to 08:00 on the 7th. Ward was cast then, and lasts a minute.
    hours = 60 + (25 if rules == "racial-average" else 0)
    assert table["clock"]["seconds"] == hours * 3600
    assert ada["effects"] == [{"name": "Ward", "ends": hours * 3600 + 60}]

    campaign = Campaign.open(folder)
    campaign.roller = lambda sides: min(3, sides)
    (waiting,) = campaign.waiting
    # The attack of 9 was kept, and the defence fails. A die of 3 less DR 1 is 2 injury.
    assert [x.total for x in waiting.dice] == [9]
    campaign.do("answer ada =16")
    wager, tip = (entry_of(campaign, x) for x in ("money ivo +1d a wager =4", "undo 1.30"))
    play(campaign, f"fix {wager} =6", f"undo {tip}", "answer ivo =8", "fight end", "time +2h")
    play(campaign, "end", "start", "encounter quay", "table way =2", "buy ivo boat hook")
    after = shown(folder)
    assert (after["ivo"]["money"], after["ada"]["money"]) == (ivo["money"] + 2 - 12, 100)
    # The timer took 1 FP each hour, and the edit of campaign.toml made a session worth 3.
    lost = {
        x: ada["pools"][x]["current"] - after["ada"]["pools"][x]["current"] for x in ("HP", "FP")
    }
    assert lost == {"HP": 2, "FP": 2}
    assert (after["ivo"]["cp"]["free"], after["asked"]) == (2 + 3, [])
    now = contents(folder)
    changed = {name.partition("/")[0] for name in before if now.get(name) != before[name]}
    assert (changed, now["sessions/0001.toml"]) == (
        {".waiting", "sessions"},
        before["sessions/0001.toml"],
    )
    for words in (["check"], ["replay", 1], ["export", "--gcs", "cy"]):
        ran = hashmark(folder, *words)
        assert ran.status == 0, ran.err


def test_every_logged_command_is_read_again():
    for rules in RULESETS:
        for meant in filter(None, (event.get("meant") for event in written(rules))):
            assert isinstance(command_from(meant), Command)


def test_its_secrets_are_kept_until_they_are_revealed(tmp_path):
    folder = copied(tmp_path, "house")
    players, gm = (hashmark(folder, "recap", 1, "--all", *view).out for view in ([], ["--gm"]))
    for secret in ("Bo has the key", "third plank", "lantern gutters", "DX 12 (secret)"):
        assert secret in gm and secret not in players
    # The roll was secret until the next session, and the note is a seat's.
    assert "rolled 11, failure by 1" in players and "We owe the ferryman" in players


def test_a_campaign_begun_in_format_1_has_its_old_files_and_plays_on(tmp_path):
    folder, old = copied(tmp_path, "continued"), contents(RELEASED / "format-1" / "house")
    assert all(contents(folder)[name][0] == data for name, (data, _) in old.items())
    ada = shown(folder)["ada"]
    # Format 1 ended with 520. Its awards of 7 and 4 are undone, the session pays 2, and 20 follow.
    assert (ada["build"]["earned"], ada["money"]) == (520 - 7 - 4 + 2 + 20, 40 - 6)
    campaign = Campaign.open(folder)
    play(campaign, f"undo {entry_of(campaign, 'undo 2.5')}", "fix 1.2 +6", "end")
    assert shown(folder)["ada"]["build"]["earned"] == 531 + 7 + 2
    assert hashmark(folder, "check").status == 0
