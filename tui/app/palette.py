"""The style of each role. Colour only ever repeats what a word or a mark has said."""

from rich.style import Style

# role: dark, light, 16 colours, no colour
_ROLES = {
    "plain": ("#d0d0d0", "#262626", "", ""),
    "strong": ("bold #ffffff", "bold #000000", "bold", "bold"),
    "quiet": ("#949494", "#6c6c6c", "", ""),
    "struck": ("strike #808080", "strike #808080", "strike", "strike"),
    "good": ("#87d787", "#005f00", "green", ""),
    "great": ("bold #5fff87", "bold #008700", "bold green", "bold"),
    "bad": ("#ff8787", "#af0000", "red", ""),
    "awful": ("bold #ff5f5f", "bold #d70000", "bold red", "bold"),
    "points": ("#ffd75f", "#875f00", "yellow", ""),
    "note": ("#87d7ff", "#005f87", "cyan", ""),
    "warning": ("#ffaf5f", "#af5f00", "bold yellow", "bold"),
    "border": ("#585858", "#a8a8a8", "", ""),
    "accent": ("bold #5fafff", "bold #005faf", "bold cyan", "bold"),
    "chosen": ("bold #ffffff on #005f87", "bold #000000 on #afd7ff", "reverse", "reverse"),
    "cursor": ("#121212 on #d0d0d0", "#eeeeee on #262626", "reverse", "reverse"),
    "bar": ("#e4e4e4 on #303030", "#262626 on #d0d0d0", "reverse", "reverse"),
    "key": ("bold #87d7ff on #303030", "bold #005faf on #d0d0d0", "bold reverse", "bold reverse"),
    "alarm": ("bold #ffffff on #af0000", "bold #ffffff on #af0000", "white on red", "reverse"),
    "past": ("bold #000000 on #d7af5f", "bold #000000 on #ffd787", "black on yellow", "reverse"),
}
_SCHEMES = ("dark", "light", "ansi", "mono")
BACKGROUNDS = {"dark": "#121212", "light": "#eeeeee"}


def palette(scheme: str) -> dict[str, Style]:
    ground = Style(bgcolor=BACKGROUNDS.get(scheme))
    column = _SCHEMES.index(scheme)
    return {role: ground + Style.parse(styles[column]) for role, styles in _ROLES.items()}
