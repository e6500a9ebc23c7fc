"""`for DURATION`, which is only words unless a duration follows it."""

from rules.language.amounts import duration, in_figures
from rules.language.words import Words
from rules.units import SECONDS


def lasting(words: Words) -> int:
    """Take it off the line, where it comes last or before a keyword. In seconds, or 0."""
    for place in reversed(range(words.place, len(words.tokens))) if words.current else ():
        ahead = words.fork()
        ahead.place = place
        if not ahead.keyword("for"):
            continue
        in_figures(ahead)
        if ahead.fork().measure(SECONDS) is not None:
            seconds = duration(ahead)
            if ahead.done or ahead.is_keyword(ahead.tokens[ahead.place]):
                left = len(ahead.tokens) - ahead.place
                words.strike(words.tokens[place : len(words.tokens) - left])
                return seconds
    return 0
