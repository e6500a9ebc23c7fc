"""Defaults that chain: each trained skill spreads outwards, weakening at every link."""

from heapq import heappop, heappush
from typing import NamedTuple

from rules.book.catalogue import Skill
from rules.book.system import Use
from rules.systems.escargo.kinship import Kinship, Link


class Reach(NamedTuple):
    """`height` is a level with its Ease taken off. `chain` leads there from a trained skill."""

    height: int
    chain: tuple[Skill, ...] = ()
    by_weapon: bool = False


class Chains:
    def __init__(self, kin: Kinship) -> None:
        self.kin = kin
        self._defaults: dict[str, Reach] = {}
        # The best that each skill has to lend, trained or by default.
        self._lent: dict[str, tuple[Skill, Reach]] = {}
        self._trained: list[tuple[Skill, Reach]] = []

    def default(self, skill: Skill) -> Reach | None:
        who = self.kin.who
        if skill.id in who.skills or skill.id in who.book.catalogue.names:
            return self._defaults.get(skill.id)
        # Nothing can spread to an unlisted specialty, so it has to ask.
        return self.asked(skill)

    def asked(self, skill: Skill, use: Use | None = None) -> Reach | None:
        """The best that any other skill lends, to a weapon that may be put to a particular use."""
        found = (
            self._across(lender, reach, skill, link)
            for lender, reach in (*self._trained, *self._lent.values())
            if all(one.id != skill.id for one in (*reach.chain, lender))
            and (link := self.kin.link(lender, skill, use))
        )
        return max(filter(None, found), key=lambda reach: reach.height, default=None)

    def spread(self, source: Skill, height: int) -> None:
        """Highest first and each skill once, so that none can feed itself."""
        waiting, done = [(-height, source.id)], set[str]()
        offers = {source.id: (source, Reach(height))}
        self._trained.append(offers[source.id])
        while waiting:
            if (nearest := heappop(waiting)[1]) in done:
                continue
            done.add(nearest)
            lender, reach = offers[nearest]
            if nearest not in self._lent or reach.height > self._lent[nearest][1].height:
                self._lent[nearest] = lender, reach
            for skill, link in self.kin.borrowers(lender, weapons=not reach.by_weapon):
                new = None if skill.id in done else self._across(lender, reach, skill, link)
                old = self._defaults.get(skill.id)
                if new and new.height >= 0 and (old is None or new.height > old.height):
                    self._defaults[skill.id], offers[skill.id] = new, (skill, new)
                    heappush(waiting, (-new.height, skill.id))

    def _across(self, lender: Skill, reach: Reach, skill: Skill, link: Link) -> Reach | None:
        """The steps between two weapons are already the whole way, so they are taken only once."""
        if link.kind == "weapon" and reach.by_weapon:
            return None
        chain, by_weapon = (*reach.chain, lender), reach.by_weapon or link.kind == "weapon"
        if link.kind != "to the whole":
            return Reach(reach.height + link.base, chain, by_weapon)
        # A style takes a default that all its parts have, but not one that only some have.
        heights = [] if reach.chain else [reach.height + link.base]
        parts = self.kin.parts(skill)
        if all(part.id in self._lent for part in parts):
            lent = (self._lent[p.id][1].height - self.kin.part_base(skill, p) for p in parts)
            heights.append(min(lent))
        return Reach(max(heights), chain, by_weapon) if heights else None
