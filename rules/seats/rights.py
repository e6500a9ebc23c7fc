"""Who may use each verb, and the rulings that no seat may make with any of them."""

from collections.abc import Iterator
from typing import Any, Literal

from rules.errors import Refusal
from rules.magic.rulings import ruling_in
from rules.play.answers import Given
from rules.play.command import Command
from rules.play.play import Play
from rules.schema import written
from rules.seats import belongings

# A seat's verb is about `nobody`, or its `own` PC alone. Or that PC may name `others`, or a `foe`,
# whose dice come second. Whatever is not listed is the GM's.
Right = Literal["gm", "nobody", "own", "others", "foe"]

_DECLARED: dict[Right, str] = {
    "nobody": "note dice answer undo",
    "own": """roll selfcontrol self-control effort exert spend defend posture wait ready concentrate
        unjam reload lose drop stow carry pack money buy sell""",
    "others": "release aid bandage stabilize aim evaluate use give maintain clear",
    "foe": """attack feint slam grab pin break reduce lock choke wrench takedown disarm throw drag
        cast psi""",
    "gm": """start end title gmnote away back retire contest regular ask hold spawn keep fight next
        gang range cover hit blast fall check hp fp qp pool condition fright react reaction time day
        rest sleep recover timer timers poison disad award hash study mod set mend item loot grant
        encounter table enter redo reveal fix reroll""",
}
RIGHTS = {verb: right for right, verbs in _DECLARED.items() for verb in verbs.split()}

_RULINGS = ("force", "secret", "nohash", "dr", "injury", "bane", "near")
# The steps of the other side that a line can give dice for by name.
_THEIR_STEPS = ("versus", "resist", "defence", "second", "scatter")
FOES_OWN = "The other side's defence and dice are not yours to give."


def right_to(verb: str) -> Right:
    return RIGHTS.get(verb, "gm")


def gms(word: str) -> Refusal:
    return Refusal(f"`{word}` is for the GM.")


def require_fair(play: Play, given: Given) -> None:
    if given.ruling:
        raise gms(str(given))
    if given != Given() and play.book.settings.seat_dice == "app":
        raise Refusal("At this table Hashmark rolls the dice, so leave them out.")


def _fields(meant: Any) -> Iterator[tuple[str, Any]]:
    for name, value in meant.items() if isinstance(meant, dict) else ():
        yield name, value
        for inner in value if isinstance(value, list) else [value]:
            yield from _fields(inner)


def _require_no_ruling(who: str, command: Command) -> None:
    for name, value in _fields(written(command)):
        # `dr 0` is a ruling, though it is no more true than an unset flag.
        unset = value is False or value == []
        words = value if name == "options" else [] if unset else [name]
        if ruling := next((word for word in words if word in _RULINGS), ""):
            raise gms(ruling)
        chosen = name == "guard" and any(value.values())
        if chosen or (isinstance(value, dict) and _alters_anothers_roll(who, value)):
            raise Refusal(FOES_OWN)


def _alters_anothers_roll(who: str, attempt: dict[str, Any]) -> bool:
    return attempt.get("who", who) != who and bool(attempt.get("modifiers") or attempt.get("base"))


def others_named(who: str, command: Command | None, play: Play) -> set[str]:
    named = {one for event in play.events for one in event.people}
    return (named | set(command.people if command else ())) - {who, ""}


def require_right(who: str, verb: str, line: str, command: Command | None, play: Play) -> None:
    """`play` has just read the line, as `command` or as the events that it has logged."""
    right, others = right_to(verb), others_named(who, command, play)
    if right == "gm":
        raise gms(verb)
    if play.force or play.secretive:
        raise gms("force" if play.force else "secret")
    meant = written(command) if command else {}
    actor = meant.get("actor") or meant.get("who") or meant.get("attempt", {}).get("who") or who
    if actor not in (who, [who]) or (others and right in ("nobody", "own")):
        raise only_own(play, who)
    belongings.require_own(who, verb, line, play)
    if verb == "clear":
        belongings.require_own_spell(who, play)
    if command:
        _require_no_ruling(who, command)
        if word := ruling_in(play.state, command):
            raise gms(word)
    for given in (*play.places, *play.named.values()):
        require_fair(play, given)
    theirs = [given for step, given in play.named.items() if step.startswith(_THEIR_STEPS)]
    if right == "foe" and others:
        # After the roll and the foe's answer to it come the damage, and then the foe's checks.
        theirs += [*play.places[1:2], *play.places[3:]]
    if any(given != Given() for given in theirs):
        raise Refusal(f"{FOES_OWN} `=?` holds their place.")


def only_own(play: Play, who: str) -> Refusal:
    return Refusal(f"This seat acts for {play.name(who)} alone.")
