"""What a GM most likely meant by a word that the language lacks. It is only ever advice."""

import re

from rules.tables import PARTS

_MEANT = {
    "vs versus": "For a contest, begin the line with `contest`.",
    "heal heals hp": "`hp WHO +3` or `hp WHO -3` changes HP outright.",
    "takes damage hurt": "`hit WHO 3 cr` takes damage through DR, and `hp WHO -3` outright.",
    "attacks hits shoot shoots": "The verb is `attack`, as in `attack A B`.",
    "grabs grapple grapples": "The verb is `grab`, as in `grab A B`.",
    "casts": "The verb is `cast`, as in `cast WHO SPELL`.",
    "escape escapes": "`break WHO` breaks free.",
    "stand stands kneel kneels lie prone": "Use `posture WHO standing`, or kneeling or lying.",
    "kill dead dies stun stunned unconscious": "Use `condition WHO dead`, stunned or unconscious.",
    "everyone everybody all": "`party` stands for all the PCs.",
    "buys learn": "`spend WHO SKILL` buys the next level.",
    "fight combat over stop": "`fight` begins a fight, and `fight end` ends it.",
    "edit": "`set WHO KEY VALUE` changes a sheet, and its file can be edited at any time.",
    "compare": "It is `workshop WHO` in the app, and `hashmark compare WHO` in a shell.",
    "show": "It is `sheet WHO` in the app, and `hashmark show WHO` in a shell.",
    "ledger": "It is F5 in the app, and `hashmark ledger` in a shell.",
    "recap": "Run `hashmark recap` in a shell.",
    "delete remove": "`retire WHO` takes someone out for good.",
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
    if re.fullmatch(r"\d{1,3}", word, re.ASCII):
        return f" Real dice are written ={word}, and a modifier +{word}."
    return f" {_ADVICE[word]}" if word in _ADVICE else ""
