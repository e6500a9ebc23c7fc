"""The way in to the `hashmark` command."""

import gc
import io
import os
import sys
from contextlib import suppress

__all__ = ["main"]


def main() -> None:
    # At the usual 700, looking for garbage among the imports takes a tenth of a short command.
    gc.set_threshold(200_000)
    from tui.cli.common import complain
    from tui.cli.group import hashmark

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        hashmark(prog_name="hashmark")
    except OSError as error:
        # Files explain their own faults, so this is one of the standard streams.
        with suppress(OSError):
            complain(f"Cannot go on: {error.strerror or error}.")
        # An ordinary exit would try to flush the same stream again.
        os._exit(1)
    finally:
        # Python would spend a sixth of a short command collecting garbage on its way out.
        gc.freeze()
