"""What a GM most likely meant by a word that the language lacks. It is only ever advice."""

import re

from rules.tables import PARTS
from rules.units import SECONDS, measure

_MEANT = {
    "vs versus": "For a contest, begin the line with `contest`.",
    "heal heals hp": "`hp WHO +3` or `hp WHO -3` changes HP outright.",
    "takes damage hurt": "`hit WHO 3 cr` takes damage through DR, and `hp WHO -3` outright.",
    "attacks hits shoot shoots": "The verb is `attack`, as in `attack A B`.",
    "throws lob lobs toss hurl": "A thrown weapon is an attack, as in `attack A B grenade 10yd`.",
    "grabs grapple grapples": "The verb is `grab`, as in `grab A B`.",
    "casts": "The verb is `cast`, as in `cast WHO SPELL`.",
    "punch punches kick kicks bite bites stab stabs": "That is an attack, as in `attack A B kick`.",
    "escape escapes free": "`break WHO` breaks free.",
    "stand stands kneel kneels lie prone": "Use `posture WHO standing`, or kneeling or lying.",
    "kill dead dies stun stunned unconscious": "Use `condition WHO dead`, stunned or unconscious.",
    "everyone everybody all": "`party` stands for all the PCs.",
    "buys learn raise improve train": "`spend WHO SKILL` buys the next level.",
    "xp cp points": "`award WHO +3` gives character points, and `spend WHO SKILL` uses them.",
    "drops": "The verb is `drop`, as in `drop WHO ITEM`.",
    "draw draws equip wear wield pickup": "`carry WHO ITEM` takes up what they have, and `give` "
    "gives something new.",
    "holster sheathe unequip": "`pack WHO ITEM` keeps it on them, but out of use.",
    "flee flees surrender surrenders leave leaves": "`away WHO` takes someone out of the scene.",
    "add summon": "`spawn 3 guard` makes numbered NPCs, and `enter WHO` brings on one by name.",
    "move moves": "There is no map. `range A B 10yd` says how far apart two are.",
    "first": "First Aid is `aid HEALER PATIENT`.",
    "search": "`loot WHO` takes what someone carries, and `find TEXT` searches the log.",
    "inventory gear look": "It is `sheet WHO` in the app, and `hashmark show WHO` in a shell.",
    "list npcs who": "F2 lists everyone in the app, and `hashmark show` does in a shell.",
    "rename": "`set WHO name TEXT` renames someone.",
    "save": "Each entry is saved as it is made.",
    "export print": "Run `hashmark export WHO -o FILE.html` in a shell.",
    "fight combat over stop initiative init": "`fight` begins a fight, and `fight end` ends it.",
    "edit": "`set WHO KEY VALUE` changes a sheet, and its file can be edited at any time.",
    "compare": "It is `workshop WHO` in the app, and `hashmark compare WHO` in a shell.",
    "show": "It is `sheet WHO` in the app, and `hashmark show WHO` in a shell.",
    "ledger": "It is F5 in the app, and `hashmark ledger` in a shell.",
    "recap": "Run `hashmark recap` in a shell.",
    "delete remove": "`retire WHO` takes someone out for good.",
    "a an": "Leave it out.",
    "head": "Aim at @skull or @face.",
    "iq": "These rules have KN for learning and IN for reasoning.",
    "at": "Leave it out: a modifier follows the skill directly.",
}
_ADVICE = {word: advice for words, advice in _MEANT.items() for word in words.split()}


def advice(word: str) -> str:
    """A sentence to follow the refusal of this word, or nothing."""
    word = word.lower()
    if word in PARTS:
        return f" A hit location is written @{word}."
    if re.fullmatch(r"\d{1,4}d[\dx+-]{0,9}", word, re.ASCII):
        return f" `dice {word}` rolls those."
    if measure(word, SECONDS):
        return f" `time +{word}` moves the clock on."
    if re.fullmatch(r"\d{1,3}", word, re.ASCII):
        return f" Real dice are written ={word}, and a modifier +{word}."
    return f" {_ADVICE[word]}" if word in _ADVICE else ""
