"""A block as an NPC's sheet, with an account of it to be read before it is saved."""

from collections.abc import Iterator

from msgspec import Struct

from rules.amounts import plain
from rules.book.rulebook import Rulebook
from rules.character.profile import Profile
from rules.character.protection import places_by_dr
from rules.character.traits import applied
from rules.character.weapons import Arm, arms
from rules.names import family_of, listed
from rules.sheet.sheet import Sheet, Trait
from rules.statblock import abilities, scores
from rules.statblock.armour import fit_armour
from rules.statblock.block import Block
from rules.statblock.defences import AS_PRINTED, best_block, fit_defences, parries
from rules.statblock.draft import Draft

UNREAD, WORTH_A_LOOK = "Not understood, and kept in the notes", "Worth a look"
# Each rests on those before it: defences, for one, on traits, Speed and weapons.
_STEPS = (
    abilities.fit_traits,
    scores.fit_attributes,
    scores.fit_size,
    scores.fit_strength,
    fit_armour,
    abilities.fit_skills,
    abilities.fit_weapons,
    fit_defences,
)


class Review(Struct, frozen=True):
    """`understood` is worked out from the sheet, so it shows the numbers that play will use."""

    sheet: Sheet
    unread: list[str]
    remarks: list[str]
    understood: list[str]
    notes: list[str]

    @property
    def parts(self) -> dict[str, list[str]]:
        """What most needs the GM's eye comes first."""
        parts = {
            UNREAD: self.unread,
            WORTH_A_LOOK: self.remarks,
            "Understood": self.understood,
            "Kept as notes": self.notes,
        }
        return {heading: lines for heading, lines in parts.items() if lines}


def review(book: Rulebook, block: Block) -> Review:
    """Its sheet is yet to be given a name that is free in the campaign."""
    draft = Draft(book, block)
    for step in _STEPS:
        step(draft)
    unread, notes = list(dict.fromkeys(draft.unread)), list(dict.fromkeys(draft.notes))
    kept = [*notes, *(["Not understood: " + unread[0], *unread[1:]] if unread else [])]
    draft.change(notes=" ".join(x if x.endswith((".", "!", "?")) else f"{x}." for x in kept))
    remarks = list(dict.fromkeys(draft.remarks))
    return Review(draft.sheet, unread, remarks, list(_understood(draft.profile)), notes)


def _understood(who: Profile) -> Iterator[str]:
    sheet, roles = who.sheet, who.book.roles
    shown = (
        n for n, row in who.attributes.items() if not row.part or who.exact(n) != who.exact("ST")
    )
    size = [f"SM {sheet.sm:+}"] if sheet.sm else []
    body = [who.body.name] if sheet.body else []
    yield ", ".join([*(f"{name} {plain(who.exact(name))}" for name in shown), *size, *body])
    defences = [f"Dodge {who.dodge}"]
    found = parries(who)
    for parry in sorted({*found.values()}, reverse=True):
        # A weapon's other uses need no mention of their own.
        each = dict.fromkeys(family_of(name)[0] for name, n in found.items() if n == parry)
        defences.append(f"Parry {parry} ({', '.join(each)})")
    if "block" in roles.defences and (block := best_block(who)) is not None:
        defences.append(f"Block {block}")
    yield "; ".join([*defences, "Damage {}/{}".format(*who.muscle())])
    yield _armour(who)
    yield from map(_attack, arms(who)[: len(sheet.weapons)])
    traits = [name for name in sheet.traits if not name.startswith(AS_PRINTED)]
    for heading, used in (("Traits", True), ("Traits left to you", False)):
        if names := [_trait(n, sheet.traits[n]) for n in traits if applied(who, n) == used]:
            yield f"{heading}: {'; '.join(names)}"
    for heading, spell in (("Skills", False), ("Spells", True)):
        levels = ((s.name, who.level(s)) for s in who.skills.values() if s.spell == spell)
        if names := [f"{name} {level.value}" for name, level in levels if level]:
            yield f"{heading}: {'; '.join(names)}"


def _armour(who: Profile) -> str:
    """The commonest DR goes without saying where."""
    rows = places_by_dr(who)
    usual = max(rows, key=lambda text: len(rows[text]))
    others = (
        f"{text} on the {listed(parts, 'and')}" for text, parts in rows.items() if text != usual
    )
    return "; ".join((f"DR {usual}", *others))


def _trait(name: str, trait: Trait) -> str:
    control = f"({trait.self_control})" if trait.self_control else ""
    return " ".join(filter(None, (name, "" if trait.level is None else str(trait.level), control)))


def _attack(arm: Arm) -> str:
    weapon, facts = arm.weapon, [str(arm.damage or "no damage")]
    if weapon.follow_up:
        resist = (
            ""
            if weapon.resist is None
            else f" unless HT{weapon.resist:+} resists".replace("+0", "")
        )
        facts.append(f"then {weapon.follow_up}{resist}")
    if arm.ranged:
        reach = "/".join(str(n) for n in (weapon.half_damage, weapon.max_range) if n)
        rate = weapon.rate_of_fire
        pellets = f"{rate}x{weapon.projectiles}" if rate and weapon.projectiles > 1 else rate
        figures = {"Acc": weapon.accuracy, "range": reach, "RoF": pellets, "Shots": weapon.shots}
        facts += [f"{name} {value}" for name, value in figures.items() if value] or ["ranged"]
    return f"{arm.name} {arm.level or 'cannot be used'}: {', '.join(facts)}"
