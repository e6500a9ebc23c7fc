"""Several attacks in one entry, as when a band of NPCs act together."""

import re

from msgspec.structs import replace

from rules.amounts import counted
from rules.errors import Refusal
from rules.fights import turns
from rules.fights.attack import Attack
from rules.fights.defence import as_able
from rules.language import phrases
from rules.language.words import Words
from rules.log.corrections import Revision
from rules.log.state import State
from rules.names import key, listed
from rules.play.answers import Question
from rules.play.command import Command, carry_out
from rules.play.play import Play
from rules.success import percent
from rules.telling.rows import short_name


class Gang(Command, frozen=True, tag="gang"):
    """`parts` name each attack's steps, and stay as they are if a fix changes who made it."""

    parts: tuple[str, ...]
    attacks: tuple[Attack, ...]

    def run(self, play: Play) -> None:
        # One attack that cannot be made refuses them all, before any dice are thrown.
        odds = [_tried(play, attack) for attack in self.attacks] if play.revisions is None else []
        play.foretell(lambda: f"{counted(len(self.attacks), 'attack')}: {', '.join(odds)}")
        for attack in self.attacks:
            turns.warn_if_acted(play, attack.actor)
        standing = {attack.target for attack in self.attacks if not play[attack.target].down}
        for part, attack in zip(self.parts, self.attacks, strict=False):
            if attack.target in standing and play[attack.target].down:
                play.say(f"{play.name(attack.actor)} holds off: {play.name(attack.target)} is down")
                continue
            turns.act_early(play, attack.actor)
            with play.part_of(part, self.parts):
                replace(attack, guard=as_able(play, attack.target, attack.guard)).run(play)

    def revised(self, step: str, revision: Revision) -> "Gang":
        own, _, whose = step.partition(":")
        attacks = (
            attack.revised(own, revision) if part == whose else attack
            for part, attack in zip(self.parts, self.attacks, strict=False)
        )
        return replace(self, attacks=tuple(attacks))


def _tried(play: Play, attack: Attack) -> str:
    """One attack's odds, as the table stands before any of them."""
    trial = Play(play.state, play.roller, "preview")
    trial.force = play.force
    names = " on ".join(short_name(play.state, who) for who in (attack.actor, attack.target))
    try:
        carry_out(attack, trial)
    except Question as question:
        if question.chance is not None:
            return f"{names} {percent(question.chance)}"
    return names


def read_band(words: Words, state: State, able: bool = True) -> list[str]:
    """One name. `guard` or `guards` is each of the numbered Guards, or each `able` to act."""
    token = words.peek()
    after = words.peek(1)
    numeral = after is not None and after.kind == "word" and words.at_number(1)
    one_of_them = numeral and words.knows(phrases.characters(state))
    typed = key(token.text) if token and token.kind == "word" and not one_of_them else ""
    numbered = [(key(one.name).rpartition("-")[0], one) for one in state.characters.values()]
    band = [
        one
        for stem, one in numbered
        if one.origin == "spawned" and one.presence == "in" and typed and typed in _called(stem)
    ]
    if not band:
        return [phrases.person(words, state)]
    words.take()
    if found := [one.id for one in band if not (able and (one.down or one.stunned))]:
        return found
    raise Refusal(f"Each of {listed((one.name for one in band), 'and')} is down or stunned.")


def _called(stem: str) -> tuple[str, ...]:
    """What the table calls those numbered after `harbour-guard`."""
    names = (stem, stem.rpartition("-")[2], stem.partition("-")[0])
    return tuple(
        form
        for name in names
        for form in (name, f"{name}s", f"{name}es", re.sub("man$", "men", name))
    )
