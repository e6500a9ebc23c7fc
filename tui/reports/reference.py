"""The command reference. F1, `hashmark do --help` and the manual all come from here."""

from collections.abc import Iterator

from rules.interpreter import reference

CONVENTIONS = (
    ("mara guns", "Names ignore case, accents and brackets, and each word may be cut short."),
    (
        "mara hp -3",
        "A name may come before its verb. In a fight, leave it out for whoever's turn it is.",
    ),
    ("party  mara ivo", "The whole party, or several names, wherever that makes sense."),
    ("30s  10min  2h  3 days", "A duration; so is `3 turns`."),
    ("20yd  60ft  18m  1mi", "A distance. A metre counts as a yard. Give it before the modifiers."),
    ("-2 dark", "A modifier, and its label. Quote a label that holds a keyword, a number or dice."),
    ("=11  =3,4,4  =?", "The sum of real dice, their faces, or the app's own roll."),
    ("=pass  =fail  =skip  =!7", "In place of dice: rule on a step, skip it, or give its amount."),
    (
        "mara [S:Stealth-2]",
        "The GURPS Game Aid's brackets: [Per-2 dark], [S:Tracking | Per-5] for the best, "
        "[Sk:Climbing (Based: HT)], [CR: 12 Greed], `hit mara [2d+1 cut]`. [!Per] is secret.",
    ),
    ("force", "As the last word, overrules a limit of the rules, but never a balance."),
)


def topics() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each topic, with the usage and meaning of everything in it."""
    yield "On any line", list(CONVENTIONS)
    for topic, verbs in reference().items():
        yield topic, [(v.usage, v.help + f" Short: `{v.short}`." * bool(v.short)) for v in verbs]
