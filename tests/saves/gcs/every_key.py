"""Small sheets in which each key that the importer reads makes a difference somewhere."""

from tests.saves.gcs.building import bonus, default, gcs, item, named, skill, trait

DODGE = bonus("attribute", 1, attribute="dodge")
SWITCHED = {"features": [DODGE | {"switchable": True}], "switched_on": True}
JAB = {"id": "w", "damage": {"type": "cr", "st": "thr"}, "defaults": [default("dx")]}
SABER = skill("Saber", "dx/a", 4, calc={"level": 11, "rsl": "DX+1"})


def learned(first, **more):
    """What traits, skills and spells have in common, and the folders that they come in."""
    noted = {"local_notes": "@A@", "replacements": {"A": "a"}, "weapons": [JAB]} | SWITCHED
    return [
        {"id": first.upper(), "name": "Folder"},
        {"type": "x_container", "name": "Old folder"},
        {"id": first.upper(), "children": [{"id": first, "name": "One"} | noted | more]},
        {"id": first, "name": "Two", "notes": "b"} | more,
        {"id": first, "name": "Three", "calc": {"resolved_notes": "c"}} | more,
    ]


def modifiers():
    shown = {"show_notes_on_weapon": True}
    return [
        {"name": "@A@", "replacements": {"A": "a"}, "local_notes": "b"} | shown,
        {"name": "Old", "notes": "c"} | shown,
        {"name": "Resolved", "calc": {"resolved_notes": "d"}} | shown,
        {"children": [{"name": "Inner", "features": [DODGE]}]},
        {"name": "Off", "disabled": True, "features": [DODGE]},
    ]


def tagged(kind, **criteria):
    return trait("Gift", 5, bonus(kind, 1, **criteria))


def armed(*weapons, **more):
    return item("Blade", weapons=[JAB | weapon for weapon in weapons], **more)


def _priced():
    levelled = {"base_points": 10, "points_per_level": 3, "levels": 3}
    costs = [
        {"name": "A", "cost_adj": "+15%", "levels": 2, "affects": "base_only"},
        {"name": "B", "cost": 4, "cost_type": "points", "use_level_from_trait": True},
        {"name": "C", "cost_adj": "-50%"},
    ]
    choices = [trait("X", 20), trait("Y", 10)]
    return [
        {"name": "Dear", "cr": 9, "frequency": 6, "round_down": True, "modifiers": costs}
        | levelled,
        {"id": "T", "container_type": "alternative_abilities", "children": choices},
        trait("Greed", -15, cr=6, cr_adj="major_cost_of_living_increase", userdesc="gold"),
        trait("Off", 5, disabled=True),
        trait("Raised", 5, can_level=True, supernatural=True),
        trait("Boosted", 5, levels=1, calc={"points": 5, "current_level": 2}),
        trait("Tic", 0, tags=["Quirk"]),
        trait("Twitch", 0, categories=["Quirk"]),
    ]


def _attributes():
    definitions = [
        {"id": "st", "cost_per_point": 10, "cost_adj_percent_per_sm": 10},
        {"id": "a", "type": "pool", "name": "Mana", "base": "$iq"},
        {"id": "b", "full_name": "Hit Points", "attribute_base": "$st"},
        {"id": "c", "attribute_base": "$dx"},
        {"id": "d", "full_name": "Will"},
    ]
    rows = [
        {"attr_id": "st", "adj": 4},
        {"attr_id": "a", "damage": 2, "calc": {"value": 12, "points": 6}},
        {"attr_id": "c", "calc": {"value": 11}},
        {"attr_id": "d", "calc": {"value": 13}},
    ]
    handless = trait("Paws", -30, {"type": "cost_reduction", "attribute": "st", "percentage": 40})
    profile = {"name": "Tess", "player_name": "Ada", "gender": "Female", "SM": 1}
    return gcs(
        settings={"attributes": definitions}, attributes=rows, profile=profile, traits=[handless]
    )


def _bodies():
    arm = {"id": "arm", "table_name": "Right Arm", "slots": 1, "hit_penalty": -2, "dr_bonus": 1}
    inner = {"roll": "1d", "locations": [{"id": "vitals", "hit_penalty": -3}]}
    torso = {"id": "torso", "slots": 2, "sub_table": inner, "calc": {"dr": {"all": 3}}}
    tail = {"id": "leg", "table_name": "Stalk", "hit_penalty": -2}
    table = {"name": "Humanoid", "roll": "3d", "locations": [arm, torso, tail]}
    plates = [bonus("dr", 2, location="leg"), bonus("dr", 1, locations=["arm"])]
    return [
        gcs(settings={"body_type": table}, equipment=[item("Mail", features=plates)]),
        gcs(settings={"hit_locations": table}),
    ]


def _skills():
    early = default("iq", -1, when_tl=named(3, "at_most"))
    from_parry = {"type": "parry", "name": "Saber", "adjusted_level": 9}
    rows = [
        skill("Guns", "dx/e", 4, specialization="Rifle", tags=["Loud"]),
        skill("Art", "iq/h", 4, optional_specialization="Oils", categories=["Loud"]),
        skill("Sneak", "dx/a", 1, encumbrance_penalty_multiplier=1),
        skill("Lore", "iq/h", 0, tech_level="2", defaults=[early]),
        skill("Myth", "iq/h", 0, defaults=[early, default("Guns", -2, specialization="Pistol")]),
        skill("Trick", "a", 4, default=default("Guns", -1), limit=0),
        skill("Slip", "dx/a", 0, 9, defaults=[default("dx", -5)], defaulted_from=from_parry),
        skill("Duck", "dx/a", 1, 11, defaulted_from=from_parry | {"points": 3}),
    ]
    gifts = [
        tagged("skill", tags=named("Loud")),
        tagged("skill", category=named("Loud")),
        tagged("skill", name=named("Guns"), specialization=named("Pistol")),
        tagged("skill", optional_specialization=named("Oils")),
    ]
    return gcs(skills=rows, traits=gifts, profile={"tech_level": "8"})


def _spells():
    spell = {"id": "p", "name": "Zap", "difficulty": "iq/vh", "points": 2, "calc": {"level": 9}}
    spell |= {
        "spell_class": "Blocking",
        "resist": "HT",
        "casting_cost": "2",
        "casting_time": "2 sec",
        "maintenance_cost": "Half",
        "duration": "1 min",
        "prereqs": {"prereqs": [{"type": "trait_prereq", "has": True, "name": named("Magery")}]},
    }
    rows = [
        spell | {"college": ["Air"], "power_source": "Holy", "tags": ["Loud"]},
        {"id": "p", "name": "Bang", "points": 1, "categories": ["Loud"]},
        {"id": "r", "name": "Rite", "points": 1, "base_skill": "Saber", "prereq_count": 2},
    ]
    gifts = [
        tagged("spell", match="college_name", name=named("Air")),
        tagged("spell", match="power_source_name", name=named("Holy")),
        tagged("spell", tags=named("Loud")),
    ]
    return gcs(skills=[SABER], spells=rows, traits=gifts)


def _gear():
    fenced = {"defaults": [default("Saber")], "usage": "Cut"}
    light = {"extended_weight": "50 lb", "extended_weight_for_skills": "0 lb"}
    bare = {"calc": {}}
    sneak = [skill("Sneak", "dx/a", 1, encumbrance_penalty_multiplier=1)]
    stuff = [
        item("@A@", replacements={"A": "Ring"}, **SWITCHED),
        item("Charm", level=2, features=[DODGE | {"per_level": True}]),
        {"type": "equipment_container", "equipped": True, "children": [armed({})]},
        armed(fenced, rated_strength=14, tags=["Keen"], modifiers=modifiers()),
        armed(fenced, categories=["Keen"]),
    ]
    gifts = [
        tagged("weapon", tags=named("Keen"), per_die=True, selection_type="weapons_with_name"),
        tagged("skill", selection_type="weapons_with_name"),
        tagged("weapon", usage=named("Stab")),
        tagged("weapon", level=named(1, "at_least")),
        tagged("weapon", level=named(5, "at_least")),
        tagged("weapon", percent=True),
        trait("Might", 5, bonus("weapon", 1, leveled=True), levels=2),
        tagged("attribute", attribute="st", limitation="lifting_only"),
        trait("Quiet", 5, {"type": "conditional_modifier", "amount": 1, "situation": "to Stealth"}),
        trait("Dormant", 5, DODGE | {"switchable": True}),
    ]
    heavy = [item("A", base_weight="25 lb", ignore_weight_for_skills=True, **bare)]
    lighter = [{"type": "contained_weight_reduction", "reduction": "50%"}]
    goods = [
        item("Kit", local_notes="a", base_value="5", uses=2, max_uses=3, features=lighter),
        item("Old", notes="b", value="6"),
        item("Saved", calc={"weight": "2 lb", "value": 7, "resolved_notes": "c"}),
        item("Lot", calc={"extended_value": 8}),
    ]
    return [
        gcs(other_equipment=goods),
        gcs(equipment=stuff, skills=[SABER], traits=gifts),
        gcs(
            equipment=[armed({"damage": {"type": "cr", "base": "2d"}} | fenced)],
            skills=[SABER],
            traits=[tagged("weapon", per_die=True)],
        ),
        gcs(equipment=[item("Suit", calc=light)], skills=sneak),
        gcs(equipment=[*heavy, item("B", **bare) | {"weight": "25 lb"}], skills=sneak),
    ]


def _weapons():
    shot = {"accuracy": "2", "range": "10/20", "rate_of_fire": "3", "recoil": "2", "strength": "9"}
    shot |= {"shots": "6(3)", "bulk": "-2"}
    burst = {"type": "cr", "base": "2d", "armor_divisor": 2, "fragmentation": "1d"}
    each = {"type": "cr", "st": "thr", "base_leveled": "1", "modifier_per_die": 1, "st_mul": 2}
    saved = {"level": 10, "parry": "8", "block": "8", "damage": "1d-2 cr"}
    rows = [
        shot | {"id": "W", "usage": "Shoot", "usage_notes": "loud"},
        {"id": "W", "calc": shot},
        {"type": "ranged_weapon"},
        {"hide": True},
        {"parry": "0", "block": "0", "calc": saved},
        {"damage": each},
        {"damage": {"type": "cr", "st": "thr", "leveled": True}},
        {"damage": burst | {"fragmentation_type": "tox"}},
        {"damage": burst | {"fragmentation_armor_divisor": 2}},
    ]
    return gcs(equipment=[armed(*rows, level=2)])


def sheets():
    saved = {"thrust": "1d-2", "swing": "1d", "dodge": [8], "basic_lift": "20 lb"}
    traded = armed({"damage": {"type": "cr", "st": "sw", "base": "4"}, "calc": {"damage": "2d cr"}})
    flags = dict.fromkeys(["use_modifying_dice_plus_adds", "use_reduced_swing"], True)
    halved = {"use_half_stat_defaults": True, "use_know_your_own_strength": True}
    return [
        gcs(
            calc=saved,
            type="character",
            settings={"damage_progression": "knowing_your_own_strength"},
        ),
        gcs(type="template"),
        gcs(settings=flags, equipment=[traded]),
        gcs(settings=halved, skills=[skill("Saber", "dx/a", 4, 5)], advantages=[trait("Luck", 15)]),
        gcs(traits=learned("t", base_points=1)),
        gcs(skills=learned("s", difficulty="dx/a", points=1)),
        gcs(spells=learned("p", points=1)),
        gcs(traits=[trait("Claws", 5, weapons=[JAB], modifiers=modifiers())]),
        gcs(traits=_priced(), settings={"use_multiplicative_modifiers": True}),
        _attributes(),
        *_bodies(),
        _skills(),
        _spells(),
        *_gear(),
        _weapons(),
    ]
