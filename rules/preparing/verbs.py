"""Verbs for encounters and random tables."""

import re

from rules.errors import Refusal
from rules.fights.events import PresenceChanged
from rules.fights.turns import join
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.rolled import Remarked
from rules.names import key, listed, tidy
from rules.play.command import Command
from rules.play.play import Play
from rules.play.shelf import Prepared
from rules.preparing.events import EncounterSaved, Entered
from rules.preparing.script import RunEncounter
from rules.preparing.stage import staged
from rules.preparing.tables import RollTable

TOPIC = "Preparing"
_LONGEST_NAME = 60


def _named(words: Words, play: Play, kind: Prepared, what: str) -> str:
    """It is picked from the folder's own list, so nothing typed can lead outside it."""
    if not (names := play.shelf.names(kind)):
        raise Refusal(f"There are no {kind} yet. Each is a file such as {kind}/NAME.toml.")
    if words.at("word", "quoted") and re.search(r"[/\\]", words.tokens[words.place].text):
        raise Refusal(f"Give the name alone, with no folder: it is looked for in {kind}/.")
    return words.name(what, Names(Name(name, name, (f"{name}.toml",)) for name in names)).value


def _save(words: Words, play: Play) -> None:
    typed = tidy(words.phrase()).removesuffix(".toml") or words.missing("a name for it")
    # Accents are dropped and other words are kept, so the name is safe on any file system.
    name = "-".join(re.findall(r"[^\W_]+", key(typed)))
    if re.search(r"[/\\]", typed):
        raise Refusal("Give the name alone, with no folder: it is saved in encounters/.")
    if not 0 < len(name) <= _LONGEST_NAME or name == "save":
        raise Refusal(f'A name takes from 1 to {_LONGEST_NAME} letters or digits, but not "save".')
    if name in play.shelf.names("encounters"):
        raise Refusal(f"There is an encounter called {name} already. Choose another name.")
    encounter, missed = staged(play, name, typed[: _LONGEST_NAME * 2])
    play.log(EncounterSaved(encounter))
    if missed:
        play.log(Remarked(f"No line can restore {listed(missed, 'or')}", private=True))
    if play.manner == "preview":
        without = f", without {listed(missed, 'or')}" if missed else ""
        play.forecast = f"Save encounters/{name}.toml{without}: {'; '.join(encounter.lines)}"


@verb(
    TOPIC,
    "encounter NAME | encounter save NAME",
    "Run the lines of encounters/NAME.toml as one entry, whole or not at all; or write the NPCs "
    "in play, their state, the scene and the holds to a new one.",
    since=2,
)
def encounter(words: Words, play: Play) -> Command | None:
    names = words.fork()
    if words.keyword("save"):
        _save(words, play)
        return None
    name = _named(names, play, "encounters", "an encounter")
    names.end()
    return RunEncounter(name)


@verb(
    TOPIC,
    "table NAME [±N] [secret] [=DICE]…",
    "Roll on tables/NAME.toml. A total past either end takes that end. Further dice are for those "
    "in the result. A failed fright check rolls on the table called fright.",
    since=2,
)
def table(words: Words, play: Play) -> Command:
    expect(words, ["secret"])
    name = _named(words, play, "tables", "a table")
    tail = read_tail(words, play.state, "", ["secret"])
    words.end()
    play.supply(tail.dice)
    return RollTable(name, tuple(tail.modifiers), "secret" in tail.flags)


@verb(
    TOPIC,
    "enter WHO… [unseen]",
    "Bring NPCs on afresh: unhurt, standing, with no conditions, modifiers or holds. "
    "The players are not shown one who is `unseen`.",
    since=2,
)
def enter(words: Words, play: Play) -> None:
    expect(words, ["unseen"])
    people = [phrases.anyone(words, play.state)]
    while words.at_name():
        people.append(phrases.anyone(words, play.state))
    unseen = bool(words.keyword("unseen"))
    words.end()
    for who in dict.fromkeys(people):
        if play[who].pc:
            raise Refusal(f"{play.name(who)} is a PC. `back` brings one in as they are.")
        if play[who].presence == "retired":
            play.limit(f"{play.name(who)} has retired for good")
        play.log(Entered(who))
        if not unseen:
            if not play[who].seen:
                play.log(PresenceChanged(who, "in"))
            join(play, who)
