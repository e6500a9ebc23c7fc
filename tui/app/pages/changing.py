"""One row of a sheet with all its keys. Each change is a line that is logged like any other."""

from functools import partial

from rich.cells import cell_len
from textual import events

from rules.errors import Refusal
from saves.campaign import Campaign
from tui.app.bindings import SHEET, Key
from tui.app.menu import Item, Menu, Room, rank, say
from tui.app.pages.form import FormPage
from tui.app.panes.character.cells import Subject
from tui.app.panes.character.changes import fields_of
from tui.app.panes.character.field import Field
from tui.app.panes.character.inner_changes import title_of
from tui.app.text import Line, hint_lines, pad
from tui.app.widgets.pane import Pane

_TITLES = {"dr": "Armour", "sheet": "Details", "new": "Add", "purse": "Money and gear"}


class Changes:
    """The entries made from one sheet, so that undo there takes back these and no others."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.made: list[str] = []

    def make(self, line: str) -> str:
        receipt = self.campaign.do(line)
        self.made.append(str(receipt.entry.ref))
        return f"{receipt.text} Saved as entry {receipt.entry.ref}."

    def undo(self) -> str:
        if not self.made:
            raise Refusal("Nothing has been changed from this sheet. At the table, type `undo`.")
        text = self.campaign.do(f"undo {self.made[-1]}").text
        self.made.pop()
        return text


class ChangingPage(FormPage):
    def __init__(self, changes: Changes, who: str, subject: Subject) -> None:
        self._changes, self._who, self._subject = changes, who, subject
        self._asked: Field | None = None
        steps = [_TITLES.get(subject.section, subject.name), subject.table and title_of(subject)]
        title = " · ".join(filter(None, (*steps, subject.row)))
        name = changes.campaign.state.name(who)
        super().__init__(f"Change · {name}", Menu(title, self._items, searches=True))

    def activate(self, pane: Pane | None) -> None:
        """The list keeps the keys when a page that it opened has closed."""
        super().activate(self.list)

    def _fields(self) -> list[Field]:
        return fields_of(self._changes.campaign.state, self._who, self._subject)

    def _items(self, room: Room) -> list[Item]:
        fields = self._fields()
        width = max((cell_len(field.label) for field in fields if field.value), default=0)
        # A long name leaves room for its value.
        width = min(width, room.width // 2)
        found = [
            Item(
                (
                    (f"{pad(x.label, width)}  " if x.value else x.label, "plain"),
                    (x.value, "strong"),
                ),
                call=partial(self._pick, x),
                key=x.label,
            )
            for x in fields
            if rank(room.query, x.label) is not None
        ]
        found.sort(key=lambda item: rank(room.query, str(item.key)) or 0)
        return found or [say("Nothing matches." if fields else "It is gone.", "quiet")]

    def _pick(self, field: Field) -> None:
        self.list.select(field.label)
        if field.opens:
            self.host.open(ChangingPage(self._changes, self._who, field.opens))
            return
        if not field.guide:
            self._change(field, "")
            return
        self._asked = field
        self.ask(field.label.removesuffix("…"), partial(self._change, field), guide=field.guide)
        self.line.set(field.value if field.mended else "")

    def _change(self, field: Field, typed: str) -> None:
        if field.guide and (typed == field.value or not (typed or field.mended)):
            return
        told = self._changes.make(field.line(typed))
        # After a removal, a weapon's new name or a new row, the sheet has more to show.
        if self._subject.section == "new" or not self._fields():
            self.host.close(said=told)
        else:
            self.message = told, "note"

    def hints(self, width: int) -> list[Line]:
        field, typed = self._asked, self.line.value.strip()
        if not self.message[0] and not self.field and (item := self.list.chosen):
            guide = next((x.guide for x in self._fields() if x.label == item.key), "")
            return hint_lines(guide, "quiet", width)
        if self.message[0] or not self.field or field is None:
            return super().hints(width)
        if not typed:
            now = f"It is {field.value} now. " if field.value and not field.mended else ""
            return hint_lines(f"{now}{field.guide}", "quiet", width)
        try:
            preview = self._changes.campaign.preview(field.line(typed))
        except Refusal as refusal:
            return hint_lines(str(refusal), "warning", width)
        if preview.unfinished:
            return hint_lines(field.guide, "quiet", width)
        return hint_lines(preview.text, "warning" if preview.refused else "good", width)

    def keys(self) -> list[Key]:
        if self.field:
            return super().keys()
        undo = SHEET.footer("undo") if self._changes.made else []
        return [("Up/Down", "move", ""), ("Enter", "change", "enter"), *undo, *SHEET.footer("back")]

    def press(self, key: events.Key) -> None:
        if SHEET.action(key) == "undo" and not self.field:
            self.message = self._changes.undo(), "note"
            self.changed()
        else:
            super().press(key)
