"""Campaigns as each release wrote them, beside what it showed. These files are never edited."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from rules.book.ruleset import RULESETS
from rules.log.rolled import Rolled
from saves import Campaign
from tests.saves.running import contents, hashmark

RELEASED = Path(__file__).parent / "released"
CAMPAIGNS = sorted(path.parent for path in RELEASED.glob("*/*/campaign.toml"))


def named(path):
    return f"{path.parent.name}/{path.name}"


@pytest.fixture(params=[x for x in CAMPAIGNS if x.parent.name == "format-1"], ids=named)
def format_1(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "campaign")


def as_far_as(old, new):
    """`new` without the keys that later releases have added to the objects of the contract."""
    if isinstance(old, list) and len(old) == len(new):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    if isinstance(old, dict) and isinstance(new, dict):
        by_name = ("hashes", "tied", "skills", "spells")
        for table in old.keys() & {"traits", "gear", "weapons"}:
            assert old[table].keys() == new[table].keys()
        return {k: new[k] if k in by_name else as_far_as(old[k], new[k]) for k in old if k in new}
    return new


@pytest.mark.parametrize("source", CAMPAIGNS, ids=named)
def test_it_opens_with_the_same_state(source, tmp_path):
    folder = shutil.copytree(source, tmp_path / "campaign")
    shown = json.loads(source.with_suffix(".json").read_text("utf-8"))
    before = contents(folder)
    for moment in shown.keys() - {"ledger"}:
        at = {"now": [], "seat": ["--seat", "ada"]}.get(moment, ["--at", moment])
        state = json.loads(hashmark(folder, "show", "--json", *at).out)
        assert as_far_as(shown[moment], state) == shown[moment], moment
    ledger = list(csv.DictReader(shown["ledger"]))
    today = list(csv.DictReader(hashmark(folder, "ledger", "--csv").out.splitlines()))
    assert as_far_as(ledger, today) == ledger
    assert contents(folder) == before


def test_its_totals_are_those_of_its_commands(format_1):
    state = json.loads(hashmark(format_1, "show", "ada", "--json").out)["characters"][0]
    # Carried 5, awards of 500, 4 and 7, 2 for Greed and 2 for the session. Eighths are learnt.
    assert int(state["build"]["earned"]) == 520
    assert (state["attributes"]["ST"], state["cp"]["tied"]["DX"]) == (12, 2)


def test_it_can_be_replayed_corrected_and_played_on(format_1):
    for words in (["check"], ["replay", 1], ["recap", 1], ["do", "fix 1.2 +3", "undo 1.7", "end"]):
        ran = hashmark(format_1, *words)
        assert ran.status == 0, ran.err


@pytest.mark.parametrize("rules", RULESETS)
def test_every_roll_of_format_1_is_read_again_as_it_was_meant(tmp_path, rules):
    campaign = Campaign.open(shutil.copytree(RELEASED / "format-1" / rules, tmp_path / "c"))
    judged = 0
    for session in campaign.history.sessions:
        night = campaign.history.session_log(session)
        for entry in night.entries:
            if first := next((x for x in night.effect(entry) if isinstance(x, Rolled)), None):
                # The same dice for the same people, with the first roll 7 easier.
                told = campaign.preview(f"fix {entry.ref}.1 +7 again")
                if not told.refused:
                    judged += 1
                    assert f"{first.trait} {first.level}" in told.text, entry.line
                assert not told.refused or "judged again" not in told.text, (entry.line, told.text)
    assert judged >= 7
