"""The roll to hit, with all that bears on it."""

from msgspec.structs import replace

from rules.book.conditions import ARMS, LEGS, MELEE
from rules.character import moves
from rules.character.weapons import Arm
from rules.dice import read_damage
from rules.errors import Refusal
from rules.fights import options, shooting
from rules.fights.order import GROUND, Order
from rules.health import wounds
from rules.language.phrases import typed_name
from rules.language.tail import RANDOM
from rules.log.steps import Step
from rules.names import key
from rules.play.abilities import instead
from rules.play.check import Check
from rules.play.effects import ready
from rules.play.play import Play
from rules.tables import POSTURES

_MOVING_CAP = 9


def is_beam(order: Order, arm: Arm) -> bool:
    burns = arm.ranged and arm.damage is not None and arm.damage.type == "burn"
    return "beam" in order.options or (burns and "beam" in key(arm.weapon.skill))


def _reaches_eye(order: Order, arm: Arm) -> bool:
    pointed = arm.damage is not None and arm.damage.type.startswith(("imp", "pi"))
    return pointed or is_beam(order, arm)


def _location(play: Play, order: Order, arm: Arm) -> list[tuple[int, str]]:
    """The location's penalty, and what Targeted Attack gives back of it."""
    assert arm.ability
    body, part = play.profile(order.target).body, order.part
    penalty, written = body.location(part).to_hit, arm.weapon.damage
    blow = {key(arm.name), read_damage(written).muscle if written else ""}
    if body.kind(part) == "eye" and arm.damage and not _reaches_eye(order, arm):
        wounds.remark(play, "Only an impaling, piercing or tight-beam attack can aim at an eye")
    names, ability = {part.rpartition(" ")[2], body.kind(part)}, arm.ability
    profile = play.profile(order.actor)
    return [
        (penalty, part),
        *moves.targeted(profile, ability.skill, ability.level, penalty, names, blow),
    ]


def _on_the_ground(play: Play, order: Order, arm: Arm) -> list[tuple[int, str]]:
    assert arm.ability
    if arm.ranged or (posture := play[order.actor].posture) not in ("lying", "crawling"):
        return []
    profile, penalty = play.profile(order.actor), POSTURES[posture].attack
    skill, level = arm.ability.skill, arm.ability.level
    return moves.bought_off(profile, "Ground Fighting", skill, level, penalty)


def attack_check(play: Play, order: Order, arm: Arm) -> Check:
    if arm.ability is None:
        skill = arm.weapon.skill
        raise Refusal(
            f"{play.name(order.actor)} has no {skill}, which has no default. "
            f"`set {typed_name(order.actor)} {skill} LEVEL` gives it."
        )
    ability = instead(play.state, order.actor, arm.ability, order.skill, order.base)
    options.vet(order, arm)
    own = list(arm.to_hit)
    if arm.ranged:
        shooting.vet(play, order, arm)
        own += shooting.to_hit(play, order, arm)
    own += [*options.to_hit(play, order, arm), *_on_the_ground(play, order, arm)]
    size = 0 if GROUND in order.options else play.profile(order.target).sheet.sm
    own.append((size if order.size is None else order.size, "size"))
    if order.part != RANDOM:
        own += _location(play, order, arm)
    counts_as = [LEGS if arm.name == "Kick" else ARMS, *([] if arm.ranged else [MELEE])]
    typed = play.typed(Step.ATTACK, order.modifiers)
    check = ready(
        play.state,
        order.actor,
        ability,
        "attack",
        typed,
        own,
        counts_as=counts_as,
        against=order.target,
    )
    if "moving" in order.options and not arm.ranged and ability.die == "3d" and not play.force:
        check = check.plus(min(0, _MOVING_CAP - check.target), f"capped at {_MOVING_CAP}")
    check = replace(check, action="attacks", against=order.target)
    return play.marked(Step.ATTACK, check, "secret" in order.options, "nohash" in order.options)
