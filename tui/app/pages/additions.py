"""What typing finds in the sheet builder."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from msgspec import Struct

from rules.amounts import plain, read_points
from rules.book.catalogue import Skill
from rules.book.library import Kind, Library
from rules.character.builder import SheetBuilder
from rules.character.techniques import parents, technique_line, usual_techniques
from rules.errors import Refusal
from rules.language.advice import advice
from rules.names import family_of, key, listed
from tui.app.menu import Item, Room, prose
from tui.app.pages.builder_questions import Questions
from tui.app.pages.form import FormPage
from tui.app.pages.wanted import closest, name_and_number, no_match, titled, whole
from tui.app.panes.library import search
from tui.app.text import Line, pad

_LANGUAGE = "Language"


class Shelved(Struct, frozen=True):
    """The key of a line that stands for a row of the library."""

    kind: Kind
    name: str


def row(name: str, value: object = "", points: Decimal | None = None, note: str = "") -> Line:
    cost = f"[{plain(points)}]" if points else ""
    return (
        (pad(name, 32), "plain"),
        (f"{value!s:>4} ", "strong"),
        (f"{cost:<7}", "points"),
        (note, "quiet"),
    )


class Additions:
    def __init__(
        self, page: FormPage, draft: SheetBuilder, library: Library, save: Callable[[], None]
    ) -> None:
        self.draft, self._library, self._save = draft, library, save
        self._ask = Questions(page, draft, library)

    def buttons(self) -> dict[str, Item]:
        """By the word that finds each."""
        calls: dict[str, Callable[[], None]] = {
            "weapon": self._ask.weapon,
            "spell": self._ask.spell,
            "technique": self._ask.technique,
            "language": self._ask.language,
        }
        found = {w: Item(((f"Add a {w}…", "strong"),), call=c, key=(w,)) for w, c in calls.items()}
        return found | {"save": Item((("Save", "strong"),), call=self._save, key=("save",))}

    def _then(self, what: object, change: Callable[[], None]) -> Callable[[], None]:
        return partial(self._ask.make, what, change)

    def found(self, room: Room) -> list[Item]:
        """What Enter takes is first, and is never a guess."""
        if several := self._several(room.query):
            return [several]
        query, value = name_and_number(room.query)
        found = self._keyword(query, value)
        sure, near = closest(query, self._names(query))
        whole_name, begun = self._from_library(query, value, sure, 3 * room.height)
        found += whole_name
        found += [item for name in sure[: 3 * room.height] for item in self._choices(name, value)]
        found += [item for w, item in self.buttons().items() if w[:-1].startswith(query.lower())]
        found += begun
        if not found:
            found = [no_match(query, near)]
            if meant := advice(query) if query.isalpha() else "":
                found += prose(meant.strip(), room, "warning")
        found += [item for name in near[: room.height] for item in self._choices(name, value)]
        own, ask = f"{query[:1].upper()}{query[1:]}", self._ask
        return found + [
            Item(row(own, note=f"a {kind} of your own"), call=partial(call, own, value))
            for kind, call in (
                ("trait", ask.trait),
                ("skill", ask.skill),
                ("technique", ask.technique),
            )
        ]

    def _from_library(
        self, query: str, value: Decimal | None, known: list[str], most: int
    ) -> tuple[list[Item], list[Item]]:
        """Rows that go before what is `known` without it, by their whole name, and the rest."""
        who, names = self.draft.profile, set(map(key, known))
        before, after = list[Item](), list[Item]()
        for kind, name in search(self._library, query)[:most]:
            listed_too = key(name) in names and kind in ("skill", "trait")
            if listed_too or (kind == "spell" and f"spell:{key(name)}" in who.skills):
                continue
            line = row(name, "" if value is None else plain(value), note=f"{kind}, library")
            call = partial(self._ask.from_library, kind, name, value)
            first = key(name) == key(query) and key(name) not in names
            (before if first else after).append(Item(line, call=call, key=Shelved(kind, name)))
        return before, after

    def _keyword(self, query: str, value: Decimal | None) -> list[Item]:
        draft, who = self.draft, self.draft.profile
        if (name := who.attribute(query)) and name in draft.book.settings.costs:
            score = who.exact(name, False) + 1 if value is None else value
            change = self._then(name, lambda: draft.set_attribute(name, score))
            return [Item(row(name, plain(score), note="attribute"), call=change)]
        if key(query) == "dr" and value is not None:
            change = self._then("dr", lambda: draft.set_dr(whole(value, "DR")))
            return [Item(row("DR", plain(value)), call=change)]
        button = self.buttons().get(key(query).removeprefix("add-").removeprefix("a-"))
        return [button] if button and value is None else []

    def _names(self, query: str) -> list[str]:
        who, book = self.draft.profile, self.draft.book
        names = [*who.sheet.skills, *who.sheet.spells, *book.catalogue.names.values()]
        names += [*who.sheet.traits, *book.traits.names, *usual_techniques()]
        family, specialty = family_of(query)
        first, _, rest = query.partition(" ")
        if not specialty and key(first) == key(_LANGUAGE) and not closest(query, names)[0]:
            family, specialty = first, rest.strip()
        skill = book.catalogue.find(family) if key(specialty) else None
        return [f"{skill.name} ({titled(specialty)})", *names] if skill else names

    def _choices(self, name: str, value: Decimal | None) -> list[Item]:
        who = self.draft.profile
        if name == _LANGUAGE and key(name) not in who.skills:
            return [Item(row(f"{name}…", note="skill"), call=partial(self._ask.language, value))]
        if skill := who.skills.get(f"spell:{key(name)}") or who.skill(name):
            return [self._skill_choice(skill, value)]
        if name in usual_techniques():
            return self._technique_choices(name, value)
        return [self._trait_choice(name, value)]

    def _technique_choices(self, name: str, level: Decimal | None) -> list[Item]:
        who, technique = self.draft.profile, usual_techniques()[name]
        shown = "" if level is None else plain(level)

        def choice(parent: str, default: int) -> Item:
            line = technique_line(who, technique, parent, default)
            note = f"technique, from {parent}" + (f" {default}" if line.default else "")
            return Item(row(name, shown, note=note), call=partial(self._ask.own, name, line, level))

        def refuse(step: int) -> None:
            raise Refusal(f"{name} rests on {listed(technique.of)}. Add that skill first.")

        lacking = Item(
            row(name, shown, note=f"technique, needs {listed(technique.of)}"), adjust=refuse
        )
        return [choice(*parent) for parent in parents(who, technique)] or [lacking]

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
                draft.reach_level(skill, whole(level, "A level"))
                self._ask.remark(skill.id, int(level))

        note = f"{skill.section}, {skill.base}, {skill.difficulty}" if skill.base else skill.section
        if skill.technique_of:
            note = f"technique, from {skill.technique_of}"
        line = row(skill.name, "" if level is None else plain(level), note=note)
        return Item(line, call=self._then(skill.id, add))

    def _trait_choice(self, name: str, value: Decimal | None) -> Item:
        if (trait := self.draft.usual_trait(name, value)) is None:
            if any(key(other) == key(name) for other in self._library.names("trait")):
                call = partial(self._ask.from_library, "trait", name, value)
                line = row(name, "" if value is None else plain(value), note="trait, library")
                return Item(line, call=call, key=Shelved("trait", name))
            return Item(row(name, note="trait"), call=partial(self._ask.trait, name, value))
        add = self._then(key(name), lambda: self.draft.set_trait(name, trait))
        return Item(row(name, trait.level or "", trait.points, "trait"), call=add)
