"""Running the app in a real terminal, which may vanish at any moment."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from msgspec.structs import replace

from saves.campaign import Campaign
from saves.private import Private
from tui.app import keyboard
from tui.settings import Looks

if TYPE_CHECKING:
    from saves.seat import Seat
    from tui.app.hashmark import Hashmark
    from tui.app.pages.catching_up import CatchingUpPage
    from tui.app.pages.page import Page
    from tui.app.routes import Mode

# Seconds between looks at the terminal, and for a tidy exit before the process is simply ended.
_LOOK, _GRACE = 0.5, 1.5
_SEAT_NICENESS = 10


async def _run(app: "Hashmark", mouse: bool) -> None:
    import asyncio

    loop = asyncio.get_running_loop()

    def stop() -> None:
        # This runs between commands, so nothing is half written. With its terminal gone,
        # Textual can wait for ever on its own output.
        timer = threading.Timer(_GRACE, os._exit, [1])
        timer.daemon = True
        timer.start()
        app.exit()

    def look() -> None:
        if os.isatty(0):
            loop.call_later(_LOOK, look)
        else:
            stop()

    for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop)
    look()
    await app.run_async(mouse=mouse)


def _leave_unloaded() -> None:
    """Textual would load its command palette, which is off, and asyncio would load OpenSSL."""
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    unused = ModuleType("textual.command")
    names = "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider"
    vars(unused).update(dict.fromkeys(names.split(), object))
    sys.modules.setdefault(unused.__name__, unused)


def _start(looks: Looks, campaign: Campaign | None, first: Callable[[], "Page"], mode: str) -> int:
    # Textual reads this on import. At its usual 60, each answer waits up to 17 ms for a frame.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # Under the kitty protocol, Ctrl and a key of a Cyrillic layout arrives as some other key.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    _leave_unloaded()
    import asyncio

    from tui.app.hashmark import Hashmark

    keyboard.install()
    app = Hashmark(first, campaign, looks)
    app.discreet, app.at_a_seat = mode in ("watch", "seat"), mode == "seat"
    # Importing left no garbage. From here on it is collected little and often, so no key waits.
    gc.freeze()
    gc.set_threshold(700)
    asyncio.run(_run(app, looks.mouse))
    return app.return_code or 0


def launch(
    looks: Looks,
    folder: Path,
    campaign: Campaign | None,
    mode: "Mode" = "table",
    at: tuple[int, int | None] | None = None,
) -> None:
    def first() -> "Page":
        from tui.app.routes import first_page

        return first_page(folder, campaign, mode, at)

    sys.exit(_start(looks, campaign, first, mode))


def launch_ahead(looks: Looks, folder: Path) -> None:
    """Paint first, and open the campaign behind that."""
    pages: list[CatchingUpPage] = []

    def first() -> "Page":
        from tui.app.pages.catching_up import CatchingUpPage

        pages.append(CatchingUpPage(folder))
        return pages[0]

    light = looks.light or bool(Private.state(folder).load("light", bool))
    status = _start(replace(looks, light=light), None, first, "table")
    if pages and pages[0].failure:
        raise pages[0].failure
    sys.exit(status)


def launch_seat(looks: Looks, campaign: Campaign, seat: "Seat") -> None:
    def first() -> "Page":
        from tui.app.pages.seat import SeatPage

        return SeatPage(seat)

    # When every seat redraws at once, the GM's window goes first.
    os.nice(_SEAT_NICENESS)
    sys.exit(_start(looks, campaign, first, "seat"))
