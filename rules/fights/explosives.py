"""An attack that explodes: where it lands, and who is near when it does."""

from collections.abc import Sequence
from math import cos, hypot, radians, sqrt

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted
from rules.book.bodies import TORSO
from rules.book.criticals import Critical
from rules.character.weapons import Arm
from rules.dice import Dice
from rules.errors import Refusal
from rules.fights import fumbles, shooting
from rules.fights.order import GROUND, Order
from rules.health import explosions, wounds
from rules.health.events import Placed, Scattered
from rules.health.injury import Blow
from rules.language.nearness import OUT, Near, read_near
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.names import words_of
from rules.play.answers import Question
from rules.play.later_steps import unplaced
from rules.play.play import Play
from rules.telling.rows import short_name

NEAR, SCATTER = "near", "scatter"
# By the die, clockwise from straight on.
_WAYS = ("long", "long and right", "short and right", "short", "short and left", "long and left")


class Shot(Struct, frozen=True):
    """`yards` is its range, if known, and `near` are those whom the line puts near its target."""

    blow: Blow
    target: str
    yards: int | None
    near: tuple[Near, ...] = ()
    ground: bool = False


def vet(play: Play, order: Order, arm: Arm) -> None:
    word = GROUND if GROUND in order.options else NEAR if order.near else ""
    if word and not explosions.bursts(arm.damage):
        raise Refusal(f"`{word}` is for a weapon that explodes, and {arm.name} has no `ex` damage.")
    if GROUND in order.options and not (arm.ranged and order.part == TORSO):
        raise Refusal(f"`{GROUND}` is for a ranged attack, and takes no hit location.")
    labels = (words_of(modifier.label) for modifier in (*order.modifiers, *order.guard.modifiers))
    if explosions.bursts(arm.damage) and any(NEAR in label[:-1] for label in labels):
        wounds.remark(play, f"`{NEAR}` is read as a label; it counts before the modifiers")


def shot_of(play: Play, order: Order, arm: Arm, blow: Blow) -> Shot:
    yards = shooting.yards(play.state, order) if arm.ranged else None
    return Shot(blow, order.target, yards, order.near, GROUND in order.options)


def _with(yards: dict[str, int], named: Sequence[Near]) -> dict[str, int]:
    found = {**yards, **{one.who: one.yards for one in named}}
    return {who: far for who, far in found.items() if far is not None}


def _thrower(shot: Shot, off: int = 0, way: int = 1) -> dict[str, int]:
    """They are in it too, if the range puts them within its reach."""
    if shot.yards is None:
        return {}
    across = 2 * shot.yards * off * cos(radians(60 * (way - 1)))
    yards = round(sqrt(shot.yards**2 + off**2 + across))
    return {shot.blow.by: yards} if yards <= explosions.reach(shot.blow.damage) else {}


def on_target(shot: Shot) -> dict[str, int]:
    return _with({shot.target: 0, **_thrower(shot)}, shot.near)


def told(play: Play, near: dict[str, int], guessed: Sequence[str] = ()) -> str:
    names = (
        f"{short_name(play.state, who)} {'about ' if who in guessed else ''}{yards}yd"
        for who, yards in near.items()
    )
    return ", ".join(names) or "no one"


def _asked(
    play: Play, shot: Shot, landing: str, near: dict[str, int], guessed: Sequence[str] = ()
) -> dict[str, int]:
    """There is no map, so the GM has the last word on who is how near."""
    step, reach = play.step(NEAR), explosions.reach(shot.blow.damage)
    answer = play.answers.get(step)
    if answer is None or answer.asked != landing:
        if play.manner == "asking":
            so_far = told(play, near, guessed)
            prompt = f"It lands {landing}. Who is within {reach} yd? So far: {so_far}"
            choices = ("WHO 3yd to add or move", f"WHO {OUT}")
            raise Question(step, prompt, asked=landing, kind="words", choices=choices)
        if guessed:
            guesses = told(play, {who: near[who] for who in guessed}, guessed)
            wounds.remark(play, f"With no map, these distances are guesses: {guesses}")
        elif not shot.near:
            wounds.remark(play, f"No one else is taken to be near; `{NEAR} WHO 3yd` says who is")
        return near
    named: tuple[Near, ...] = ()
    if answer.choice:
        words = Words(answer.choice)
        words.usage = f"WHO DISTANCE|{OUT} [WHO DISTANCE|{OUT}]…"
        named = read_near(words, play.state, lambda words: not words.done)
    said = (f"{typed_name(x.who)} {OUT if x.yards is None else f'{x.yards}yd'}" for x in named)
    play.log(Placed(step, landing, " ".join(said)))
    return _with(near, named)


def hit(play: Play, shot: Shot, hits: int = 1) -> None:
    """Each shot that hits is an explosion of its own."""
    near = on_target(shot)
    if not shot.near:
        near = _asked(play, shot, "on target", near)
    struck = "" if shot.ground or near.get(shot.target) else shot.target
    for number in range(1, hits + 1):
        with play.part_of(f"shot {number}", () if number == 1 else ("first", "later")):
            blow = shot.blow if number == 1 else replace(shot.blow, critical=None)
            explosions.explode(play, blow, near, struck)


def stray(play: Play, order: Order, arm: Arm, margin: int, fumble: Critical | None = None) -> None:
    """An explosive that is thrown or fired, and does not hit, goes off wherever it lands."""
    if not (arm.damage and arm.ranged and explosions.bursts(arm.damage)):
        return
    blow = Blow(arm.damage, by=order.actor, weapon=arm.name, bane="bane" in order.options)
    shot = shot_of(play, order, arm, blow)
    if fumble and fumbles.is_dud(fumble, arm):
        play.say("It does not go off")
    elif fumble and fumbles.backfires(fumble, arm):
        _backfire(play, shot)
    else:
        _scatter(play, shot, margin)


def _backfire(play: Play, shot: Shot) -> None:
    near, landing = {shot.blow.by: 0}, f"at {short_name(play.state, shot.blow.by)}'s feet"
    if shot.yards is not None and shot.yards <= explosions.reach(shot.blow.damage):
        near[shot.target] = shot.yards
    play.log(Scattered(landing))
    explosions.explode(play, shot.blow, _asked(play, replace(shot, near=()), landing, near))


def _scatter(play: Play, shot: Shot, margin: int) -> None:
    """It lands off by the margin of the miss, or of the defence."""
    off = max(1, margin)
    if shot.yards:
        off = min(off, -(-shot.yards // 2))
    with unplaced(play):
        way = play.throw(SCATTER, Dice(1), SCATTER)
    if way is None:
        return
    way = (way - 1) % len(_WAYS) + 1
    landing = f"{counted(off, 'yard')} {_WAYS[way - 1]}"
    play.log(Scattered(landing))
    # On which side of the target the others stand is not known, so square to the miss is taken.
    moved = [
        x if x.yards is None else replace(x, yards=round(hypot(x.yards, off))) for x in shot.near
    ]
    near = _with({shot.target: off, **_thrower(shot, off, way)}, moved)
    guessed = [one.who for one in shot.near if one.yards]
    explosions.explode(play, shot.blow, _asked(play, shot, landing, near, guessed))
