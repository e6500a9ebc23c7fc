"""Free words on a line: labels, reasons and names. What is plainly something else is refused."""

import re
from collections.abc import Collection, Sequence

from rules.errors import Refusal
from rules.language.words import Token, Words
from rules.tables import PARTS

# A number after one of these words is part of the label, as in `-4 range 10`.
_COUNTED = """
    range speed size sm level rank tl x round turn hour day night week session chapter phase stage
    wave attempt floor deck room area zone
    """.split()  # noqa: SIM905
_RESERVED = ("secret", "nohash")
# After one of these, `secret` is a noun, as in `found the secret`.
_DETERMINER = re.compile(r"the|a|an|this|that|my|your|his|her|its|our|their|.+['’]s?")
_DICE = re.compile(r"\d+d\d*([-+x]\d+)*|d\d+|[1-6](,[1-6])+", re.ASCII | re.IGNORECASE)
_ON_3D = range(3, 19)


def last_flag(tokens: Sequence[Token]) -> str:
    """`secret` or `nohash`, if it ends these words and is no part of their sentence."""
    before, last = ["", "", *(x.text.lower() if x.kind == "word" else "" for x in tokens)][-2:]
    last = last.rstrip(",;")
    return last if last in _RESERVED and not _DETERMINER.fullmatch(before) else ""


def _refuse_flag(tokens: Sequence[Token], what: str) -> None:
    if flag := last_flag(tokens):
        raise Refusal(f"`{flag}` has no place here. If it is part of {what}, put {what} in quotes.")


def require_label(
    tokens: Sequence[Token], what: str, names: Collection[str] = (), rolls: bool = True
) -> None:
    """`names` are the words of characters' names, which a number may follow.

    A number can be a slip for real dice only on a line that `rolls`.
    """
    words = [token.text.lower().rstrip(",;") if token.kind == "word" else "" for token in tokens]
    quote = f"If it is part of {what}, put {what} in quotes."
    for place, word in enumerate(words):
        before, last = words[place - 1] if place else None, place == len(words) - 1
        if _DICE.fullmatch(word):
            raise Refusal(f'"{word}" is dice. Real dice are written =11 or =3,4,4. {quote}')
        number = word.isascii() and word.isdigit() and last
        if number and before is None and not rolls:
            raise Refusal(f'"{word}" is a second number. {quote}')
        if (
            number
            and rolls
            and (before is None or (int(word) in _ON_3D and before not in (*_COUNTED, *names)))
        ):
            raise Refusal(f'"{word}" is a number. Real dice are written ={word}. {quote}')
    _refuse_flag(tokens, what)


def free_text(words: Words, what: str) -> str:
    """The rest of the line as a reason or a name: words, but no dice, modifier or location."""
    tokens = words.tokens[words.place :]
    for place, token in enumerate(tokens):
        edge = place in (0, len(tokens) - 1)
        if token.kind == "modifier" and 0 < place == len(tokens) - 1:
            # `sword +1` may be a name, and the first release took it for one.
            words.remarks.append(f"`{token.text}` is read as part of {what}")
        elif token.kind == "dice" or (token.kind in ("modifier", "throw", "place") and edge):
            raise Refusal(
                f'"{words.line[token.start :].split()[0]}" has no place here. '
                f"If it is part of {what}, put {what} in quotes."
            )
    if len(tokens) > 1 and tokens[-2].kind == "place" and tokens[-1].text.lower() in PARTS:
        raise Refusal(f"A hit location has no place here. For {what}, put it in quotes.")
    if tokens and words.at_number() and (len(tokens) == 1 or words.at_number(1)):
        raise Refusal(f'"{tokens[0].text}" is a second number. Usage: {words.usage}')
    _refuse_flag(tokens, what)
    return words.phrase()
