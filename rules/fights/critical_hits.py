"""A critical hit: its row changes the blow, and then what the victim can do."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rules.book.criticals import HEAD, HIT, Critical
from rules.dice import CONTROL
from rules.fights import critical_rolls as tables
from rules.fights.arming import usual_arm
from rules.gear import wielding
from rules.health import parts, wounds
from rules.health.events import Wounded
from rules.health.injury import Blow
from rules.log.steps import Step
from rules.play.later_steps import unplaced
from rules.play.play import Play

_HEAD = ("face", "skull", "brain", "eye")


def _eye(play: Play, who: str, part: str) -> str:
    """The eye that a blow elsewhere on the head could find."""
    profile = play.profile(who)
    eyes = (one for one in parts.parts_of(profile) if profile.body.kind(one) == "eye")
    return "" if profile.body.kind(part) == "eye" else next(eyes, "")


def _row(play: Play, who: str, blow: Blow, ranged: bool) -> Critical | None:
    on_head = parts.counts_as(play.profile(who), blow.part)[0] in _HEAD
    table = HEAD if on_head and tables.in_use(play, HEAD) else HIT
    with unplaced(play):
        row = tables.draw(play, table, blow.by, Step.ATTACK)
    if row is None:
        return None
    if ranged and row.ranged:
        row = tables.row_for(play, table, row.ranged)
    if row.eye and row.otherwise and not _eye(play, who, blow.part):
        row = tables.row_for(play, table, row.otherwise)
    tables.announce(play, table, row)
    return row


@contextmanager
def landing(
    play: Play, who: str, blow: Blow, critical: bool, ranged: bool = False
) -> Iterator[Blow]:
    """The blow to strike with, after which the rest of its row befalls them."""
    row = _row(play, who, blow, ranged) if critical and blow.damage.type != CONTROL else None
    if row is None:
        yield blow
        return
    start, eye = len(play.events), _eye(play, who, blow.part) if row.eye else ""
    yield replace(blow, critical=row, part=eye or blow.part, aimed=blow.part)
    hurt = any(isinstance(x, Wounded) and x.who == who and x.injury for x in play.events[start:])
    condition = (blow.damage.type == "cr" and row.if_crushing) or row.condition
    tables.befall(play, who, row, condition if hurt else "")
    if row.drops != "nothing":
        _drop(play, who, row.drops == "all")


def _drop(play: Play, who: str, everything: bool) -> None:
    """What is in hand is not tracked, so it is the weapon that they would next attack with."""
    if not wielding.drop(play, who, usual_arm(play, who).name):
        wounds.remark(play, f"{play.name(who)} has no weapon in hand to drop")
    if everything:
        wounds.remark(play, f"Left to you: anything else in {play.name(who)}'s hands")
