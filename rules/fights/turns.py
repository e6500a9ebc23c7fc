"""Who is in a fight, and whose turn it is."""

from collections.abc import Callable
from itertools import groupby

from rules import limits
from rules.book.conditions import ACTED
from rules.errors import Refusal
from rules.fights.events import FightBegan, FightEnded, Joined, PresenceChanged, TurnBegan
from rules.health import checks
from rules.log.effects import EffectBegan
from rules.log.state import Fight, State
from rules.log.steps import Step
from rules.names import listed
from rules.play import status
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.effect import Effect
from rules.telling.rows import short_name

# For what must be settled before a turn's start ends it, by subjects that lie above this one.
BEFORE_A_TURN: list[Callable[[Play, TurnBegan], None]] = []


def join(play: Play, *people: str) -> None:
    """Give a place in the turn order to those who lack one, if there is a fight."""
    for who in people:
        fight = play.state.fight
        if fight and all(fighter.who != who for fighter in fight.fighters):
            profile = play.profile(who)
            tiebreak = play.lot(Step.PLACE.of(who), limits.SIDES)
            play.log(Joined(who, profile.exact("SPEED"), profile.score("DX"), tiebreak))


def act_early(play: Play, who: str) -> None:
    """Use up someone's turn, if it is still to come in this round."""
    join(play, who)
    order = [fighter.who for fighter in play.state.fight.fighters] if play.state.fight else []
    to_come = order[order.index(play.state.turn) + 1 :] if play.state.turn in order else []
    if who in to_come and ACTED not in play[who].stances:
        play.log(EffectBegan(Effect(ACTED, "stance", until="turn end"), who))


def warn_if_acted(play: Play, who: str) -> None:
    before, told = play.start.characters.get(who), f"{play.name(who)} has acted in this round"
    if before and ACTED in before.stances and told not in play.remarks:
        play.remarks.append(told)


def _fight(state: State) -> Fight:
    if state.fight is None:
        raise Refusal("There is no fight. Begin one with `fight`.")
    return state.fight


class BeginFight(Command, frozen=True, tag="fight"):
    """`who` are to join it, in a fight that is `fresh` or one that is on already."""

    who: tuple[str, ...]
    fresh: bool = False

    def run(self, play: Play) -> None:
        fight = play.state.fight
        newcomers = (
            set(self.who) - {fighter.who for fighter in fight.fighters} if fight else self.who
        )
        if fight and self.who and not (self.fresh or newcomers):
            names = listed(map(play.name, self.who), "and")
            raise Refusal(f"A fight is on already, and the order has a place for {names}.")
        if fight and (self.fresh or not newcomers):
            raise Refusal(
                "A fight is on already. `fight WHO` adds someone, and `fight end` ends it."
            )
        if self.fresh:
            play.log(FightBegan())
        for who in self.who:
            if play[who].presence == "retired":
                play.limit(f"{play.name(who)} has retired for good")
            if play[who].presence != "in":
                play.log(PresenceChanged(who, "in"))
        join(play, *self.who)
        if self.fresh:
            if play.manner == "preview":
                play.forecast = _order_with_ties(play.state)
            next_turn(play.state).run(play)


def _order_with_ties(state: State) -> str:
    """A preview draws no lots, so it cannot say who of those who tie will go first."""
    fighters = _fight(state).fighters
    places = [
        [short_name(state, one.who) for one in tied]
        for _, tied in groupby(fighters, lambda one: (one.speed, one.dx))
    ]
    if len(places) == len(fighters):
        return ""
    return f"A fight begins. Order, with ties drawn by lot: {', '.join(map(' = '.join, places))}."


def finish(play: Play) -> None:
    _fight(play.state)
    play.log(FightEnded())


class Turn(Command, frozen=True, tag="next"):
    """Begin someone's turn and make its rolls. An `idle` turn is spent doing nothing.

    On the way it goes `through` the turns of those who acted early, and makes their rolls too.
    """

    who: str
    round: int
    idle: bool = False
    through: tuple[str, ...] = ()

    def run(self, play: Play) -> None:
        who, due = self.who, next_turn(play.state)
        # A fix judges the rolls of the turn that was taken, whoever's it would be now.
        moved = (due.who, due.round, due.through) != (who, self.round, self.through)
        if moved and play.revisions is None:
            raise Refusal(f"The turn has moved on, and {play.name(who)}'s is not the next.")
        for early in self.through:
            with play.part_of(early, (*self.through, who)):
                _begin(play, TurnBegan(early, _fight(play.state).round), idle=False)
        _begin(play, TurnBegan(who, self.round), self.idle)


def _begin(play: Play, turn: TurnBegan, idle: bool) -> None:
    who = turn.who
    for decide in BEFORE_A_TURN:
        decide(play, turn)
    play.log(turn)
    checks.stun(play, who)
    if status.pool(play.state, who, "HP")[0] <= 0 and not idle:
        checks.consciousness(play, who)
    if status.pool(play.state, who, "FP")[0] <= 0 and not idle and not play[who].down:
        checks.exhaustion(play, who)


def next_turn(state: State, idle: bool = False) -> Turn:
    fight = _fight(state)
    order = [fighter.who for fighter in fight.fighters if fighter.who in state.characters]
    after = order.index(fight.turn) + 1 if fight.turn in order else 0
    now = max(1, fight.round)
    queue = [(who, now) for who in order[after:]] + [(who, now + 1) for who in order[:after]]
    queue += [(who, now + 1) for who in order[after:]]
    through: list[str] = []
    for who, number in queue:
        character = state.characters[who]
        if character.presence != "in" or character.down:
            continue
        if number > now or ACTED not in character.stances:
            return Turn(who, number, idle, tuple(through))
        through.append(who)
    raise Refusal("No one is able to take a turn.")
