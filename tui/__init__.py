"""Everything a person sees: the `hashmark` command, its reports, and the app."""

__all__: list[str] = []
