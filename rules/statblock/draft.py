"""A sheet being fitted to a block, with all that must be said about it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.book.rulebook import Rulebook
from rules.character.builder import SheetBuilder
from rules.errors import Refusal
from rules.sheet.sheet import Sheet
from rules.statblock.block import Block
from rules.statblock.figures import Figure

T = TypeVar("T")


class Draft(SheetBuilder):
    def __init__(self, book: Rulebook, block: Block) -> None:
        super().__init__(book, Sheet(block.name or "NPC", "npc"))
        self.block = block
        self.notes, self.unread = list(block.notes), list(block.unread)
        # How the block was made to fit these rules, or why it could not be.
        self.remarks: list[str] = []

    def figure(self, label: str) -> Figure | None:
        """The first of its kind. A second, and any words after its number, are not understood."""
        if not (stated := self.block.stated(label)):
            return None
        first, *others = stated
        if first.rest or first.value is None:
            self.unread.append(first.text)
        self.unread += [other.text for other in others]
        return None if first.value is None else first

    def add(
        self,
        rows: Sequence[tuple[T, str]],
        fields: Callable[[Sheet, list[T]], dict[str, Any]],
    ) -> None:
        """Each row comes with its words in the block, which are kept if these rules refuse it."""
        try:
            self._accept(replace(self.sheet, **fields(self.sheet, [row for row, _ in rows])))
        except Refusal as refusal:
            if len(rows) > 1:
                self.add(rows[: len(rows) // 2], fields)
                self.add(rows[len(rows) // 2 :], fields)
            else:
                self.unread += [text for _, text in rows]
                self.remarks += [f"{text} is left out: {refusal}" for _, text in rows]
