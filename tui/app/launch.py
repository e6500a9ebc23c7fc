"""Running the app in a real terminal, which may vanish at any moment."""

import asyncio
import gc
import os
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from saves.campaign import Campaign
from tui.app import keyboard
from tui.settings import Looks

if TYPE_CHECKING:
    from tui.app.hashmark import Hashmark
    from tui.app.routes import Mode

# Seconds between looks at the terminal, and for a tidy exit before the process is simply ended.
_LOOK, _GRACE = 0.5, 1.5


async def _run(app: "Hashmark", mouse: bool) -> None:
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


def launch(
    looks: Looks,
    folder: Path,
    campaign: Campaign | None,
    mode: "Mode" = "table",
    at: tuple[int, int | None] | None = None,
) -> None:
    # Textual reads this on import. At its usual 60, each answer waits up to 17 ms for a frame.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # Importing leaves no garbage, and looking for some slows the first paint.
    gc.disable()
    from tui.app.hashmark import Hashmark
    from tui.app.routes import first_page

    keyboard.install()
    app = Hashmark(lambda: first_page(folder, campaign, mode, at), campaign, looks)
    app.discreet = mode == "watch"
    gc.freeze()
    gc.enable()
    asyncio.run(_run(app, looks.mouse))
    sys.exit(app.return_code or 0)
