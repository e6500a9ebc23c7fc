"""Small GCS sheets for tests, written in the shapes that GCS saves."""

import json
from pathlib import Path

from rules.book.rulebook import rulebook
from rules.character.profile import profile_of
from rules.character.reading import read_setup
from rules.character.weapons import arms
from saves.gcs.convert import convert

FIXTURES = Path(__file__).parent
SHARED = Path(__file__).parents[4] / "shared" / "gcs" / "sheets"


def book_of(rules="gurps4e", **tables):
    return rulebook(read_setup("Test", rules, **tables))


def fixture(name):
    return json.loads((FIXTURES / f"{name}.gcs").read_text("utf-8"))


def gcs(scores=None, settings=None, **lists):
    """A version 5 sheet. `scores` are the attributes as GCS saved them."""
    scores = {"st": 10, "dx": 10, "iq": 10, "ht": 10} | (scores or {})
    return {
        "version": 5,
        "id": "Atest",
        "total_points": 150,
        "profile": {"name": "Tess"},
        "settings": settings or {},
        "attributes": [{"attr_id": name, "calc": {"value": n}} for name, n in scores.items()],
    } | lists


def skill(name, difficulty, points, saved=None, **more):
    row = {"id": "s", "name": name, "difficulty": difficulty, "points": points}
    return row | ({"calc": {"level": saved}} if saved else {}) | more


def trait(name, points, *features, **more):
    return {"id": "t", "name": name, "features": features, "calc": {"points": points}} | more


def item(name, weight="0 lb", **more):
    row = {"id": "e", "description": name, "quantity": 1, "equipped": True}
    return row | {"calc": {"extended_weight": weight}} | more


def named(qualifier, compare="is"):
    return {"compare": compare, "qualifier": qualifier}


def bonus(kind, amount, **more):
    return {"type": f"{kind}_bonus", "amount": amount} | more


def default(name, modifier=0, **more):
    """A name in lower case is an attribute."""
    kind = {"type": name} if name.islower() else {"type": "skill", "name": name}
    return kind | {"modifier": modifier} | more


class Imported:
    def __init__(self, data, rules="gurps4e", npc=False, **tables):
        self.book = book_of(rules, **tables)
        raw = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.conversion = convert(self.book, raw, "From File", npc)
        self.sheet, self.written = self.conversion.sheet, self.conversion.written
        self.who = profile_of(self.book, self.sheet)
        self.report = "\n".join(self.conversion.lines)
        self.differences = [figure for figure in self.conversion.figures if not figure.agrees]

    def level(self, name):
        return level_of(self.who, name)

    def arm(self, name):
        return next(arm for arm in arms(self.who) if arm.name == name)


def level_of(who, name):
    level = who.level(who.skills.get(f"spell:{name.lower()}") or who.skill(name))
    return level and level.value


def modifier(name, notes="", **more):
    return {"id": "m", "name": name, "local_notes": notes} | more


def body(name, rows, roll="3d"):
    """Settings with a table of locations, each written `id/Table_Name/slots/penalty[/DR]`."""
    locations = []
    for row in rows.split():
        kind, title, *numbers = row.split("/")
        figures = zip(("slots", "hit_penalty", "dr_bonus"), map(int, numbers), strict=False)
        locations.append({"id": kind, "table_name": title.replace("_", " "), **dict(figures)})
    return {"body_type": {"name": name, "roll": roll, "locations": locations}}
