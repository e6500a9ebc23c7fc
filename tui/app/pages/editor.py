"""The builder, reopened on a character who is already in play."""

from rules.amounts import plain
from rules.errors import Refusal
from rules.interpreter import who_is
from rules.language.phrases import typed_name
from rules.names import listed
from rules.rulings.rebuilding import Rebuilder
from saves.campaign import Campaign
from tui.app.menu import Item, say
from tui.app.pages.builder import BuilderPage
from tui.app.text import Line, hint_lines


class EditorPage(BuilderPage):
    def __init__(self, campaign: Campaign, name: str) -> None:
        if not name:
            raise Refusal("Name someone, as in `edit WHO`.")
        self._who = who_is(name, campaign.state)
        self._edit = Rebuilder(campaign.state.book, campaign.state.characters[self._who])
        super().__init__(campaign, self._edit)

    def titles(self) -> tuple[str, str, str]:
        cost, left = self._edit.cost, self._edit.left
        sums = f"{'frees' if cost < 0 else 'costs'} {plain(abs(cost))}"
        if left is not None:
            sums += f" · {plain(abs(left))} {'short' if left < 0 else 'left'}"
        return f"Edit · {self.draft.sheet.name}", sums, "alarm" if left and left < 0 else "bar"

    def identity(self) -> list[Item]:
        who = self.draft.profile
        kind = "an NPC" if not who.pc else f"a PC on the {who.path} path" if who.path else "a PC"
        return [say(f"This is {kind}. Saving logs one entry.", "quiet")]

    def hints(self, width: int) -> list[Line]:
        lines = super().hints(width)
        if not self._edit.changes or not lines or lines[0][0][1] != "quiet" or self.field:
            return lines
        return hint_lines(f"To save: {listed(self._edit.changes, 'and', 3)}.", "note", width)

    def unsaved(self) -> str:
        return super().unsaved() if self._edit.changes else ""

    def save(self) -> None:
        receipt = self._campaign.perform(self._edit.save, f"edit {typed_name(self._who)}")
        self.host.close(said=f"Saved as entry {receipt.entry.ref}; `undo` takes it back.")
