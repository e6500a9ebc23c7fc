"""Every kind of event that a session file may hold."""

from rules.log.event import (
    Attacked,
    Awarded,
    Bought,
    Changed,
    Committed,
    ConditionChanged,
    Contested,
    DayBegan,
    Discarded,
    Ended,
    FightBegan,
    FightEnded,
    Fixed,
    HashesChanged,
    HoldChanged,
    Joined,
    Kept,
    Marked,
    ModifierSet,
    Noted,
    PoolChanged,
    PostureChanged,
    PresenceChanged,
    Remarked,
    Rolled,
    Ruled,
    SetupRead,
    SheetRead,
    ShockPassed,
    SkillsRead,
    Spawned,
    Started,
    Thrown,
    Titled,
    TurnBegan,
    Undone,
    Wounded,
)

AnyEvent = (
    SetupRead | SheetRead | SkillsRead | Started | Titled | Ended | DayBegan | Noted | Remarked
    | Rolled | Thrown | Ruled | Discarded | Contested | PoolChanged | Wounded | ShockPassed
    | ConditionChanged | PostureChanged | ModifierSet | HoldChanged | Spawned | Kept
    | PresenceChanged | FightBegan | FightEnded | Joined | TurnBegan | Attacked | Committed
    | Awarded | HashesChanged | Bought | Changed | Marked | Undone | Fixed
)  # fmt: skip
