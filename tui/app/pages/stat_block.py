"""The review of a pasted stat block. Nothing is written until it is accepted."""

from textual import events

from rules.errors import Refusal
from rules.language.verbs import VERBS
from rules.statblock.block import read_block
from rules.statblock.passages import is_block
from rules.statblock.review import UNREAD, WORTH_A_LOOK, review
from saves.campaign import Campaign
from saves.locking import may_write
from saves.stat_blocks import named
from tui.app.bindings import WORDS, Key
from tui.app.menu import Item, Menu, Room, say
from tui.app.pages.form import FormPage
from tui.app.text import wrap

_ROLES = {UNREAD: "bad", WORTH_A_LOOK: "warning"}
# A paragraph of description must not push the numbers off the screen.
_MOST_ROWS = 2


def _is_command(line: str) -> bool:
    first, second, *_ = (*line.split(), "", "")
    return first.startswith("#") or first.lower() in (*VERBS, *WORDS) or second in VERBS


def is_pasted_block(text: str) -> bool:
    """A script may speak of ST and DX too, as in a note, but only within its commands."""
    return is_block("\n".join(line for line in text.splitlines() if not _is_command(line)))


def saved(who: str) -> str:
    return f"Saved characters/{who}.toml. Try `back {who}` or `spawn 3 {who}`."


class StatBlockPage(FormPage):
    """`above` counts the pages that only led here, and close with it once it is saved."""

    def __init__(self, campaign: Campaign, text: str, name: str = "", above: int = 0) -> None:
        if not may_write(campaign.folder):
            raise Refusal("That is a stat block, but you may only read this campaign.")
        block = read_block(text)
        self._campaign, self._above = campaign, above
        self._review, self._called = review(campaign.book, block), ""
        super().__init__("A stat block", Menu("Review", self._items))
        try:
            self._rename(name or block.name)
        except Refusal as refusal:
            self._ask_name()
            if name or block.name:
                self.message = str(refusal), "warning"

    def titles(self) -> tuple[str, str, str]:
        return " · ".join(filter(None, ("A stat block", self._called))), "not saved yet", "bar"

    def keys(self) -> list[Key]:
        if self.field:
            return super().keys()
        chosen = self.list.chosen
        does = "rename" if chosen and chosen.call == self._ask_name else "save"
        return [("Enter", does, "enter"), ("Up/Down", "read", ""), ("Esc", "drop it", "escape")]

    def unsaved(self) -> str:
        return "The stat block has not been saved."

    def _items(self, room: Room) -> list[Item]:
        save = f"Save {self._called} as an NPC" if self._called else "Name it, and then save it…"
        found = [Item(((save, "strong"),), call=self._save)]
        if self._called:
            found.append(Item((("Change the name…", "plain"),), call=self._ask_name))
        for heading, lines in self._review.parts.items():
            found += [say(""), say(heading, _ROLES.get(heading, "accent"))]
            most = _MOST_ROWS if heading == UNREAD else None
            found += [item for line in lines for item in _hanging(line, room, most)]
        return found

    def press(self, key: events.Key) -> None:
        chosen = self.list.chosen
        # The review can be read while its name is being asked for.
        if key.key in ("up", "down", "pageup", "pagedown"):
            self.steer(key)
        elif key.key == "enter" and not self.field and not (chosen and chosen.acts):
            self._save()
        else:
            super().press(key)

    def _ask_name(self) -> None:
        self.ask("Name", self._rename, self._called, "What to call it.")

    def _rename(self, name: str) -> None:
        if not name:
            raise Refusal("It needs a name.")
        self._called = named(self._campaign, self._review.sheet, name).name

    def _save(self) -> None:
        if not self._called:
            self._ask_name()
            return
        who = self._campaign.add_sheet(named(self._campaign, self._review.sheet, self._called))
        self.host.close(1 + self._above, saved(who))


def _hanging(line: str, room: Room, most: int | None) -> list[Item]:
    whole = wrap(line, room.width - 6)
    first, *rest = rows = whole[:most]
    shown = [f"  {first}", *(f"    {row}" for row in rest)]
    if len(rows) < len(whole):
        shown[-1] += " …"
    return list(map(say, shown))
