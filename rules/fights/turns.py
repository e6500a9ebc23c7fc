"""Who is in a fight, and whose turn it is."""

from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal
from rules.health import checks
from rules.log import event as e
from rules.log.state import DEAD, Fight
from rules.names import key
from rules.play import status
from rules.play.play import Play
from rules.sheet.sheet import Sheet, StartingPoints


def join(play: Play, *people: str) -> None:
    """Give a place in the turn order to those who lack one, if there is a fight."""
    for who in people:
        fight = play.state.fight
        if fight and all(fighter.who != who for fighter in fight.fighters):
            profile = play.profile(who)
            tiebreak = play.lot(f"seat:{who}", limits.SIDES)
            play.log(e.Joined(who, profile.exact("SPEED"), profile.score("DX"), tiebreak))


def _fight(play: Play) -> Fight:
    if play.state.fight is None:
        raise Refusal("There is no fight. Begin one with `fight`.")
    return play.state.fight


def begin(play: Play, named: list[str]) -> None:
    """The party, the NPCs in play and those named. In a fight already, the named join it."""
    fresh = play.state.fight is None
    if not fresh and all(who in (s.who for s in _fight(play).fighters) for who in named):
        raise Refusal("A fight is on already. `fight WHO` adds someone, and `fight end` ends it.")
    present = [c.id for c in play.state.roster if c.presence == "in" and DEAD not in c.conditions]
    if fresh:
        play.log(e.FightBegan())
    for who in named:
        if play[who].presence == "retired":
            play.limit(f"{play.name(who)} has retired for good")
        if play[who].presence != "in":
            play.log(e.PresenceChanged(who, "in"))
    join(play, *(present if fresh else ()), *named)
    if fresh:
        advance(play)


def finish(play: Play) -> None:
    _fight(play)
    play.log(e.FightEnded())


def advance(play: Play, idle: bool = False) -> None:
    """Begin the next turn and make its rolls. `idle` is a turn spent doing nothing."""
    fight = _fight(play)
    order = [fighter.who for fighter in fight.fighters if fighter.who in play.state.characters]
    after = order.index(fight.turn) + 1 if fight.turn in order else 0
    now = max(1, fight.round)
    queue = [(who, now) for who in order[after:]] + [(who, now + 1) for who in order[:after]]
    for who, number in queue:
        character = play[who]
        if character.presence == "in" and not character.down:
            play.log(e.TurnBegan(who, number))
            break
    else:
        raise Refusal("No one is able to take a turn.")
    checks.stun(play, who)
    if status.pool(play.state, who, "HP")[0] <= 0 and not idle:
        checks.consciousness(play, who)
    if status.pool(play.state, who, "FP")[0] <= 0 and not idle and not play[who].down:
        checks.exhaustion(play, who)


def spawn(play: Play, count: int, template: Sheet) -> None:
    if not 1 <= count <= limits.SPAWN:
        raise Refusal(f"Spawn from 1 to {limits.SPAWN} at a time, not {count}.")
    number = 0
    for _ in range(count):
        taken = {key(n) for c in play.state.characters.values() for n in (c.id, c.name)}
        number += 1
        while key(f"{template.name} {number}") in taken:
            number += 1
        name = f"{template.name} {number}"
        who = f"{key(template.name)}{'-' * template.name[-1].isdigit()}{number}"
        sheet = replace(template, name=name, kind="npc", player="", carried=StartingPoints())
        play.log(e.Spawned(who, sheet))
        join(play, who)


def template_of(play: Play, who: str) -> Sheet:
    """The sheet as it stands, with what has been bought or ruled since."""
    profile = play.profile(who)
    own = (name for name in play.book.ruleset.attributes if profile.levels[name])
    sheet = replace(profile.sheet, attributes={n: profile.exact(n, bonuses=False) for n in own})
    # More of a kept Guard 2 are guards, not Guard 2 1.
    stem, _, number = sheet.name.rpartition(" ")
    numbered = play[who].origin != "file" and stem and number.isdigit()
    return replace(sheet, name=stem) if numbered else sheet


def keep(play: Play, who: str, name: str) -> None:
    if play[who].origin == "file":
        raise Refusal(f"{play.name(who)} has a sheet on file, and is kept already.")
    others = (c for c in play.state.characters.values() if c.id != who)
    if any(key(name) in (key(c.id), key(c.name)) for c in others):
        raise Refusal(f"Someone is already called {name}.")
    play.log(e.Kept(who, name))
