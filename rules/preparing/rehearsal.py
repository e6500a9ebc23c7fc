"""What an encounter would do, were it run now."""

from rules.log.state import State
from rules.play.shelf import Shelf
from rules.preparing.events import EncounterBegan
from rules.preparing.script import RunEncounter
from rules.preparing.trial import trial
from rules.sessions.events import Noted
from rules.views.narration import narrate, sentences


def rehearsed(state: State, shelf: Shelf, name: str) -> list[str]:
    """In sentences, less its title and its notes. Raises the Refusal that running it would."""
    play = trial(state, shelf)
    RunEncounter(name).run(play)
    done = (event for event in play.events if not isinstance(event, EncounterBegan | Noted))
    return sentences(narrate(done, state))
