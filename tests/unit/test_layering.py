"""Dependencies between the modules point one way."""

import re
from pathlib import Path

from support.paths import SOURCE

# A module may include only those to its right.
LAYERS = ("main cli tui run subrun measure planner format report analysis store observe guest boot registry trial builder process "
          "workload host compare model helpers util").split()
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
HEADERS = sorted((SOURCE / "include").rglob("*.h"))
FILES = sorted((SOURCE / "src").rglob("*.[ch]")) + HEADERS


def owners(header: Path) -> list[str]:
    name = str(header.relative_to(SOURCE))
    return [listing.relative_to(SOURCE).parts[1] for listing in SOURCE.glob("src/**/module.am") if name in listing.read_text().split()]


def module_of(path: Path) -> str:
    top, below, *_ = path.relative_to(SOURCE).parts
    modules = [Path(below).stem] if top == "src" else owners(path)
    assert modules, f"no module.am lists {path.name}"
    return modules[0]


def includes(path: Path) -> list[str]:
    return INCLUDE.findall(path.read_text(encoding="utf-8"))


def dependencies() -> list[tuple[Path, Path]]:
    return [
        (path, (folder / name).resolve())
        for path in FILES
        for name in includes(path)
        for folder in (path.parent, SOURCE / "include", SOURCE / "src")
        if (folder / name).is_file()
    ]


def test_each_public_header_is_listed_by_one_module() -> None:
    assert HEADERS
    assert {header.name: owners(header) for header in HEADERS if len(owners(header)) != 1} == {}


def test_includes_point_one_way() -> None:
    assert dependencies()
    upward = [
        f"{path.relative_to(SOURCE)} includes {header.relative_to(SOURCE)}"
        for path, header in dependencies()
        if LAYERS.index(module_of(header)) < LAYERS.index(module_of(path))
    ]
    assert upward == []


def test_only_term_includes_curses() -> None:
    users = {str(path.relative_to(SOURCE)) for path in FILES if any("curses" in name for name in includes(path))}
    assert users <= {"src/tui/term.c"}
