"""Verbs for the night itself."""

from rules.language import phrases
from rules.language.verbs import spoken, verb
from rules.language.words import Words
from rules.log import event as e
from rules.play.play import Play
from rules.points import awards


@verb("Sessions", "start [TITLE]", "Open the next session.", text=True)
def start(words: Words, play: Play) -> None:
    awards.start(play, words.phrase())


@verb("Sessions", "end [except WHO…]", "Close the session and pay each PC, but for those named.")
def end(words: Words, play: Play) -> None:
    left_out = []
    if words.keyword("except"):
        left_out = [phrases.person(words, play.state), *phrases.people(words, play.state)]
    words.end()
    awards.end(play, left_out)


@verb("Sessions", "title TEXT", "Rename the session.", text=True)
def title(words: Words, play: Play) -> None:
    play.log(e.Titled(words.phrase() or words.missing("a title")))


@verb("Sessions", "note|gmnote TEXT", "Write a line in the log; `gmnote` is secret.", text=True)
def note(words: Words, play: Play) -> None:
    play.log(e.Noted(words.rest() or words.missing("some text"), spoken(words) == "gmnote"))


@verb(
    "Sessions",
    "away|back|retire WHO…",
    "Out of party rolls and turn order; in again; or gone for good, and no longer paid.",
)
def presence(words: Words, play: Play) -> None:
    change: dict[str, e.Presence] = {"away": "away", "back": "in", "retire": "retired"}
    for who in dict.fromkeys(
        [phrases.person(words, play.state), *phrases.people(words, play.state)]
    ):
        awards.change_presence(play, who, change[spoken(words)])


@verb("Sessions", "day", "Begin the next game day, which resets the daily limits on learning.")
def day(words: Words, play: Play) -> None:
    words.end()
    play.log(e.DayBegan())
