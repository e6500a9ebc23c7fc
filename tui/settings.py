"""What the command line tells the app."""

from msgspec import Struct

POLL_SECONDS = 0.1
UNAVAILABLE = "The campaign's files need the GM's attention; `hashmark check` will say why."


class Looks(Struct, frozen=True):
    ascii: bool = False
    mouse: bool = True
    light: bool = False
