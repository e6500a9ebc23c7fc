"""A block's DR: `4`, `2 (Tough Skin)`, `5* on torso (2 vs. crushing), 1 (limbs)`."""

import re
from typing import Any

from rules.names import words_of
from rules.sheet.sheet import Armour
from rules.statblock.draft import Draft
from rules.statblock.text import split

_PLACES = {
    "head": ("skull", "face"), "body": ("torso",), "chest": ("torso",), "limbs": ("arm", "leg"),
    "feet": ("foot",), "elsewhere": ("all",), "all": ("all",), "everywhere": ("all",),
}  # fmt: skip
_KINDS: dict[str, dict[str, Any]] = {
    r"tough skin": {"tough_skin": True},
    r"flexible|^\*": {"flexible": True},
    r"semi-? ?ablative": {"ablative": "semi"},
    r"ablative": {"ablative": True},
}
_TYPES = {"cr": "cr", "cu": "cut", "im": "imp", "pi": "pi", "bu": "burn", "co": "cor"}
_AGAINST = re.compile(
    r"(\d{1,4})\*? (?:vs\.?|versus|against) "
    r"(cr(?:ushing)?|cut(?:ting)?|imp(?:aling)?|pi(?:ercing)?|burn(?:ing)?|cor(?:rosion)?)\b"
)
_FILLER = frozenset(("on", "the", "and", "over", "only", "locations"))
_LIMITING = frozenset(("only", "vs", "against", "versus"))
_EXCEPTING = frozenset(("not", "except", "no"))


def fit_armour(draft: Draft) -> None:
    rows: dict[str, Armour] = {}
    for figure in draft.block.stated("DR"):
        said = re.sub(r"^\D*", "", figure.text)
        pieces = split(said.lower(), r"[,/](?= ?\d+\*? (?!vs|versus|against)[a-z(])")
        understood = [_piece(draft, piece, rows) for piece in pieces]
        if not all(understood):
            draft.unread.append(figure.text)
    draft.change(dr=rows)


def _piece(draft: Draft, piece: str, rows: dict[str, Armour]) -> bool:
    """Add what one number covers, and say whether every word of it was understood."""
    digits = re.split(r"\D", piece, maxsplit=1)[0]
    if not 0 < len(digits) < 6:
        return False
    rest, keys = piece[len(digits) :], dict[str, Any](all=int(digits))
    for pattern, given in _KINDS.items():
        rest, count = re.subn(pattern, "", rest)
        keys |= given if count else {}
    if hardened := re.search(r"hardened ?([1-6])?", rest):
        rest, keys["hardened"] = rest.replace(hardened[0], ""), int(hardened[1] or 1)
    keys |= {_TYPES[kind[:2]]: int(amount) for amount, kind in _AGAINST.findall(rest)}
    words, known = words_of(_AGAINST.sub("", rest)), ("all", *draft.profile.body.places)
    places, strange = [], []
    for word in words:
        meant = _PLACES.get(word) or (word.removesuffix("s"), word)
        found = [place for place in meant if place in known]
        places += found
        strange += [] if found or word in _FILLER else [word]
    limited, numbered = not _LIMITING.isdisjoint(words), any(map(str.isdigit, words))
    excepting = not _EXCEPTING.isdisjoint(words)
    if strange and limited and not excepting and not numbered:
        return False  # it holds only against something that Hashmark cannot tell
    if excepting or numbered:
        places = []  # they belong to the exception
    fresh = [place for place in places or ["all"] if place not in rows]
    rows |= dict.fromkeys(fresh, Armour(**keys))
    return bool(fresh) and not strange
