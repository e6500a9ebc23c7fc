"""The grappling moves: gaining a hold, losing one, and what a hold can be spent on."""

from typing import Literal

from msgspec.structs import replace

from rules.amounts import counted
from rules.book.conditions import DISARMED
from rules.dice import Damage, Dice
from rules.errors import Refusal
from rules.fights import defence, fumbles, turns
from rules.grappling import control, holds, pins
from rules.grappling.control import CONTESTS, GRABS, TORSO
from rules.grappling.events import Dragged, HoldChanged
from rules.grappling.odds import DEFENCES
from rules.health import parts, pools, wounds
from rules.limits import DICE
from rules.log.corrections import Revision
from rules.log.rolled import Contested
from rules.log.steps import Step
from rules.play import maneuvers
from rules.play.abilities import instead
from rules.play.check import Check
from rules.play.command import Command
from rules.play.defences import Guard
from rules.play.play import Play
from rules.rolls.contests import quick, versus
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier

Kind = Literal[
    "grab", "pin", "break", "reduce", "lock", "choke", "wrench",
    "takedown", "disarm", "throw", "drag",
]  # fmt: skip
_DOING = {
    "grab": "grabs",
    "pin": "tries to pin",
    "break": "breaks free of",
    "reduce": "loosens the grip of",
    "lock": "locks",
    "choke": "chokes",
    "wrench": "wrenches",
    "throw": "tries to throw",
    "drag": "tries to drag",
}


class Move(Command, frozen=True, tag="grapple"):
    """`foe` is whoever may defend, and `victim` whoever a reduced hold is on.

    `skill` and `base` are a fix's, in place of the best.
    """

    move: Kind
    actor: str
    foe: str
    victim: str = ""
    control: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    guard: Guard = Guard()
    part: str = TORSO
    one_hand: bool = False
    secret: bool = False
    nohash: bool = False
    skill: str = ""
    base: str = ""

    def run(self, play: Play) -> None:
        move = replace(self, part=parts.aimed_at(play, self.foe, self.part))
        if move.move in GRABS:
            _contend(play, move)
        elif move.move in CONTESTS:
            _overpower(play, move)
        else:
            _lock(play, move)
        maneuvers.end(play, move.actor)

    def revised(self, step: str, revision: Revision) -> "Move":
        if step == Step.DEFENCE and not revision.who:
            return replace(self, guard=self.guard.revised(revision))
        if step not in (Step.ATTACK, Step.ROLL):
            return super().revised(step, revision)
        return replace(
            self,
            actor=revision.who or self.actor,
            foe=revision.against or self.foe,
            guard=replace(self.guard, choice="") if revision.against else self.guard,
            part=revision.part or self.part,
            skill=revision.trait or self.skill,
            base=revision.base or self.base,
        )


@wounds.on_control
def _seize(play: Play, holder: str, victim: str, amount: int, part: str) -> None:
    """A weapon's `ctrl` damage is its own grip, so its wielder's strength sets no cap."""
    play.log(HoldChanged(holder, victim, amount, part="" if part == TORSO else part))


def _begin(play: Play, move: Move) -> Check:
    actor = move.actor
    if actor == move.foe:
        raise Refusal(f"{play.name(actor)} cannot grapple with themselves.")
    require_able(play, actor, fighting=True)
    defence.vet(play, move.foe, move.guard, DEFENCES, actor)
    turns.join(play, actor, move.foe)
    typed = play.typed(Step.ATTACK, move.modifiers)
    check = control.attack_check(play.state, actor, move.move, move.foe, move.part, typed)
    if move.skill or move.base:
        named = instead(play.state, actor, check.ability, move.skill, move.base)
        check = control.attack_check(
            play.state, actor, move.move, move.foe, move.part, typed, named
        )
    check = replace(check, action=_DOING[move.move], against=move.foe)
    return play.marked(Step.ATTACK, check, move.secret, move.nohash)


def _prompt(play: Play, move: Move, check: Check, effect: str) -> str:
    names = f"{play.name(move.actor)} {check.action} {play.name(move.foe)}"
    return f"{names}: {check.working()}, {effect}"


def _lands(play: Play, move: Move, check: Check, prompt: str) -> bool:
    result = play.roll(Step.ATTACK, check, asks=True, prompt=prompt)
    lands = result is not None and result.success
    if result and lands:
        defended = defence.defend(play, move.foe, move.guard, result, DEFENCES, against=move.actor)
        lands = not (defended and defended.success)
    elif result:
        fumbles.missed(play, move.actor, result)
    return lands


def _contend(play: Play, move: Move) -> None:
    """Grab the foe, or take control off their hold on the actor or on the victim."""
    actor, grabs = move.actor, move.move in ("grab", "pin")
    holder, victim = (actor, move.foe) if grabs else (move.foe, move.victim or actor)
    if not grabs:
        holds.require_hold(play, holder, victim)
    holds.require_here(play, holder, victim)
    check = replace(_begin(play, move), forced=move.move == "break")
    dice = control.control_dice(play.state, actor, move.one_hand)
    extra = control.power(play.state, actor, move.foe)
    bonus = f", power {extra:+}" if extra else ""
    prompt = _prompt(play, move, check, f"{'gains' if grabs else 'removes'} {dice}{bonus}")
    if move.move == "pin":
        play.foretell(lambda: f"{pins.prospect(play.state, holder, victim)}. {prompt}")
    elif grabs:
        play.foretell(lambda: f"{prompt}. {pins.prospect(play.state, holder, victim)}")
    else:
        play.foretell(lambda: f"{prompt}. The hold is {play.state.control(holder, victim)}")
    if not _lands(play, move, check, prompt):
        return
    rolled = play.throw(Step.EFFECT, dice, f"control{bonus}", who=actor, asks=True)
    if rolled is None:
        return
    amount = max(0, rolled) + (0 if play.ruled(Step.EFFECT) else extra)
    if grabs:
        part = move.part if amount and move.part != TORSO else ""
        play.log(
            HoldChanged(holder, victim, amount, control.most_held(play.state, actor), part=part)
        )
    else:
        play.log(HoldChanged(holder, victim, -amount))


def _damage_for(play: Play, move: Move, spent: int) -> Damage:
    step = play.book.settings.lock_control
    if spent <= 0 or spent % step or spent // step > DICE:
        what = "throw" if move.move == "throw" else "lock"
        raise Refusal(f"A {what} spends control in steps of {step}, for 1d each, not {spent}.")
    holds.require_control(play, move.actor, move.foe, spent)
    return Damage(Dice(spent // step))


def _pay(play: Play, move: Move, spent: int) -> None:
    if spent:
        play.log(HoldChanged(move.actor, move.foe, -spent, spent=True))


def _injure(play: Play, move: Move, damage: Damage) -> None:
    wounds.strike(play, move.foe, wounds.Blow(damage, move.part, knockback=False, by=move.actor))


def _lock(play: Play, move: Move) -> None:
    """Trade control for crushing damage. With no amount, as much as the hold allows."""
    step, has = play.book.settings.lock_control, holds.require_hold(play, move.actor, move.foe)
    spent = max(step, has - has % step) if move.control is None else move.control
    damage, check = _damage_for(play, move, spent), _begin(play, move)
    if _lands(play, move, check, _prompt(play, move, check, f"{spent} control for {damage}")):
        _pay(play, move, spent)
        _injure(play, move, damage)


def _contest(play: Play, move: Move, spent: int, stake: str = "") -> int | None:
    """The actor's margin of victory, or None if they did not win."""
    state, action = play.state, move.move
    first = control.struggle(state, move.actor, action, play.typed(Step.ROLL, move.modifiers))
    against = move.foe if action in _DOING else ""
    first = replace(first, action=_DOING.get(action, action), against=against)
    first = play.marked(Step.ROLL, first, move.secret, move.nohash)
    second = control.resistance(state, move.foe, action, spent, play.typed(Step.VERSUS))
    second = replace(second, action="resists", secret=first.secret)
    play.foretell(lambda: versus(play, first, second) + stake)
    if quick(play, first, second, asks=True) != "won":
        return None
    return next(event.margin for event in reversed(play.events) if isinstance(event, Contested))


def _unresisted(play: Play, move: Move, stake: str) -> bool:
    """Someone who is down is thrown or dragged with no contest."""
    if not play[move.foe].down:
        return False
    why = f"{play.name(move.foe)} is down"
    play.foretell(lambda: f"No contest: {why}{stake}")
    play.pass_over("contest", why)
    play.pass_over("resistance")
    return True


def _throw(play: Play, move: Move) -> None:
    spent = play.book.settings.lock_control if move.control is None else move.control
    damage = _damage_for(play, move, spent)
    stake = f"; {spent} control for {damage}"
    if _unresisted(play, move, stake) or _contest(play, move, spent, stake) is not None:
        _pay(play, move, spent)
        pools.fall(play, move.foe)
        _injure(play, move, damage)


def _drag(play: Play, move: Move) -> None:
    actor, spent = move.actor, move.control or 0
    if spent >= (has := play.state.control(actor, move.foe)):
        raise Refusal(f"A drag keeps the hold, so it can spend at most {has - 1} control.")
    if not (most := control.drag_limit(play.state, actor)):
        play.limit(f"{play.name(actor)} has Move 0")
    most = max(1, most)
    stake = f"; up to {counted(most, 'yard')}"
    if _unresisted(play, move, stake):
        play.log(Dragged(actor, move.foe, most))
        return
    margin = _contest(play, move, spent, stake)
    _pay(play, move, spent)
    if margin is not None:
        play.log(Dragged(actor, move.foe, max(1, min(margin, most))))


def _overpower(play: Play, move: Move) -> None:
    holds.require_hold(play, move.actor, move.foe)
    require_able(play, move.actor, fighting=True)
    if move.move == "throw":
        _throw(play, move)
    elif move.move == "drag":
        _drag(play, move)
    else:
        holds.require_control(play, move.actor, move.foe, spent := move.control or 0)
        won = _contest(play, move, spent) is not None
        _pay(play, move, spent)
        if won and move.move == "takedown":
            pools.fall(play, move.foe)
        elif won:
            pools.condition(play, move.foe, DISARMED)
