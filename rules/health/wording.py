"""Wounds, pools, conditions and posture."""

from msgspec.structs import replace

from rules.amounts import counted
from rules.health.armour import is_dr
from rules.health.events import (
    Caught,
    ConditionChanged,
    Exploded,
    PoolChanged,
    PostureChanged,
    Scattered,
    Wounded,
    WoundSeen,
)
from rules.health.pools import REST
from rules.play import status
from rules.tables import MALFUNCTIONS
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row, Tone


def _left(narrator: Narrator, who: str, pool: str) -> str:
    """What is left of a pool, and what that has just brought on."""
    if not narrator.folding:
        return ""
    # Worn armour has no maximum here, and its reason says what is left.
    if is_dr(pool) and pool not in narrator.state.profile(who).pools:
        return ""
    left, most = status.pool(narrator.state, who, pool)
    already = status.halvings(narrator.before, who)
    fresh = (word for word in status.halvings(narrator.state, who) if word not in already)
    return ", ".join([f"{pool} {left}/{most}", *fresh])


@tells(Wounded)
def _wounded(narrator: Narrator, wound: Wounded) -> None:
    who = wound.who
    marks = ["major wound" if wound.major else "", f"shock {-wound.shock}" if wound.shock else ""]
    injury = f"{wound.injury} injury"
    note = ", ".join(filter(None, (_left(narrator, who, "HP"), *marks)))
    working = f"{wound.part}: {wound.working}" if wound.working else wound.part
    sentence = f"{narrator.name(who)}, {working}: {injury}{f'; {note}' if note else ''}."
    tone: Tone = "bad" if wound.injury else "plain"
    row = Row(f"{narrator.short(who)} {working}", sentence, " ", injury, note, tone)
    where = "" if wound.part == "torso" else f" to the {wound.part}"
    narrator.rows.append(
        replace(row, part="wound", subject=narrator.short(who), brief=where, injury=wound.injury)
    )


@tells(WoundSeen)
def _wound_seen(narrator: Narrator, wound: WoundSeen) -> None:
    narrator.state_of(wound.who, f"is {'wounded' if wound.hurt else 'not hurt'}")
    narrator.rows[-1] = replace(narrator.rows[-1], part="wound")


@tells(PoolChanged)
def _pool(narrator: Narrator, change: PoolChanged) -> None:
    """What the pool gained, which at its maximum is less than it was given."""
    who, amount = change.who, change.amount
    if narrator.folding and amount > 0:
        amount = min(amount, narrator.before.characters[who].lost.get(change.pool, 0))
    if amount or change.reason != REST:
        reason = f" ({change.reason})" if change.reason else ""
        secret = " (secret)" if change.secret else ""
        narrator.add(
            f" {amount:+} {change.pool}{reason}{secret}", who, _left(narrator, who, change.pool)
        )


@tells(ConditionChanged)
def _condition(narrator: Narrator, event: ConditionChanged) -> None:
    had = narrator.before.characters.get(event.who)
    if narrator.folding and had and event.on and event.condition in had.conditions:
        return
    if event.condition.startswith("crippled "):
        part = event.condition.removeprefix("crippled ")
        narrator.add(f"'s {part} is {'' if event.on else 'no longer '}crippled", event.who)
    elif (words := event.condition.rpartition(" "))[0] and words[2] in MALFUNCTIONS:
        now = f"has {words[2]}" if words[2] == "misfired" else f"is {words[2]}"
        narrator.add(f"'s {words[0]} {now if event.on else 'works again'}", event.who)
    else:
        narrator.state_of(event.who, f"is {'' if event.on else 'no longer '}{event.condition}")


@tells(PostureChanged)
def _posture(narrator: Narrator, event: PostureChanged) -> None:
    had = narrator.before.characters.get(event.who)
    if not (narrator.rows and narrator.folding and had and had.posture == event.posture):
        narrator.state_of(event.who, f"is {event.posture}")


@tells(Exploded)
def _exploded(narrator: Narrator, blast: Exploded) -> None:
    """It takes over the line of its dice, which would otherwise give way to the first wound."""
    what = f"Blast {blast.damage}" if blast.damage else "An explosion"
    last = narrator.rows[-1] if narrator.rows else None
    if last and last.dice and last.what == f"damage {blast.damage}":
        sentence = last.sentence.replace("Damage", "Blast", 1)
        narrator.rows[-1] = replace(last, what=what, sentence=sentence, part="", tone="note")
    else:
        narrator.add(what, note="" if blast.caught else "no one is in reach", tone="note")


@tells(Caught)
def _caught(narrator: Narrator, caught: Caught) -> None:
    where = f"{caught.yards} yd off" if caught.yards else "at the centre"
    if not caught.reached:
        narrator.state_of(caught.who, f"is untouched, {where}")
    elif caught.fragments:
        narrator.state_of(caught.who, f"is {where}, hit by {counted(caught.fragments, 'fragment')}")
    else:
        narrator.state_of(caught.who, f"is {where}")


@tells(Scattered)
def _scattered(narrator: Narrator, event: Scattered) -> None:
    narrator.retell("scatter 1d", f"It lands {event.landing}")
