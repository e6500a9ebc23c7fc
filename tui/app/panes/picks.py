"""The brackets in notes, as lines to pick and roll."""

from collections.abc import Iterable

from rules.language.phrases import typed_name
from rules.rolls.picking import Pick, picks
from tui.app.menu import Item, Menu, Room, fixed, prose
from tui.app.panes import pickers
from tui.app.scene import Now


def _ways(now: Now, pick: Pick) -> Menu:
    written = pick.written

    def who(title: str, verb: str = "", party: bool = True) -> Menu:
        def line(one: str) -> Item:
            return Item((), f"{verb} {typed_name(one)} {written}".strip())

        return pickers.people(now, title, line, party=party)

    def foes(actor: str) -> Menu:
        def line(foe: str) -> Item:
            return Item((), f"attack {typed_name(actor)} {typed_name(foe)} {written}")

        return pickers.people(now, "Against whom?", line, but=actor)

    if pick.needs == "foe":
        title = f"Who attacks with {written}?"
        return pickers.people(now, title, lambda actor: Item((), opens=lambda: foes(actor)))
    if pick.needs == "damage":
        dealt = Item((("Deal it to…", "plain"),), opens=lambda: who(f"Who takes {written}?", "hit"))
        return fixed(written, [Item((("Just roll it", "plain"),), written), dealt])
    if pick.needs == "modifier":
        scene = Item((("Put it on the scene", "plain"),), fill=f"mod scene {written} ")
        return fixed(
            written,
            [scene, Item((("Put it on someone…", "plain"),), opens=lambda: who("On whom?", "mod"))],
        )
    return who(f"Who rolls {written}?", party=pick.needs == "any")


def _item(now: Now, pick: Pick) -> Item:
    if pick.needs == "no one":
        return Item(((f"Roll {pick.written}", "accent"),), pick.written, key=pick.written)
    label = f"{'Apply' if pick.needs == 'modifier' else 'Roll'} {pick.written}…"
    return Item(((label, "accent"),), opens=lambda: _ways(now, pick), key=pick.written)


def bracket_items(now: Now, notes: Iterable[str], room: Room) -> list[Item]:
    """One that cannot be rolled says why."""
    state, found = now().state, list[Item]()
    for pick in picks(state, notes, [one.id for one in state.roster]):
        found += prose(pick.problem, room, "quiet") if pick.problem else [_item(now, pick)]
    return found
