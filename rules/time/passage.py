"""One passage of time while it is worked out: who is doing what, and the dice that it calls for."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import asdict, replace

from rules.character.weapons import Ability, attribute_ability
from rules.dice import Dice
from rules.health import checks, pools
from rules.health.events import PoolChanged
from rules.log.clock import Pastime
from rules.log.rolled import Rolled, Ruled
from rules.log.state import Character
from rules.play import status
from rules.play.answers import Answer, Given, Question
from rules.play.effects import ready
from rules.play.play import Play
from rules.sheet.sheet import Record
from rules.success import Result
from rules.time.events import Crept, Routine

# The kinds of roll that time calls for, by the names that give them dice, as in `wake=9`.
ROLLS = (
    "recovery", "care", "wake", "mortal", "cripple", "months", "bleed", "poison", "dose", "doze",
)  # fmt: skip


class Physician(Record, frozen=True):
    """A character, or else the bare skill of someone who has no sheet."""

    who: str = ""
    skill: int = 0


class Due(NamedTuple):
    """Something that happens at a time on the clock. Time stops there to let it."""

    at: int
    act: Callable[[], None]


def dice_name(kind: str, number: int) -> str:
    """Where the line's dice for each roll of a kind are kept, in their order."""
    return f"{kind} {number}"


class Passage:
    """`placed` are the kinds of roll that take the line's unnamed dice."""

    def __init__(
        self,
        play: Play,
        seconds: int = 0,
        spent: Pastime = "time",
        resting: Collection[str] = (),
        physician: Physician | None = None,
        placed: Collection[str] = (),
    ) -> None:
        self.play, self.seconds, self.spent, self.physician = play, seconds, spent, physician
        self.began = play.state.clock
        # Whatever fell due up to this time has been dealt with.
        self.settled = self.began
        self.resting = list(resting)
        # When each sleeper fell asleep.
        self.asleep = dict.fromkeys(resting, self.began) if spent == "sleep" else {}
        self.counts = Counter[str]()
        self._placed, self._places = placed, list[Given]()

    @property
    def living(self) -> list[Character]:
        return [c for c in self.play.state.characters.values() if c.in_time]

    def next_of(self, since: int, every: int) -> int:
        """The next time that something comes round, counted from its start."""
        return since + (max(0, self.settled - since) // every + 1) * every

    @contextmanager
    def holding_dice(self) -> Iterator[None]:
        """Keep the line's dice for the rolls that they are meant for. A fix's go to any."""
        play = self.play
        if play.revisions is None:
            self._places, play.places = play.places, []
        yield
        if play.revisions is None:
            play.places = self._places

    def step(self, kind: str, who: str) -> str:
        """A name that no other step of the entry has, and that a fix finds again."""
        self.counts[f"{kind}:{who}"] += 1
        return f"{kind}:{who}:{self.counts[f'{kind}:{who}']}"

    def _with_dice(self, kind: str, who: str) -> str:
        play, step = self.play, self.step(kind, who)
        self.counts[kind] += 1
        given = play.named.pop(play.step(dice_name(kind, self.counts[kind])), None)
        if given is None and kind in self._placed and self._places:
            given = self._places.pop(0)
        if given is not None:
            play.named[play.step(step)] = given
        return step

    def roll(
        self,
        kind: str,
        who: str,
        action: str,
        own: Sequence[tuple[int, str]] = (),
        *,
        ability: Ability | None = None,
        counts_as: Collection[str] = (),
        against: str = "",
        asks: bool = False,
    ) -> Result | None:
        """Against HT unless told. It teaches nothing, or a week in bed would earn points."""
        play, step = self.play, self._with_dice(kind, who)
        ability = replace(ability or attribute_ability(play.profile(who), "HT"), hash="")
        check = ready(play.state, who, ability, "check", play.typed(step), own, counts_as=counts_as)
        first, learned = len(play.events), len(play.successes)
        # An open roll would show the players someone whom they have not met.
        unmet = not play[who].pc and not play[who].seen
        check = replace(check, action=action, against=against, secret=unmet)
        result = play.roll(step, check, asks=asks and play[who].pc)
        del play.successes[learned:]
        if isinstance(rolled := play.events[first], Rolled):
            play.events[first] = Routine(**asdict(rolled))
        return result

    def throw(self, kind: str, who: str, dice: Dice, label: str) -> int:
        return self.play.throw(self._with_dice(kind, who), dice, label, who=who) or 0

    @contextmanager
    def apart(self, kind: str, who: str) -> Iterator[None]:
        """For the steps of other subjects, which would otherwise repeat their names."""
        with self.play.part_of(self.step(kind, who), ("this", "the others")):
            yield

    def change(self, who: str, pool: str, amount: int, reason: str) -> None:
        """With the death checks that a loss calls for."""
        play, first = self.play, len(self.play.events)
        hp_before = status.pool(play.state, who, "HP")[0]
        pools.change(play, who, pool, amount, reason)
        for place, event in enumerate(play.events[first:], first):
            if isinstance(event, PoolChanged):
                play.events[place] = Crept(**asdict(event))
        if amount < 0:
            with self.apart("loss", who):
                checks.death_checks(play, who, hp_before)

    def offer(
        self, kind: str, prompt: str, who: str = "", default: bool = True, secret: bool = False
    ) -> bool:
        """A decision, which the app stops for. `do` takes the default, and a fix what was said."""
        play, step = self.play, self.step(kind, who)
        if play.revisions is not None:
            chosen = default != (step in play.recorded)
        elif play.manner == "asking" and step not in play.answers:
            raise Question(step, prompt, kind="confirm", who=who)
        else:
            said = play.answers.get(step, Answer()).choice
            chosen = said == "yes" if said else default
        if chosen != default:
            label = prompt.removesuffix("?")
            play.log(Ruled(step, label, "pass" if chosen else "skip", secret=secret))
        return chosen
