"""An NPC from five short answers, each of which has a default, or from a pasted stat block."""

from rules.character.builder import SheetBuilder, usual_damage
from rules.character.weapons import arms
from rules.errors import Refusal
from rules.names import key, listed, tidy
from rules.sheet.sheet import Sheet
from rules.statblock.passages import is_block
from saves.campaign import Campaign
from tui.app.menu import Item, Menu, Room, say
from tui.app.pages.builder_questions import DAMAGE_GUIDE
from tui.app.pages.form import FormPage
from tui.app.pages.stat_block import StatBlockPage, saved
from tui.app.pages.wanted import closest, name_and_number, number, unknown, whole

_SCORES = ("ST", "DX", "HT", "PER", "WILL")


class QuickNpcPage(FormPage):
    def __init__(self, campaign: Campaign, name: str = "") -> None:
        self._campaign = campaign
        self.draft = SheetBuilder(campaign.book, Sheet("NPC", "npc"))
        self._called = self._skill = ""
        super().__init__("A quick NPC", Menu("Sheet", self._items))
        if name:
            self._named(name)
        else:
            self.ask("Name", self._named, "Thug", "Or paste a stat block.")

    def _items(self, room: Room) -> list[Item]:
        who = self.draft.profile
        scores = "  ".join(f"{name} {who.score(name)}" for name in _SCORES)
        found = [say(who.name, "strong"), say(scores), say(f"Dodge {who.dodge}")]
        return found + [say(f"{arm.name} {arm.level}, {arm.damage}") for arm in arms(who)]

    def paste(self, text: str) -> None:
        """No answer here has several lines, so such a paste is meant as a block."""
        if len(text.strip().splitlines()) > 1 or is_block(text):
            name = self._called or self.line.value.strip()
            self.host.open(StatBlockPage(self._campaign, text, name, above=1))
        else:
            super().paste(text)

    def changed(self) -> None:
        super().changed()
        # Escape has dropped a question, and there is nothing else on this page to do.
        if self.field is None and self.is_current:
            self.host.close()

    def _named(self, name: str) -> None:
        self.draft.change(name=tidy(name))
        self.draft.finished([c.name for c in self._campaign.state.characters.values()])
        self._called = self.draft.sheet.name
        guide = "As many as you like, in that order, such as 12 11; or paste a stat block."
        self.ask(" ".join(_SCORES), self._scored, "10", guide)

    def _scored(self, typed: str) -> None:
        scores = [number(word, "a score") for word in typed.replace(",", " ").split()]
        if len(scores) > len(_SCORES):
            raise Refusal(f"That is {len(scores)} numbers, for {len(_SCORES)} attributes.")
        for name, score in zip(_SCORES, scores, strict=False):
            self.draft.set_attribute(name, score)
        self.ask(
            "Fighting skill", self._skilled, "none", "A skill and its level, such as knife 12."
        )

    def _skilled(self, typed: str) -> None:
        if key(typed) == "none":
            self._ask_dr()
            return
        (wanted, level), names = name_and_number(typed), self.draft.book.catalogue.names
        sure, near = closest(wanted, names.values())
        found = [names[key(wanted)]] if key(wanted) in names else sure
        if len(found) > 1:
            raise Refusal(f'"{wanted}" could be {listed(found)}.')
        if not found or (skill := self.draft.profile.skill(found[0])) is None:
            raise Refusal(unknown(wanted, near))
        self.draft.reach_level(skill, 12 if level is None else whole(level, "A level"))
        self._skill = skill.name
        if skill.unarmed:
            self._ask_dr()
        else:
            self.ask("Damage", self._armed, usual_damage(skill.name), DAMAGE_GUIDE)

    def _armed(self, damage: str) -> None:
        self.draft.add_weapon(self._skill, self._skill, damage)
        self._ask_dr()

    def _ask_dr(self) -> None:
        self.ask("DR", self._armoured, "0", "This last answer saves the sheet.")

    def _armoured(self, typed: str) -> None:
        self.draft.set_dr(whole(number(typed, "DR"), "DR"))
        self.host.close(said=saved(self._campaign.add_sheet(self.draft.sheet)))
