"""All that a stat block says, before any ruleset has had its say."""

import re
from dataclasses import dataclass, field

from rules import limits
from rules.errors import Refusal
from rules.names import key, listed
from rules.sheet.sheet import Trait, Weapon
from rules.statblock import lists
from rules.statblock.attacks import Attack, carried_weapon, read_attack
from rules.statblock.figures import CORE, Figure, read_figures
from rules.statblock.passages import Passage, passages
from rules.statblock.text import trimmed

MOST_ITEMS = 400
_LONGEST_TITLE = 60
_WORTH = re.compile(r" ?(?:[(\[]|- |, )?-?\d+[- ](?:points?|pts?)\.?[)\]]?$| \[-?\d+\]$", re.I)


@dataclass
class Block:
    name: str = ""
    figures: list[Figure] = field(default_factory=list)
    # Each with the words that it was printed in.
    traits: list[tuple[str, Trait, str]] = field(default_factory=list)
    skills: list[lists.Listed] = field(default_factory=list)
    spells: list[lists.Listed] = field(default_factory=list)
    weapons: list[Weapon] = field(default_factory=list)
    # What is known for what it is, but is only ever a note; and what was not understood.
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def stated(self, label: str) -> list[Figure]:
        return [figure for figure in self.figures if figure.label == label]

    def take(self, passage: Passage) -> None:
        text = passage.text
        if passage.kind == "figures":
            figures, unread = read_figures(text)
            self.figures += figures
            self.unread += unread
        elif passage.kind == "attack" and (attack := read_attack(text)):
            self.arm(attack)
        elif passage.kind == "traits":
            for item in lists.items(text):
                if trait := lists.read_trait(item):
                    self.traits.append((*trait, item))
                else:
                    self.unread.append(item)
        elif passage.kind in ("skills", "spells"):
            for item in lists.skill_items(text):
                if skill := lists.read_skill(item):
                    (self.skills if passage.kind == "skills" else self.spells).append(skill)
                else:
                    self.unread.append(f"{passage.heading}: {item}")
        elif passage.kind in ("gear", "notes"):
            self.notes.append(f"{passage.heading}: {text}")
        elif passage.kind == "other" and not (self.name or self.figures) and _is_title(text):
            title = re.sub(r"(?i)^name: ", "", text)
            self.name = trimmed(_WORTH.sub("", title)).removesuffix(" -")
            self.name = self.name.title() if self.name.isupper() else self.name
            self.notes += [title] if _WORTH.search(title) else []
        else:
            self.unread.append(text)

    def arm(self, attack: Attack) -> None:
        self.weapons += attack.weapons
        self.notes += filter(None, [attack.idle])
        self.unread += attack.unread


def _is_title(text: str) -> bool:
    sentence = text.endswith((".", "!", "?")) and len(text.split()) > 4
    labelled = ": " in text and not text.lower().startswith("name: ")
    named = bool(key(_WORTH.sub("", text)))
    return named and len(text) <= _LONGEST_TITLE and not sentence and not labelled


def read_block(text: str) -> Block:
    block, found = Block(), passages(text)
    for passage in found:
        block.take(passage)
    given = {figure.label for figure in block.figures}
    if len(given.intersection(CORE)) < 2:
        missing = listed(name for name in CORE if name not in given)
        raise Refusal(
            f"This is not a stat block, since it gives no {missing}. "
            "One begins like ST 12; DX 11; IQ 10; HT 12."
        )
    # Equipment is looked to for weapons only where no attack has a line of its own.
    gear = [] if block.weapons else [one.text for one in found if one.kind == "gear"]
    for attack in filter(None, (carried_weapon(x) for text in gear for x in lists.items(text))):
        block.weapons += attack.weapons
    if len([*block.traits, *block.skills, *block.spells, *block.weapons]) > MOST_ITEMS:
        raise Refusal(
            f"A stat block may have at most {MOST_ITEMS} traits, skills, spells and attacks."
        )
    for figure in block.figures:
        if figure.value and abs(figure.value) > limits.NUMBER:
            raise Refusal(f"{figure.text[:30]} is past the limit of {limits.NUMBER}.")
    return block
