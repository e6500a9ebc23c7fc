"""The game's dates and hours, counted from the setting `starts`."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from rules.errors import Refusal
from rules.units import DAY, HOUR, MINUTE

# When a game day begins, and the hour of a campaign that names none.
MORNING = 8 * HOUR
_HOUR = re.compile(r"(\d{1,2})(?::(\d\d)(?::(\d\d))?)? ?(am|pm)?", re.ASCII)
_DATE = re.compile(r"(\d{1,4})[-/](\d{1,2})[-/](\d{1,2})(?:(?:t|,? +)(.+))?", re.ASCII)
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)?(z|[-+]\d\d:\d\d)?$", re.ASCII)
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# The calendar repeats, weekdays and all, every 400 years.
_CYCLE_DAYS = 146_097


class Start(NamedTuple):
    """Without a date, days are numbered from 1. `hour` is in seconds after midnight."""

    date: date | None
    hour: int


def read_hour(text: str) -> int | None:
    """`21:00`, `21:00:30` or `9pm`, in seconds after midnight."""
    found = _HOUR.fullmatch(text.lower())
    if not found or not (found[2] or found[4]):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + (12 if found[4] == "pm" else 0)
    seconds = hour * HOUR + minute * MINUTE + second
    return seconds % DAY if seconds <= DAY and minute < 60 and second < 60 else None


@lru_cache(maxsize=16)
def read_start(text: str) -> Start:
    """A date, an hour, both or neither. A time zone means nothing in the game, and is dropped."""
    typed = _ZONE.sub("", text.strip().lower())
    day, hour = None, typed
    if found := _DATE.fullmatch(typed):
        try:
            day, hour = date(*map(int, found.groups()[:3])), found[4]
        except ValueError:
            raise Refusal(f'"{text}" is not a date: write the year, month and day') from None
    seconds = read_hour(hour) if hour else MORNING
    if seconds is None:
        raise Refusal(f'"{text[:40]}" is not a date and hour, such as 1987-10-16 21:00')
    return Start(day, seconds)


def moment_text(start: Start, clock: int, year: bool = True) -> str:
    """`Fri 16 Oct 1987 21:00`, or `Day 3 08:00:05`."""
    days, seconds = divmod(start.hour + clock, DAY)
    hour = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    hour += f":{seconds % MINUTE:02}" if seconds % MINUTE else ""
    if start.date is None:
        return f"Day {days + 1} {hour}"
    cycles, days = divmod(start.date.toordinal() - 1 + days, _CYCLE_DAYS)
    day = date.min + timedelta(days)
    named = f"{_WEEKDAYS[day.weekday()]} {day.day} {_MONTHS[day.month - 1]}"
    return f"{named} {day.year + 400 * cycles} {hour}" if year else f"{named} {hour}"
