"""The weapons of the file's equipment, skills, spells and traits."""

from typing import Any

from msgspec.structs import replace

from rules.character.profile import Profile
from rules.character.weapons import Arm, arm_of, arms
from rules.dice import read_damage
from rules.names import family_of, key, listed
from rules.sheet.sheet import Weapon
from rules.tables import UNARMED
from saves.gcs import damage, entries, marks
from saves.gcs.attributes import Attributes
from saves.gcs.converter import Converter, qualified, title, unused
from saves.gcs.features import summed
from saves.gcs.gear import ammunition_for
from saves.gcs.node import Node, leading_number
from saves.gcs.riders import attach_follow_ups, weapon_notes
from saves.gcs.shooting import count, shooting, stat

# The most that a bonus which the importer does not know is taken to add to damage.
_MOST_ADDS = 30


def convert_weapons(converter: Converter, attributes: Attributes, trusted: bool) -> dict[str, Node]:
    """Returns each weapon's row by name. With `trusted`, GCS's saved figures settle any gap."""
    who, rows, weapons = converter.profile(), dict[str, Node](), []
    owners: dict[str, Node] = {}
    unarmed = {arm.name: _figures(arm) for arm in arms(who) if arm.name in UNARMED}
    natural_last = sorted(converter.traits, key=lambda row: title(row) == "Natural Attacks")
    usable = (*converter.gear, *converter.skills, *converter.spells, *natural_last)
    for owner in (*usable, *converter.unequipped):
        shown = [row for row in owner.rows("weapons") if not row.flag("hide")]
        # The first weapon is the usual attack, and GCS lists a person's bite first.
        if title(owner) == "Natural Attacks":
            shown.sort(key=lambda row: row.text("usage") == "Bite")
        for row in shown:
            usage = row.text("usage") or ("Thrown" if _is_ranged(row) else "")
            name = qualified(
                converter.items.get(owner.where, title(owner)), usage if len(shown) > 1 else ""
            )
            if title(owner) == "Natural Attacks" and key(usage):
                name = usage[:40].strip()
            name = unused(rows, name, row.table("damage").text("type"))
            weapon = _weapon(converter, attributes, who, owner, row, name)
            at_hand = owner not in converter.unequipped
            weapon = _as_saved(converter, who, weapon, row) if trusted and at_hand else weapon
            rows[name], owners[name] = row, owner
            said = (
                weapon.notes
                or weapon.follow_up
                or weapon.trait
                or weapon.gear
                or name in converter.unapplied
            )
            if said or _figures(arm_of(who, weapon)) != unarmed.get(name):
                weapons.append(_shortened(who, weapon))
    weapons = attach_follow_ups(converter, weapons, rows, owners)
    converter.update(weapons=tuple(weapons))
    return rows


def _figures(arm: Arm) -> tuple[object, ...]:
    return arm.level, arm.damage, arm.parry, arm.block, arm.ranged, arm.fencing


def _is_ranged(row: Node) -> bool:
    kind = row.text("type")
    return kind == "ranged_weapon" if kind else row.text("id").startswith("W") or row.has("range")


def defence(text: str) -> int | None:
    """The number in `-2U` or `0F`; None for `No`, a dash or nothing."""
    possible = any(map(str.isdigit, text)) or text.upper() in ("F", "U", "FU", "UF")
    return leading_number(text) if possible else None


def _weapon(
    converter: Converter, attributes: Attributes, who: Profile, owner: Node, row: Node, name: str
) -> Weapon:
    def bonus(kind: str) -> int:
        return summed(damage.bonuses_to(converter, kind, owner, row))

    ranged, strength = _is_ranged(row), damage.own_strength(converter, who, owner, row)
    harm, per_die = damage.damage_of(converter, who, owner, row, strength)
    harm = marks.marked(harm, owner, row) if harm and marks.wounds(owner, row) else None
    skill, defaults = _skills(converter, attributes, who, owner, row)
    parry, block = (None if ranged else defence(row.text(field)) for field in ("parry", "block"))
    shot = shooting(row, count(owner.number("rated_strength")) or who.score("ST"))
    follows = marks.follow_up(owner, row) or marks.FollowUp()
    least = count(leading_number(stat(row, "strength")))
    if strength != count(owner.number("rated_strength")):
        converter.notes.append(f"{name} does the damage of ST {strength}, which will not rise.")
    if not (skill or defaults):
        converter.copied.add(name)
    if harm and not harm.muscle and row.calc.has("damage"):
        converter.copied.add(f"{name} damage")
    return Weapon(
        name,
        str(harm or ""),
        skill,
        defaults,
        level=None if skill or defaults else row.saved_level,
        bonus=bonus("skill_bonus"),
        per_die=per_die,
        min_st=least,
        rated_st=strength,
        parry=False if parry is None else parry + bonus("weapon_parry_bonus"),
        block=False if block is None else block + bonus("weapon_block_bonus"),
        fencing="F" in row.text("parry").upper(),
        ranged=ranged,
        accuracy=shot.accuracy,
        half_damage=shot.half_damage,
        min_range=shot.min_range,
        max_range=shot.max_range,
        rate_of_fire=shot.rate_of_fire or None,
        recoil=shot.recoil or 1,
        notes=weapon_notes(converter, name, owner, row, harm, shot.unapplied),
        follow_up=follows.damage,
        resist=follows.resist,
        trait="" if owner.has("description") else converter.names.get(owner.where, ""),
        gear=converter.items.get(owner.where, ""),
        shots=shot.shots or None,
        ammo=ammunition_for(converter, owner) if shot.shots else "",
        reload=shot.reload,
        reload_each=shot.reload_each,
        thrown=shot.thrown and owner.where in converter.items,
        bulk=shot.bulk,
        projectiles=shot.mode.projectiles,
        scope=shot.scope,
        full_auto=shot.mode.full_auto,
        bursts=shot.mode.bursts,
        modes=shot.modes,
    )


def _skills(
    converter: Converter, attributes: Attributes, who: Profile, owner: Node, row: Node
) -> tuple[str, dict[str, int]]:
    """Its own skill, and those other ways to use it that this character might need."""
    skills, bases = dict[str, int](), dict[str, int]()
    for default in entries.defaults_of(converter, row):
        kind, modifier = default.text("type").lower(), default.whole("modifier")
        if kind == "skill":
            for name in entries.skill_names(converter, default):
                name = next((known for known in skills if key(known) == key(name)), name)
                skills[name] = max(modifier, skills.get(name, modifier))
        elif base := attributes.base(kind):
            if kind == "dx" and not converter.standard:
                aimed = who.attribute("RANGED") if _is_ranged(row) else None
                base = aimed or converter.book.roles.unarmed
            bases[base] = max(modifier, bases.get(base, modifier))
    own = {key(n) for entry in converter.entries for n in (entry.name, family_of(entry.name)[0])}
    direct = [name for name, modifier in skills.items() if not modifier]
    main = next((name for name in direct if key(name) in own), "".join(direct[:1]))
    best = max(skills.values(), default=0)
    others = {n: add for n, add in skills.items() if key(n) in own or (add == best and not main)}
    others.pop(main, None)
    usual = who.skill(main) if main else None
    if usual and usual.default is not None and bases.get(usual.base, 1) <= usual.default:
        del bases[usual.base]
    return main, {n: add for n, add in others.items() if not who.attribute(n)} | bases


def _as_saved(converter: Converter, who: Profile, weapon: Weapon, row: Node) -> Weapon:
    """Take in the bonuses that only the saved figures show, and say so."""
    changes = []
    arm = arm_of(who, weapon)
    if (
        (level := untaught(who, arm)) is not None
        and row.saved_level
        and (gap := row.saved_level - level)
    ):
        weapon = replace(weapon, bonus=weapon.bonus + gap)
        changes.append(f"{gap:+} to hit")
        converter.copied.add(weapon.name)
        arm = arm_of(who, weapon)
    for field in ("parry", "block"):
        saved, score = defence(row.calc.text(field)), getattr(arm, field)
        if field == "parry" and converter.reminded:
            continue
        # GCS's figure has every shield's Defense Bonus in it.
        saved = saved and saved - who.db
        if saved and score is not None and saved != score:
            converter.copied.add(f"{weapon.name} {field.title()}")
            weapon = replace(weapon, **{field: getattr(weapon, field) + saved - score})
            changes.append(f"{saved - score:+} {field.title()}")
    if arm.damage and (harm := damage.saved_damage(row)) and same_muscle(converter, who):
        gaps = sorted(range(-_MOST_ADDS, _MOST_ADDS + 1), key=abs)
        dice, written = arm.damage.dice, read_damage(weapon.damage)
        gap = next(
            (n for n in gaps if damage.as_gcs_shows(converter, dice.plus(n)) == harm.dice), 0
        )
        if gap and written.muscle:
            weapon = replace(weapon, damage=str(replace(written, dice=written.dice.plus(gap))))
            changes.append(f"{gap:+} damage")
            converter.copied.add(f"{weapon.name} damage")
    if changes:
        converter.notes.append(
            f"{weapon.name} has {listed(changes, 'and')}, to match what GCS saved."
        )
    return weapon


def untaught(who: Profile, arm: Arm) -> int | None:
    """Its level without a technique such as Kicking, which GCS does not add to a weapon."""
    techniques = {family_of(skill.name)[0] for skill in who.skills.values() if skill.technique_of}
    given = sum(add for add, source in arm.to_hit if source in techniques)
    return None if arm.level is None else arm.level - given


def same_muscle(converter: Converter, who: Profile) -> bool:
    saved = (converter.file.calc.text("thrust"), converter.file.calc.text("swing"))
    return not all(saved) or saved == tuple(map(str, who.muscle()))


def _shortened(who: Profile, weapon: Weapon) -> Weapon:
    """Leave unsaid whatever follows from the weapon's skill."""
    figures = _figures(arm_of(who, weapon))
    for field in ("ranged", "fencing", "parry", "block"):
        unsaid: dict[str, Any] = {field: None}
        if _figures(arm_of(who, replace(weapon, **unsaid))) == figures:
            weapon = replace(weapon, **unsaid)
    return weapon
