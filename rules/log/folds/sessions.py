"""The campaign and its nights: what the files said, sessions and days."""

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.log import account
from rules.log import event as e
from rules.log.folds.common import (
    Contradiction,
    Folds,
    disengaged,
    everyone,
    one,
    paid,
    steadied,
)
from rules.log.state import Character, State
from rules.sheet.build import Build


def _setup(state: State, event: e.SetupRead) -> State:
    return replace(state, setup=event.setup)


def _skills(state: State, event: e.SkillsRead) -> State:
    return replace(state, skills=state.skills | {skill.id: skill for skill in event.skills})


def _sheet(state: State, event: e.SheetRead) -> State:
    if state.setup is None:
        raise Contradiction("has a sheet before the campaign's setup")
    sheet, old = event.sheet, state.characters.get(event.who)
    pc = sheet.kind == "pc"
    new = Character(event.who, Build(sheet), "in" if pc else "off")
    if old:
        presence = "in" if pc and old.presence == "off" else old.presence
        new = replace(old, build=replace(old.build, joined=sheet), presence=presence, origin="file")
    state = replace(state, characters=state.characters | {event.who: new})
    was = old.build.joined if old else None
    return paid(state, event.who, account.carried(new.account, was, sheet))


def _started(state: State, event: e.Started) -> State:
    """A new night clears the stage."""
    if event.session == state.session:
        # An undone `start` has come back, and the session was opened again in the meantime.
        if event.entry:
            raise Contradiction(f"starts session {event.session} a second time")
        return state
    leaving, characters = state.leaving, {}
    for who, character in state.characters.items():
        character = character if state.fight else disengaged(character)
        if character.pc:
            characters[who] = replace(character, account=replace(character.account, disad=ZERO))
        elif who not in leaving:
            characters[who] = character
        elif character.origin != "spawned":
            off = character.presence == "in"
            characters[who] = replace(character, presence="off") if off else character
    return replace(
        state, session=event.session, title=event.title, open=True, characters=characters
    )


def _titled(state: State, event: e.Titled) -> State:
    return replace(state, title=event.title)


def _ended(state: State, event: e.Ended) -> State:
    if not state.open:
        raise Contradiction("ends a session that is not open")
    for who in event.paid:
        character = one(state, who)
        marks = {mark: n for mark, n in character.marks.items() if not mark.startswith("award:")}
        state = paid(state, who, account.awarded(character.account, event.points), marks=marks)
    state = replace(state, open=False)
    return state if state.fight else everyone(state, steadied)


def _day(state: State, event: e.DayBegan) -> State:
    def rested(character: Character) -> Character:
        marks = {mark: n for mark, n in character.marks.items() if not mark.startswith("day:")}
        return replace(character, marks=marks)

    return replace(everyone(state, rested), day=state.day + 1)


FOLDS: Folds = {
    e.SetupRead: _setup,
    e.SkillsRead: _skills,
    e.SheetRead: _sheet,
    e.Started: _started,
    e.Titled: _titled,
    e.Ended: _ended,
    e.DayBegan: _day,
}
