"""Where a replay stands, and the ways of moving it. It holds nothing that can write."""

from collections.abc import Iterator

from rules.commands.language import who_is
from rules.errors import Refusal
from rules.log.entries import people
from rules.log.history import Archive
from rules.log.reel import Reel
from rules.names import key, listed
from rules.telling.kinds import KINDS, kinds
from rules.telling.narration import narrate, sentences
from tui.app.scene import Scene


class Player:
    def __init__(self, archive: Archive, session: int) -> None:
        self._archive = archive
        self.frame = 0
        self.filter = ""
        self._kind = self._who = ""
        self._reels: dict[int, tuple[Reel, list[set[str]]]] = {}
        self._load(session)

    def _reel(self, session: int) -> tuple[Reel, list[set[str]]]:
        if session not in self._reels:
            reel = Reel(self._archive, session)
            # The neighbours stay, so that stepping to and fro over a boundary costs nothing.
            self._reels = {n: r for n, r in self._reels.items() if abs(n - session) <= 1}
            self._reels[session] = reel, kinds(reel) if len(reel) else []
        return self._reels[session]

    def _load(self, session: int) -> None:
        if not len(self._reel(session)[0]):
            raise Refusal(f"Session {session} has no entries.")
        self.reel, self.kinds = self._reel(session)

    def scene(self) -> Scene:
        reel, frame = self.reel, self.frame
        scene = Scene(
            reel.state(frame),
            reel.history(frame),
            reel.night(frame),
            upto=reel.places[frame] + 1,
            before=reel.before(frame),
            live=False,
        )
        if self.filter:
            shown = (n for n in range(frame + 1) if self._passes(reel, self.kinds, n))
            scene.only = {reel.places[n] for n in (*shown, frame)}
        return scene

    def _passes(self, reel: Reel, found: list[set[str]], frame: int) -> bool:
        events = reel.entries[reel.places[frame]].events
        named = not self._who or self._who in people(events)
        return named and (not self._kind or self._kind in found[frame])

    def _onward(self, direction: int) -> Iterator[tuple[Reel, int]]:
        """The frames that pass the filter, from here to the end of the campaign either way."""
        here = self.reel.session
        for session in [n for n in self._archive.sessions() if (n - here) * direction >= 0][
            ::direction
        ]:
            reel, found = self._reel(session)
            frames = range(len(reel))[::direction]
            for frame in frames:
                beyond = session != here or (frame - self.frame) * direction > 0
                if beyond and self._passes(reel, found, frame):
                    yield reel, frame

    def _go(self, found: tuple[Reel, int] | None) -> bool:
        if found:
            self._load(found[0].session)
            self.frame = found[1]
        return found is not None

    def step(self, steps: int) -> bool:
        """False at either end of the campaign."""
        last = None
        for count, last in enumerate(self._onward(1 if steps > 0 else -1), 1):  # noqa: B007
            if count == abs(steps):
                break
        return self._go(last)

    def go_to(self, session: int | None, entry: int) -> None:
        reel = self._reel(self.reel.session if session is None else session)[0]
        frame = next((n for n in range(len(reel)) if reel.ref(n).entry == entry), None)
        if not self._go(None if frame is None else (reel, frame)):
            raise Refusal(f"Session {reel.session} has no entry {entry}.")

    def search(self, text: str, direction: int) -> bool:
        def holds(reel: Reel, frame: int) -> bool:
            entry = reel.entries[reel.places[frame]]
            told = " ".join([entry.line, *sentences(narrate(entry.events, reel.before(frame)))])
            return text.casefold() in told.casefold() or bool(key(text) and key(text) in key(told))

        return self._go(next((found for found in self._onward(direction) if holds(*found)), None))

    def narrow(self, text: str) -> None:
        """Filter by a character, a kind, or both. With no words, show everything."""
        words = text.split()
        named = [w for w in words if len(w) > 2 and any(k.startswith(w.lower()) for k in KINDS)]
        kind = next((k for k in KINDS if named and k.startswith(named[0].lower())), "")
        rest = " ".join(word for word in words if word not in named[:1])
        state = self.reel.state(len(self.reel) - 1)
        try:
            who = who_is(rest, state) if rest else ""
        except Refusal as refusal:
            raise Refusal(f"{refusal} The kinds are {listed(KINDS, 'and')}.") from None
        self._kind, self._who = kind, who
        self.filter = " ".join(filter(None, (state.name(who), kind)))
