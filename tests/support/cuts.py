"""Finds, in text as it is shown, figures that are cut and names that are cut alike."""

import re

FIGURE = re.compile(r"\d+(?:\.\d+)*(?:e[+-]\d+)?%?")
# What is left of a figure or an interval before a mark of omission, or at the end of a line.
STUMP = re.compile(r"(\d[\d.]*?(?:e[+-]?\d*)?)(?:\.\.(?!\.)|\.?$)")
OPEN_INTERVAL = re.compile(r"\[[+-]?\d[\d.]*(?:,[ \d.+-]*)?(?:\.\.|$)")
# Fields are parted by two spaces, by a leader of dots, or by a bar's axis.
FIELD_GAP = re.compile(r"\s{2,}| \.+ | \|")
OMISSION = re.compile(r"[^\s.]\s?\.\.(?!\.)")


def cut_figures(screen: str, uncut: str, width: int) -> list[str]:
    """The lines that show a part of a figure. `uncut` is the same screen with room for everything."""
    whole = set(FIGURE.findall(uncut))
    lines = screen.splitlines()
    found = []
    for line, below in zip(lines, [*lines[1:], ""]):
        is_full = len(line) >= width - 1
        stumps = [match[1] for match in STUMP.finditer(line) if is_full or match[0].endswith("..")]
        has_stump = any(stump not in whole and any(figure.startswith(stump) for figure in whole) for stump in stumps)
        is_wrapped = line.endswith(",") and re.match(r"[\s>|]*[+-]?[\d.]+\]", below)
        if has_stump or (OPEN_INTERVAL.search(line) and not is_wrapped):
            found.append(line)
    return found


def cut_alike(screen: str) -> list[str]:
    """The lines with two headings that are cut to one text, or whose first field is cut as one above it in its table."""
    found = []
    names_above: dict[int, set[str]] = {}  # by indent
    for line in screen.splitlines():
        text = line.lstrip(" >!*")
        indent = len(line) - len(text) if text else 0
        # A title ends the tables that are indented below it.
        names_above = {deeper: names for deeper, names in names_above.items() if 2 <= deeper <= indent}
        fields = [field.strip() for field in FIELD_GAP.split(text)]
        cut = [field for field in fields if OMISSION.search(field)]
        names = names_above.setdefault(indent, set())
        if len(set(cut)) < len(cut) or fields[0] in names:
            found.append(line)
        if fields[0] in cut:
            names.add(fields[0])
    return found
