"""The stated limits, each far above real use. The manual lists them."""

from typing import Annotated

from msgspec import Meta

LINE_LENGTH = 2_000
NAME_LENGTH = 200
DICE = 1_000
SIDES = 1_000
NUMBER = 100_000
MONEY = 10**12
YEARS = 1_000
SPAWN = 50
SHOTS = 1_000
CONTEST_ROUNDS = 100
TABLE_ROWS = 1_000
# The further rolls that one result of a random table may call for.
TABLE_THROWS = 100
# The lines that one entry may run, and how deep encounters or tables may name one another.
ENCOUNTER_LINES = 1_000
NESTING = 20
ENCOUNTER_NOTES = 20_000
# The timers that may wait at once, and how often one may repeat.
TIMERS = 100
REPEATS = 1_000
# The times that one passage of time may stop for a roll or a timer's command.
STOPS = 2_000
# What one seat may do: the length of a line, its entries in a minute and in a session, and the
# commands that it may have waiting on others.
SEAT_LINE = 500
SEAT_MINUTE = 60
SEAT_SESSION = 1_000
SEAT_WAITING = 3
# The rolls that one PC may have been asked for at once.
CALLS = 20

Number = Annotated[int, Meta(ge=-NUMBER, le=NUMBER)]
Count = Annotated[int, Meta(ge=0, le=NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=NUMBER)]
# What dice and multipliers can make of numbers within the limits.
Total = Annotated[int, Meta(ge=-(10**15), le=10**15)]
Seconds = Annotated[int, Meta(ge=0, le=YEARS * 366 * 86400)]
