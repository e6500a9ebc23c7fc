"""All the help that a seat has. It names only what a seat may do."""

import re

from rules.language.verbs import VERBS
from rules.seats.rights import right_to
from tui.app.menu import Item, Menu, Room, prose, say

_BASICS = (
    "What the GM asks of you, and your moves on your turn, appear above the line. Up and Down "
    "choose, and Enter rolls. If you threw real dice, type their sum first.",
    "To roll anything else, type it: `stealth`, or `stealth -2 dark =11` with a modifier and real "
    "dice. Tab completes a word. Such a roll earns a hash only on your turn in a fight.",
    "F2 shows your sheet, and PgUp the earlier log. Ctrl+Q leaves; all is saved as you go.",
)
_OWN_USAGE = {
    "undo": "undo",
    "answer": "answer [=DICE]",
    "note": "note TEXT",
    "give": "give WHO|stash [N] ITEM [from stash]",
    "money": "money -N [REASON]",
    "clear": "clear SPELL",
    **dict.fromkeys(("stow", "carry", "pack"), "stow|carry|pack ITEM"),
}
_NOT_THEIRS = re.compile(r" \[(secret|nohash|DEFENCE|dodge\|parry\|nodef|will ±N|meanwhile)\]")


def _usages() -> list[str]:
    found = []
    for name, verb in VERBS.items():
        if right_to(name) != "gm":
            usage = re.sub(r"(^|\| )(\S+) \[?(WHO|A|HEALER)\b\]?", r"\1\2", verb.usage)
            found.append(_OWN_USAGE.get(name) or _NOT_THEIRS.sub("", usage).replace(" B", " FOE"))
    return list(dict.fromkeys(usage.replace("[B]", "[FOE]") for usage in found))


def help_menu() -> Menu:
    def items(room: Room) -> list[Item]:
        found = [item for text in _BASICS for item in (*prose(text, room), say(""))]
        found.append(say("What you can type", "accent"))
        return [*found, *(item for usage in _usages() for item in prose(usage, room, indent=1))]

    return Menu("Help", items)
