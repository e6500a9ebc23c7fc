"""The traits whose kind decides a wound. GCS has it in the name, the notes or a modifier."""

import re
from typing import Any

from rules.names import family_of, key, tidy
from saves.gcs.converter import qualified, remarks, title
from saves.gcs.features import levels_of
from saves.gcs.node import Node, modifiers_of


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


_TOLERANCES = {
    "Unliving": "unliving",
    "Homogenous": "homogene?ous",
    "Diffuse": "diffuse",
    **{f"No {part}": f"no {part}" for part in ("Blood", "Brain", "Head", "Neck", "Vitals")},
    "No Eyes": "no eyes?",
}
_REDUCTION = _pattern(r"\b(?:damage|injury) reduction\b\W{0,4}(?:of |by )?(\d{1,3})?")
_TOLERANCE = _pattern(
    rf"(?:injury tolerance|(?:damage|injury) reduction)\b|(?:{'|'.join(_TOLERANCES.values())})$"
)
_HIDE = _pattern(r"(?:damage resistance|DR)\b")
_SPEED = _pattern(r"\b(very fast|fast|slow|regular|extreme)\b")
_RATE = _pattern(r"(\d{1,3}) ?HP ?(?:/|per|every|an?) ?(\d{1,3} )?(sec|min|hour|hr|day|turn)")
_UNITS = {"sec": "second", "turn": "second", "min": "minute", "hr": "hour"}
_USUAL_RATES = {
    "Slow": "1 HP per 12 hours", "Regular": "1 HP per hour", "Fast": "1 HP per minute",
    "Very Fast": "1 HP per second", "Extreme": "10 HP per second",
}  # fmt: skip
_TIMES = _pattern(r"(?<![a-z])[x×*] ?(\d{1,2})\b|\b(\d) ?[x×](?![a-z])|\b(double|triple|quadruple)")
_TIMES_IN_WORDS = {"double": 2, "triple": 3, "quadruple": 4}
_NOT_A_SOURCE = _pattern(
    r"\b(wounding|damage|injury|multiplier|very common|common|occasional|rare|from|to)\b|@[^@]*@"
)
_CAVEAT = _pattern(r"\b(only|limited|accessibility|not|except|bane|still)\b")
_HARDENED = _pattern(r"\bhardened\W{0,3}(\d)?")
_HIDES = {
    "ablative": "Ablative", "semi": "Semi-Ablative", "tough_skin": "Tough Skin",
    "flexible": "Flexible",
}  # fmt: skip
_LONGEST_ITEM = 60
# Traits whose modifiers are their specialty.
_SPECIALISED = ("fragile", "unkillable", "immunity", "resistant", "appearance")


def wordings(row: Node) -> list[str]:
    """Each thing that the row says of itself. Most modifiers' notes only quote a rule."""
    family, brackets = family_of(title(row).replace(":", "(", 1))
    said = [family, brackets, *re.split(r"; |(?<![Vv]s)\. ", row.notes)]
    for one in modifiers_of(row):
        levels = f" {int(levels_of(one))}" if levels_of(one) else ""
        gloss = key(title(one)).startswith(("limited", "bane", "accessibility"))
        notes = one.notes if len(one.notes) <= _LONGEST_ITEM else one.notes.split()[0]
        said.append(tidy(f"{title(one)}{levels} {notes if gloss else ''}"))
    return list(filter(key, said))


def is_hide(row: Node) -> bool:
    return bool(_HIDE.match(title(row)))


def hide_kinds(row: Node) -> dict[str, Any]:
    """As the keys of a sheet's `[dr]`."""
    said, kinds = "; ".join(wordings(row)).lower(), dict[str, Any]()
    if "ablative" in said:
        kinds["ablative"] = "semi" if re.search(r"semi\W?ablative", said) else True
    if found := _HARDENED.search(said):
        notes = " ".join(m.notes for m in modifiers_of(row) if _HARDENED.match(title(m)))
        steps = re.search(r"by (\d) step", notes)
        kinds["hardened"] = min(6, int(found[1] or (steps[1] if steps else 1)))
    if "tough skin" in said:
        kinds["tough_skin"] = True
    elif re.search(r"\bflexible", said):
        kinds["flexible"] = True
    return kinds


def named(row: Node, layered: bool = False) -> tuple[str, str]:
    """A trait's name, with its kind in the brackets where Hashmark reads it, and its notes."""
    name, modifiers = title(row), modifiers_of(row)
    family = key(family_of(name.replace(":", "(", 1))[0])
    if _TOLERANCE.match(name):
        name, modifiers = _tolerance(row), [m for m in modifiers if not _tolerances(title(m))]
    elif family.startswith("vulnerab"):
        name = _vulnerability(row)
    elif family.startswith("regeneration"):
        name, modifiers = _regeneration(row), [m for m in modifiers if not _SPEED.match(title(m))]
    elif is_hide(row):
        name = _hide(row, layered)
    elif key(name) in _SPECIALISED:
        name = qualified(name, *(_item(title(m)) for m in modifiers))
    glossed = (qualified(title(m), m.notes) for m in modifiers)
    return name, remarks(row.notes, *glossed, row.text("userdesc"))


def _item(text: str) -> str:
    """As one item among those in brackets."""
    text = re.sub(r"[();:]|(?<=^Limited),|(?<=^Accessibility),", " ", text)
    return tidy(re.sub(", ?", "/", text))[:_LONGEST_ITEM].strip(" /")


def _caveats(said: list[str]) -> list[str]:
    """Whatever narrows a trait stays in its name, so that the GM is told of it in a fight."""
    return [_item(text) for text in said if _CAVEAT.search(text)]


def _tolerances(text: str) -> list[str]:
    return [kind for kind, word in _TOLERANCES.items() if _pattern(rf"\b{word}\b").search(text)]


def _tolerance(row: Node) -> str:
    # Notes may gloss a kind in brackets, in words that name other kinds.
    plain = re.sub(r"\([^()]*\)", "", row.notes)
    said = [title(row), plain, *map(title, modifiers_of(row))]
    kinds = _tolerances("; ".join(said))
    if _REDUCTION.search(text := "; ".join(wordings(row))):
        divisor = next(filter(None, _REDUCTION.findall(text)), int(levels_of(row)) or "")
        kinds.append(f"Damage Reduction {divisor}".strip())
    if not kinds or [title(row)] == kinds:
        return title(row)
    own = family_of(title(row))[1].split(",")
    others = [t for t in own if not _tolerances(t) and not _REDUCTION.search(t) and t.strip()]
    items = dict.fromkeys([*kinds, *map(_item, others), *_caveats(said[1:])])
    return qualified("Injury Tolerance", *items)


def _vulnerability(row: Node) -> str:
    said = wordings(row)[1:]
    found = _TIMES.search("; ".join(said))
    times = found and (found[1] or found[2] or _TIMES_IN_WORDS[found[3].lower()])
    glosses = [modifier.notes for modifier in modifiers_of(row)]
    bare = (_item(_NOT_A_SOURCE.sub(" ", _TIMES.sub(" ", text))) for text in (*said, *glosses))
    if not (source := next(filter(key, bare), "")):
        return title(row)
    return qualified("Vulnerability", f"{source} x{times}" if times else source)


def _regeneration(row: Node) -> str:
    said = wordings(row)
    speed = found[1].title() if (found := _SPEED.search("; ".join(said))) else ""
    glosses = [m.notes for m in modifiers_of(row) if _SPEED.match(title(m))]
    rate = ""
    if found := _RATE.search("; ".join([family_of(title(row))[1], row.notes, *glosses])):
        unit, many = _UNITS.get(found[3].lower(), found[3].lower()), (found[2] or "").strip()
        span = f"{many} {unit}s" if many not in ("", "1") else unit
        rate = f"{found[1]} HP per {span}"
    if not (speed or rate):
        return title(row)
    own = "" if rate == _USUAL_RATES.get(speed) else rate
    return qualified("Regeneration", speed, own, *_caveats(said))


def _hide(row: Node, layered: bool) -> str:
    kinds = hide_kinds(row)
    items = [
        f"Hardened {value}" if kind == "hardened" else _HIDES["semi" if value == "semi" else kind]
        for kind, value in kinds.items()
    ]
    if layered and kinds.keys() & {"ablative", "hardened"}:
        items = [f"{item} under other DR" for item in items]
    items += [_item(text) for text in wordings(row) if key(text).startswith("limited")]
    plain = key(title(row)) in ("damage-resistance", "dr")
    return qualified("Damage Resistance", *items) if plain else title(row)
