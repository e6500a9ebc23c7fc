"""A weapon's damage, kept as thrust or swing plus adds so that it rises with ST."""

import re
from fractions import Fraction

from msgspec.structs import replace

from rules.dice import DAMAGE_TYPES, Damage, Dice, read_damage
from rules.errors import Refusal
from rules.names import key
from rules.tables import REWARDS
from saves.gcs.converter import Converter, title
from saves.gcs.entries import matching
from saves.gcs.features import Feature, criterion, fits, in_range, summed
from saves.gcs.node import Node, leading_number


def _read(amount: str, row: Node) -> Damage | None:
    """An amount such as `sw+1` or `2d`, with the weapon's divisor and type."""
    damage = row.table("damage")
    words = re.split(r"[\s,/]+", damage.text("type").lower())
    try:
        found = read_damage(f"{amount} {words[0].removesuffix('.') or '?'}")
    except Refusal:
        return None
    divisor = damage.number("armor_divisor")
    usable = 0 < divisor < 10_000 and found.type in DAMAGE_TYPES
    return replace(found, divisor=Fraction(divisor)) if usable else found


def saved_damage(row: Node) -> Damage | None:
    found = re.match(r"[-+\ddx]+", row.calc.text("damage"))
    return _read(found[0], row) if found else None


def with_dice_for_adds(dice: Dice) -> Dice:
    """GCS's Modifying Dice + Adds: each +7 is two dice, and then +4 is one."""
    if dice.adds <= 0 or not dice.count or (dice.sides, dice.times) != (6, 1):
        return dice
    pairs, adds = divmod(dice.adds, 7)
    return Dice(dice.count + 2 * pairs + adds // 4, adds % 4)


def as_gcs_shows(converter: Converter, dice: Dice) -> Dice:
    return (
        with_dice_for_adds(dice)
        if converter.settings.flag("use_modifying_dice_plus_adds")
        else dice
    )


def reaches(converter: Converter, feature: Feature, owner: Node, row: Node) -> bool:
    """Whether a bonus to damage or to skill is for this weapon."""
    if feature.selection == "this_weapon":
        usage = criterion(feature.row, "specialization").accepts(row.text("usage"))
        return usage and feature.owner.where == owner.where
    if feature.selection == "weapons_with_name":
        return fits(feature.row, title(owner), [row.text("usage")], owner.tags)
    if feature.selection != "weapons_with_required_skill":
        return False
    defaults = (default for default in row.rows("defaults") if default.text("type") == "skill")
    return criterion(feature.row, "usage").accepts(row.text("usage")) and any(
        fits(feature.row, title(skill), [skill.text("specialization")], owner.tags)
        and in_range(feature.row.table("level"), _relative_level(skill))
        for skill in (entry.row for default in defaults for entry in matching(converter, default))
    )


def _relative_level(skill: Node) -> int:
    return leading_number(re.sub(r"^[^+-]*", "", skill.calc.text("rsl")))


def _is_reward(feature: Feature) -> bool:
    """Karate, Boxing, Brawling and Weapon Master already add to damage here."""
    owner = f"{key(title(feature.owner))}-"
    by_skill = feature.selection == "weapons_with_required_skill"
    return by_skill and any(owner.startswith(f"{name}-") for name in REWARDS)


def damage_of(converter: Converter, owner: Node, row: Node) -> tuple[Damage | None, int]:
    """The damage as a sheet writes it, and what is added for each die."""
    written = row.table("damage")
    muscle, base = written.text("st").replace("none", ""), written.text("base")
    plain = not written.flag("leveled") and muscle in ("thr", "sw")
    if not plain and (saved := saved_damage(row)):
        return saved, 0
    if muscle and not plain:
        return None, 0
    signed = base if base.startswith(("+", "-")) or not (base and muscle) else f"+{base}"
    if (damage := _read(muscle + signed, row)) is None:
        return saved_damage(row), 0
    bonuses = [
        feature
        for feature in converter.of_kind("weapon_bonus")
        if not _is_reward(feature) and not feature.row.flag("percent")
        if reaches(converter, feature, owner, row)
    ]
    each = [feature for feature in bonuses if feature.row.flag("per_die", "per_level")]
    dice = damage.dice.plus(summed(bonuses) - summed(each))
    return replace(damage, dice=dice), written.whole("modifier_per_die") + summed(each)
