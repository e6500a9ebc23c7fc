"""The skill and trait data files agree with themselves, the house rules and the GCS library."""

import json
import re
from pathlib import Path

import pytest
import rtoml

from rules.book.supernatural import is_supernatural
from rules.character.techniques import usual_techniques

ROOT = Path(__file__).resolve().parents[2]
SKILLS_TEXT = (ROOT / "rules/data/skills.toml").read_text(encoding="utf-8")
SKILLS = rtoml.loads(SKILLS_TEXT)
TRAITS = rtoml.loads((ROOT / "rules/data/traits.toml").read_text(encoding="utf-8"))
LIBRARY = ROOT.parent / "shared/gcs/basic-set-skills.skl"

# The vocabulary is the list in the file's header comment.
GROUPS = set(re.findall(r'^#   "([a-z ]+)"', SKILLS_TEXT, re.MULTILINE))
ATTRIBUTES = {"ST", "DX", "IQ", "HT", "WILL", "PER"}
BASES = {"melee", "ranged", "DX", "PER", "KN", "IN", "HT", "WILL", "CH", "PR"}
DIFFICULTIES = {"e": "easy", "a": "average", "h": "hard", "vh": "very hard"}
SPECIALTY_KEYS = {"difficulty", "attribute", "base", "default", "defaults", "groups"}
TRAIT_KEYS = {
    "points", "points_per_level", "bonuses", "per_level", "talent", "shock", "self_control",
    "supernatural", "since", "points_for_one",
}  # fmt: skip
BONUS_TARGETS = {
    "dodge", "parry", "block", "fright", "knockdown", "consciousness", "death", "stun",
    "mental stun", "spells", "magic sense", "reaction", "HT rolls", "recovery", "weapon master",
    "vision", "hearing", "taste smell", "touch", "natural DR", "LST", "SST",
}  # fmt: skip

HOUSE_BASES = {
    "melee": "Broadsword, Shield, Fast-Draw, Boxing, Brawling, Judo, Karate, Sumo Wrestling, "
    "Wrestling",
    "ranged": "Guns, Bow, Thrown Weapon, Beam Weapons, Throwing, Lasso, Bolas, Net",
    "DX": "Stealth, Acrobatics, Climbing, Bicycling",
    "PER": "Observation, Tracking, Search, Electronics Operation (Sensors), "
    "Electronics Operation (Sonar)",
    "KN": "Thaumatology, First Aid, History, Physics, Linguistics",
    "IN": "Engineer, Tactics, Intelligence Analysis",
    "HT": "Breath Control",
    "WILL": "Meditation",
    "CH": "Acting, Diplomacy, Fast-Talk",
    "PR": "Interrogation, Intimidation, Leadership",
}

LIBRARY_MISSPELLINGS = {"Parry Missile-Weapons": "Parry Missile Weapons"}
# Each of these has one library row that is a level away from its other specialties.
LIBRARY_TYPOS = {
    ("Geography", "hard", "IQ", -5),
    ("Smith", "average", "IQ", -6),
    ("Survival", "average", "PER", -6),
}
# These vary with their subject or, for Area Knowledge, with having lived there. The library has
# a row for each form, and the catalogue keeps one.
OTHER_FORMS = {
    ("Area Knowledge", "easy", "IQ", None),
    ("Combat Art", "easy", "DX", -4),
    ("Combat Art", "hard", "DX", -6),
    ("Combat Sport", "easy", "DX", -4),
    ("Combat Sport", "hard", "DX", -6),
    ("Hobby Skill", "easy", "DX", -4),
    ("Professional Skill", "average", "DX", -5),
}


def split(reference):
    name, _, specialty = reference.removesuffix(")").partition(" (")
    return name, specialty


def resolve(name, specialty):
    family = SKILLS[name]
    return family | family.get("specialties", {}).get(specialty, {})


def is_skill(reference):
    name, specialty = split(reference)
    return name in SKILLS and specialty in {"", "*", *SKILLS[name].get("specialties", {})}


def every_skill():
    for name, family in SKILLS.items():
        yield name, family
        for specialty in family.get("specialties", {}):
            yield f"{name} ({specialty})", resolve(name, specialty)


def test_skills_are_in_alphabetical_order():
    assert list(SKILLS) == sorted(SKILLS, key=str.lower)


def test_skills_have_known_keys_and_values():
    for name, skill in every_skill():
        assert set(skill) <= SPECIALTY_KEYS | {"encumbrance", "specialties"}, name
        assert skill["difficulty"] in DIFFICULTIES.values(), name
        assert skill["attribute"] in ATTRIBUTES, name
        assert skill["base"] in BASES, name
        assert skill.get("default", -1) < 0, name
        for specialty in skill.get("specialties", {}).values():
            assert set(specialty) <= SPECIALTY_KEYS, name


def test_defaults_name_a_skill_or_a_second_attribute():
    for name, skill in every_skill():
        for source, modifier in skill.get("defaults", {}).items():
            assert source in ATTRIBUTES - {skill["attribute"]} or is_skill(source), (name, source)
            assert modifier <= 0, (name, source)


def test_groups_are_exactly_the_vocabulary():
    assert all(skill["groups"] for _, skill in every_skill())
    assert {group for _, skill in every_skill() for group in skill["groups"]} == GROUPS


def test_no_group_is_named_like_a_skill():
    assert not GROUPS & {name.lower() for name in SKILLS}


@pytest.mark.parametrize("base", HOUSE_BASES)
def test_skills_have_their_house_base(base):
    for reference in HOUSE_BASES[base].split(", "):
        assert resolve(*split(reference))["base"] == base, reference


@pytest.mark.parametrize("base", ["melee", "ranged"])
def test_combat_groups_match_combat_bases(base):
    for name, skill in every_skill():
        assert (skill["base"] == base) == (f"{base} combat" in skill["groups"]), name


def test_traits_have_known_keys():
    for name, trait in TRAITS.items():
        assert set(trait) <= TRAIT_KEYS, name


def test_talents_name_skills_or_groups():
    for name, trait in TRAITS.items():
        for member in trait.get("talent", []):
            assert member in GROUPS or is_skill(member), (name, member)


def test_bonuses_have_known_targets():
    for name, trait in TRAITS.items():
        for target in trait.get("bonuses", {}) | trait.get("per_level", {}):
            assert target in BONUS_TARGETS | ATTRIBUTES | GROUPS or is_skill(target), (name, target)


@pytest.fixture(scope="module")
def library():
    """The library's skill rows, without its techniques, which have no attribute."""
    if not LIBRARY.exists():
        pytest.skip("the GCS Basic Set skill library is not present")
    rows = json.loads(LIBRARY.read_text(encoding="utf-8"))["rows"]
    return [
        row | {"name": LIBRARY_MISSPELLINGS.get(row["name"], row["name"])}
        for row in rows
        if "/" in row.get("difficulty", "")
    ]


def test_names_agree_with_the_library(library):
    assert set(SKILLS) == {row["name"] for row in library} | {"Language"}


def test_numbers_agree_with_the_library(library):
    disagreements = set()
    for row in library:
        attribute, difficulty = row["difficulty"].split("/")
        own = [d.get("modifier", 0) for d in row.get("defaults", []) if d["type"] == attribute]
        theirs = (DIFFICULTIES[difficulty], attribute.upper(), max(own, default=None))
        skill = resolve(row["name"], row.get("specialization", ""))
        if theirs != (skill["difficulty"], skill["attribute"], skill.get("default")):
            disagreements.add((row["name"], *theirs))
    assert disagreements == LIBRARY_TYPOS | OTHER_FORMS


def test_encumbrance_agrees_with_the_library(library):
    for row in library:
        theirs = row.get("encumbrance_penalty_multiplier")
        assert SKILLS[row["name"]].get("encumbrance") == theirs, row["name"]


def test_techniques_rest_on_known_things():
    for name, technique in usual_techniques().items():
        for parent in technique.of:
            assert parent in {*GROUPS, *ATTRIBUTES, *usual_techniques()} or is_skill(parent), name


def test_the_supernatural_agrees_with_the_library():
    path = LIBRARY.parent / "libraries/basic-set-traits.adq"
    if not path.exists():
        pytest.skip("the GCS Basic Set trait library is not present")
    rows = json.loads(path.read_text(encoding="utf-8"))["rows"]
    for row in rows:
        rows += row.get("children", [])
        # The library writes @...@ where the player fills something in.
        name, tags = re.sub(r" \(@.*", "", row["name"]), row.get("tags", [])
        if "Exotic" not in tags and "@" not in name:
            assert is_supernatural(name) == ("Supernatural" in tags), name
