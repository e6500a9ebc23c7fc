"""Seeded, with random lines from seats."""

import random

import pytest
from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal
from rules.gear import owning
from rules.log.rolled import Rolled, Ruled, Thrown
from tests.rules.seating import SHEETS, random_line, seat_at, twins
from tui.reports.seat import seat_json, table_lines


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(limits, "SEAT_MINUTE", 10**6)


def refusal(seat, line):
    try:
        seat.do(line)
    except Refusal as refused:
        return str(refused)
    return None


def _belongings(state, who):
    counts = {name: item.count for name, item in owning.items(state, who).items()}
    return counts | {"$": owning.money(state, who)}


@pytest.mark.parametrize("seed", range(2))
def test_a_seat_changes_others_only_through_the_rules(table, seed):
    dice, gm, made = random.Random(seed), table("gurps4e", **SHEETS), 0
    for line in ("start", "back ogre", "award party +9", "fight", "hold ann ogre 8"):
        gm.do(line)
    seats = [seat_at(gm, who, dice.choices(range(1, 7), k=101)) for who in ("ann", "bo")]
    for _ in range(150):
        seat, line, before = dice.choice(seats), random_line(dice), gm.state
        refused = refusal(seat, line)
        assert gm.refresh() == (refused is None), line
        if refused or (entry := gm.history.latest.entries[-1]).corrects:
            continue
        made, after = made + 1, gm.state
        assert entry.by == f"seat:{seat.who}"
        assert not any(x.secret or getattr(x, "ruling", "") for x in entry.events), line
        for name in ("setup", "session", "open", "clock", "scene", "turn", "timers"):
            assert getattr(after, name) == getattr(before, name), line
        assert after.characters.keys() == before.characters.keys(), line
        rolls = [x for x in entry.events if isinstance(x, Rolled | Thrown | Ruled)]
        for who in before.characters.keys() - {seat.who}:
            was, now = before.characters[who], after.characters[who]
            assert (now.account, now.presence) == (was.account, was.presence), line
            assert now.build.patch == was.build.patch, line
            had, has = _belongings(before, who), _belongings(after, who)
            assert all(has.get(name, 0) >= count for name, count in had.items()), line
            assert not any(isinstance(x, Rolled) and x.who == who and x.typed for x in rolls), line
            # Without dice, another can be handed something or bandaged, and no more.
            if who == "spy" or not (rolls or "bandage" in line):
                assert replace(now, build=was.build) == was, line
        if any(one.down for one in after.characters.values()):
            gm.do(f"undo {entry.ref}")
    assert made > 20


@pytest.mark.parametrize("seed", range(2))
def test_secrets_make_no_difference_to_a_seat(table, seed):
    dice, made = random.Random(seed), 0
    campaigns = twins(table, dice)
    assert campaigns[1].waiting and not campaigns[0].waiting
    for who in ("ann", "bo"):
        seats = [seat_at(gm, who) for gm in campaigns]
        for _ in range(50):
            line = random_line(dice)
            for typed in (line, f"{line} ", line[: dice.randrange(len(line)) + 1]):
                assert seats[0].preview(typed) == seats[1].preview(typed), typed
            refused = [refusal(seat, line) for seat in seats]
            assert refused[0] == refused[1], line
            # What comes of a move is no secret, and rightly differs, so it is taken back.
            for gm, seat in zip(campaigns, seats, strict=True):
                if refused[0] is None:
                    gm.refresh()
                    gm.do(f"undo {gm.history.latest.entries[-1].ref}")
                    seat.refresh()
            made += refused[0] is None
            assert seat_json(seats[0]) == seat_json(seats[1]), line
            assert list(table_lines(seats[0])) == list(table_lines(seats[1])), line
    assert made > 10
