"""A seat's line, read and tried against the table as the players know it.

Every preview, completion and refusal that a seat gets for a line is made here, and nothing here is
given the true state.
"""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules import dispatch, limits
from rules.dice import read_dice
from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import dice
from rules.language.verbs import VERBS
from rules.language.words import Completion, Incomplete, Words
from rules.log.state import State
from rules.names import key, printable
from rules.play.answers import Given, Question
from rules.play.check import Check
from rules.play.command import Command, carry_out
from rules.play.defences import DEFENCES
from rules.play.play import Play
from rules.play.shelf import Shelf
from rules.rolls.bracketed import Unbracketing
from rules.seats import belongings, rights
from rules.success import dice_for
from rules.telling.narrator import moments
from rules.views.narration import narrated, sentences
from rules.views.veil import shown

# Players do not know a hold's control, so a move is tried as if there were enough.
_AMPLE = 999
_MOVES = ("defend", "aim", "evaluate", "wait", "ready", "concentrate", "reload", "use")


class Intent(Struct, frozen=True):
    """A line that the seat may give, with its PC's name put in."""

    line: str
    verb: str
    # What it would do, and the odds of its first roll.
    told: str = ""
    rolls: bool = False
    chance: Fraction | None = None
    # For `answer`.
    given: Given | None = None
    # Whether the limits of the rules could be judged on what the players know.
    judged: bool = True

    @property
    def is_a_move(self) -> bool:
        """Whether it is what they do with their turn."""
        return rights.right_to(self.verb) == "foe" or self.verb in _MOVES


def cleaned(line: str) -> str:
    if len(line) > limits.SEAT_LINE:
        raise Refusal(f"A seat's line holds at most {limits.SEAT_LINE} characters.")
    return printable(line)


def for_reading(state: State, who: str) -> State:
    """A line that leaves out its actor must never mean another whose turn it is."""
    if state.fight and state.fight.turn != who:
        return replace(state, fight=replace(state.fight, turn=""))
    return state


def described(state: State, check: Check, odds: bool = True) -> str:
    """One side of a roll, which tells nothing of the other."""
    against = state.name(check.against) if check.against in state.characters else ""
    title = " ".join(filter(None, (state.name(check.who), check.action, against)))
    return f"{title}: {check.working() if odds else check.ability.name}"


class Reader:
    """`table` is the players' state. `completions` are those of the line last read."""

    def __init__(self, table: State, who: str, shelf: Shelf | None = None) -> None:
        holds = tuple(replace(hold, control=_AMPLE) for hold in table.holds)
        self._state = for_reading(replace(table, holds=holds), who)
        self._who, self._shelf = who, shelf or Shelf()
        self.completions: list[Completion] = []

    def _play(self) -> Play:
        play = Play(self._state, lambda sides: 1, "preview")
        play.shelf = self._shelf
        return play

    def read(self, line: str) -> Intent:
        line, self.completions = cleaned(line), []
        words = Words(line)
        if words.done:
            raise Incomplete("Type a skill to roll it. F1 lists the rest.")
        if len(words.tokens) == 1 and not line[-1].isspace():
            own = (verb for verb in VERBS if rights.right_to(verb) != "gm")
            typed = line.strip().lower()
            self.completions += [Completion(0, verb) for verb in own if verb.startswith(typed)]
        verb, turned = dispatch.verb_of(words, self._state)
        if verb.name in ("answer", "undo"):
            return self._bare(verb.name, turned)
        if turned.place and rights.right_to(verb.name) == "nobody":
            return self._try(line, 0, line)
        if verb.name == "give" and words.tokens[0].text.lower() == "give":
            return self._give(line)
        # The name goes after a verb that comes first, and otherwise at the start.
        first = turned.place and turned.tokens[0] == words.tokens[0]
        at = words.tokens[0].end if first else 0
        named = self._names_at(line[at:])
        if turned.place and rights.right_to(verb.name) == "gm":
            if first and (meant := self._own_called(verb.name)):
                return self._try(f'{meant} "{self._who}" {line}', 0, line)
            raise rights.gms(verb.name)
        name = f' "{self._who}" ' if at else f'"{self._who}" '
        try:
            if named == [self._who]:
                return self._named(line, at, name)
            return self._try(f"{line[:at]}{name}{line[at:].lstrip(' ') if at else line}", at, line)
        except Refusal:
            another = bool(named) and self._who not in named
            if another and not (first and verb.two_sided) and len(words.tokens) > 1:
                raise rights.only_own(self._play(), self._who) from None
            raise

    def _own_called(self, word: str) -> str:
        """The verb for a skill or spell of theirs that shares its name with one of the GM's."""
        skills = self._state.profile(self._who).skills.values()
        found = next((skill for skill in skills if key(skill.name) == word), None)
        return "" if found is None else "cast" if found.spell else "roll"

    def _give(self, line: str) -> Intent:
        whole = belongings.with_giver(line, self._who)
        if whole != line and len(Words(line).tokens) < 3:
            raise Incomplete("Say to whom and what, as in `give stash 2 torch`.")
        if whole != line and self._names_at(line.lstrip()[len("give") :]) == [self._who]:
            raise Refusal("Only the GM can give gear from nowhere. Add `from stash`, or `buy` it.")
        return self._try(whole, 0, whole)

    def _names_at(self, text: str) -> list[str]:
        words = Words(text)
        if words.keyword("party"):
            return ["party"]
        return [match.name.value for match in words.matches(phrases.characters(self._state))]

    def _named(self, line: str, at: int, name: str) -> Intent:
        """What looks like their name may be the start of a skill: `st` for Stone."""
        try:
            return self._try(line, 0, line)
        except Refusal as refusal:
            try:
                return self._try(f"{line[:at]}{name}{line[at:].lstrip(' ')}", at, line)
            except Refusal:
                raise refusal from None

    def _bare(self, verb: str, words: Words) -> Intent:
        if verb == "answer" and words.at_name() and phrases.person(words, self._state) != self._who:
            raise rights.only_own(self._play(), self._who)
        given = dice(words) if verb == "answer" and words.at("dice") else None
        if not words.done:
            usage = "answer [=DICE]" if verb == "answer" else "undo"
            raise Refusal(f"At a seat that is just `{usage}`.")
        rights.require_fair(self._play(), given or Given())
        return Intent(words.line, verb, given=given)

    def _try(self, line: str, at: int, typed: str) -> Intent:
        """`line` is what was `typed`, perhaps with a name put in `at` some place."""
        play, words = self._play(), Words(line, completing=True)
        spelled = Unbracketing(Words(line), self._play(), dispatch.verb_of).words
        verb = dispatch.verb_of(spelled, self._state)[0].name
        if rights.right_to(verb) == "gm":
            raise rights.gms(verb)
        try:
            command = dispatch.resolve(words, play)
        finally:
            self._offer(words.completions, verb, at, len(line) - len(typed))
        rights.require_right(self._who, verb, line, command, play)
        return self._rehearse(Intent(line, verb), command, play)

    def _offer(self, found: list[Completion], verb: str, at: int, longer: int) -> None:
        barred = {
            "secret",
            "nohash",
            "force",
            "party",
            "bane",
            "near",
            "nodef",
            "retreat",
            "feverish",
        }
        barred |= {name for name in VERBS if rights.right_to(name) == "gm"}
        if rights.right_to(verb) == "foe":
            barred |= {*DEFENCES, "drop", "acrobatic", "will"}
        for one in found:
            if one.text not in barred and one.start - longer >= at:
                self.completions.append(Completion(one.start - longer, one.text))

    def _rehearse(self, intent: Intent, command: Command | None, play: Play) -> Intent:
        others = rights.others_named(self._who, command, play)
        opposed = bool(others) and rights.right_to(intent.verb) == "foe"
        # A spell with no one to resist it has only willing subjects.
        opposed = opposed and getattr(command, "subject", True) is not None
        blind = any(self._state.characters[who].veiled for who in others)
        first, play.places, play.named = next(iter(play.places), Given()), [], {}
        try:
            if command:
                carry_out(command, play)
        except Question as question:
            if question.kind == "amount":
                word = {"lasts": "for", "takes": "takes"}.get(question.step.split(":")[0], "cost")
                how = f"Put it on the line, after `{word}`."
                raise Incomplete(f"{question.prompt} {how}") from None
            check = question.check
            thrown = dice_for(check.ability.die) if check else read_dice(question.thrown or "3d")
            if misfit := first.misfit(thrown):
                raise Refusal(f"{misfit}.") from None
            told = play.forecast or question.prompt
            if opposed or blind:
                told = described(self._state, check) if check else f"Roll {question.thrown}"
                told += ", as far as you know" if blind else ""
            return replace(intent, told=told, rolls=True, chance=question.chance)
        except Refusal as refusal:
            if blind and not opposed:
                # Whether an NPC is hurt, say, is not known here.
                return replace(intent, told="Try it, if it can be done", judged=False)
            raise Refusal(unforced(str(refusal))) from None
        seen = filter(None, map(shown, moments(play.events, play.start)))
        told = " ".join(sentences(narrated(list(seen))))
        return replace(intent, told=told if opposed or blind else play.forecast or told)


def unforced(reason: str) -> str:
    return reason.replace("End the line with `force` to", "Only the GM can")
