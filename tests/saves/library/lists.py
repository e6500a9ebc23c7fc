"""Small lists in GCS's shape. Every row is invented."""

import json

from saves.libraries import import_library


def skill_of(name, modifier=0):
    return {"type": "skill", "name": {"compare": "is", "qualifier": name}, "modifier": modifier}


def needing(*spells):
    test = {"type": "spell_prereq", "sub_type": "name", "has": True}
    rows = [
        test
        | {"qualifier": {"compare": "is", "qualifier": name}}
        | {"quantity": {"compare": "at_least", "qualifier": 1}}
        for name in spells
    ]
    return {"type": "prereq_list", "all": True, "prereqs": rows}


SPELL = {"difficulty": "iq/h", "college": ["Marsh"], "spell_class": "Regular"}
LISTS = {
    "knacks.adq": [
        {
            "name": "Sure Footing",
            "points_per_level": 3,
            "can_level": True,
            "levels": 1,
            "local_notes": "[b]Never[/b] slips \u001b[31m",
            "features": [
                {"type": "attribute_bonus", "attribute": "dodge", "amount": 1, "per_level": True}
            ],
        },
        {"name": "Luck", "base_points": 99},
        {"name": "Marsh Fever", "base_points": -10, "cr": 9},
        {"name": "Sworn To (@Patron@)", "base_points": 7},
        {
            "name": "Standing",
            "modifiers": [
                {"name": "Reeve", "cost_adj": "6", "disabled": True},
                {"name": "Outcast", "cost_adj": "-4", "disabled": True},
            ],
        },
        {
            "name": "Bog powers",
            "modifiers": [{"name": "Only when wet", "cost_adj": "-50%"}],
            "children": [
                {
                    "name": "Mud Dart",
                    "points_per_level": 4,
                    "can_level": True,
                    "weapons": [
                        {"damage": {"type": "cr", "base_leveled": "1d"}, "range": "10/20"}
                        | {"defaults": [{"type": "dx"}], "calc": {"damage": "1d cr"}}
                    ],
                }
            ],
        },
    ],
    "crafts.skl": [
        {
            "name": "Eel Tickling",
            "difficulty": "dx/h",
            "defaults": [{"type": "dx", "modifier": -6}],
        },
        {"name": "Stealth", "difficulty": "ht/vh"},
        {"name": "Stew", "difficulty": "iq/e"},
        {"name": "Two at Once", "difficulty": "a", "default": skill_of("Eel Tickling", -3)},
    ],
    "marsh.spl": [
        SPELL | {"name": "Wisp", "casting_cost": "2", "duration": "1 min"},
        SPELL
        | {"name": "Great Wisp", "difficulty": "iq/vh", "casting_cost": "6"}
        | {"prereqs": needing("Wisp")},
    ],
    "chandler.eqp": [
        {"description": "Punt Pole", "base_value": "12", "base_weight": "5 lb", "tech_level": "1"}
        | {
            "weapons": [
                {"damage": {"type": "cr", "st": "sw", "base": "2"}, "reach": "2", "parry": "0"}
                | {"defaults": [skill_of("Staff")]}
            ]
        },
        {"description": "Punt Pole", "base_value": "90", "base_weight": "2 lb", "tech_level": "8"},
    ],
}


def text_of(rows) -> str:
    return json.dumps({"version": 5, "rows": rows}, indent="\t")


def written(folder, name, text=None):
    path = folder / name
    path.write_text(text_of(LISTS[name]) if text is None else text, "utf-8")
    return path


def stocked(campaign, folder):
    for name in LISTS:
        import_library(campaign, written(folder, name))
    return campaign
