"""The party's stash, from which anything can be handed out or sold."""

from functools import partial

from rules.amounts import dollars
from rules.gear import describing, owning, trading
from rules.gear.owning import STASH, typed_item
from rules.language.phrases import typed_name
from rules.sheet.kit import Item as Gear
from tui.app.menu import Item, Menu, Room, fixed, say
from tui.app.scene import Now


def _line(label: str, run: str = "", fill: str = "") -> Item:
    return Item(((label, "plain"),), run, fill)


def _ways(now: Now, item: Gear) -> Menu:
    named, party = typed_item(item.name), now().state.party
    lots = {"one": "", "all": "all "} if item.count > 1 else {"it": ""}
    lines = [
        _line(f"Give {lot} to {pc.name}", f"give {typed_name(pc.id)} {word}{named} from stash")
        for lot, word in lots.items()
        for pc in party
    ]
    lines.append(_line("Sell…", fill=f"sell stash all {named} "))
    return fixed(item.name, [*lines, _line("Be rid of it", f"lose stash all {named}")])


def stash(now: Now) -> Menu:
    def items(room: Room) -> list[Item]:
        state, live, found = now().state, now().live, []
        if cash := owning.money(state, STASH):
            run = f"give party ${cash} from stash" if live else ""
            told = "  Enter shares it out" if live else ""
            found.append(Item(((dollars(cash), "points"), (told, "quiet")), run))
        for depth, item in describing.nested(state, STASH):
            count = f" ×{item.count}" if item.count > 1 else ""
            facts = f"  {describing.described(state, STASH, item)}"
            line = (f"{' ' * depth}{item.name}", "plain"), (count, "strong"), (facts, "quiet")
            opens = partial(_ways, now, item) if live else None
            found.append(Item(line, opens=opens, key=item.name))
        found = found or [say("It is empty.", "quiet")]
        if live and trading.fallen(state):
            found.append(_line("Loot the fallen", "loot"))
        return found + ([_line("Put something in…", fill="give stash ")] if live else [])

    return Menu("The stash", items)
