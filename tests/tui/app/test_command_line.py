"""Rook has Stealth 12, Wrestling 13 and Dodge 9; the thug has Wrestling 11."""

from datetime import UTC, datetime, timedelta

import pytest
from textual import events

from saves.campaign import Campaign


async def test_the_preview_shows_target_and_odds_and_commits_nothing(table, seated):
    async with seated(table()) as gm:
        await gm.press(*"rook stealth -2 dark")
        assert "Stealth 12 -2 dark = 10 (50%)" in gm.sees("hint")
        assert gm.log == []


async def test_tab_completes_and_cycles(table, seated):
    async with seated(table()) as gm:
        await gm.press(*"zo", "tab", *"fa", "tab")
        assert gm.line == "zoe Fast-Talk "
        await gm.press("tab")
        assert gm.line.startswith("zoe Fa")
        assert gm.line != "zoe Fast-Talk "


async def test_history_outlives_the_app(table, seated):
    campaign = table()
    campaign.do("rook stealth =9")
    async with seated(campaign) as gm:
        await gm.type("note one")
        await gm.press(*"unsent", "up", "up")
        assert gm.line == "rook stealth =9"
        await gm.press("down", "down")
        assert gm.line == "unsent"


async def test_a_refused_line_stays_to_be_mended(table, seated):
    async with seated(table()) as gm:
        await gm.type("rook stealht")
        assert gm.line == "rook stealht"
        assert "Stealth" in gm.sees("hint")
        await gm.press("backspace", "backspace")
        await gm.type("th =9")
        assert gm.log == ["rook stealth =9"]


async def test_a_burst_runs_as_typed(table, seated):
    async with seated(table()) as gm:
        keys = [*"note abx", "backspace", "c", "enter", *"note df", "left", "e", "enter"]
        await gm.press(*keys, gap=0)
        assert gm.log == ["note abc", "note def"]


async def test_lines_typed_ahead_of_a_refusal_are_held(table, seated):
    async with seated(table()) as gm:
        await gm.type("note a", "nobody per", "note b", "note c", gap=0)
        assert (gm.log, gm.line) == (["note a"], "nobody per")
        assert "held: note b" in gm.sees("rolls")
        await gm.press("ctrl+u")
        await gm.type("rook per =9", "")
        assert gm.log == ["note a", "rook per =9", "note b", "note c"]


async def test_a_pasted_block_runs_and_keeps_its_unfinished_line(table, seated):
    async with seated(table()) as gm:
        gm.app.post_message(events.Paste("# setup\r\nnote a\r\n\r\nnote \x1b[2Jb\r\nrook ste"))
        await gm.pilot.pause()
        assert (gm.log, gm.line) == (["note a", "note \ufffd[2Jb"], "rook ste")


@pytest.mark.parametrize("text", ["[/]", "[b]bold[/b]", "[red", "back\\", "$primary {x}", "日本語"])
async def test_text_is_shown_as_typed(table, seated, text):
    async with seated(table(bob=f"name = 'Bob {text}'")) as gm:
        await gm.type(f"start {text}", f"note {text}")
        assert all(text in gm.sees(part) for part in ("top", "party", "rolls"))


async def test_an_exchange_goes_step_by_step_and_commits_once(table, seated, loaded):
    async with seated(table()) as gm:
        await gm.type("grab thug rook =10")
        assert "Parry 11" in gm.sees("hint")
        await gm.type("d")
        assert "Dodge 9" in gm.sees("hint")
        assert gm.log == []
        loaded(gm.app.campaign, 4)
        await gm.type("12")
        # The die, +1 thrust, +1 Wrestling and +1 Grapple Power.
        assert gm.app.campaign.state.control("thug", "rook") == 7
        assert gm.log == ["grab thug rook =10"]
        assert "Grappled -4" in gm.sees("grapple")


async def test_impossible_dice_and_typos_leave_the_question_standing(table, seated):
    async with seated(table()) as gm:
        for wrong in ("grab thug rook =10", "19", "dodgy"):
            await gm.type(wrong)
            await gm.press("ctrl+u", "escape")
        assert "Parry 11" in gm.sees("hint")
        await gm.press("ctrl+c")
        assert gm.app.page.runner.waiting is None
        assert gm.log == []


async def test_a_command_at_a_question_takes_the_defaults_first(table, seated):
    async with seated(table()) as gm:
        await gm.type("grab thug rook", "note after")
        assert gm.log == ["grab thug rook", "note after"]


async def test_a_changed_target_is_asked_again_with_the_dice_kept(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("grab rook thug nodef", "12", gap=0)
        Campaign.open(campaign.folder).do("mod rook -3 drunk")
        await gm.type("4")
        assert "Enter keeps the 12" in gm.sees("hint")
        await gm.type("")
        assert "failure by 2" in gm.sees("rolls")


async def test_a_half_answered_exchange_is_offered_on_reopening(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("grab rook thug nodef", "10", gap=0)
    async with seated(Campaign.open(campaign.folder)) as gm:
        assert "=10" in gm.sees("hint")
        await gm.type("", "!5")
        assert gm.app.campaign.state.control("rook", "thug") == 5
    async with seated(Campaign.open(campaign.folder)) as gm:
        assert gm.app.page.runner.waiting is None


@pytest.mark.parametrize(("answer", "session"), [("", 2), ("n", 1)])
async def test_a_roll_after_the_end_asks_to_start(table, seated, answer, session):
    campaign = table()
    campaign.do("start")
    campaign.do("end")
    async with seated(campaign) as gm:
        await gm.type("rook per =9")
        assert "Start session 2?" in gm.sees("hint")
        await gm.type(answer)
        assert (campaign.state.session, gm.log[-1]) == (session, "rook per =9")


@pytest.mark.parametrize(("hours", "asked"), [(7, False), (9, True)])
async def test_an_idle_session_is_asked_about(table, seated, hours, asked):
    campaign = table()
    campaign.do("start")
    campaign.clock = lambda: datetime.now(UTC) + timedelta(hours=hours)
    async with seated(campaign) as gm:
        assert ("Is it over?" in gm.sees("hint")) == asked
        await gm.type("note still going")
        assert campaign.state.open


async def test_a_correction_shows_its_changes_first_but_bare_undo_does_not(table, seated):
    async with seated(table()) as gm:
        await gm.type("rook stealth =15", "undo 1")
        assert "Stealth hashes 1 to 0" in gm.sees("rolls")
        await gm.type("n")
        assert gm.who("rook")["hashes"] == {"Stealth": 1}
        await gm.type("undo")
        assert gm.who("rook")["hashes"] == {}
        assert "undone by 2" in gm.sees("rolls")


async def test_dependent_entries_are_offered_together(table, seated):
    async with seated(table()) as gm:
        await gm.type("award rook +2", "spend rook stealth", "undo 1")
        assert gm.line == "undo 1.1 1.2"
        await gm.type("", "y")
        assert gm.who("rook")["skills"]["Stealth"]["points"] == 2


async def test_help_opens_on_f1_and_question_mark_and_searches(table, seated):
    async with seated(table()) as gm:
        await gm.press("?", *"takedown")
        assert "takedown|disarm" in gm.sees("list")
        assert "gmnote" not in gm.sees("list")
        await gm.press("f1", "f1", "escape")
        assert "Rook Adair" in gm.sees("party")


async def test_someone_who_may_only_read_is_told_so(table, seated, monkeypatch):
    campaign = table()
    monkeypatch.setattr("os.access", lambda *_, **__: False)
    async with seated(campaign) as gm:
        await gm.type("rook per")
        assert "read-only" in gm.sees("top")
        assert gm.log == []
