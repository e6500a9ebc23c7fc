"""Weapons, each on the row of the item, trait or spell that it is a use of."""

from rules.character.equipment import every_weapon
from rules.character.profile import Profile
from rules.character.weapons import arm_of, arms
from rules.dice import read_damage
from rules.names import key
from rules.sheet.kit import Item
from rules.sheet.sheet import Weapon
from rules.tables import UNARMED
from saves.gcs.node import Node
from saves.gcs_export.arms import damage_row, shooting, usage_notes
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, add, amend, every, every_row, inert, new_id, put, remove
from saves.gcs_export.skills import default_row, defaults_of, in_gcs, nearest_on_3d
from saves.gcs_export.spells import spell_weapon

_NATURAL = "Natural Attacks"
_USAGES = {"thr": "Thrust", "sw": "Swung"}
_THROWING = "Innate Attack (Projectile)"


def _by_name(who: Profile) -> dict[str, tuple[Weapon, Item | None]]:
    """A sheet may list one name twice, for two ways of using it."""
    found: dict[str, tuple[Weapon, Item | None]] = {}
    for weapon, item in every_weapon(who.sheet, who.items):
        name = weapon.name
        while name in found:
            name += " again"
        if item is None or item.count:
            found[name] = weapon, item
    return found


def write_weapons(draft: Draft) -> None:
    rows = draft.origins.weapons
    present = {id(one) for row in every_row(draft.file) for one in row.get("weapons") or ()}
    for old, was, name, now in draft.pairs("weapon", _by_name(draft.was), _by_name(draft.now)):
        # One that an import left off the sheet, as it does a plain punch, still has its row.
        node = rows.get(old or name)
        row = node.data if node and id(node.data) in present else None
        if now is None:
            if row and old not in UNARMED:
                for owner in every_row(draft.file):
                    remove(owner.get("weapons"), row)
        elif row is None:
            _add(draft, name, *now)
        else:
            draft.names[row["id"]] = name
            if not was or was[0] != now[0]:
                amend(row, _figures(draft, was[0]) if was else {}, _figures(draft, now[0]))
                row.pop("calc", None)
    own = set(map(key, (*draft.names.values(), *rows)))
    for arm in arms(draft.now) if draft.fresh else ():
        if key(arm.name) not in own:
            _add(draft, arm.name, arm.weapon, None)
    _arm_spells(draft)
    if draft.restated and not draft.fresh:
        _rebase(draft)


def _arm_spells(draft: Draft) -> None:
    for skill in draft.now.skills.values():
        line, row = draft.now.line(skill), draft.skills[skill.id]
        if line.damage and not row.get("weapons"):
            usual = draft.now.skill(_THROWING)
            others = (
                defaults_of(draft, in_gcs(usual)) if usual else [{"type": "dx", "modifier": -4}]
            )
            weapon = {"id": new_id("W" if line.kind == "missile" else "w")} | spell_weapon(line)
            add(row, "weapons", weapon | {"defaults": [default_row(draft, _THROWING), *others]})


def _rebase(draft: Draft) -> None:
    """A default from DX is from whatever a blow or a shot rests on here."""
    ids = draft.ids
    for weapon in (one for row in every_row(draft.file) for one in row.get("weapons") or ()):
        aimed = ids.get("RANGED") if weapon["id"][0] == "W" else None
        for default in weapon.get("defaults") or ():
            if Node(default).text("type").lower() == "dx":
                default["type"] = aimed or ids[draft.book.roles.unarmed]


def _owner(draft: Draft, weapon: Weapon, item: Item | None) -> Row:
    spell = draft.skills.get(f"spell:{key(weapon.skill)}")
    found = draft.items.get(key(item.name)) if item else draft.traits.get(key(weapon.trait), spell)
    named = (row for row in every(draft.file.get("traits")) if row.get("name") == _NATURAL)
    if (found := found or next((row for row in named if not row.get("disabled")), None)) is None:
        add(
            draft.file,
            "traits",
            found := {"id": new_id("t"), "name": _NATURAL, "calc": {"points": 0}},
        )
    return found


def _add(draft: Draft, name: str, weapon: Weapon, item: Item | None) -> None:
    owner, ranged = _owner(draft, weapon, item), arm_of(draft.now, weapon).ranged
    title = Node(owner).text("name", "description")
    usage = weapon.name.removeprefix(title).strip(" ,()") if title != _NATURAL else weapon.name
    if not usage and weapon.damage and not ranged:
        usage = _USAGES.get(read_damage(weapon.damage).muscle, "")
    row = put({"id": new_id("W" if ranged else "w"), "sv": 1}, usage=usage)
    add(owner, "weapons", row | _figures(draft, weapon))
    draft.names[row["id"]] = name


def _defaults(draft: Draft, weapon: Weapon) -> list[Row]:
    """GCS knows only these, so they take in the defaults of the weapon's skill."""
    now = draft.now
    if weapon.level is not None:
        ability = arm_of(now, weapon).ability
        level = nearest_on_3d(weapon.level, ability.die if ability else "3d")
        # Half-stat defaults would halve any number but 10.
        return [put({"type": "10"}, modifier=level + weapon.bonus - 10)]
    if not (weapon.skill or weapon.defaults):
        blow = UNARMED.get(weapon.name, UNARMED["Punch"])
        rows = [default_row(draft, name) for name in (now.book.roles.unarmed, *blow.skills)]
    else:
        sources = ({weapon.skill: 0} if weapon.skill else {}) | weapon.defaults
        rows = [default_row(draft, name, modifier) for name, modifier in sources.items()]
        if skill := now.skill(weapon.skill or "-"):
            rows += [row for row in defaults_of(draft, in_gcs(skill)) if row not in rows]
    return [put(row, modifier=row.get("modifier", 0) + weapon.bonus) for row in rows]


def _figures(draft: Draft, weapon: Weapon) -> Row:
    arm = arm_of(draft.now, weapon)
    damage = (
        damage_row(read_damage(weapon.damage), weapon.per_die) if weapon.damage else {"type": "-"}
    )
    row = put(
        {"damage": damage},
        strength=weapon.min_st and str(weapon.min_st),
        usage_notes=inert(usage_notes(weapon)),
        defaults=_defaults(draft, weapon),
    )
    if arm.ranged:
        return row | shooting(weapon)
    skill = draft.now.skill(weapon.skill or "-")
    shield = skill is not None and "shields" in skill.labels
    parry, block = _defence(weapon.parry, not shield), _defence(weapon.block, shield)
    return put(row, parry=parry and parry + ("F" if arm.fencing else ""), block=block)


def _defence(written: int | bool | None, usual: bool) -> str:
    if written is None or isinstance(written, bool):
        return "0" if (usual if written is None else written) else ""
    return str(written)
