"""Keys in, screens out. To accept a changed look: MITIBENCH_ACCEPT_SCREENS=1 make check, then read the diff."""

import json
import os
from pathlib import Path

import pytest

from support import journals

EXPECTED = Path(__file__).parent / "expected"


@pytest.mark.parametrize("name, steps", {
    "setup": ["Tab"],
    "setup-narrow": ["size:60x16"],
    "run": ["live:4"],
    "history": ["3", "End", "Space", "Up", "Space"],
    "compare": ["3", "End", "Space", "Up", "Space", "F5"],
    "compare-bars": ["3", "Down", "Down", "Down", "c", "v"],
}.items())
def test_whole_screen(play, name, steps):
    if os.environ.get("MITIBENCH_ACCEPT_SCREENS"):
        (EXPECTED / f"{name}.txt").write_text(play(*steps), encoding="utf-8")
    assert play(*steps) == (EXPECTED / f"{name}.txt").read_text(encoding="utf-8")


def write_fleet(history):
    """Session 5 is in mid-run: one host is odd, one failed, one is lost, one is at work and one waits."""
    figures = {"syscall": (212, 231), "store-load": (0.66, 2.4), "alu": (1.25, 1.25)}
    hosts = {f"web{number}": ("Xeon E5-2650 v4", figures) for number in range(1, 4)}
    hosts["web4"] = ("Xeon E5-2650 v4", {**figures, "syscall": (212, 300)})
    hosts.update({f"db{number}": ("EPYC 7302", figures) for number in range(1, 5)})
    path = journals.write_fleet(history, 5, hosts)
    stream = [json.loads(line) for line in path.read_text().splitlines()]
    kept = [stream[0]]
    for index, (count, state, cause) in enumerate([(None, "done", None)] * 4 + [
            (50, "running", None), (45, "lost", "the link ended"), (0, "failed", "it lacks mitibench"), (0, "waiting", None)]):
        kept += [event for event in stream if event.get("part") == [index]][:count]
        kept.append({"event": "part", "number": index, "state": state, "cause": cause})
    path.write_text("".join(json.dumps(event) + "\n" for event in kept))


@pytest.mark.parametrize("name, steps", {"run-hosts": ["live:5"], "compare-hosts": ["4"]}.items())
def test_a_fleet(play, mitibench, name, steps):
    write_fleet(mitibench.history)
    test_whole_screen(play, name, steps)
    assert play(*steps, "sweep") == play(*steps)


@pytest.mark.parametrize("name, steps", {"compare-curves": ["4"]}.items())
def test_twins(play, mitibench, name, steps):
    arms = [{**journals.configuration("ssbd", side, f",jobs={jobs}"), "parameters": {"jobs": str(jobs)}} for jobs in (1, 4, 16) for side in ("off", "on")]
    path = journals.write_session(mitibench.history, 5, "by jobs", {"syscall": (200, 280, 150, 180, 100, 105)})
    begin, *rest = path.read_text().splitlines()
    path.write_text("\n".join([json.dumps({**json.loads(begin), "configurations": arms, "comparisons": 3}), *rest, ""]))
    test_whole_screen(play, name, steps)
    assert play(*steps, "sweep") == play(*steps)


def test_a_round_is_shown_without_a_limit_until_that_is_fixed(play, mitibench):
    journals.write_session(mitibench.history, 5, "early", {"syscall": (212, 231), "alu": (1.25, 1.25)}, finished=0)
    assert " round 1\n" in play("live:5")


@pytest.mark.parametrize("steps, shown", [
    (["Space"], "run ctx-switch store-load indirect-call alu --each"),
    (["a"], "No workload is ticked"),
    (["a", "/", "type:^Kernel entry", "Enter", "a"], "$ mitibench run syscall syscall-heavy signal epoll --each"),
    (["s", "to:micro", "Enter"], "$ mitibench run micro --each"),
    (["Tab", "a", "to:ssbd", "Space"], "run quick --set ssbd=off"),
    (["Tab", "a", "to:ssbd", "Space", "Space", "Space"], "run quick --vary ssbd\n"),
    (["o", "to:several toggles", "Enter", "Esc"], "--vary ssbd+indirect-branch+seccomp+user-retpoline"),
    (["o", "to:several toggles", "Enter", "Enter", "Esc"], "5 workloads x 16 configurations"),
    (["+", "+"], "in 15 shuffled rounds"),
    (["+", "-", "-"], "until each is clear"),
    (["c", "type:gzip -k big", "Enter"], "run -c 'gzip -k big' --each ssbd,indirect-branch,seccomp\n"),
    (["c", "type:yes | head", "Enter", "Home"], "Runs through sh -c."),
    (["c", "type:ab", "Left", "Backspace", "type:x", "End", "type:y", "Enter"], "-c xby "),
    (["/", "type:^fut", "Enter"], "Filter: ^fut"),
    (["/", "type:(", "Enter"], "is not valid PCRE2"),
    (["click:25,0"], "[2 Run]"),
    (["click:5,7", "click:5,7"], "[x] syscall-heavy"),
    (["click:50,5", "click:50,5"], "--each indirect-branch,seccomp,user-retpoline"),
    (["click:3,23"], "Help"),
    (["wheel"], "> [ ] epoll"),
    (["Tab", "to:+", "Space", "to:pti", "Space"], "Press S to set it up"),
    (["2"], "No runs yet. Press 1 to choose workloads, then r."),
    (["size:59x20"], "Needs 60x16; this is 59x20"),
    (["live:4", "q"], "Stop the run and quit?"),
    (["live:4", "1", "r"], "A run is in progress"),
    (["live:4", "3"], "running 40%"),
    (["live:4", "Enter"], "Each round's cost, in time order: ssbd=on against ssbd=off"),
    (["live:4", "Enter", "PgDn"], "user ms"),
    (["3", "s"], "oldest first"),
    (["3", "L", "Ctrl-U", "type:日本語 é", "Enter"], "Session 4: 日本語 é"),
    (["3", "d"], "Delete session 4 and all its trials? (y/n)"),
    (["3", "d", "n"], "4 sessions, 2 boots"),
    (["3", "d", "y"], "3 sessions, 2 boots"),
    (["3", "Enter"], "root=/dev/sda2 ro quiet"),
    (["3", "Down", "Down", "Down", "Down", "Space", "Down", "Space", "c"], "B ssbd=on (session 3)"),
    (["3", "End", "Space", "Up", "Space", "c", "x"], "A stock (baseline"),
    (["3", "End", "Space", "Up", "Space", "c", "s", "s"], "> alu"),
    (["3", "End", "Space", "Up", "Space", "c", "v", "v"], "Differs: pti off -> on"),
    (["4"], "session 4"),
    (["4", "o", "to:graph", "Enter", "Enter", "Esc"], "#########"),
    (["4", "o", "to:geomean", "Enter", "Esc"], "Geometric mean, all results"),
    (["4", "o", "to:per-dollar", "Enter"], "--per-dollar needs every price"),
    (["3", "4", "Esc"], "[3 History]"),
])
def test_keys(play, steps, shown):
    assert shown in play(*steps)


def test_an_option_is_checked_and_reaches_the_plan(play):
    to_budget = ["o", "to:budget", "Enter"]
    assert "--budget takes a time" in play(*to_budget, "type:soon", "Enter")
    assert "at most 5 min" in play(*to_budget, "type:5m", "Enter", "Esc")


def test_a_comparison_is_exported_and_opened_again(play, mitibench):
    to_json = ["4", "e", "to:json", "Enter", "Enter"]
    assert "Wrote mitibench-4.json" in play(*to_json)
    assert "Replace mitibench-4.json? (y/n)" in play(*to_json)
    (mitibench.cwd / "folder").mkdir()
    (mitibench.cwd / "folder" / "bad.json").write_text('{"format":\n')
    assert "mitibench-4.json is now session 5" in play("3", "F4", "End", "Enter")
    assert "mitibench-4.json is already session 5" in play("i", "Enter", "type:mitibench-4.json", "Enter")
    assert "line 2" in play("i", "Down", "Down", "Enter", "End", "Enter")


def test_the_history_filter_is_a_regular_expression(play):
    screen = play("3", "/", "type:^(no-|st)", "Enter")
    assert "no-pti" in screen and "stock" in screen and "cut short" not in screen
    assert "cut short" in play("3", "/", "type:^st", "Enter", "Esc")


def test_a_damaged_session_is_named_beside_the_others(play, mitibench):
    (mitibench.history / "sessions" / "5.jsonl").write_text("garbage\n")
    screen = play("3")
    assert "is damaged: line 1" in screen and "no-pti" in screen


def test_the_help_lists_the_key_bar_and_a_plain_twin_for_each_function_key(play):
    for screen in "1234":
        bar = play(screen).splitlines()[-1].split()
        keys = [line[3:19].split() for line in play("size:80x120", screen, "?").splitlines()]
        for key in (word for word in bar if word[0] == "F" and word[1:].isdigit()):
            assert any(listed[:1] == [key] and len(listed) > 1 for listed in keys), key


def test_the_theme_choice_is_remembered(play):
    assert "high-contrast" in play("o", "Enter")
    assert "high-contrast" in play("o")


@pytest.mark.parametrize("steps", [[], ["o"], ["?"], ["c", "type:" + "日本" * 60], ["live:4"], ["live:4", "Enter"], ["3"], ["4"], ["4", "v"], ["4", "v", "v"]])
def test_every_size_fits(play, steps):
    assert play(*steps, "sweep") == play(*steps)


@pytest.mark.parametrize("size", ["60x20", "80x24", "200x60"])
def test_the_trend(play, mitibench, size):
    journals.write_session(mitibench.history, 5, "later", {"syscall": (212, 260)}, machine={"kernel": "6.13"})
    screen = play(f"size:{size}", "4", "v", "v", "v")
    assert "syscall: cost of ssbd=on in 3 sessions" in screen and "-K-" in screen and "Kernel: 6.12.9 -> 6.13" in screen


def test_a_newer_session_asks_for_an_upgrade(play, mitibench):
    (mitibench.history / "sessions" / "5.jsonl").write_text('{"event": "begin", "format": 3}\n')
    for keys in (["3"], ["3", "Enter"]):
        screen = play(*keys)
        assert "needs an upgrade" in screen and "amaged" not in screen
