"""A weapon's damage, kept as thrust or swing plus adds so that it rises with ST."""

import re
from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

from rules.character.profile import Profile
from rules.dice import Damage, Dice, read_damage
from rules.errors import Refusal
from rules.names import key
from rules.tables import REWARDS, TRAIT_REWARDS
from saves.gcs.converter import Converter, title
from saves.gcs.entries import matching
from saves.gcs.features import Feature, criterion, fits, in_range, levels_of, summed
from saves.gcs.node import Node, leading_number
from saves.gcs.shooting import count


def _read(amount: str, row: Node) -> Damage | None:
    """An amount such as `sw+1` or `2d`, with the weapon's divisor, fragments and type."""
    damage = row.table("damage")
    words = re.split(r"[\s,/]+", re.sub(r"^\(.*?\) ?", "", damage.text("type").lower()))
    pieces = ""
    if damage.has("fragmentation") and plain_fragments(row):
        pieces = f"[{damage.text('fragmentation')}]"
    try:
        found = read_damage(f"{amount} {pieces} {words[0].removesuffix('.') or '?'}")
    except Refusal:
        return None
    saved = re.match(r"[-+\ddx]+\((\d{1,4}(?:\.\d{1,4})?)\)", row.calc.text("damage"), re.ASCII)
    divisor = Decimal(saved[1]) if saved else damage.number("armor_divisor")
    return replace(found, divisor=Fraction(divisor)) if 0 < divisor < 10_000 else found


def plain_fragments(row: Node) -> bool:
    """Fragments here always cut, and have no divisor."""
    damage = row.table("damage")
    cuts = damage.text("fragmentation_type").lower() in ("", "cut")
    return cuts and damage.number("fragmentation_armor_divisor") in (0, 1)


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
    return by_skill and any(owner.startswith(f"{name}-") for name in REWARDS | TRAIT_REWARDS)


def bonuses_to(converter: Converter, kind: str, owner: Node, row: Node) -> list[Feature]:
    """The bonuses of one kind that go into this weapon's own figures."""
    found = [
        feature
        for feature in converter.of_kind(kind)
        if not (kind == "weapon_bonus" and _is_reward(feature)) and not feature.row.flag("percent")
        if reaches(converter, feature, owner, row)
    ]
    converter.hold(feature for feature in found if feature.owner.where != owner.where)
    return found


def own_strength(converter: Converter, who: Profile, owner: Node, row: Node) -> int:
    """The ST behind its damage, if that is not simply the user's Striking ST."""
    written, rated = row.table("damage"), count(owner.number("rated_strength"))
    source, times = written.text("st").rpartition("_")[0], written.number("st_mul") or 1
    more = summed(bonuses_to(converter, "weapon_effective_st_bonus", owner, row))
    if not written.text("st").endswith(("thr", "sw")) or not (source or more or times != 1):
        return rated
    psychic = (levels_of(one) for one in converter.traits if key(title(one)) == "telekinesis")
    sources = {"lift": who.score("LST"), "iq": who.score(who.book.roles.mind), "tk": sum(psychic)}
    return count(((rated or sources.get(source, who.score("SST"))) + more) * times)


def _dice(text: str) -> Dice | None:
    try:
        return read_damage(f"thr+{text or 0}".replace("++", "+").replace("+-", "-")).dice
    except Refusal:
        return None


def _added(one: Dice, other: Dice, times: int) -> Dice | None:
    if one.count and other.count and (one.sides, one.times) != (other.sides, other.times):
        return None
    count, adds = one.count + other.count * times, one.adds + other.adds * times
    return replace(one if one.count else other, count=count, adds=adds)


def damage_of(
    converter: Converter, who: Profile, owner: Node, row: Node, strength: int
) -> tuple[Damage | None, int]:
    """The damage as a sheet writes it, and what is added for each die."""
    written, levels = row.table("damage"), int(levels_of(owner))
    muscle = written.text("st").replace("none", "").rpartition("_")[2]
    bonuses = bonuses_to(converter, "weapon_bonus", owner, row)
    if (not muscle or written.flag("leveled")) and (saved := saved_damage(row)):
        return saved, 0
    base, each_level = _dice(written.text("base")), _dice(written.text("base_leveled"))
    dice = base and each_level and _added(base, each_level, levels)
    if dice and muscle in ("thr", "sw") and written.flag("leveled"):
        dice, muscle = _added(dice, who.muscle(strength or None)[muscle == "sw"], levels), ""
    blank = not muscle and dice == Dice(0)
    if not dice or blank or not (damage := _read(str(Damage(dice, "", muscle=muscle)), row)):
        return saved_damage(row), 0
    each = [feature for feature in bonuses if feature.row.flag("per_die", "per_level")]
    dice = damage.dice.plus(summed(bonuses) - summed(each))
    return replace(damage, dice=dice), written.whole("modifier_per_die") + summed(each)
