"""Stat blocks from files, and the NPCs that they become."""

import codecs
from pathlib import Path

from msgspec.structs import replace

from rules.character.builder import SheetBuilder
from rules.errors import Refusal
from rules.names import tidy
from rules.sheet.sheet import Sheet
from rules.statblock.text import MOST_CHARACTERS, TOO_LONG
from saves.campaign import Campaign
from saves.disk import MEGABYTE, read_bytes

# Enough for the most characters, however wide each is.
MOST_BYTES = 4 * MOST_CHARACTERS + len(codecs.BOM_UTF8)
_SUFFIXES = (".txt", ".text", ".md")


def holds_block(path: Path) -> bool:
    """A GCS sheet is still one when it has been saved as text."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    try:
        data = read_bytes(path, MEGABYTE)
    except Refusal:
        return False  # importing it as a sheet will say what is wrong with it
    return not data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def block_text(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise Refusal(TOO_LONG)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal("It is not UTF-8 text, or has NUL bytes in it. Save it again as UTF-8.")
    return text


def read_text(path: Path) -> str:
    return block_text(read_bytes(path, MEGABYTE))


def named(campaign: Campaign, sheet: Sheet, name: str) -> Sheet:
    """A block never changes someone who is here already, so the name must be free."""
    taken = [character.name for character in campaign.state.characters.values()]
    return SheetBuilder(campaign.book, replace(sheet, name=tidy(name))).finished(taken)
