"""Another writer has the lock. The app says so, takes keys, and runs each line once, in order."""

from contextlib import ExitStack

import pytest
from textual import events

from saves.locking import locked


async def catch_up(gm):
    gm.app.poll()
    await gm.pilot.pause()


async def test_lines_wait_in_order_while_keys_work(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        with locked(campaign.folder):
            await gm.type("note a", "grab rook thug nodef", "10", "4", gap=0)
            gm.app.post_message(events.Paste("note b\rnote c\rrook ste"))
            await catch_up(gm)
            assert "Waiting for another writer" in gm.sees("hint")
            assert "waiting: note a" in gm.sees("rolls")
            await gm.press("f1")
            assert "Keys and commands" in gm.sees("list")
            assert gm.log == []
        await catch_up(gm)
        assert gm.log == ["note a", "grab rook thug nodef", "note b", "note c"]
        await gm.press("escape")
        assert gm.line == "rook ste"
        assert "saved" in gm.sees("top")


async def test_giving_up_holds_the_lines(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        with locked(campaign.folder):
            await gm.type("note a", "note b")
            await gm.press("ctrl+q")
            assert "2 lines still waiting" in gm.sees("hint")
            await gm.press("ctrl+c")
        await catch_up(gm)
        assert gm.log == []
        assert "held: note a" in gm.sees("rolls")
        await gm.type("")
        assert gm.log == ["note a", "note b"]


async def test_a_late_refusal_spares_what_is_being_typed(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        with locked(campaign.folder):
            await gm.type("note a", "nobody per", "note b")
            await gm.press(*"note c")
        await catch_up(gm)
        assert (gm.log, gm.line) == (["note a"], "note c")
        assert gm.app.page.lines.held.lines == ["nobody per", "note b"]


@pytest.mark.parametrize("commits_first", [0, 1])
@pytest.mark.parametrize(
    ("before", "asking", "log"),
    [
        (["start", "end"], [*"rook per =9", "enter"], ["start", "rook per =9"]),
        (["start"], [*"end", "enter", "1"], ["start", "disad rook 1", "end"]),
    ],
)
async def test_an_answer_that_commits_twice_does_each_once(
    table, seated, before, asking, log, commits_first
):
    campaign = table()
    for line in before:
        campaign.do(line)
    async with seated(campaign) as gm:
        await gm.press(*asking)
        ask, asked = campaign.ask, []
        with ExitStack() as other_writer:

            def overtaken(line, answers=None):
                if len(asked) == commits_first:
                    other_writer.enter_context(locked(campaign.folder))
                asked.append(line)
                return ask(line, answers)

            campaign.ask = overtaken
            await gm.type("")
            assert "waiting" in gm.sees("top")
        await catch_up(gm)
        assert gm.log == log
