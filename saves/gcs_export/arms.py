"""A weapon's damage and figures, as GCS spells them."""

from decimal import Decimal

from rules.dice import IGNORES_DR, Damage, Dice, read_damage
from rules.sheet.sheet import Mode, Weapon
from saves.gcs_export.rows import Row, put


def _dice(dice: Dice) -> str:
    """GCS runs anything else in this field as a script. Its multiplier takes in the adds."""
    if dice.times == 1:
        return str(dice)
    return f"{Dice(dice.count, round(dice.adds / dice.times), dice.sides)}x{dice.times}"


def damage_row(damage: Damage, per_die: int = 0) -> Row:
    marks = ["ex" if damage.explosive else "", ("nkb", "", "dkb")[damage.knockback]]
    divisor = damage.divisor
    ratio = None if divisor in (1, IGNORES_DR) else round(Decimal(float(divisor)), 4)
    return put(
        {"type": " ".join(filter(None, [damage.type, *marks]))},
        st=damage.muscle,
        base="" if damage.dice == Dice(0) else _dice(damage.dice),
        armor_divisor=ratio,
        fragmentation=damage.fragments and _dice(damage.fragments),
        fragmentation_type=damage.fragments and "cut",
        modifier_per_die=per_die,
    )


def usage_notes(weapon: Weapon) -> str:
    """What GCS has no field for goes here, in the words that an import reads."""
    said = [weapon.notes]
    if weapon.damage and read_damage(weapon.damage).divisor == IGNORES_DR:
        said.append("Ignores DR")
    if weapon.follow_up:
        roll = (
            "" if weapon.resist is None else f" (HT{weapon.resist:+} to resist)".replace("+0", "")
        )
        said.append(f"Follow-Up: {weapon.follow_up}{roll}")
    if weapon.malfunction:
        said.append(f"Malf. {weapon.malfunction}")
    unsaid = (text for text in said[1:] if text.lower().split()[0][:6] not in weapon.notes.lower())
    return "; ".join(filter(None, (weapon.notes, *unsaid)))


def _rate(mode: Mode | Weapon) -> str:
    pellets = f"x{mode.projectiles}" if mode.projectiles > 1 else ""
    marks = ("!" if mode.full_auto else "") + ("#" if mode.bursts else "")
    return f"{mode.rate_of_fire or 1}{pellets}{marks}"


def shooting(weapon: Weapon) -> Row:
    reach = f"{weapon.min_range}-{weapon.max_range}" if weapon.min_range else str(weapon.max_range)
    seconds = f"({weapon.reload}{'i' if weapon.reload_each else ''})" if weapon.reload else ""
    held = "T" if weapon.thrown else weapon.shots
    return put(
        {},
        accuracy=f"{weapon.accuracy}+{weapon.scope}" if weapon.scope else str(weapon.accuracy),
        range=weapon.max_range
        and (f"{weapon.half_damage}/{reach}" if weapon.half_damage else reach),
        rate_of_fire="/".join([_rate(weapon), *map(_rate, weapon.modes[:1])]),
        shots=held and f"{held}{seconds}",
        bulk=weapon.bulk and str(weapon.bulk),
        recoil=str(weapon.recoil),
    )
