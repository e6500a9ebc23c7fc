"""A campaign with one PC, and an export of them that a test edits as a player would in GCS."""

import json

from saves.campaign import Campaign
from saves.folder import create
from saves.gcs_export.export import export_from
from saves.importing import import_file
from tests.saves.gcs.building import default, item, skill, trait

_ATTRIBUTES = [
    ("st", "10", 10, 1, 11), ("dx", "10", 20, 2, 12), ("iq", "10", 20, 0, 10),
    ("ht", "10", 10, 0, 10), ("will", "$iq", 5, 0, 10), ("per", "$iq", 5, 1, 11),
    ("basic_speed", "($dx + $ht) / 4", 20, 0, 5.5),
    ("basic_move", "Math.floor($basic_speed)", 5, 0, 5), ("hp", "$st", 2, 0, 11),
    ("fp", "$ht", 3, 0, 10),
]  # fmt: skip
_TYPES = {"basic_speed": "decimal", "hp": "pool", "fp": "pool"}


def tess():
    """55 points of attributes, 4 of traits and 6 of skills, out of 70."""
    swing = {"id": "w", "sv": 1, "usage": "Swung", "parry": "0", "reach": "1"}
    swing |= {"damage": {"type": "cut", "st": "sw", "base": "1"}}
    swing |= {"defaults": [default("Broadsword"), default("dx", -5)]}
    swing |= {"calc": {"level": 13, "damage": "1d+2 cut", "parry": "9"}}
    definitions = [
        {"id": name, "type": _TYPES.get(name, "integer"), "name": name.upper(), "base": base}
        | {"cost_per_point": cost}
        for name, base, cost, _, _ in _ATTRIBUTES
    ]
    return {
        "version": 5,
        "id": "Atesstesstesstess",
        "total_points": 70,
        "profile": {"name": "Tess", "portrait": "iVBORw0KGgo=", "hair": "Red"},
        "settings": {"attributes": definitions, "page": {"paper_size": "a4"}},
        "attributes": [
            {"attr_id": name, "adj": adj, "calc": {"value": value, "points": adj * cost}}
            for name, _, cost, adj, value in _ATTRIBUTES
        ],
        "traits": [trait("Fearlessness", 4, levels=2, points_per_level=2, reference="B55")],
        "skills": [
            skill("Broadsword", "dx/a", 4, 13, defaults=[default("dx", -5)]),
            skill("Stealth", "dx/a", 2, 12, defaults=[default("dx", -5)]),
        ],
        "equipment": [item("Sword", "3 lb", base_weight="3 lb", base_value="500", weapons=[swing])],
        "notes": [{"id": "n", "markdown": "Born at sea."}],
        "third_party": {"other": {"kept": True}},
    }


class Table:
    def __init__(self, folder, rules="gurps4e", file=None, sheet=None):
        create(folder, rules)
        if sheet:
            (folder / "characters" / "tess.toml").write_text(sheet, "utf-8")
        self.campaign, self.folder = Campaign.open(folder), folder
        if not sheet:
            self.report = self.take(file or tess())

    def do(self, *lines):
        for line in lines:
            self.campaign.do(line)

    def take(self, file):
        path = self.folder.parent / "edited.gcs"
        path.write_text(json.dumps(file), "utf-8")
        return import_file(self.campaign, path)

    def export(self):
        made = export_from(self.folder, self.campaign.state, "tess")
        self.lines = made.lines
        return json.loads(made.text)

    @property
    def who(self):
        return self.campaign.state.profile("tess")

    @property
    def account(self):
        return self.campaign.state.characters["tess"].account

    @property
    def lost(self):
        return self.campaign.state.characters["tess"].lost

    def level(self, name):
        return self.who.level(self.who.skill(name)).value


def row(file, section, name):
    def named(one):
        return one.get("attr_id") or one.get("name") or one.get("description")

    return next(one for one in file[section] if named(one) == name)


def raise_attribute(file, name):
    found = row(file, "attributes", name)
    found["adj"] = found.get("adj", 0) + 1
