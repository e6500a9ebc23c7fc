"""TOML as people write it: one line for each skill, trait or setting."""

from typing import Any


def inline(name: str, value: object) -> str:
    """`name = value` on one line. tomli-w does the quoting; only the nesting is laid out here."""
    import tomli_w  # readers never need it

    if isinstance(value, dict):
        text = f"{{ {', '.join(inline(*row) for row in value.items())} }}" if value else "{}"
    elif isinstance(value, list | tuple):
        text = f"[{', '.join(inline('_', item).removeprefix('_ = ') for item in value)}]"
    else:
        return tomli_w.dumps({name: value}).strip()
    return f"{inline(name, 0).removesuffix('0')}{text}"


def _rows(table: dict[str, Any]) -> str:
    return "".join(f"{inline(*row)}\n" for row in table.items())


def sheet_text(tables: dict[str, Any]) -> str:
    sections = {name: table for name, table in tables.items() if isinstance(table, dict)}
    text = _rows({n: v for n, v in tables.items() if n not in sections and n != "weapons"})
    text += "".join(f"\n[{name}]\n{_rows(table)}" for name, table in sections.items())
    return text + "".join(f"\n[[weapons]]\n{_rows(row)}" for row in tables.get("weapons", ()))
