"""The questions that the builder asks about a thing that it does not know."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from rules.amounts import plain
from rules.book.library import Kind, Library, blank_in
from rules.character.builder import SheetBuilder, usual_damage
from rules.character.techniques import Technique, technique_line
from rules.errors import Refusal
from rules.names import key, tidy
from rules.sheet.sheet import SkillLine, Trait
from tui.app.menu import Item, Menu, Room, searched
from tui.app.pages.form import FormPage
from tui.app.pages.wanted import closest, no_match, number, titled, whole

_DIFFICULTIES = "easy, average, hard or very hard"
DAMAGE_GUIDE = "Such as sw+1 cut, thr imp or 2d+2 pi."


def _capital(name: str) -> str:
    if not key(name):
        raise Refusal("Type a name, or Esc to go back.")
    return tidy(f"{name[:1].upper()}{name[1:]}")


class Questions:
    def __init__(self, page: FormPage, draft: SheetBuilder, library: Library) -> None:
        self._page, self._draft, self._library = page, draft, library

    def make(self, what: object, change: Callable[[], None]) -> None:
        """Make a change, and leave the cursor on what it changed."""
        change()
        self._page.changed()
        self._page.list.select(what)

    def from_library(self, kind: Kind, name: str, value: Decimal | None) -> None:
        def filled(blank: str, typed: str) -> None:
            if not key(typed) or blank_in(typed):
                raise Refusal("Type a name, or Esc to go back.")
            self.from_library(kind, name.replace(blank, tidy(typed), 1), value)

        if blank := re.search("<(.*?)>", name):
            self._page.ask(blank[1], partial(filled, blank[0]), "", f"For {name}.")
            return
        wanted = None if value is None else whole(value, "A level or a count")
        level = max(1, wanted or 1) if kind == "trait" else 1
        if (found := self._library.find(kind, name, level)) is None:
            raise Refusal(f"The library has no {name} any more.")
        what = key(found.name) if kind in ("skill", "trait") else f"{kind}:{key(found.name)}"
        self.make(what, lambda: self._draft.add_found(found, wanted))

    def trait(self, name: str, points: Decimal | None) -> None:
        def add(typed: str) -> None:
            trait = Trait(number(typed, "points"))
            self.make(key(name), lambda: self._draft.set_trait(_capital(name), trait))

        # It always asks, since the number may have been meant as some skill's level.
        usual = str(plain(points or Decimal(0)))
        self._page.ask(f"Points for the trait {name}", add, usual, "A disadvantage is negative.")

    def skill(self, name: str, level: Decimal | None) -> None:
        def add(typed: str) -> None:
            base, _, difficulty = typed.replace(",", " ").partition(" ")
            line = SkillLine(base=base, difficulty=difficulty.strip() or "average")  # type: ignore[arg-type]
            self.own(name, line, level)

        usual = f"{self._draft.book.roles.spells} average"
        self._page.ask("Base and difficulty", add, usual, f"An attribute, then {_DIFFICULTIES}.")

    def own(self, name: str, line: SkillLine, level: Decimal | None) -> None:
        wanted = None if level is None else whole(level, "A level")
        self.make(key(name), lambda: self._draft.add_own(_capital(name), line, level=wanted))
        self.remark(name, wanted)

    def remark(self, name: str, wanted: int | None) -> None:
        """Say so if no price gives the level that was asked for."""
        skill = self._draft.profile.skill(name)
        level = self._draft.profile.level(skill) if skill else None
        if skill and level and wanted not in (None, level.value):
            told = f"{skill.name} is {level.value}, the nearest to {wanted} that points can buy."
            self._page.message = told, "warning"

    def language(self, level: Decimal | None = None) -> None:
        def named(name: str) -> None:
            self.own(f"Language ({titled(_capital(name))})", SkillLine(), level)

        self._page.ask("Language", named, "", "Its name, such as French.")

    def spell(self) -> None:
        def priced(name: str, cost: str) -> None:
            line = SkillLine(cost=whole(number(cost, "the cost"), "The cost"))
            self.make(f"spell:{key(name)}", lambda: self._draft.add_own(name, line, spell=True))

        def named(name: str) -> None:
            if self._library.find("spell", name):
                self.from_library("spell", name, None)
            else:
                self._page.ask("Energy to cast it", partial(priced, name), "1")

        self._page.ask("Spell", named, "Light")

    def technique(self, name: str = "", level: Decimal | None = None) -> None:
        def add(parent: str, typed: str) -> None:
            default, _, difficulty = typed.replace(",", " ").lower().partition(" ")
            if difficulty.strip() not in ("", "average", "hard"):
                raise Refusal("A technique is average or hard.")
            technique = Technique({}, hard=difficulty.strip() == "hard")
            penalty = whole(number(default, "the default"), "The default")
            self.own(name, technique_line(self._draft.profile, technique, parent, penalty), level)

        def rests_on(parent: str) -> None:
            guide = f"Its default from {parent}, then average or hard."
            self._page.ask("Default and difficulty", partial(add, parent), "-2 average", guide)

        if name:
            own = [*self._draft.sheet.skills, *self._draft.book.settings.costs]
            self._pick(f"What does {name} rest on?", own, rests_on)
        else:
            guide = "One of your own. For a usual one, type its name at `add:`."
            self._page.ask("Technique", lambda typed: self.technique(_capital(typed)), "", guide)

    def weapon(self) -> None:
        def wielded(name: str, skill: str) -> None:
            add = partial(self._draft.add_weapon, name, skill)
            self._page.ask("Damage", add, usual_damage(skill), DAMAGE_GUIDE)

        def named(name: str) -> None:
            who = self._draft.profile
            every = [*who.sheet.skills, *who.book.catalogue.names.values()]
            fighting = [n for n in every if (skill := who.skill(n)) and skill.fighting]
            likely = [*searched(name, fighting), *fighting, *every]
            self._pick(f"Which skill wields {name}?", likely, partial(wielded, name))

        self._page.ask("Weapon", named, "Sword")

    def _pick(self, title: str, names: list[str], then: Callable[[str], None]) -> None:
        def pick(name: str) -> None:
            self._page.list.back()
            then(name)

        def items(room: Room) -> list[Item]:
            sure, near = closest(room.query, names)
            found = [Item(((name, "plain"),), call=partial(pick, name)) for name in sure or near]
            return found if sure else [no_match(room.query, near), *found]

        self._page.list.open(Menu(title, items, searches=True))
