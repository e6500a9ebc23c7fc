"""Long and wide names push nothing that matters off the screen, and run into nothing."""

from types import SimpleNamespace

from rich.cells import cell_len

from tests.rules.playing import npc, run, sheet
from tui.app.menu import Item, Room
from tui.app.panes import ledger, pickers
from tui.app.panes.grapple_rows import victim_line
from tui.app.text import ascii_only

LONG = "Maximiliana-Alexandrina Featherstonehaugh-Cholmondeley"
MAX = sheet(LONG, '[skills]\n"鍛冶" = { level = 12 }', "[spells]\nDaze = { level = 14 }")


def text(line):
    return "".join(words for words, _ in line)


def looking_at(campaign):
    return lambda: SimpleNamespace(state=campaign.state, before=None, ledger=list)


def test_a_picker_gives_spells_their_levels_and_keeps_them_in_line(table):
    menu = pickers.traits(looking_at(table(max=MAX)), "max", lambda name: Item(()))
    rows = {text(item.line).split()[0]: text(item.line) for item in menu.items(Room(78, 17))}
    assert (rows["Daze"][-2:], rows["鍛冶"][-2:]) == ("14", "12")
    assert cell_len(rows["Daze"]) == cell_len(rows["鍛冶"]) == cell_len(rows["DX"])


def test_the_ledger_gives_a_name_its_room_and_no_count_without_its_skill(table):
    campaign = table(max=MAX)
    run(campaign, "max stealth =15", "money max +140")
    menu = ledger.accounts(looking_at(campaign))
    wide, narrow = (text(menu.items(Room(width, 1))[0].line) for width in (118, 29))
    assert wide.startswith("Maximiliana-Alexandrina ") and wide.endswith("Stealth 1/3")
    assert narrow.endswith("$140 …")


def test_a_holders_number_does_not_run_into_their_control(table):
    campaign = table(max=MAX, guard=npc("Guard"))
    run(campaign, "spawn 1 guard", "grab guard1 max nodef =8 =5")
    assert "Guard 1 has " in text(victim_line(campaign.state, "max", 118))


def test_a_count_of_gear_reads_in_ascii():
    assert ascii_only("Arrow ×20") == "Arrow x20"


async def test_a_title_keeps_apart_from_what_is_at_its_right(table, seated):
    async with seated(table(max=sheet(f"{LONG} the Younger"))) as gm:
        await gm.type("edit max")
        assert "…  costs 0" in gm.sees("top")
