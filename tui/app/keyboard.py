"""Bytes from the keyboard, made safe for Textual's parser. It has no setting for either fault."""

from encodings import utf_8
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_PASTE_BEGINS, _PASTE_ENDS = "\x1b[200~", "\x1b[201~"


class _Decoder(utf_8.IncrementalDecoder):
    """A byte that is not UTF-8 would end the app, and an ESC in a paste would scramble it."""

    def __init__(self) -> None:
        super().__init__("replace")
        self._pasting = False
        # The end of the last read, in case a marker is split between two.
        self._seen = self._withheld = ""

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        passed = []
        for character in super().decode(input, final):
            if not self._pasting:
                self._seen = (self._seen + character)[-len(_PASTE_BEGINS) :]
                self._pasting = self._seen == _PASTE_BEGINS
                passed.append(character)
                continue
            self._withheld += character
            while not _PASTE_ENDS.startswith(self._withheld):
                passed.append(self._withheld[0].replace("\x1b", "\ufffd"))
                self._withheld = self._withheld[1:]
            if self._withheld == _PASTE_ENDS:
                passed.append(_PASTE_ENDS)
                self._pasting, self._withheld = False, ""
        return "".join(passed)


def install() -> None:
    from textual.drivers import linux_driver

    linux_driver.getincrementaldecoder = lambda encoding: _Decoder  # type: ignore[attr-defined, assignment]
