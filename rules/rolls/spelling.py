"""One bracket as ordinary words, and the verb that it calls for."""

import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from rules.dice import Damage, read_damage, read_dice
from rules.errors import Refusal
from rules.language import phrases
from rules.language.brackets import Bracket, Choice, Kind
from rules.language.words import Incomplete, Token, Words
from rules.log.state import State
from rules.log.steps import Step
from rules.names import key, words_of
from rules.play.command import Command
from rules.rolls import choosing
from rules.rolls.choosing import Chosen
from rules.rolls.rolls import GroupRoll
from rules.sheet.effect import Modifier

# The verb that each kind stands for, and the others that may be written before it.
VERBS_FOR: dict[Kind, tuple[str, ...]] = {
    "roll": ("roll", "cast", "contest", "regular", "psi"),
    "fright": ("fright", "roll"),
    "control": ("selfcontrol", "self-control", "roll"),
    "attack": ("attack",),
    "weapon damage": ("dice", "roll"),
    "dice": ("dice", "hit", "roll"),
    "table": ("table", "roll"),
    "pool": (),
}
_AMOUNT = r"(\d*d\d*(?: ?[-+x×*] ?\d+)*)(?: (.+))?"


def tokens_at(text: str, start: int) -> list[Token]:
    return [replace(token, start=token.start + start) for token in Words(text).tokens]


def is_vs(token: Token) -> bool:
    return token.kind == "word" and token.text.lower() == "vs"


class Spelling:
    """A line being written out afresh: its verb, if it has one yet, and the words that follow."""

    def __init__(self, state: State, verb: str, out: list[Token]) -> None:
        self._state, self.verb, self.out = state, verb, out
        # Where the bracket in hand begins, and the words between it and the next.
        self.start = 0
        self.after: list[Token] = []
        self.remarks: list[str] = []
        self.settled: dict[Token, str] = {}
        # In a roll for several, each one's own best; and how many modifiers stand for it.
        self._own: dict[str, Chosen] = {}
        self._stand_ins = 0

    def _names(self) -> Words:
        """The words since the verb, or since `vs`."""
        side = max((n + 1 for n, token in enumerate(self.out) if is_vs(token)), default=0)
        names = Words("")
        names.tokens, names.usage = self.out[side:], "WHO [BRACKET]"
        return names

    def names_only(self) -> bool:
        with suppress(Refusal):
            phrases.group(names := self._names(), self._state)
            return names.done
        return False

    def people(self) -> list[str]:
        if (names := self._names()).done:
            if not self._state.turn:
                raise Incomplete("Put the name of whoever rolls it in front.")
            self.out.append(Token("quoted", self._state.turn, -1))
            return [self._state.turn]
        people = phrases.group(names, self._state)
        names.end()
        return people

    def _one(self) -> str:
        if len(people := self.people()) > 1:
            raise Refusal("It is for one character at a time.")
        return people[0]

    def _word(self, text: str) -> Token:
        return Token("word", text, self.start)

    def _quoted(self, text: str) -> Token:
        return Token("quoted", text, self.start)

    def _modifiers(self, modifiers: Sequence[Modifier]) -> list[Token]:
        tokens = []
        for one in modifiers:
            tokens.append(Token("modifier", f"{one.value:+}", self.start))
            tokens += [self._quoted(one.label)] if one.label else []
        return tokens

    def _remark(self, *said: str) -> None:
        self.remarks += [f"{text[:1].upper()}{text[1:]}" for text in said if text]

    def spelled(self, written: str, bracket: Bracket) -> list[Token]:
        kind, choice = bracket.kind, bracket.choices[0]
        secret = [self._word("secret")] if bracket.secret else []
        if kind == "modifier":
            if not self.out and not self.verb:
                raise Refusal(f"It is a modifier. Put it after a roll, or `mod scene {written}`.")
            return [*secret, *self._modifiers(choice.modifiers)]
        if self.verb and self.verb not in VERBS_FOR[kind]:
            raise Refusal(f"It has no place after `{self.verb}`.")
        if kind != "roll" and (choice.base or (choice.level is not None and kind != "control")):
            raise Refusal("Only a skill takes another base or score.")
        verb = self.verb if self.verb and (self.verb != "roll" or kind == "roll") else ""
        if kind == "roll":
            verb, tokens, modifiers = self._roll(verb, bracket)
        else:
            modifiers, verb = choice.modifiers, verb or next(iter(VERBS_FOR[kind]), choice.prefix)
            tokens = self._other(kind, choice, verb)
        if bracket.cost:
            tokens += self._cost(verb, *bracket.cost)
        if secret and verb == "hit":
            raise Refusal("A hit cannot be secret. Leave out the `!`.")
        self.verb = verb
        self._remark(*bracket.remarks)
        if verb == "dice":
            return [*tokens, *secret]
        return [*tokens, *secret, *self._modifiers(modifiers)]

    def _cost(self, verb: str, amount: int, pool: str) -> list[Token]:
        if verb != "cast" or pool not in ("FP", self._state.book.roles.energy):
            pay = f"{pool.lower()} WHO -{amount}"
            raise Refusal(f"Only a spell's energy is paid with its roll. Leave that to `{pay}`.")
        return [self._word("cost"), self._word(str(amount))]

    def _roll(self, verb: str, bracket: Bracket) -> tuple[str, list[Token], Sequence[Modifier]]:
        people, own, why = self.people(), {}, []
        for who in people:
            try:
                own[who], how = choosing.best(self._state, who, bracket.choices)
                self._remark(how if len(people) == 1 or (", no " in how and len(own) == 1) else "")
            except Refusal as refusal:
                why.append(str(refusal))
        if not own:
            raise Refusal(" ".join(dict.fromkeys(why)))
        first = next(iter(own.values()))
        self._own, self._stand_ins = own, len(first.modifiers)
        self._remark(*dict.fromkeys(one.said for one in own.values()))
        spell = first.trait.startswith("spell:") and not self._names().keyword("party")
        verb = verb or ("cast" if spell and len(people) == 1 else "roll")
        name = self._quoted(first.name)
        self.settled[name] = first.trait
        base = [self._word("on"), self._quoted(first.base)] if first.base else []
        return verb, [name, *base], first.modifiers

    def _other(self, kind: Kind, choice: Choice, verb: str) -> list[Token]:
        if kind == "table":
            return [self._quoted(choice.name)]
        if kind == "dice":
            return self._dice(choice.name, verb)
        if kind == "attack":
            return self._attack(choice)
        if kind == "weapon damage":
            arm, said = choosing.weapon(self._state, self._one(), choice)
            if arm.damage is None:
                raise Refusal(f"{arm.name} has no damage.")
            self.out = []
            self._remark(said, *(str(one) for one in choice.modifiers if one.label))
            adds = sum(modifier.value for modifier in choice.modifiers)
            return self._damage(replace(arm.damage, dice=arm.damage.dice.plus(adds)))
        if kind == "control":
            return [self._quoted(self._disadvantage(choice.name)), self._word(str(choice.level))]
        self.people()
        if kind == "pool":
            return tokens_at(choice.name, self.start)
        self._remark(choice.name)
        return []

    def _disadvantage(self, said: str) -> str:
        """Theirs, if the words hold its name, as in `to resist Greed`."""
        for name, trait in self._state.profile(self._one()).sheet.traits.items():
            family = key(name.partition("(")[0])
            if trait.disadvantage and family and f"-{family}-" in f"-{key(said)}-":
                self._remark(said if len(words_of(said)) > len(words_of(name)) else "")
                return name
        return said or "self-control"

    def _attack(self, choice: Choice) -> list[Token]:
        """The target's name stands before the bracket or after it."""
        state, after = self._state, Words("")
        after.tokens = self.after
        if after.knows(phrases.characters(state)):
            phrases.person(after, state)
            self.out, self.after = (
                [*self.out, *after.tokens[: after.place]],
                after.tokens[after.place :],
            )
        people = phrases.people(self._names(), state)
        if len(people) == 1 and state.turn and people[0] != state.turn:
            self.out.insert(0, Token("quoted", state.turn, -1))
            people.insert(0, state.turn)
        if len(people) < 2:
            raise Incomplete("Name who attacks in front of it, and the target after it.")
        arm, said = choosing.weapon(state, people[0], choice)
        self._remark(said)
        return [self._quoted(arm.name)]

    def _damage(self, damage: Damage) -> list[Token]:
        """For `dice`, which takes nothing after the type but a label."""
        plain = replace(damage, knockback=1, explosive=False, fragments=None)
        label = [self._quoted(f"damage {damage}")] if plain != damage else []
        return [*tokens_at(str(plain), self.start), *label]

    def _dice(self, text: str, verb: str) -> list[Token]:
        text, at, part = (piece.strip() for piece in text.partition("@"))
        if verb == "hit":
            place = [Token("place", at, self.start), self._quoted(part)] if at else []
            # Its type may follow the bracket.
            bare = re.fullmatch(r"[-+\ddx]+", text)
            return [self._word(text) if bare else self._quoted(text), *place]
        self._remark(f"At the {part}" if at else "")
        if text[0].lower() in "st":
            profile, self.out = self._state.profile(self._one()), []
            return self._damage(read_damage(text).swung(*profile.muscle()))
        if self.out:
            raise Refusal("Put `hit` in front to deal it to them, or roll it with no name.")
        amount = re.fullmatch(_AMOUNT, text, re.IGNORECASE)
        if amount and not amount[2]:
            return [self._word(str(read_dice(amount[1])))]
        try:
            return self._damage(read_damage(text))
        except Refusal:
            if not amount or not re.fullmatch(r"[^\W\d][^-+\d]*", amount[2]):
                raise
            return [self._word(str(read_dice(amount[1]))), self._quoted(amount[2])]

    def finished(self, command: Command | None) -> Command | None:
        """In a roll for several, each rolls their own best."""
        if not isinstance(command, GroupRoll) or not self._own:
            return command
        usual, own = command.attempt, {}
        for who, one in self._own.items():
            modifiers = (*one.modifiers, *usual.modifiers[self._stand_ins :])
            base = one.base if any(x.base for x in self._own.values()) else usual.base
            theirs = replace(usual, trait=one.trait, modifiers=modifiers, base=base)
            if theirs != usual:
                own[Step.ROLL.of(who)] = replace(theirs, who=who)
        return replace(command, own=own)
