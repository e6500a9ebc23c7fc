"""The sheet builder: levels and the budget move as choices are made."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from textual import events

from rules.book.catalogue import Skill
from rules.character import budget
from rules.character.draft import Draft
from rules.character.sheet import Sheet, SkillLine, Trait, Weapon
from rules.character.weapons import Arm, arms
from rules.errors import Refusal
from rules.names import family_of, key, tidy
from rules.points import plain, read_points
from saves.campaign import Campaign
from tui.app.menu import Item, Menu, Room, prose, say, searched
from tui.app.pages.form import FormPage
from tui.app.pages.page import Key
from tui.app.text import Line, pad

_DIFFICULTIES = "easy, average, hard or very hard"


def number(typed: str, what: str) -> Decimal:
    if (found := read_points(typed)) is None:
        raise Refusal(f'"{typed}" will not do for {what}. Type a number.')
    return found


def _row(name: str, value: object = "", points: Decimal | None = None, note: str = "") -> Line:
    cost = f"[{plain(points)}]" if points else ""
    return (
        (pad(name, 32), "plain"),
        (f"{value!s:>4} ", "strong"),
        (f"{cost:<7}", "points"),
        (note, "quiet"),
    )


class BuilderPage(FormPage):
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        path = "mundane" if campaign.book.settings.paths else None
        self.draft = Draft(campaign.book, Sheet("New character", path=path))  # type: ignore[arg-type]
        self._removers: dict[object, Callable[[], None]] = {}
        super().__init__("", Menu("Sheet", self._items, self._scores, searches=True))
        self._ask_name()

    def titles(self) -> tuple[str, str, str]:
        spent, left = plain(budget.sheet_cost(self.draft.profile)), self.draft.left
        sums = f"{spent} points"
        if left is not None:
            sums = f"{spent} spent · {plain(abs(left))} {'over' if left < 0 else 'left'}"
        return f"Build · {self.draft.sheet.name}", sums, "alarm" if left and left < 0 else "bar"

    def keys(self) -> list[Key]:
        if self.field or self.list.nested:
            return super().keys()
        return [
            ("Left/Right", "lower, raise", "right"),
            ("Enter", "choose", "enter"),
            ("Del", "remove", "delete"),
            ("^S", "save", "ctrl+s"),
            ("Esc", "leave", "escape"),
        ]

    def prompt(self) -> str | None:
        return super().prompt() if self.field or self.list.nested else " add: "

    def hints(self, width: int) -> list[Line]:
        if self.message[0] or self.field or self.list.nested:
            return super().hints(width)
        if broken := budget.broken_limits(self.draft.profile):
            return self.said(f"Against the rules: {'; '.join(broken)}.", "warning", width)
        guide = "Type to add: `dx 14`, `stealth 13`, `luck`, `weapon`, `spell`, `dr 2`."
        return self.said(
            f"{guide} Left and Right lower and raise a line, and `save` ends it.", "quiet", width
        )

    def press(self, key: events.Key) -> None:
        item = None if self.field or self.line.value else self.list.chosen
        if key.key == "ctrl+s" and not self.field:
            self._save()
        elif key.key == "delete" and item and item.key in self._removers:
            self._removers[item.key]()
            self.changed()
        else:
            super().press(key)

    def leave(self) -> None:
        def answered(typed: str) -> None:
            if typed.lower() in ("y", "yes"):
                self.host.close()

        self.ask("Discard this character? y/n", answered, "n")

    def _save(self) -> None:
        taken = [character.name for character in self._campaign.state.characters.values()]
        sheet = self.draft.finished(taken)
        who = self._campaign.add_sheet(sheet, sheet.name.split()[0] if sheet.kind == "pc" else "")
        spare = f", with {plain(sheet.carried.free)} CP to spend" * bool(sheet.carried.free)
        self.host.close(said=f"Saved characters/{who}.toml{spare}. Try `{who} per`.")

    def _ask_name(self) -> None:
        self.ask("Name", lambda name: self.draft.change(name=tidy(name)), self.draft.sheet.name)

    # The sheet

    def _scores(self, room: Room) -> str:
        """The basic attributes stay in sight, however far down the list is."""
        who = self.draft.profile
        basic = (name for name, row in who.attributes.items() if not row.of)
        return " " * 9 + " ".join(f"{name}:{who.score(name)}" for name in basic)

    def _items(self, room: Room) -> list[Item]:
        if room.query.strip():
            return self._found(room)
        draft, who = self.draft, self.draft.profile
        self._removers = {}
        kind = "npc" if who.pc else "pc"
        found = [
            Item(_row("Name", note=draft.sheet.name), call=self._ask_name, key="name"),
            Item(_row("Kind", who.sheet.kind.upper()), adjust=lambda _: draft.change(kind=kind)),
        ]
        if who.path:
            path = next(name for name in draft.book.settings.paths if name != who.path)
            line = _row("Path", note=f"{who.path}, {plain(budget.budget(who) or 0)} points")
            found.append(Item(line, adjust=lambda _: draft.change(path=path)))
        found += [say("Attributes", "accent"), *map(self._attribute, draft.book.settings.costs)]
        thrust, swing = who.muscle()
        found.append(say(f"Dodge {who.dodge}, thrust {thrust}, swing {swing}", "quiet"))
        found += [say("Traits", "accent"), *map(self._trait, draft.sheet.traits)]
        found += [say("Skills and spells", "accent"), *map(self._skill, who.skills.values())]
        found += [
            say("Weapons and armour", "accent"),
            *map(self._weapon, draft.sheet.weapons, arms(who)),
        ]
        dr = who.armour("torso").all
        found.append(Item(_row("DR", dr), adjust=lambda step: draft.set_dr(dr + step), key="dr"))
        return [*found, say(""), *self._buttons().values()]

    def _buttons(self) -> dict[str, Item]:
        calls = {
            "Add a weapon…": self._add_weapon,
            "Add a spell…": self._add_spell,
            "Save": self._save,
        }
        return {
            name: Item(((name, "strong"),), call=call, key=name) for name, call in calls.items()
        }

    def _attribute(self, name: str) -> Item:
        who = self.draft.profile
        line = _row(name, plain(who.exact(name)), budget.attribute_points(who, name))
        return Item(line, adjust=lambda step: self.draft.step_attribute(name, step), key=name)

    def _trait(self, name: str) -> Item:
        draft, who = self.draft, self.draft.profile
        whole = next(t for n, t in who.sheet.traits.items() if key(n) == key(name))
        self._removers[key(name)] = lambda: draft.set_trait(name, None)

        def adjust(step: int) -> None:
            if draft.sheet.traits[name].points is None and (
                whole.per_level or whole.talent or whole.level
            ):
                draft.set_trait(name, Trait(level=max(0, whole.levels + step)))
            else:
                draft.set_trait(name, Trait((whole.points or Decimal(0)) + step))

        level = "" if whole.level is None else whole.level
        note = f"a disadvantage, written as {plain(whole.points or 0)}" * bool(whole.disadvantage)
        return Item(
            _row(name, level, budget.trait_points(who, whole), note), adjust=adjust, key=key(name)
        )

    def _skill(self, skill: Skill) -> Item:
        draft, who = self.draft, self.draft.profile
        level, points = who.level(skill), draft.book.system.skill_points(who, skill)
        self._removers[skill.id] = lambda: draft.remove_skill(skill)
        working = " ".join(level.working) if level else ""

        def adjust(step: int) -> None:
            (draft.raise_skill if step > 0 else draft.lower_skill)(skill)

        line = _row(skill.name, level.value if level else "-", points, working)
        return Item(line, adjust=adjust, key=skill.id)

    def _weapon(self, weapon: Weapon, arm: Arm) -> Item:
        self._removers[id(weapon)] = lambda: self.draft.remove_weapon(weapon)

        def adjust(step: int) -> None:
            if step < 0:
                self.draft.remove_weapon(weapon)

        level = "-" if arm.level is None else arm.level
        line = _row(arm.name, level, note=f"{arm.damage}, {weapon.skill}")
        return Item(line, adjust=adjust, key=id(weapon))

    # Adding to it

    def _then(self, what: object, change: Callable[[], None]) -> Callable[[], None]:
        """Make a change, and leave the cursor on what it changed."""

        def call() -> None:
            change()
            self.changed()
            self.list.select(what)

        return call

    def _found(self, room: Room) -> list[Item]:
        draft, who = self.draft, self.draft.profile
        words, _, last = room.query.strip().rpartition(" ")
        value = read_points(last) if words else None
        query = room.query.strip() if value is None else words
        found = [item for name, item in self._buttons().items() if searched(query, [name])]
        if (name := who.attribute(query)) and name in draft.book.settings.costs:
            score = who.exact(name, False) + 1 if value is None else value
            change = self._then(name, lambda: draft.set_attribute(name, score))
            found.insert(0, Item(_row(name, plain(score), note="attribute"), call=change))
        if query.lower() == "dr" and value is not None:
            change = self._then("dr", lambda: draft.set_dr(int(value)))
            found.insert(0, Item(_row("DR", plain(value)), call=change))
        names = [*who.sheet.skills, *draft.book.catalogue.names.values(), *draft.book.traits.names]
        special = [query] if family_of(query)[1] and who.skill(query) else []
        for known in searched(query, dict.fromkeys([*special, *names]))[: 3 * room.height]:
            skill = who.skill(known)
            found.append(
                self._skill_choice(skill, value) if skill else self._trait_choice(known, value)
            )
        own = f"{query[:1].upper()}{query[1:]}"
        found.append(
            Item(_row(own, note="a trait of your own"), call=lambda: self._own_trait(own, value))
        )
        found.append(Item(_row(own, note="a skill of your own"), call=lambda: self._own_skill(own)))
        return found

    def _skill_choice(self, skill: Skill, level: Decimal | None) -> Item:
        draft = self.draft

        def add() -> None:
            if level is None:
                draft.raise_skill(skill)
            else:
                draft.reach_level(skill, min(int(level), 99))

        note = ", ".join(
            filter(None, ("skill", skill.base and f"{skill.base}, {skill.difficulty}"))
        )
        line = _row(skill.name, "" if level is None else plain(level), note=note)
        return Item(line, call=self._then(skill.id, add))

    def _trait_choice(self, name: str, value: Decimal | None) -> Item:
        usual = self.draft.book.traits.complete(name, Trait())[1]
        levelled = usual.per_level or usual.talent or self.draft.book.system.trait_points(name, 1)
        if not levelled and not usual.points:
            return Item(_row(name, note="trait"), call=lambda: self._own_trait(name, value))
        trait = (
            Trait(level=int(value or 1))
            if levelled
            else Trait(usual.points if value is None else value)
        )
        add = self._then(key(name), lambda: self.draft.set_trait(name, trait))
        return Item(_row(name, trait.level or "", trait.points, "trait"), call=add)

    def _own_trait(self, name: str, points: Decimal | None) -> None:
        def add(typed: str) -> None:
            self._then(
                key(name), lambda: self.draft.set_trait(name, Trait(number(typed, "points")))
            )()

        if points is None:
            self.ask(f"Points for {name}", add, "0", "A disadvantage is negative.")
        else:
            add(str(points))

    def _own_skill(self, name: str) -> None:
        def add(typed: str) -> None:
            base, _, difficulty = typed.replace(",", " ").partition(" ")
            line = SkillLine(base=base, difficulty=difficulty.strip() or "average")  # type: ignore[arg-type]
            self._then(key(name), lambda: self.draft.add_own(name, line))()

        usual = f"{self.draft.book.roles.spells} average"
        self.ask("Base and difficulty", add, usual, f"An attribute, then {_DIFFICULTIES}.")

    def _add_spell(self) -> None:
        def priced(name: str, cost: str) -> None:
            line = SkillLine(cost=int(number(cost, "the cost")))
            self._then(f"spell:{key(name)}", lambda: self.draft.add_own(name, line, spell=True))()

        def named(name: str) -> None:
            self.ask("Energy to cast it", lambda cost: priced(name, cost), "1")

        self.ask("Spell", named, "Light")

    def _add_weapon(self) -> None:
        def pick(name: str, skill: str) -> None:
            self.list.back()
            guide = "Such as sw+1 cut, thr imp or 2d+2 pi."
            add = self.draft.add_weapon
            self.ask("Damage", lambda damage: add(name, skill, damage), "sw cr", guide)

        def skills(name: str, room: Room) -> list[Item]:
            names = [*self.draft.sheet.skills, *self.draft.book.catalogue.names.values()]
            found = searched(room.query, dict.fromkeys(names))
            items = [Item(((skill, "plain"),), call=partial(pick, name, skill)) for skill in found]
            return items or prose("No skill matches.", room, "quiet")

        def named(name: str) -> None:
            menu = Menu(
                f"Which skill wields {name}?", lambda room: skills(name, room), searches=True
            )
            self.list.open(menu)

        self.ask("Weapon", named, "Sword")
