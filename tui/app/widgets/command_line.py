"""The line that is typed on. Every key takes effect at once, so a burst cannot be reordered."""

from textual import events
from textual.widgets import Input

from rules.names import printable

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
    "ctrl+k": Input.action_delete_right_all,
}


class CommandLine(Input):
    DEFAULT_CSS = """
    CommandLine, CommandLine:focus {
        position: absolute;
        border: none;
        padding: 0;
        background: transparent;
        background-tint: transparent;
        & > .input--cursor { text-style: reverse; color: $foreground; background: $background; }
    }
    """

    def __init__(self) -> None:
        super().__init__(select_on_focus=False)
        # A blinking cursor would send bytes for ever.
        self.cursor_blink = False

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
