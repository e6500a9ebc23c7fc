"""Verbs by which the GM changes things outright: lasting modifiers, and sheets."""

from rules.errors import Refusal
from rules.health.events import ConditionChanged, PostureChanged
from rules.language import phrases
from rules.language.labels import require_label
from rules.language.lasting import lasting
from rules.language.matching import Name, Names
from rules.language.tail import expect
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.effects import EffectBegan, EffectEnded
from rules.log.event import Event
from rules.log.state import State
from rules.magic import upkeep
from rules.names import key, listed
from rules.play.effects import SCOPES
from rules.play.play import Play
from rules.rolls.reading import at_party
from rules.rulings.granting import read_grant
from rules.rulings.rulings import set_on
from rules.sheet.effect import Kind, effect

CLEARED_BY_ALL: tuple[Kind, ...] = ("modifier", "condition", "shock")
_SCOPES = Names(Name(s, s, (s.replace("ces", "ses"),)) for s in SCOPES)


def _bearers(words: Words, play: Play) -> list[str]:
    """Characters, or the scene, which is the empty id."""
    if words.keyword("scene") or words.at("modifier"):
        return [""]
    return phrases.group(words, play.state)


@verb(
    "Rulings",
    "mod [WHO|scene] ±N LABEL [on actions|attacks|defences|checks|all] [for DURATION]",
    "A modifier that lasts until it is cleared, or `for` so long. It enters rolls made by choice, "
    "unless `on` says otherwise. The same label typed on a roll replaces it.",
)
def mod(words: Words, play: Play) -> None:
    expect(words, ["on"])
    lasts = lasting(words)
    bearers = _bearers(words, play)
    value, start = words.change("the modifier"), words.place
    label = words.label() or words.missing("a label, such as dark")
    require_label(words.tokens[start : words.place], "the label", rolls=False)
    scope = words.name("a kind of roll", _SCOPES).value if words.keyword("on") else "actions"
    words.end()
    if not key(label):
        raise Refusal("A label needs a letter or a digit.")
    for who in bearers:
        play.log(EffectBegan(effect(label, "modifier", {scope: value}), who, lasts, bool(lasts)))


def _endings(state: State, who: str) -> dict[str, Event]:
    """All that could be cleared, by name."""
    character = state.characters.get(who)
    borne = (
        x
        for x in (character.effects if character else state.scene)
        if x.kind not in ("stance", "spell")
    )
    found: dict[str, Event] = {
        x.name: ConditionChanged(who, x.name, on=False)
        if x.kind == "condition"
        else EffectEnded(x.name, x.kind, who)
        for x in borne
    }
    if character and character.posture != "standing":
        found[character.posture] = PostureChanged(who, "standing")
    return found


def _names(state: State, who: str) -> list[str]:
    spells = upkeep.clearable(state, who) if who else []
    return [*_endings(state, who), *(spell.effect.name for spell in spells)]


def _cleared(words: Words, state: State) -> list[str]:
    """Whose: the scene's, if the line begins with one of its labels."""
    on_scene = Names(Name(f"={row.name}", row.name) for row in state.scene)
    if words.keyword("scene"):
        return [""]
    if not at_party(words):
        found = words.fork().name("a character or a label", phrases.characters(state), on_scene)
        if found.value not in state.characters:
            return [""]
    people = phrases.group(words.fork(), state)
    # A label may begin like a name, and then it is the label.
    first = phrases.group(alone := words.fork(), state, before_words=True)
    labelled = alone.knows(Names(Name(name, name) for name in _names(state, first[0])))
    return phrases.group(words, state, before_words=labelled or people == first)


@verb(
    "Rulings",
    "clear WHO|scene [LABEL|CONDITION|SPELL [at WHO]|shock|all]",
    "End a lasting modifier, a condition, a spell or shock. "
    "With no name, all the lasting modifiers.",
)
def clear(words: Words, play: Play) -> None:
    state = play.state
    people = _cleared(words, state)
    endings = {who: _endings(state, who) for who in people}
    names = dict.fromkeys(name for who in people for name in _names(state, who))
    everything = bool(words.keyword("all"))
    if names and not everything and not words.done:
        chosen = words.name("something to clear", Names(Name(n, n) for n in names)).value
        upkeep.clear_spell(words, play, [who for who in people if who], chosen)
        words.end()
        for event in (found[chosen] for found in endings.values() if chosen in found):
            play.log(event)
        return
    modified = any(play[who].modifiers if who else state.scene for who in people)
    if not (names if everything else modified):
        more = f" Name one of {listed(names)}, or `all`." if names else ""
        whose = listed(map(play.name, people), "and") or "The scene"
        raise Refusal(f"{whose} has no modifier to clear.{more}")
    words.end()
    # Each sort is ended whole, so that an undo cannot bring one back from under it.
    for who in people:
        for sort in CLEARED_BY_ALL if everything and who else ("modifier",):
            play.log(EffectEnded("", sort, who))
        if everything and who:
            upkeep.free_of(play, who)
            play.log(PostureChanged(who, "standing"))


@verb(
    "Rulings",
    "set WHO KEY VALUE [points]",
    "Change an attribute, a skill's level (or its `points`), `dr [@LOCATION]`, `encumbrance`, "
    "`sm`, or `trait NAME` at no cost. A trait's value is its level or points. "
    "`weapon NAME [skill SKILL] [damage DAMAGE]` gives or changes a weapon. Any other key of a "
    "sheet's file works too, as in `weapon Rifle recoil 3`, `spell Daze cost 2`, `gear Cloak db 1` "
    "and `notes TEXT`. A key that holds a table takes a row first, as in "
    "`body @tail to_hit -2`. "
    "`name TEXT` renames someone, and `attribute NAME` gives one of their own. `none` takes a "
    "skill, trait or weapon away, and `usual` puts a key back.",
)
def set_outright(words: Words, play: Play) -> None:
    expect(words, ["points", "none"])
    people = (
        phrases.party(play.state) if words.keyword("party") else [phrases.anyone(words, play.state)]
    )
    for who in people:
        set_on(words if who == people[-1] else words.fork(), play, who)


@verb(
    "Rulings",
    "grant WHO trait|skill|spell NAME [LEVEL]",
    "Give something from the library at no cost, whatever its prerequisites.",
    since=2,
)
def grant(words: Words, play: Play) -> None:
    read_grant(words, play)
