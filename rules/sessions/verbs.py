"""Verbs for the night itself."""

from rules.fights.events import Presence
from rules.language import phrases
from rules.language.verbs import verb
from rules.language.words import Words
from rules.play.play import Play
from rules.sessions import sessions
from rules.sessions.events import Noted, Titled


@verb("Sessions", "start [TITLE]", "Open the next session.", text=True)
def start(words: Words, play: Play) -> None:
    sessions.start(play, words.phrase())


@verb("Sessions", "end [except WHO…]", "Close the session and pay each PC, but for those named.")
def end(words: Words, play: Play) -> None:
    left_out = []
    if words.keyword("except"):
        left_out = [phrases.person(words, play.state), *phrases.people(words, play.state)]
    words.end()
    sessions.end(play, left_out)


@verb("Sessions", "title TEXT", "Rename the session.", text=True)
def title(words: Words, play: Play) -> None:
    play.log(Titled(words.phrase() or words.missing("a title")))


@verb("Sessions", "note|gmnote TEXT", "Write a line in the log; `gmnote` is secret.", text=True)
def note(words: Words, play: Play) -> None:
    play.log(Noted(words.rest() or words.missing("some text"), secret=words.verb == "gmnote"))


@verb(
    "Sessions",
    "away|back|retire WHO…",
    "Out of party rolls and turn order; in again; or gone for good, and no longer paid.",
)
def presence(words: Words, play: Play) -> None:
    change: dict[str, Presence] = {"away": "away", "back": "in", "retire": "retired"}
    # `back ogre` brings in the sheet itself, whoever has been spawned from it.
    read = phrases.person if words.verb == "away" else phrases.anyone
    for who in phrases.people(words, play.state, read) or [read(words, play.state)]:
        sessions.change_presence(play, who, change[words.verb])
