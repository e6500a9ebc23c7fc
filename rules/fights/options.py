"""An attack's options: which go together, and what they add to the roll and the damage."""

from itertools import combinations

from msgspec.structs import replace

from rules.character import moves
from rules.character.traits import bonus_with
from rules.character.weapons import Arm
from rules.dice import Damage, read_damage
from rules.errors import Refusal
from rules.fights.order import ALL_OUT, OFF_HAND, Order
from rules.health import pools, wounds
from rules.names import family_of, key
from rules.play.play import Play
from rules.tables import ATTACK_OPTIONS

# A line takes one from each of these at most.
_RIVALS = (
    ("strong", "double", "feint", "mighty"),
    ("double", "dual", "flurry"),
    ("dual", "rapid"),
    ("double", "rapid"),
    ("allout", "mighty"),
    ("moving", "double"),
    ("moving", "feint"),
    ("moving", "mighty"),
    ("moving", "flurry"),
)
_EFFORTS = {"mighty": "mighty blow", "flurry": "flurry of blows"}
_MUSCULAR = ("cr", "cut", "imp")
_STRONG = 2


def vet(order: Order, arm: Arm) -> None:
    options = order.options
    for rivals in _RIVALS:
        for one, other in combinations((name for name in rivals if name in options), 2):
            raise Refusal(f"An attack cannot be both `{one}` and `{other}`.")
    if arm.ranged:
        melee_only = (n for n, row in ATTACK_OPTIONS.items() if n in options and row.ranged is None)
        if wrong := "deceptive" if order.deceptive else next(melee_only, ""):
            raise Refusal(f"`{wrong}` is for melee attacks, and {arm.name} is a ranged weapon.")
        return
    if order.yards is not None or order.speed or order.shots > 1 or "aim" in options:
        raise Refusal("Range, speed, shots and aim are for a ranged weapon. Name one.")
    if wrong := next((name for name in ("braced", "close") if name in options), ""):
        raise Refusal(f"`{wrong}` is for a ranged weapon, and {arm.name} is not one.")
    if order.deceptive and "telegraphic" in options:
        raise Refusal("An attack cannot be both deceptive and telegraphic.")
    if "mighty" in options and not _by_muscle(arm):
        raise Refusal(f"`mighty` adds to damage that comes from ST, and {arm.name}'s does not.")


def to_hit(play: Play, order: Order, arm: Arm) -> list[tuple[int, str]]:
    assert arm.ability
    profile, chosen = play.profile(order.actor), set(order.options)
    if chosen.intersection(ALL_OUT[1:]):
        chosen.discard("allout")
    if "flurry" in chosen:
        chosen.add("rapid")
    traits = (key(family_of(name)[0]) for name in profile.sheet.traits)
    if arm.either_hand or "ambidexterity" in traits:
        chosen.discard(OFF_HAND)
    rows = {name: row for name, row in ATTACK_OPTIONS.items() if name in chosen}
    values = {name: (row.ranged if arm.ranged else row.melee) or 0 for name, row in rows.items()}
    skill, level, practised = arm.ability.skill, arm.ability.level, []
    if "moving" in values and arm.ranged:
        values["moving"] = min(values["moving"], arm.weapon.bulk)
    if "rapid" in values:
        if bonus_with(profile, "mastery", skill) > 0:
            values["rapid"] //= 2
        practised = moves.bought_off(profile, "Rapid Strike", skill, level, values["rapid"])
    if "flurry" in values:
        values["flurry"] = -((values["rapid"] + sum(n for n, _ in practised)) // 2)
    if "dual" in values:
        practised += moves.bought_off(profile, "Dual-Weapon Attack", skill, level, values["dual"])
    if OFF_HAND in values:
        training = "Off-Hand Weapon Training"
        practised += moves.bought_off(profile, training, skill, level, values[OFF_HAND])
    found = [(value, ATTACK_OPTIONS[name].label) for name, value in values.items()]
    return [*found, *practised, (-2 * order.deceptive, "deceptive")]


def on_defence(order: Order) -> list[tuple[int, str]]:
    both = "dual" in order.options and not order.foe
    return [
        (-order.deceptive, "deceptive"),
        (2 if "telegraphic" in order.options else 0, "telegraphic"),
        (-1 if both else 0, "two weapons"),
    ]


def _by_muscle(arm: Arm) -> bool:
    """A blow that the sheet gives in plain dice, as a stat block does, still comes from ST."""
    if arm.damage is None:
        return False
    return bool(read_damage(arm.weapon.damage).muscle) or arm.damage.type in _MUSCULAR


def damage_of(play: Play, order: Order, arm: Arm) -> Damage | None:
    damage = arm.damage
    if damage is None or {"strong", "mighty"}.isdisjoint(order.options):
        return damage
    if not _by_muscle(arm):
        wounds.remark(play, f"Strong adds nothing to {arm.name}, whose damage is not from ST")
        return damage
    return replace(damage, dice=damage.dice.plus(max(_STRONG, damage.dice.count)))


def pay(play: Play, order: Order) -> None:
    for option, effort in _EFFORTS.items():
        if option in order.options:
            pools.exert(play, order.actor, 1, effort)
