"""Dependencies between the folders, and between files, point one way."""

import functools
import graphlib
import re
import subprocess
from pathlib import Path

from support.paths import BUILD, SOURCE

# A module may include only those to its right.
LAYERS = ("main cli tui bisect run subrun measure planner format report analysis store observe guest boot registry trial builder process "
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


def library_objects() -> dict[str, Path]:
    sources = {str(path.relative_to(SOURCE)): BUILD / path.relative_to(SOURCE).with_suffix(".o") for path in FILES if path.suffix == ".c"}
    return {name: path for name, path in sources.items() if not name.startswith("src/helpers/")}


@functools.lru_cache
def calls() -> dict[str, set[str]]:
    """For each source file, the others whose symbols it uses. A dispatch table shows here, and in no include."""
    objects = library_objects()
    names = {str(path): name for name, path in objects.items()}
    listing = subprocess.run(["nm", "-A", "-P", "-g", *names], check=True, capture_output=True, text=True).stdout
    symbols = [(names[path], *rest.split()[:2]) for path, rest in (line.split(": ", 1) for line in listing.splitlines())]
    homes = {symbol: name for name, symbol, kind in symbols if kind in "TDRB" and not symbol.startswith("__")}
    used: dict[str, set[str]] = {name: set() for name in objects}
    for name, symbol, kind in symbols:
        if kind == "U" and symbol in homes:
            used[name].add(homes[symbol])
    return used


def circle_in(graph: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def test_calls_point_one_way() -> None:
    assert any(calls().values())
    upward = [f"{user} calls {used}" for user in calls() for used in calls()[user]
              if LAYERS.index(module_of(SOURCE / used)) < LAYERS.index(module_of(SOURCE / user))]
    assert upward == []


def test_no_files_call_each_other_in_a_circle() -> None:
    assert circle_in({"a": {"b"}, "b": {"a"}})
    assert circle_in(calls()) == []


def test_no_headers_include_each_other_in_a_circle() -> None:
    graph: dict[str, set[str]] = {}
    for path, header in dependencies():
        graph.setdefault(str(path), set()).add(str(header))
    assert circle_in(graph) == []


def test_each_file_opens_with_its_job() -> None:
    assert [str(path.relative_to(SOURCE)) for path in FILES if not path.read_text(encoding="utf-8").startswith("/*")] == []


def test_the_architecture_page_lists_the_folders_in_this_order() -> None:
    page = (SOURCE / "docs/architecture.md").read_text(encoding="utf-8")
    table = page[page.index("| Folder in `src` |"):].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE) == LAYERS[1:]
