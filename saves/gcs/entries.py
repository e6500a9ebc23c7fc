"""Name the file's skills, techniques and spells, and find the skills that a default means."""

from rules.names import family_of, key
from saves.gcs.attributes import Attributes
from saves.gcs.converter import Converter, Entry, qualified, title, unused
from saves.gcs.features import criterion, in_range, names_skill
from saves.gcs.node import Node, leading_number


def is_technique(row: Node) -> bool:
    return row.text("type") == "technique" or row.has("default")


def is_ritual(row: Node) -> bool:
    kind = row.text("type")
    return kind == "ritual_magic_spell" if kind else row.text("id").startswith("r")


def base_id(row: Node) -> str:
    return row.text("difficulty").lower().rpartition("/")[0].strip() or "dx"


def base_of(attributes: Attributes, gcs_id: str) -> str | None:
    """A skill can also rest on a plain number."""
    plain = gcs_id.isascii() and gcs_id.isdigit() and len(gcs_id) < 4
    return gcs_id if plain else attributes.base(gcs_id)


def gather_entries(converter: Converter, attributes: Attributes) -> None:
    """Skills come before techniques, so that a skill keeps a name that both have."""
    for row in sorted(converter.skills, key=is_technique):
        name = qualified(
            title(row), row.text("specialization"), row.text("optional_specialization")
        )
        if is_technique(row):
            detail = parent = parent_of(converter, attributes, row.table("default")) or ""
        else:
            detail, parent = f"TL{row.text('tech_level')}", base_of(attributes, base_id(row)) or ""
        name = unused((entry.name for entry in converter.entries), name, detail.removesuffix("TL"))
        known = converter.book.catalogue.find(name)
        converter.entries.append(Entry(known.name if known else name, row, adrift=not parent))
    spells: list[str] = []
    for row in converter.spells:
        adrift = is_ritual(row) and not ritual_parent(converter, row)
        spells.append(unused(spells, title(row), row.text("power_source")))
        converter.entries.append(Entry(spells[-1], row, spell=True, adrift=adrift))


def matching(converter: Converter, default: Node) -> list[Entry]:
    """The character's skills that a default names, the best first."""
    found = [e for e in converter.entries if not e.spell and names_skill(default, e.row)]
    return sorted(found, key=lambda e: (not e.row.number("points"), -(e.row.saved_level or 0)))


def plain_name(converter: Converter, default: Node) -> str | None:
    """The one skill or family that a default names, if the sheet may refer to it."""
    family, specialty = criterion(default, "name"), criterion(default, "specialization")
    if family.compare != "is" or not (specialty.open or specialty.compare == "is"):
        return None
    return converter.known(
        qualified(family.qualifier, "" if specialty.open else specialty.qualifier)
    )


def skill_names(converter: Converter, default: Node) -> list[str]:
    """The fewest names that reach all that a default does."""
    name = plain_name(converter, default)
    own = [entry.name for entry in matching(converter, default)]
    beyond = [n for n in own if not name or key(name) not in (key(n), key(family_of(n)[0]))]
    return [name, *beyond] if name else beyond


def defaults_of(converter: Converter, row: Node) -> list[Node]:
    """Those that hold at the row's tech level."""
    level = row.text("tech_level") or converter.file.table("profile").text("tech_level")
    return [d for d in row.rows("defaults") if in_range(d.table("when_tl"), leading_number(level))]


def parent_of(converter: Converter, attributes: Attributes, default: Node) -> str | None:
    """What a technique rests on: `Karate`, `Judo Parry`, `Dodge` or an attribute."""
    kind = default.text("type").lower()
    if kind == "dodge":
        return "Dodge"
    if kind not in ("skill", "parry", "block"):
        return attributes.base(kind)
    own = matching(converter, default)
    name = own[0].name if own else plain_name(converter, default)
    return name if kind == "skill" or not name else f"{name} {kind.title()}"


def ritual_parent(converter: Converter, row: Node) -> tuple[str, int] | None:
    """The skill behind a ritual spell, and its default: a college's, or the core skill at -6."""
    core, penalty = row.text("base_skill"), -row.whole("prereq_count")
    paths = [
        ({"name": core, "specialization": college} if core else {"name": college}, penalty)
        for college in filter(None, row.texts("college"))
    ]
    paths += [({"name": core}, penalty - 6)] if core else []
    bought = max(0, row.whole("points") - 1)
    found = [
        ((entry.row.saved_level or 0) + min(0, default + bought), default, entry.name)
        for tests, default in paths
        for entry in matching(converter, Node(tests))[:1]
    ]
    return (max(found)[2], max(found)[1]) if found else None
