"""The weapons of the file's equipment, skills, spells and traits."""

from typing import Any

from msgspec.structs import replace

from rules.character.profile import Profile
from rules.character.weapons import Arm, arm_of, arms
from rules.dice import read_damage
from rules.names import family_of, key, listed
from rules.sheet.sheet import Weapon
from saves.gcs import damage, entries
from saves.gcs.attributes import Attributes
from saves.gcs.converter import Converter, qualified, remarks, title, unused
from saves.gcs.features import summed
from saves.gcs.node import Node, leading_number

# The most that a bonus which the importer does not know is taken to add to damage.
_MOST_ADDS = 30


def convert_weapons(converter: Converter, attributes: Attributes, trusted: bool) -> dict[str, Node]:
    """Returns each weapon's row by name. With `trusted`, GCS's saved figures settle any gap."""
    who, rows, weapons = converter.profile(), dict[str, Node](), []
    unarmed = {arm.name: _figures(arm) for arm in arms(who)}
    natural_last = sorted(converter.traits, key=lambda row: title(row) == "Natural Attacks")
    for owner in (*converter.gear, *converter.skills, *converter.spells, *natural_last):
        shown = [row for row in owner.rows("weapons") if not row.flag("hide")]
        # The first weapon is the usual attack, and GCS lists a person's bite first.
        if title(owner) == "Natural Attacks":
            shown.sort(key=lambda row: row.text("usage") == "Bite")
        for row in shown:
            usage = row.text("usage") or ("Thrown" if _is_ranged(row) else "")
            name = qualified(title(owner), usage if len(shown) > 1 else "")
            if title(owner) == "Natural Attacks" and key(usage):
                name = usage[:40].strip()
            name = unused(rows, name, row.table("damage").text("type"))
            weapon = _weapon(converter, attributes, who, owner, row, name)
            weapon = _as_saved(converter, who, weapon, row) if trusted else weapon
            rows[name] = row
            if _figures(arm_of(who, weapon)) != unarmed.get(name):
                weapons.append(_shortened(who, weapon))
    converter.update(weapons=tuple(weapons))
    odd = (w.name for w in weapons if not w.damage and rows[w.name].calc.text("damage"))
    converter.leave_out("damage that Hashmark cannot roll, kept as a note on", odd)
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
    def stat(field: str) -> str:
        return row.calc.text(field) or row.text(field)

    def count(text: str) -> int:
        return max(0, min(100_000, leading_number(text)))

    harm, per_die = damage.damage_of(converter, owner, row)
    skill, defaults = _skills(converter, attributes, who, owner, row)
    bonuses = (
        f for f in converter.of_kind("skill_bonus") if damage.reaches(converter, f, owner, row)
    )
    ranged, (half, _, most) = _is_ranged(row), stat("range").rpartition("/")
    parry, block = (None if ranged else defence(row.text(field)) for field in ("parry", "block"))
    # An explosion, a follow-up or an affliction is for the GM to apply.
    saved, kind = row.calc.text("damage"), row.table("damage").text("type")
    special = harm is None or kind != harm.type or row.table("damage").has("fragmentation")
    return Weapon(
        name,
        str(harm or ""),
        skill,
        defaults,
        level=None if skill or defaults else row.saved_level,
        bonus=summed(bonuses),
        per_die=per_die,
        min_st=count(stat("strength")),
        rated_st=count(owner.text("rated_strength")),
        parry=False if parry is None else parry,
        block=False if block is None else block,
        fencing="F" in row.text("parry").upper(),
        ranged=ranged,
        accuracy=count(stat("accuracy")),
        half_damage=count(half),
        max_range=count(most),
        rate_of_fire=count(stat("rate_of_fire")) or None,
        recoil=count(stat("recoil")) or 1,
        notes=remarks(saved if special else "", "unbalanced" if "U" in row.text("parry") else ""),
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
    if arm.level is not None and row.saved_level and (gap := row.saved_level - arm.level):
        weapon = replace(weapon, bonus=weapon.bonus + gap)
        changes.append(f"{gap:+} to hit")
        arm = arm_of(who, weapon)
    for field in ("parry", "block"):
        saved, score = defence(row.calc.text(field)), getattr(arm, field)
        if saved and score is not None and saved != score:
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
    if changes:
        converter.notes.append(
            f"{weapon.name} has {listed(changes, 'and')}, to match what GCS saved."
        )
    return weapon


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
