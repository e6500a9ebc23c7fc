"""A format 1 campaign plays on in format 2, and its old files stay as they are."""

import re
import shutil
import tomllib

import msgspec
import pytest

from rules import Refusal
from rules.book.ruleset import RULESETS
from saves import Campaign, health, restoring
from saves.private import Private
from tests.saves.running import contents, hashmark, logged, play
from tests.saves.test_released import RELEASED


def copied(tmp_path, rules="house"):
    return shutil.copytree(RELEASED / "format-1" / rules, tmp_path / "campaign")


def free(folder, cache=True):
    return Campaign.open(folder, cache).state.characters["ada"].account.free


def without(path, session, *numbers):
    heads = tuple(f"# {session}.{number} " for number in numbers)
    paragraphs = re.split(r"(?m)^(?=# )", path.read_text("utf-8"))
    path.write_text("".join(text for text in paragraphs if not text.startswith(heads)), "utf-8")


@pytest.mark.parametrize("rules", RULESETS)
def test_the_open_session_goes_on_in_a_second_file(tmp_path, rules):
    folder = copied(tmp_path, rules)
    before, had, watching = contents(folder), free(folder), Campaign.open(folder)
    campaign = Campaign.open(folder)
    last = campaign.history.latest.last_number
    assert campaign.do("award ada 3").entry.ref == (2, last + 1)
    assert watching.poll()
    assert watching.state == campaign.state
    # 2.5 gave 7, and was undone and brought back by format 1. The session pays 2.
    play(campaign, "fix 1.2 +3", "undo 2.5", "end", "award ada 10", "start", "award ada 100")
    assert free(folder) == free(folder, cache=False) == had + 3 - 7 + 2 + 10 + 100
    after = contents(folder)
    assert {name: after[name] for name in before} == before
    assert after.keys() - before.keys() == {"sessions/2000002.toml", "sessions/0003.toml"}
    second, third = (
        tomllib.loads(after[f"sessions/{n}.toml"][0].decode()) for n in (2000002, "0003")
    )
    assert second["format"] == third["format"] == 2
    assert [row["session"] for row in second["follows"]] == [1, 2]
    assert [(row["session"], row["entry"]) for row in third["follows"]] == [(2, last + 5)]
    assert hashmark(folder, "check").status == 0


def test_downtime_after_a_format_1_session_goes_in_the_second_file_too(tmp_path):
    folder = copied(tmp_path)
    (folder / "sessions/0002.toml").unlink()
    before, had = contents(folder), free(folder)
    Campaign.open(folder).do("award ada 3")
    assert contents(folder).keys() - before.keys() == {"sessions/2000001.toml"}
    assert free(folder) == had + 3


def test_an_edit_of_either_part_is_seen_past_the_cache(tmp_path):
    folder = copied(tmp_path)
    play(Campaign.open(folder), "award ada 3", "end", "start")
    had = free(folder)
    for name, old in (("0002.toml", 7), ("2000002.toml", 3)):
        path = folder / "sessions" / name
        path.write_text(
            path.read_text("utf-8").replace(f"points = {old}\n", "points = 9\n"), "utf-8"
        )
        had += 9 - old
        assert free(folder) == had


@pytest.mark.parametrize("name", ["0002.toml", "2000002.toml"])
def test_either_part_is_waited_for_and_restored(tmp_path, name):
    campaign = Campaign.open(copied(tmp_path))
    play(campaign, "award ada 3")
    state, was = campaign.state, logged(campaign)
    (campaign.folder / "sessions" / name).unlink()
    with pytest.raises(Refusal, match=f"{name}: is missing or empty"):
        campaign.do("note must wait")
    restoring.restore(campaign)
    assert (campaign.state, logged(campaign), health.alarms(campaign)) == (state, was, [])


def test_copies_that_format_1_kept_go_back_in_their_places_beside_the_old_file(tmp_path):
    folder = copied(tmp_path)
    path, campaign = folder / "sessions/0002.toml", Campaign.open(folder)
    state, was = campaign.state, logged(campaign)
    events, private = tomllib.loads(path.read_text("utf-8"))["event"], Private.state(folder)
    private.remove("recent-*")
    for number in (2, 5):
        own = [event for event in events if event.get("entry") == number]
        private.append("recent-2", [msgspec.json.encode([own[0]["at"], number, own])])
    without(path, 2, 2, 5)
    cut = path.read_bytes()
    assert hashmark(folder, "restore") == (0, "Restored 2.2\nRestored 2.5\n", "")
    campaign = Campaign.open(folder)
    assert (campaign.state, logged(campaign), path.read_bytes()) == (state, was, cut)


def test_a_file_that_has_lost_its_format_is_not_taken_for_format_1(tmp_path):
    folder = copied(tmp_path)
    Campaign.open(folder).do("award ada 3")
    path = folder / "sessions/2000002.toml"
    path.write_text(path.read_text("utf-8").replace("format = 2\n", "", 1), "utf-8")
    assert "2000002.toml: has lost its line `format = 2`" in hashmark(folder, "show").err
