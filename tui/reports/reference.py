"""The command reference. F1, `hashmark do --help` and the manual all come from here."""

from collections.abc import Iterator

from rules.interpreter import reference

CONVENTIONS = (
    ("mara guns", "Names ignore case, accents and brackets, and each word may be cut short."),
    ("-2 dark", "A modifier, and its label. Quote a label that holds a keyword."),
    ("=11  =3,4,4  =?", "The sum of real dice, their faces, or the app's own roll."),
    ("=pass  =fail  =skip  =!7", "In place of dice: rule on a step, skip it, or give its amount."),
    ("force", "As the last word, overrules a limit of the rules, but never a balance."),
)


def topics() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each topic, with the usage and meaning of everything in it."""
    yield "On any line", list(CONVENTIONS)
    for topic, verbs in reference().items():
        yield topic, [(v.usage, v.help + f" Short: `{v.short}`." * bool(v.short)) for v in verbs]
