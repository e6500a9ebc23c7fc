"""A typed line as a cursor over its words. It notes what could come next, for completion."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NoReturn

from msgspec import Struct

from rules import limits
from rules.amounts import read_points, why_not_points
from rules.errors import Refusal
from rules.language.advice import advice
from rules.language.matching import Match, Name, Names, Typed, abbreviated, best
from rules.log.event import FORMAT
from rules.names import key, listed, nearest, suggestion, words_of
from rules.units import measure

_TOKEN = re.compile(
    r"""(?P<quoted>"[^"]*"|“[^”]*”|'[^']*'(?!\S))
    | (?P<dice>=\s*(?:\d+(?:\s*,\s*\d+)*(?![^\s=])|[^\s=]*))
    | (?P<throw>[-+−–—]\s*\d+[dD]\d*(?:[-+−–—x×*]\d+)*(?![^\s=]))
    | (?P<modifier>[-+−–—]\s*\d[\d./]*)
    | (?P<place>@)
    | (?P<word>[^\s=@]+)""",
    re.VERBOSE,
)
# Format 1 had no signed dice: it read `-2d` as -2 with a label.
_TOKEN_OF_1 = re.compile(re.sub(r"\| \(\?P<throw>.*", "", _TOKEN.pattern), re.VERBOSE)
_TRAILING = re.compile(r"(.*?[^-+−–—])((?:[-+−–—]\d+)+)")
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", " ": None})


class Token(Struct, frozen=True):
    kind: Literal["quoted", "dice", "throw", "modifier", "place", "word"]
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Completion(Struct, frozen=True):
    """Replace the line from `start` with `text`."""

    start: int
    text: str


class Incomplete(Refusal):
    """The line stops short. While it is being typed, that is no mistake yet."""


def _tokens(line: str, offset: int = 0, written_in: int = FORMAT) -> list[Token]:
    tokens = []
    for found in (_TOKEN if written_in > 1 else _TOKEN_OF_1).finditer(line):
        kind, text = found.lastgroup, found[0]
        if kind in ("quoted", "dice", "throw", "modifier"):
            text = text[1:-1] if kind == "quoted" else text.translate(_SIGNS)
        tokens.append(Token(kind, text, found.start() + offset))  # type: ignore[arg-type]
    return tokens


def _parted(token: Token, split: re.Match[str]) -> list[Token]:
    return [Token("word", split[1], token.start), *_tokens(split[2], token.start + len(split[1]))]


class Words:
    def __init__(
        self,
        line: str,
        prefer: Collection[str] = (),
        completing: bool = False,
        written_in: int = FORMAT,
    ) -> None:
        self.line = line
        # An old entry's line is read by the words of its own format.
        self.current = written_in == FORMAT
        self.tokens = _tokens(line, 0, written_in)
        self.verb = ""
        # What the result should say of how the line was read.
        self.remarks: list[str] = []
        # The words that stand for a bracket, each with the trait that it was found to mean.
        self.settled: dict[Token, str] = {}
        self.place = 0
        # The keywords of the command being read, which end a name or a label.
        self.keywords: Collection[str] = ()
        self.usage = ""
        self.completions: list[Completion] = []
        # When an old line is read again: the names that it meant at the time.
        self._prefer = {key(name) for name in prefer}
        self._completing = completing
        # Where a number is that was read into a name, though the name was whole without it.
        self.borrowed: int | None = None
        self.apart: int | None = None
        self._open = not line[-1:].isspace()

    def fork(self, tokens: Sequence[Token] | None = None) -> "Words":
        """Another reading of the same line, from here. What it offers to complete is offered."""
        other = copy(self)
        other.tokens, other.remarks = list(self.tokens if tokens is None else tokens), []
        # A word that has been moved from the end of the line is not the one being typed.
        if self._open and other.tokens[-1:] != self.tokens[-1:]:
            other._completing = False
        return other

    def peek(self, ahead: int = 0) -> Token | None:
        place = self.place + ahead
        return self.tokens[place] if place < len(self.tokens) else None

    def at(self, *kinds: str) -> bool:
        return (token := self.peek()) is not None and token.kind in kinds

    def take(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    @property
    def done(self) -> bool:
        return self.place >= len(self.tokens)

    def is_keyword(self, token: Token) -> bool:
        return token.kind == "word" and token.text.lower() in self.keywords

    def at_name(self) -> bool:
        return self.at("quoted") or (
            self.at("word") and not self.is_keyword(self.tokens[self.place])
        )

    def missing(self, what: str) -> NoReturn:
        usage = f" Usage: {self.usage}" if self.usage else ""
        if token := self.peek():
            after = self.peek(1) if token.kind == "modifier" else None
            hint = advice(after.text) if after and after.text.isalpha() else ""
            raise Refusal(f'Expected {what}, not "{token.text}".{hint or usage}')
        raise Incomplete(f"Expected {what}.{usage}")

    def end(self) -> None:
        if token := self.peek():
            if token.kind == "word" and token.text.lower() == "force":
                raise Refusal('`force` goes last. As a label, it needs quotes: "force".')
            if token.kind == "throw":
                raise Refusal(f'"{token.text}" is dice, and has no place here. Usage: {self.usage}')
            hint = suggestion(token.text, self.keywords) if token.kind == "word" else ""
            hint = hint if hint.startswith(" Did") else f" Usage: {self.usage}"
            hint = (token.kind == "word" and advice(token.text)) or hint
            raise Refusal(f'"{token.text}" has no place here.{hint}')

    def force(self) -> bool:
        """Take a last word `force` off the line."""
        last = self.tokens[-1]
        if self.done or last.kind != "word" or last.text.lower() != "force":
            return False
        self.tokens.pop()
        self.line, self._completing = self.line[: last.start], False
        return True

    def strike(self, tokens: Collection[Token]) -> None:
        """Take tokens that lie ahead off the line, so that free text does not hold them."""
        for token, after in zip(self.tokens, [*self.tokens[1:], None], strict=True):
            if token in tokens:
                end = after.start if after and after.start > token.start else len(self.line)
                self.line = self.line[: token.start].ljust(end) + self.line[end:]
        self.tokens = [token for token in self.tokens if token not in tokens]

    def rest(self) -> str:
        """The rest of the line, as typed."""
        text = self.line[self.tokens[self.place].start :].strip() if not self.done else ""
        self.place = len(self.tokens)
        return text

    def phrase(self) -> str:
        """The rest of the line, without the quotes if they enclose all of it."""
        if self.at("quoted") and self.peek(1) is None:
            return self.take().text.strip()
        return self.rest()

    def label(self) -> str:
        """The words up to the next keyword, modifier or die."""
        found = []
        while self.at_name():
            found.append(self.take().text)
        return " ".join(" ".join(found).split())

    def keyword(self, *choices: str) -> str | None:
        token = self.peek()
        if self._completing and self.peek(1) is None and (token is not None) == self._open:
            start, typed = (token.start, token.text.lower()) if token else (len(self.line), "")
            self.completions += [Completion(start, c) for c in choices if c.startswith(typed)]
        if token and token.kind == "word" and token.text.lower() in choices:
            return self.take().text.lower()
        return None

    def at_number(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        kinds = ("word", "modifier")
        return bool(token and token.kind in kinds and re.fullmatch(r"[-+]?[\d./]+", token.text))

    def part_number(self) -> None:
        """Part `12-2` at the cursor into a number and a modifier."""
        token = self.tokens[self.place]
        if split := _TRAILING.fullmatch(token.text):
            self.tokens[self.place : self.place + 1] = _parted(token, split)

    def points(self, what: str) -> Decimal:
        if not self.at_number():
            self.missing(what)
        text = self.take().text
        if (points := read_points(text)) is None:
            raise Refusal(f'"{text[:20]}" will not do for {what}: {why_not_points(text)}.')
        return points

    def number(self, what: str, least: int = 0, most: int = limits.NUMBER) -> int:
        number = self.points(what)
        if number % 1 or not least <= number <= most:
            raise Refusal(f"Expected {what}: a whole number from {least} to {most}, not {number}.")
        return int(number)

    def change(self, what: str) -> int:
        """A signed amount. Without its sign, `hp mara 3` could mean three things."""
        if not self.at("modifier"):
            self.missing(f"{what} with its sign, such as -3 or +2")
        if not (amount := self.number(what, -limits.NUMBER)):
            raise Refusal("A change of 0 would change nothing.")
        return amount

    def measure(self, units: Mapping[str, Fraction]) -> Fraction | None:
        """A number and its unit at the cursor, with or without the space."""
        for length in (1, 2):
            tokens = self.tokens[self.place :][:length]
            plain = all(token.kind == "word" for token in tokens)
            if plain and (found := measure(" ".join(t.text for t in tokens), units)) is not None:
                self.place += len(tokens)
                return found
        return None

    def _typed(self, tokens: Sequence[Token]) -> list[Typed]:
        typed: list[Typed] = []
        for token in tokens[:12]:
            if token.kind == "quoted" and not typed:
                return [Typed(words_of(token.text))]
            if token.kind != "word" or (typed and token.start == self.apart):
                break
            typed.append(Typed(words_of(token.text), whole=bool(typed) and self.is_keyword(token)))
        return typed

    def _best(self, tiers: Sequence[Names]) -> list[Match]:
        """`Acrobatics-6` parts into a name and a modifier, unless a name has all of it.

        An abbreviation is spelled out only where that matches more of the line.
        """
        ahead = self.tokens[self.place :]
        found = best(tiers, self._typed(ahead))
        run = found[0].run if found else 0
        next_word = ahead[run] if run < len(ahead) and ahead[run].kind == "word" else None
        if next_word and (split := _TRAILING.fullmatch(next_word.text)):
            parts = _parted(next_word, split)
            longer = best(tiers, self._typed([*ahead[:run], *parts]))
            if longer and longer[0].run > run:
                self.tokens[self.place + run : self.place + run + 1] = parts
                return longer
        for place in range(max(0, run - 1), min(run + 1, len(ahead))) if self.current else ():
            if spelled := abbreviated(ahead[place].text):
                typed = self._typed(ahead)
                longer = best(tiers, [*typed[:place], Typed(spelled), *typed[place + 1 :]])
                if longer and longer[0].run > run:
                    return longer
        return found

    def _offer(self, tiers: Sequence[Names]) -> None:
        ahead = self.tokens[self.place :]
        names: list[Name] = []
        if not ahead and not self._open:
            names = [name for tier in tiers if not tier.exact for name in tier.names]
        elif ahead and self._open:
            for tier in tiers:
                found = tier.matches(self._typed(ahead), loosely=True)
                found.sort(key=lambda match: (not match.anchored, match.name.shown))
                names += [match.name for match in found if match.run == len(ahead)]
            # `fa` is Fast-Talk before it is FP, by way of Fatigue Points.
            spelled = {name for tier in tiers if tier.exact for name in tier.names}
            names.sort(key=lambda n: n in spelled and key(ahead[0].text) not in key(n.shown))
        start = ahead[0].start if ahead else len(self.line)
        self.completions += [Completion(start, name.typed or name.shown) for name in names]

    @property
    def completing(self) -> bool:
        return self._completing

    def offer(self, *tiers: Names) -> None:
        """Offer names for completion, where any other word would do too."""
        if self._completing:
            self._offer(tiers)

    def matches(self, *tiers: Names) -> list[Match]:
        """The best matches at the cursor, which stays where it is."""
        return self._best(tiers)

    def knows(self, *tiers: Names) -> bool:
        """Whether one of these names is at the cursor, which stays where it is."""
        return bool(self._best(tiers))

    def maybe(self, *tiers: Names) -> Name | None:
        """The name at the cursor, if one of these is there."""
        if self._completing:
            self._offer(tiers)
        found = self._best(tiers)
        if len(found) > 1:
            meant = [m for m in found if self._prefer & {key(m.name.value), key(m.name.shown)}]
            if len(meant) != 1:
                typed = " ".join(t.text for t in self.tokens[self.place :][: found[0].run])
                names = sorted(_distinct([match.name for match in found]))
                raise Refusal(f'"{typed}" could be {listed(names)}.')
            found = meant
        if found and found[0].run > 1 and self.at_number(found[0].run - 1):
            *name, number = self.tokens[self.place :][: found[0].run]
            if any(match.exact for match in best(tiers, self._typed(name))):
                self.borrowed = number.start
        self.place += found[0].run if found else 0
        return found[0].name if found else None

    def name(self, what: str, *tiers: Names, also: Collection[str] = ()) -> Name:
        """`also` are other words that would have done, for the suggestion."""
        if (found := self.maybe(*tiers)) is not None:
            return found
        if not self.at("word", "quoted"):
            self.missing(what)
        typed = self.tokens[self.place].text
        # Where a name is due, a number is no slip for dice.
        if hint := "" if typed.isdigit() else advice(typed):
            raise Refusal(f'"{typed}" is not {what}.{hint}')
        names = [name for tier in tiers for name in tier.names]
        # A slip in one word should find the name that holds that word.
        known = {word: name.shown for name in reversed(names) for word in words_of(name.shown)}
        known |= {word: word for word in also} | {name.shown: name.shown for name in names}
        known |= {alias: name.shown for name in names for alias in name.aliases}
        close = list(dict.fromkeys(known[word] for word in nearest(typed[:100], known, 5)))[:3]
        hint = suggestion("", [name.shown for name in names])
        hint = f" Did you mean {listed(close)}?" if close else hint
        raise Refusal(f'"{typed}" is not {what}.{hint}')


def _distinct(names: list[Name]) -> list[str]:
    """Two characters may share a name, and then only their ids tell them apart."""
    shown = [name.shown for name in names]
    return [n.shown if shown.count(n.shown) == 1 else f"{n.shown} ({n.value})" for n in names]
