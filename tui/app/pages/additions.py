"""What typing finds in the sheet builder, and the questions that adding each thing asks."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from rules.amounts import plain, read_points
from rules.book.catalogue import Skill
from rules.character.builder import SheetBuilder, usual_damage
from rules.errors import Refusal
from rules.language.advice import advice
from rules.names import family_of, key, nearest
from rules.sheet.sheet import SkillLine, Trait
from tui.app.menu import Item, Menu, Room, prose, searched
from tui.app.pages.form import FormPage
from tui.app.text import Line, pad

_DIFFICULTIES = "easy, average, hard or very hard"
DAMAGE_GUIDE = "Such as sw+1 cut, thr imp or 2d+2 pi."


def number(typed: str, what: str) -> Decimal:
    if (found := read_points(typed)) is None:
        raise Refusal(f'"{typed}" will not do for {what}. Type a number.')
    return found


def name_and_number(typed: str) -> tuple[str, Decimal | None]:
    """`stealth`, `stealth 14`, or `Stealth-14` as GURPS writes a level."""
    typed = re.sub(r"(?<=[^\s\d])-(?=\d+$)", " ", typed.strip())
    words, _, last = typed.rpartition(" ")
    value = read_points(last) if words else None
    return (typed, None) if value is None else (words, value)


def row(name: str, value: object = "", points: Decimal | None = None, note: str = "") -> Line:
    cost = f"[{plain(points)}]" if points else ""
    return (
        (pad(name, 32), "plain"),
        (f"{value!s:>4} ", "strong"),
        (f"{cost:<7}", "points"),
        (note, "quiet"),
    )


class Additions:
    def __init__(self, page: FormPage, draft: SheetBuilder, save: Callable[[], None]) -> None:
        self._page, self.draft, self._save = page, draft, save

    def buttons(self) -> dict[str, Item]:
        calls = {
            "Add a weapon…": self._add_weapon,
            "Add a spell…": self._add_spell,
            "Save": self._save,
        }
        return {
            name: Item(((name, "strong"),), call=call, key=name) for name, call in calls.items()
        }

    def _then(self, what: object, change: Callable[[], None]) -> Callable[[], None]:
        """Make a change, and leave the cursor on what it changed."""

        def call() -> None:
            change()
            self._page.changed()
            self._page.list.select(what)

        return call

    def found(self, room: Room) -> list[Item]:
        draft, who = self.draft, self.draft.profile
        if several := self._several(room.query):
            return [several]
        query, value = name_and_number(room.query)
        found = [item for name, item in self.buttons().items() if searched(query, [name])]
        if (name := who.attribute(query)) and name in draft.book.settings.costs:
            score = who.exact(name, False) + 1 if value is None else value
            change = self._then(name, lambda: draft.set_attribute(name, score))
            found.insert(0, Item(row(name, plain(score), note="attribute"), call=change))
        if query.lower() == "dr" and value is not None:
            change = self._then("dr", lambda: draft.set_dr(int(value)))
            found.insert(0, Item(row("DR", plain(value)), call=change))
        names = [*who.sheet.skills, *draft.book.catalogue.names.values(), *draft.book.traits.names]
        special = [query] if family_of(query)[1] and who.skill(query) else []
        matches = searched(query, dict.fromkeys([*special, *names]))
        if not found and (meant := advice(query) if query.isalpha() else ""):
            found += prose(meant.strip(), room, "warning")
        for known in matches[: 3 * room.height] or ([] if found else nearest(query, names)):
            skill = who.skill(known)
            found.append(
                self._skill_choice(skill, value) if skill else self._trait_choice(known, value)
            )
        own = f"{query[:1].upper()}{query[1:]}"
        found.append(
            Item(row(own, note="a trait of your own"), call=lambda: self._own_trait(own, value))
        )
        found.append(Item(row(own, note="a skill of your own"), call=lambda: self._own_skill(own)))
        return found

    def _several(self, typed: str) -> Item | None:
        """`dx 13 ht 12`"""
        who, words = self.draft.profile, typed.replace(",", " ").split()
        pairs = zip(words[::2], words[1::2], strict=False)
        read = ((who.attribute(name), read_points(score)) for name, score in pairs)
        priced = self.draft.book.settings.costs
        scores = {name: score for name, score in read if name and name in priced and score}
        if len(scores) < 2 or 2 * len(scores) != len(words):
            return None

        def change() -> None:
            for name, score in scores.items():
                self.draft.set_attribute(name, score)

        shown = ", ".join(f"{name} {plain(score)}" for name, score in scores.items())
        return Item(((shown, "plain"),), call=self._then([*scores][-1], change))

    def _skill_choice(self, skill: Skill, level: Decimal | None) -> Item:
        draft = self.draft

        def add() -> None:
            if level is None:
                draft.raise_skill(skill)
            else:
                draft.reach_level(skill, int(level))

        note = ", ".join(
            filter(None, ("skill", skill.base and f"{skill.base}, {skill.difficulty}"))
        )
        line = row(skill.name, "" if level is None else plain(level), note=note)
        return Item(line, call=self._then(skill.id, add))

    def _trait_choice(self, name: str, value: Decimal | None) -> Item:
        if (trait := self.draft.usual_trait(name, value)) is None:
            return Item(row(name, note="trait"), call=lambda: self._own_trait(name, value))
        add = self._then(key(name), lambda: self.draft.set_trait(name, trait))
        return Item(row(name, trait.level or "", trait.points, "trait"), call=add)

    def _own_trait(self, name: str, points: Decimal | None) -> None:
        def add(typed: str) -> None:
            self._then(
                key(name), lambda: self.draft.set_trait(name, Trait(number(typed, "points")))
            )()

        # It always asks, since the number may have been meant as some skill's level.
        usual = str(plain(points or Decimal(0)))
        self._page.ask(f"Points for the trait {name}", add, usual, "A disadvantage is negative.")

    def _own_skill(self, name: str) -> None:
        def add(typed: str) -> None:
            base, _, difficulty = typed.replace(",", " ").partition(" ")
            line = SkillLine(base=base, difficulty=difficulty.strip() or "average")  # type: ignore[arg-type]
            self._then(key(name), lambda: self.draft.add_own(name, line))()

        usual = f"{self.draft.book.roles.spells} average"
        self._page.ask("Base and difficulty", add, usual, f"An attribute, then {_DIFFICULTIES}.")

    def _add_spell(self) -> None:
        def priced(name: str, cost: str) -> None:
            line = SkillLine(cost=int(number(cost, "the cost")))
            self._then(f"spell:{key(name)}", lambda: self.draft.add_own(name, line, spell=True))()

        def named(name: str) -> None:
            self._page.ask("Energy to cast it", lambda cost: priced(name, cost), "1")

        self._page.ask("Spell", named, "Light")

    def _add_weapon(self) -> None:
        def pick(name: str, skill: str) -> None:
            self._page.list.back()
            add = partial(self.draft.add_weapon, name, skill)
            self._page.ask("Damage", add, usual_damage(skill), DAMAGE_GUIDE)

        def skills(name: str, room: Room) -> list[Item]:
            who = self.draft.profile
            every = [*who.sheet.skills, *self.draft.book.catalogue.names.values()]
            fighting = [n for n in every if (s := who.skill(n)) and s.fighting]
            likely = searched(name, fighting)
            found = searched(room.query, dict.fromkeys([*likely, *fighting, *every]))
            items = [Item(((skill, "plain"),), call=partial(pick, name, skill)) for skill in found]
            return items or prose("No skill matches.", room, "quiet")

        def named(name: str) -> None:
            menu = Menu(
                f"Which skill wields {name}?", lambda room: skills(name, room), searches=True
            )
            self._page.list.open(menu)

        self._page.ask("Weapon", named, "Sword")
