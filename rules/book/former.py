"""A campaign's rules as format 1 played them, for saying what a correction has changed."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.book.rulebook import Recent, Rulebook

_BOOKS = Recent[dict[tuple[str, ...], Rulebook]](16)


def corrected(book: Rulebook) -> list[str]:
    """The skill system's settings that have changed since format 1, and are in force."""
    then = book.ruleset.format_1.get("options", {})
    now, usual = book.settings.options, book.ruleset.settings.options
    return [name for name, value in then.items() if value not in (now[name], usual[name])]


def as_format_1(book: Rulebook, but: Collection[str] = ()) -> Rulebook:
    """With every correction taken back, but for those named."""
    undone, books = tuple(n for n in corrected(book) if n not in but), _BOOKS.get((book,), dict)
    if undone and undone not in books:
        then = {name: book.ruleset.format_1["options"][name] for name in undone}
        settings = replace(book.settings, options=book.settings.options | then)
        books[undone] = Rulebook(replace(book.setup, settings=settings))
    return books.get(undone, book)
