"""What release 0.1.0 stored opens with the same samples and costs, and its commands, options and JSON keys still work."""

import json
import shutil

import pytest

from support import paths
from support.runs import events, journal
from support.terminal import Pty
from support.workload_files import own_folder

RELEASED = paths.FIXTURES / "formats" / "1" / "released"
OPTIONS = json.loads((RELEASED / "options.json").read_text())
INTERRUPTED = 5


@pytest.fixture
def released(mitibench):
    """The program, with the released history and workload file as its own."""
    shutil.copytree(RELEASED / "sessions", mitibench.history / "sessions", copy_function=shutil.copyfile)
    (mitibench.history / "sessions").chmod(0o700)
    shutil.copyfile(RELEASED.parent / "workload.json", own_folder(mitibench) / "counter.json")
    return mitibench


def printed(name):
    return json.loads((RELEASED / "printed" / f"{name}.json").read_text())


def changes(old, new, where=""):
    """Where `new` lacks a key of `old`, or has another value. Keys that were added are no change."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [change for key in old for change in changes(old[key], new.get(key, "(no such key)"), f"{where}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [change for index, item in enumerate(old) for change in changes(item, new[index], f"{where}[{index}]")]
    # The last digits of a logarithm depend on the C library.
    expected = pytest.approx(old, rel=1e-9) if isinstance(old, float) else old
    return [] if new == expected else [f"{where}: {old!r} became {new!r}"]


def with_wider_short_plans(old, new):
    """That release gave the one look of a short plan the whole 5%. It now has half, so its interval holds the released one."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [with_wider_short_plans(*pair) for pair in zip(old, new)]
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old
    if old.get("design", "rounds") == "rounds" and old.get("low_pct") is not None and new["low_pct"] < old["low_pct"] and new["high_pct"] > old["high_pct"]:
        return old | {key: new[key] for key in ("low_pct", "high_pct", "text", "verdict") if key in old}
    return {key: with_wider_short_plans(value, new.get(key)) for key, value in old.items()}


def key_paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if isinstance(value, dict):
        return {path for key, item in value.items() for path in {prefix + key, *key_paths(item, f"{prefix}{key}.")}}
    return set()


def samples(report):
    return [entry["samples"] for entry in report["results"][0]["entries"]]


@pytest.mark.parametrize("session", range(1, 11))
def test_a_session_shows_the_same_values(released, session):
    expected = printed(f"show-{session}")
    if session == INTERRUPTED:  # its one workload is unfinished, so no overall cost counts it
        expected["overall"][0].update(cost_pct=None, text="not compared", design=None, results=0)
    for explanation in expected.get("explanations") or []:  # that release stored the kernel's ticks, which are not its share
        explanation["activity"]["kernel_share"] = None
        explanation["largest"] = None  # two rounds confirm no part with half of the 5%
    shown = released.json("show", session)
    shown["warnings"] = [text for text in shown["warnings"] if not text.startswith(("Inconclusive, but", "Roughly"))]  # advice is new
    assert changes(with_wider_short_plans(expected, shown), shown) == []
    assert journal(released, session).read_bytes() == (RELEASED / "sessions" / f"{session}.jsonl").read_bytes()


def test_a_comparison_has_the_same_values(released):
    shown = released.json("compare", 2, 9, "--geomean", "--categories", "--wins")
    assert changes(with_wider_short_plans(printed("compare"), shown), shown) == []


def test_the_history_lists_the_same_values(released):
    def by_number(sessions):
        return {session["id"]: session for session in sessions}

    assert changes(by_number(printed("history")), by_number(released.json("history"))) == []


@pytest.mark.parametrize("command", printed("keys"))
def test_other_commands_keep_their_keys(released, command):
    shutil.copy(paths.SOURCE / "tests/fuzz/seeds/table/rows.md", released.cwd)
    assert set(printed("keys")[command]) - key_paths(released.json(*command.split())) == set()


def test_a_suite_still_knows_the_member_that_it_left_out(released):
    assert released.json("show", "suite")["session"]["left_out"] == ["absent"]


def test_the_interrupted_session_resumes(released):
    # Only the machine that began a session may resume it, so the journal is moved to this one.
    shutil.copy(RELEASED / "job.sh", released.cwd)
    first, rest = journal(released, INTERRUPTED).read_text().split("\n", 1)
    begin = json.loads(first)
    begin["machine"] = released.json("run", "--rounds", 1, "--", "true")["configurations"][0]["machine"]
    begin["plan"]["directory"] = str(released.cwd)
    before = f"{json.dumps(begin)}\n{rest}"
    journal(released, INTERRUPTED).write_text(before)

    report = released.json("resume", INTERRUPTED)
    assert report["session"]["status"] == "complete" and samples(report) == [[100] * 4, [150] * 4]
    assert [event["round"] for event in events(released, "round", INTERRUPTED)] == [1, 2, 3, 4]
    assert journal(released, INTERRUPTED).read_text().startswith(before)
    assert samples(released.json("show", INTERRUPTED)) == samples(report)


def test_the_plan_and_the_workload_file_give_the_same_figures(released):
    plan = RELEASED / "plan.json"
    assert released.json("run", "--plan", plan, "--dry-run") == json.loads(plan.read_text())
    old, new = printed("show-3"), released.json("run", "--plan", plan)
    assert samples(new) == samples(old) == [[10, 10], [15, 15]]
    headings = [{key: value for key, value in result.items() if key not in ("entries", "comparisons")}
                for result in old["results"]]
    assert changes(headings, new["results"]) == []


def test_the_theme_gives_the_same_styles(released):
    terminal = Pty(released, "show", 1, "--theme", RELEASED / "theme.json", env={"TERM": "xterm-256color"})
    assert terminal.wait() == 0
    terminal.settle()
    for styled in (b"[0;1;4;38;5;208;44m store-load", b"[0;36m baseline", b"[0;38;5;33m |", b"[0;7;32m=", b"[0;35m=",
                   b"[0;1;37;41m costs"):
        assert styled in terminal.output


@pytest.mark.parametrize("command", OPTIONS, ids=lambda command: command or "console")
def test_a_command_takes_its_options(mitibench, command):
    # With --help, the options are parsed and nothing is installed, booted or reached.
    values = {"--width": "80", "--fail-above": "5", "--theme": "mono"}
    words = command.split()
    for option, argument in OPTIONS[command].items():
        if option != "--version":
            words += [option, values.get(option, argument.partition("|")[0])] if argument else [option]
    described = mitibench(*words).stdout
    for option, argument in OPTIONS[command].items():
        if argument and argument.islower():
            offered = described.split(f" {option} ")[1].split()[0]
            assert set(argument.split("|")) <= set(offered.split("|"))
    assert mitibench(*command.split(), "--version").stdout.startswith("mitibench ")
    assert "unknown option" in mitibench(*words, "--unheard-of", status=2).stderr
