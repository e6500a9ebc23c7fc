"""A list whose lines can ask for a value."""

from collections.abc import Callable

from msgspec import Struct
from textual import events

from tui.app.bindings import Key
from tui.app.menu import Menu
from tui.app.pages.page import ListPage
from tui.app.text import Line, hint_lines


class _Field(Struct, frozen=True):
    label: str
    then: Callable[[str], None]
    default: str
    guide: str


class FormPage(ListPage):
    def __init__(self, title: str, menu: Menu) -> None:
        super().__init__(title, menu)
        self.field: _Field | None = None

    def ask(
        self, label: str, then: Callable[[str], None], default: str = "", guide: str = ""
    ) -> None:
        """If `then` refuses the answer, the question stands with the answer there to mend."""
        self.field = _Field(label, then, default, guide)

    def prompt(self) -> str | None:
        return f" {self.field.label}: " if self.field else super().prompt()

    def keys(self) -> list[Key]:
        asking = [("Enter", "accept", "enter"), ("Esc", "back", "escape")]
        return asking if self.field else super().keys()

    def hints(self, width: int) -> list[Line]:
        if self.message[0] or not self.field:
            return super().hints(width)
        default = f" Enter alone gives: {self.field.default}" if self.field.default else ""
        return hint_lines(f"{self.field.guide}{default}".strip(), "quiet", width)

    def searching(self) -> None:
        if not self.field:
            super().searching()

    def press(self, key: events.Key) -> None:
        if (field := self.field) is None:
            super().press(key)
            return
        self.message = ("", "plain")
        if key.key == "enter":
            field.then(self.line.value.strip() or field.default)
        elif key.key != "escape":
            self.line.edit(key)
            return
        self.field = None if self.field is field else self.field
        self.line.set("")
        self.changed()
