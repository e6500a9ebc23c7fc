"""The line that is typed on. Every key takes effect at once, so a burst cannot be reordered."""

from rich.cells import cell_len
from textual import events
from textual.strip import Strip
from textual.widgets import Input

from rules.names import printable
from tui.app.widgets.canvas import stripped

# Input handles these through bindings, later than the letters around them.
_EDITS = {
    "left": Input.action_cursor_left,
    "right": Input.action_cursor_right,
    "ctrl+left": Input.action_cursor_left_word,
    "ctrl+right": Input.action_cursor_right_word,
    "home": Input.action_home,
    "ctrl+a": Input.action_home,
    "end": Input.action_end,
    "ctrl+e": Input.action_end,
    "backspace": Input.action_delete_left,
    "delete": Input.action_delete_right,
    "ctrl+d": Input.action_delete_right,
    "ctrl+w": Input.action_delete_left_word,
    "ctrl+u": Input.action_delete_left_all,
    "ctrl+c": Input.clear,
    "ctrl+k": Input.action_delete_right_all,
}


class CommandLine(Input, inherit_css=False):
    DEFAULT_CSS = "CommandLine { position: absolute; scrollbar-size-horizontal: 0; }"

    def __init__(self) -> None:
        super().__init__(select_on_focus=False)
        # A blinking cursor would send bytes for ever.
        self.cursor_blink = False
        # A text, and what the app will add to it unless more is typed.
        self._filling = "", ""

    def fill(self, more: str) -> None:
        if (self.value, more) != self._filling:
            self._filling = self.value, more
            self.refresh()

    def render_line(self, y: int) -> Strip:
        """Drawn from the palette, like the panes, so that it too obeys NO_COLOR and ASCII mode."""
        text, place = f"{self.value} ", self.cursor_position
        before = text[max(0, place - self.size.width) : place]
        while before and cell_len(before) + 2 > self.size.width:
            before = before[1:]
        after = text[place + 1 : place + self.size.width]
        more = self._filling[1] if self._filling[0] == self.value else ""
        cursor = text[place : place + 1], "cursor"
        return stripped(self, ((before, "plain"), cursor, (after, "plain"), (more, "accent")))

    def edit(self, key: events.Key) -> bool:
        """Apply a key, if it is one that changes the text or moves in it."""
        if key.is_printable and key.character:
            self.enter(key.character)
        elif action := _EDITS.get(key.key):
            action(self)
        else:
            return False
        return True

    def enter(self, text: str) -> None:
        self.replace(printable(text), *self.selection)

    def set(self, text: str) -> None:
        self.value = printable(text)
        self.cursor_position = len(self.value)

    def take(self) -> str:
        text = self.value
        self.set("")
        return text
