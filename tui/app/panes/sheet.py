"""A sheet in brief, beside the log on a large terminal. The sheet's own page does the rest."""

from tui.app.menu import Item, Menu, Room, say
from tui.app.scene import Now

# These say nothing that is wanted at a glance.
_LEFT_OUT = ("Other",)


def _items(now: Now, who: str, room: Room) -> list[Item]:
    # A small terminal never shows this pane, and need not load them.
    from tui.app.panes.character.layout import drawn, laid_out
    from tui.app.panes.character.parts import parts

    state = now().state
    if who not in state.characters or state.characters[who].veiled:
        return [say("They are not here at this moment.", "quiet")]
    shown = [part for part in parts(state, who) if part.title not in _LEFT_OUT]
    found = []
    # The pane has a margin of its own, in place of the cells'.
    for row in laid_out(shown, room.width + 1, room.height):
        if row.heading:
            found.append(Item(((row.heading, "accent"), (f"  {row.key}", "quiet"))))
        else:
            _, (first, role), *rest = drawn(row)
            found.append(Item(((first[1:], role), *rest)))
    return found


def sheet(now: Now, who: str) -> Menu:
    return Menu(now().state.name(who), lambda room: _items(now, who, room))
