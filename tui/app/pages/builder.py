"""The sheet builder: levels and the budget move as choices are made."""

from collections.abc import Callable

from textual import events

from rules.amounts import plain
from rules.book.catalogue import Skill
from rules.character import budget
from rules.character.builder import SheetBuilder
from rules.character.weapons import arm_of
from rules.names import given_name, key, tidy
from rules.sheet.sheet import Armour, Gear, Path, Sheet, Weapon
from saves.campaign import Campaign
from tui.app.bindings import BUILDER, Key
from tui.app.menu import Item, Menu, Room, say
from tui.app.pages.additions import Additions, Shelved, row
from tui.app.pages.form import FormPage
from tui.app.panes.library import described
from tui.app.text import Line, hint_lines


class BuilderPage(FormPage):
    def __init__(self, campaign: Campaign, draft: SheetBuilder | None = None) -> None:
        self._campaign, self._library = campaign, campaign.shelf.library
        path: Path | None = "mundane" if campaign.book.settings.paths else None
        self.draft = draft or SheetBuilder(campaign.book, Sheet("New character", path=path))
        self._opened = self.draft.sheet
        self._additions = Additions(self, self.draft, self._library, self.save)
        self._removers: dict[object, Callable[[], None]] = {}
        super().__init__("", Menu("Sheet", self._items, self._scores, searches=True))
        if draft is None:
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
        return BUILDER.footer()

    def prompt(self) -> str | None:
        return super().prompt() if self.field or self.list.nested else " add: "

    def hints(self, width: int) -> list[Line]:
        if self.message[0] or self.field or self.list.nested:
            return super().hints(width)
        if (item := self.list.chosen) and isinstance(item.key, Shelved):
            told = described(self._library, self.draft.book, item.key.kind, item.key.name)
            return hint_lines(told, "plain", width)
        if broken := budget.broken_limits(self.draft.profile):
            return hint_lines(f"Against the rules: {'; '.join(broken)}.", "warning", width)
        guide = "Type to add: `dx 14`, `stealth 13`, `luck`, `arm lock`, `language french`, `dr 2`,"
        return hint_lines(
            f"{guide} `weapon`, `spell`. Left and Right change a line; `save` ends it.",
            "quiet",
            width,
        )

    def press(self, key: events.Key) -> None:
        item = None if self.field or self.line.value else self.list.chosen
        action = BUILDER.action(key)
        if action == "save" and not self.field:
            self.save()
        elif action == "remove" and item and item.key in self._removers:
            self._removers[item.key]()
            self.changed()
        else:
            super().press(key)

    def unsaved(self) -> str:
        return f"{self.draft.sheet.name} is not saved." if self.draft.sheet != self._opened else ""

    def leave(self) -> None:
        def answered(typed: str) -> None:
            if typed.lower() in ("y", "yes"):
                self.host.close()

        if self.unsaved():
            self.ask("Leave without saving? y/n", answered, "n")
        else:
            self.host.close()

    def save(self) -> None:
        taken = [character.name for character in self._campaign.state.characters.values()]
        sheet = self.draft.finished(taken)
        who = self._campaign.add_sheet(sheet, given_name(sheet.name) if sheet.kind == "pc" else "")
        spare = f", with {plain(sheet.carried.free)} CP to spend" if sheet.carried.free else ""
        self.host.close(said=f"Saved characters/{who}.toml{spare}. Try `{who} per`.")

    def _ask_name(self) -> None:
        self.ask("Name", lambda name: self.draft.change(name=tidy(name)), self.draft.sheet.name)

    # The sheet

    def _scores(self, room: Room) -> str:
        """The basic attributes stay in sight, however far down the list is."""
        who = self.draft.profile
        basic = (name for name, kind in who.attributes.items() if not kind.of)
        return " " * 9 + " ".join(f"{name}:{who.score(name)}" for name in basic)

    def identity(self) -> list[Item]:
        draft, who = self.draft, self.draft.profile
        kind = "npc" if who.pc else "pc"
        found = [
            Item(
                (("Name  ", "plain"), (draft.sheet.name, "strong")), call=self._ask_name, key="name"
            ),
            Item(row("Kind", who.sheet.kind.upper()), adjust=lambda _: draft.change(kind=kind)),
        ]
        if who.path:
            path = next(name for name in draft.book.settings.paths if name != who.path)
            line = row("Path", note=f"{who.path}, {plain(budget.budget(who) or 0)} points")
            found.append(Item(line, adjust=lambda _: draft.change(path=path)))
        return found

    def _items(self, room: Room) -> list[Item]:
        if room.query.strip():
            return self._additions.found(room)
        draft, who = self.draft, self.draft.profile
        self._removers = {}
        found = self.identity()
        found += [say("Attributes", "accent"), *map(self._attribute, draft.book.settings.costs)]
        thrust, swing = who.muscle()
        found.append(say(f"Dodge {who.dodge}, thrust {thrust}, swing {swing}", "quiet"))
        found += [say("Traits", "accent"), *map(self._trait, draft.sheet.traits)]
        found += [say("Skills and spells", "accent"), *map(self._skill, who.skills.values())]
        found += [
            say("Weapons and armour", "accent"),
            *map(self._weapon, draft.sheet.weapons),
        ]
        dr = who.sheet.dr.get("all", Armour()).all
        parts = ", ".join(f"{part} {x.all}" for part, x in who.sheet.dr.items() if part != "all")
        found.append(
            Item(row("DR", dr, note=parts), adjust=lambda step: draft.set_dr(dr + step), key="dr")
        )
        if draft.sheet.gear:
            found += [say("Gear", "accent"), *map(self._gear, draft.sheet.gear)]
        return [*found, say(""), *self._additions.buttons().values()]

    def _attribute(self, name: str) -> Item:
        who = self.draft.profile
        spelled = "".join(who.attributes[name].aliases[:1])
        line = row(name, plain(who.exact(name)), budget.attribute_points(who, name), spelled)
        return Item(line, adjust=lambda step: self.draft.step_attribute(name, step), key=name)

    def _trait(self, name: str) -> Item:
        draft, who = self.draft, self.draft.profile
        whole = next(t for n, t in who.sheet.traits.items() if key(n) == key(name))
        self._removers[key(name)] = lambda: draft.set_trait(name, None)
        level = "" if whole.level is None else whole.level
        unpaid = whole.disadvantage and not draft.book.settings.disadvantages_refund
        note = f"{plain(whole.points or 0)}, but these rules give nothing back" if unpaid else ""
        line = row(name, level, budget.trait_points(who, whole), note)

        def adjust(step: int) -> None:
            draft.step_trait(name, step, self._library.find("trait", name) if level else None)

        return Item(line, adjust=adjust, key=key(name))

    def _gear(self, gear: Gear) -> Item:
        draft, what = self.draft, f"gear:{key(gear.name)}"
        self._removers[what] = lambda: draft.count_gear(gear, -gear.count)
        line = row(gear.name, gear.count, note=f"{plain(gear.weight * gear.count)} lb")
        return Item(line, adjust=lambda step: draft.count_gear(gear, step), key=what)

    def _skill(self, skill: Skill) -> Item:
        draft, who = self.draft, self.draft.profile
        level, points = who.level(skill), draft.book.system.skill_points(who, skill)
        self._removers[skill.id] = lambda: draft.remove_skill(skill)
        working = " ".join(level.working) if level else ""

        def adjust(step: int) -> None:
            (draft.raise_skill if step > 0 else draft.lower_skill)(skill)

        line = row(skill.name, level.value if level else "-", points, working)
        return Item(line, adjust=adjust, key=skill.id)

    def _weapon(self, weapon: Weapon) -> Item:
        self._removers[id(weapon)] = lambda: self.draft.remove_weapon(weapon)

        def adjust(step: int) -> None:
            if step < 0:
                self.draft.remove_weapon(weapon)

        arm = arm_of(self.draft.profile, weapon)
        note = ", ".join(str(part) for part in (arm.damage, weapon.skill) if part)
        line = row(arm.name, "-" if arm.level is None else arm.level, note=note)
        return Item(line, adjust=adjust, key=id(weapon))
