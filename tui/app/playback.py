"""Where a replay stands, and the ways of moving it. It holds nothing that can write."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.interpreter import who_is
from rules.log.entries import people
from rules.log.history import Archive
from rules.log.replay import Replay
from rules.names import key, listed
from rules.views.kinds import KINDS, kinds
from rules.views.narration import narrate, sentences
from rules.views.view import View
from tui.app.scene import Scene


class Playback:
    def __init__(self, archive: Archive, session: int) -> None:
        self._archive = archive
        self.frame = 0
        self.filter = ""
        self._kind = self._who = ""
        self._reels: dict[int, tuple[Replay, list[set[str]]]] = {}
        self._load(session)

    def _reel(self, session: int) -> tuple[Replay, list[set[str]]]:
        if session not in self._reels:
            replay = Replay(self._archive, session)
            # The neighbours stay, so that stepping to and fro over a boundary costs nothing.
            self._reels = {n: r for n, r in self._reels.items() if abs(n - session) <= 1}
            self._reels[session] = replay, kinds(replay) if len(replay) else []
        return self._reels[session]

    def _load(self, session: int) -> None:
        if not len(self._reel(session)[0]):
            raise Refusal(f"Session {session} has no entries.")
        self.replay, self.kinds = self._reel(session)

    def scene(self) -> Scene:
        replay, frame = self.replay, self.frame
        view = View(replay.history(frame))
        scene = Scene(
            replay.state(frame),
            view,
            view.session(replay.session),
            upto=replay.places[frame] + 1,
            before=replay.before(frame),
            live=False,
        )
        if self.filter:
            shown = (n for n in range(frame + 1) if self._passes(replay, self.kinds, n))
            scene.only = {replay.places[n] for n in (*shown, frame)}
        return scene

    def _passes(self, replay: Replay, found: list[set[str]], frame: int) -> bool:
        events = replay.entries[replay.places[frame]].events
        named = not self._who or self._who in people(events)
        return named and (not self._kind or self._kind in found[frame])

    def _onward(self, direction: int) -> Iterator[tuple[Replay, int]]:
        """The frames that pass the filter, from here to the end of the campaign either way."""
        here = self.replay.session
        for session in [n for n in self._archive.sessions() if (n - here) * direction >= 0][
            ::direction
        ]:
            replay, found = self._reel(session)
            frames = range(len(replay))[::direction]
            for frame in frames:
                beyond = session != here or (frame - self.frame) * direction > 0
                if beyond and self._passes(replay, found, frame):
                    yield replay, frame

    def _go(self, found: tuple[Replay, int] | None) -> bool:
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
        replay = self._reel(self.replay.session if session is None else session)[0]
        frame = next((n for n in range(len(replay)) if replay.ref(n).entry == entry), None)
        if not self._go(None if frame is None else (replay, frame)):
            raise Refusal(f"Session {replay.session} has no entry {entry}.")

    def search(self, text: str, direction: int) -> bool:
        def holds(replay: Replay, frame: int) -> bool:
            entry = replay.entries[replay.places[frame]]
            told = " ".join([entry.line, *sentences(narrate(entry.events, replay.before(frame)))])
            return text.casefold() in told.casefold() or bool(key(text) and key(text) in key(told))

        return self._go(next((found for found in self._onward(direction) if holds(*found)), None))

    def narrow(self, text: str) -> None:
        """Filter by a character, a kind, or both. With no words, show everything."""
        words = text.split()
        named = [w for w in words if len(w) > 2 and any(k.startswith(w.lower()) for k in KINDS)]
        kind = next((k for k in KINDS if named and k.startswith(named[0].lower())), "")
        rest = " ".join(word for word in words if word not in named[:1])
        state = self.replay.state(len(self.replay) - 1)
        try:
            who = who_is(rest, state) if rest else ""
        except Refusal as refusal:
            raise Refusal(f"{refusal} The kinds are {listed(KINDS, 'and')}.") from None
        self._kind, self._who = kind, who
        self.filter = " ".join(filter(None, (state.name(who), kind)))
