"""What the command line tells the app."""

from msgspec import Struct

POLL_SECONDS = 0.1
# Progress appears only once a wait is this long, in seconds.
NOTICEABLE = 0.5


class Looks(Struct, frozen=True):
    ascii: bool = False
    mouse: bool = True
    light: bool = False
