"""What rides on a hit: the weapon's notes, and follow-ups that the file lists as weapons."""

import re

from msgspec.structs import replace

from rules.dice import DAMAGE_TYPES, IGNORES_DR, Damage, read_damage
from rules.names import listed, words_of
from rules.sheet.sheet import Weapon
from saves.gcs import damage, marks
from saves.gcs.converter import Converter, qualified, remarks, title
from saves.gcs.node import Node, modifiers_of
from saves.gcs.spells import damage_by_energy

_UNDERSTOOD = re.compile(r"^(?:\(.*?\) ?)?[a-z]+[+-]{0,2}\.?|\b(?:exp?|dkb|nkb)\b")
_BY_ENERGY = re.compile(r"/ ?\d* ?(?:points?|energy|fp)")
# Modifiers that change what a hit does, and that Hashmark has no rule for.
_RIDERS = re.compile(
    r"side effect|cyclic|symptoms|cone|area effect|(blood|contact|respiratory) agent|incendiary"
    r"|no blunt trauma|double blunt|surge|radiation|resistible|onset|aura|link",
    re.IGNORECASE,
)


def weapon_notes(
    converter: Converter, name: str, owner: Node, row: Node, harm: Damage | None, shots: list[str]
) -> str:
    """They are shown on a hit, so they hold whatever the GM must apply. The report names that."""
    written = row.table("damage")
    kind = written.text("type")
    whole = row.calc.text("damage") or f"{written.text('base')} {kind}".strip()
    follows, unapplied = marks.follow_up(owner, row), list(shots)
    if harm is None:
        if not marks.wounds(owner, row):
            unapplied.append(f"{whole} that does not wound")
        elif whole.strip("-") in ("", *DAMAGE_TYPES):
            unapplied.append("what a hit does")
        else:
            unapplied.append(f"damage of {whole}")
    elif _BY_ENERGY.search(kind):
        if not (owner.has("casting_cost") and damage_by_energy(owner)):
            unapplied.append(f"damage that grows with the energy spent ({whole})")
    elif _UNDERSTOOD.sub("", kind.lower()).strip(" ,"):
        unapplied.append(f"the rest of {whole}")
    if written.has("fragmentation") and not (damage.plain_fragments(row) or follows):
        pieces = f"{written.text('fragmentation')} {written.text('fragmentation_type')}".strip()
        unapplied.append(f"fragments of {pieces}")
    modifiers = modifiers_of(owner)
    unapplied += [qualified(title(m), m.notes[:60]) for m in modifiers if _RIDERS.match(title(m))]
    if unapplied:
        converter.unapplied[name] = unapplied
    shown = (qualified(title(m), m.notes) for m in modifiers if m.flag("show_notes_on_weapon"))
    # They may say what does stop it.
    unstopped = harm and harm.divisor == IGNORES_DR and not owner.has("description")
    return remarks(
        row.prose("usage_notes"),
        owner.notes if unstopped else "",
        *shown,
        "unbalanced" if "U" in row.text("parry") else "",
    )


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text)} - {"attack", "to", "the", "and"}


def attach_follow_ups(
    converter: Converter, weapons: list[Weapon], rows: dict[str, Node], owners: dict[str, Node]
) -> list[Weapon]:
    """A follow-up is no attack of its own, so it moves onto the weapons that carry it."""
    held = {weapon.name: weapon for weapon in weapons}
    named = {name: marks.carrier_words(owners[name], rows[name]) for name in held}
    for rider in weapons:
        if (said := named[rider.name]) is None:
            continue
        owner, wanted = owners[rider.name], _stems(said)
        carriers = [
            weapon
            for name, weapon in held.items()
            if named[name] is None and weapon.damage
            if (wanted and wanted <= _stems(f"{name} {rows[name].text('usage')}"))
            or (not wanted and owners[name].where == owner.where)
        ]
        plain = rider.damage and not read_damage(rider.damage).muscle and not rider.per_die
        carriers = [weapon for weapon in carriers if weapon.follow_up in ("", rider.damage)]
        if not (plain and carriers):
            converter.unapplied.setdefault(rider.name, []).append("that it follows another attack")
            continue
        resist = marks.resistance(" ".join(marks.words_on(owner, rows[rider.name])))
        left = converter.unapplied.pop(rider.name, [])
        for weapon in carriers:
            notes = remarks(weapon.notes, rider.notes)
            held[weapon.name] = replace(
                weapon, follow_up=rider.damage, notes=notes,
                resist=weapon.resist if resist is None else resist,
            )  # fmt: skip
            converter.unapplied.setdefault(weapon.name, []).extend(left)
        del held[rider.name], rows[rider.name]
        converter.held.add(owner.where)
        names = listed((weapon.name for weapon in carriers), "and")
        converter.notes.append(f"{rider.name} is the follow-up of {names}.")
    for name, weapon in held.items():
        if (
            not weapon.follow_up
            and named[name] is None
            and marks.follow_up(owners[name], rows[name])
        ):
            converter.unapplied.setdefault(name, []).append("its follow-up")
    return [_with_unapplied(converter, weapon) for weapon in held.values()]


def _with_unapplied(converter: Converter, weapon: Weapon) -> Weapon:
    left = converter.unapplied.pop(weapon.name, [])
    if weapon.follow_up and weapon.resist is not None:
        left = [part for part in left if not part.lower().startswith("resistible")]
    if not left:
        return weapon
    converter.unapplied[weapon.name] = left
    return replace(weapon, notes=remarks(weapon.notes, f"not applied: {listed(left, 'and')}"))
