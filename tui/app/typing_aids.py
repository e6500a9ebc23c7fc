"""What helps on the command line: its history, Tab completion, and lines that were typed ahead."""

from collections.abc import Sequence

from textual import events

from rules.language.words import Completion

# Keys closer together than this, in seconds, came in one burst, before a refusal could be read.
BURST_GAP = 0.15
# No hand presses two keys closer together than this.
_GLANCE = 0.02


class Enters:
    """An Enter that is pressed before the app has taken the terminal arrives as a line feed."""

    def __init__(self) -> None:
        self._after_text = False

    def meant(self, key: events.Key) -> events.Key | None:
        """A line feed only ends typed text. Alone, it would answer a question not yet seen."""
        after_text, self._after_text = self._after_text, key.is_printable
        if key.key != "ctrl+j":
            return key
        if not after_text:
            return None
        enter = events.Key("enter", "\r")
        enter.time = key.time
        return enter


class Recall:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = list(lines)
        self._place: int | None = None
        self._unsent = ""

    def add(self, line: str) -> None:
        if line and self._lines[-1:] != [line]:
            self._lines.append(line)
        self._place = None

    def step(self, steps: int, typed: str) -> str:
        if self._place is None:
            self._place, self._unsent = len(self._lines), typed
        self._place = max(0, min(len(self._lines), self._place + steps))
        if self._place < len(self._lines):
            return self._lines[self._place]
        self._place = None
        return self._unsent


class Completer:
    """Tab takes the first completion, and Tab again the next."""

    def __init__(self) -> None:
        self.choices: Sequence[Completion] = ()
        self._place = 0
        self._typed = self._made = ""

    def cycling(self, text: str) -> bool:
        return len(self.choices) > 1 and text == self._made

    def complete(self, text: str, choices: Sequence[Completion], step: int) -> str:
        if self.cycling(text):
            self._place = (self._place + step) % len(self.choices)
        elif choices:
            self.choices, self._place, self._typed = choices, min(0, step), text
        else:
            return text
        choice = self.choices[self._place]
        self._made = f"{self._typed[: choice.start]}{choice.text} "
        return self._made


class Previewed:
    """The roll whose preview is on the screen: its line, and what was said of it."""

    def __init__(self) -> None:
        self.drawn = self._painted = ("", "")
        self._last_key = self._gap = 0.0

    def painted(self, drawn: tuple[str, str]) -> None:
        self._painted = drawn

    def pressed(self, time: float) -> None:
        self._gap, self._last_key = time - self._last_key, time

    def take(self, line: str) -> str:
        """What the user saw of a line before this key. A burst leaves no time to see anything."""
        (shown, told), fresh = self._painted, self._painted == self.drawn
        self.drawn = self._painted = ("", "")
        return told if fresh and shown == line and self._gap >= _GLANCE else ""


class Held:
    """Lines that followed a refused one. They are neither run nor lost."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._last_key: float | None = None
        self._partial = False

    def begin(self, time: float) -> None:
        self._last_key, self._partial = time, False

    def takes(self, key: events.Key) -> bool:
        """Keep the key, if it came in the same burst as the refused line."""
        burst = self._last_key is not None and key.time - self._last_key < BURST_GAP
        erases = key.key == "backspace" and self._partial
        if not burst or not (key.is_printable or key.key == "enter" or erases):
            self._last_key = None
            return False
        self._last_key = key.time
        if key.key == "enter":
            self._partial = False
        elif not self._partial:
            self.lines.append(key.character or "")
            self._partial = True
        else:
            self.lines[-1] = (
                self.lines[-1][:-1] if erases else self.lines[-1] + (key.character or "")
            )
        return True
