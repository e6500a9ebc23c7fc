"""The part of `hashmark import` that takes stat blocks."""

import sys
from pathlib import Path

from rules.errors import Refusal
from rules.statblock.block import read_block
from rules.statblock.review import review
from saves import stat_blocks
from saves.campaign import Campaign
from tui.cli.common import say

STANDARD_INPUT = Path("-")


def is_block_file(path: Path) -> bool:
    return path == STANDARD_INPUT or stat_blocks.holds_block(path)


def import_block(campaign: Campaign, path: Path, name: str | None, save: bool) -> None:
    piped = path == STANDARD_INPUT
    source = "standard input" if piped else path.name
    try:
        if piped:
            data = sys.stdin.buffer.read(stat_blocks.MOST_BYTES + 1) if sys.stdin else b""
            block = read_block(stat_blocks.block_text(data))
        else:
            block = read_block(stat_blocks.read_text(path))
        if name is None:
            name = block.name or ("" if piped else path.stem)
        if save and not name:
            raise Refusal("The block has no name on its first line. Give it one with --name.")
        found = review(campaign.book, block)
        if save:
            sheet = stat_blocks.named(campaign, found.sheet, name)
            say(f"Imported {sheet.name}, from {source}, as {campaign.add_sheet(sheet)}.")
        else:
            say(f"{name or 'An NPC with no name'}, from {source}; nothing was saved.")
    except Refusal as refusal:
        raise Refusal(f"{source if piped else path}: {refusal}") from None
    for heading, lines in found.parts.items():
        say("\n".join([f"  {heading}:", *(f"    {line}" for line in lines)]))
