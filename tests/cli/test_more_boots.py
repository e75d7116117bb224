"""More boots for a session: by `resume --more N` with a stand-in for QEMU, and by pooling made-up sessions."""

import json
import re

import pytest

from support import journals
from support.runs import journal
from support.stand_in_guest import StandInGuest

FAILED, USAGE, CANNOT_TELL = 1, 2, 4
NOISE = ("--vary", "none", "--via", "guest", "--rounds", 2, "--", "true")
OFF, ON = (100, 104, 97, 102), (103, 108, 101, 106)
OFF_LATER, ON_LATER = (101, 99, 103, 98, 100, 102, 99, 101), (105, 104, 107, 102, 104, 106, 103, 105)


@pytest.fixture
def guest(mitibench):
    return StandInGuest(mitibench)


def cost(report):
    return report["results"][0]["comparisons"][0]


def interval(report):
    return [cost(report)[key] for key in ("low_pct", "cost_pct", "high_pct")]


def warning(report, part):
    found, = [text for text in report["warnings"] if part in text]
    return found


def advice(report, part):
    """The operands of the command that a warning gives."""
    return re.search(r"`mitibench resume (.*?)`", warning(report, part))[1].split()


def test_the_command_that_the_report_gives_brings_the_interval(mitibench, guest):
    first = mitibench.json("run", "--boots", 1, "--budget", "1s", *NOISE)
    assert cost(first)["design"] == "runs"
    report = mitibench.json("resume", *advice(first, "A verdict needs 2 more boots: 1 as in same=A, and 1 as in same=B"))
    assert (report["session"]["status"], cost(report)["design"], cost(report)["units"]) == ("complete", "boots", 2)
    parts = report["session"]["parts"]
    assert [part.get("added", False) for part in parts] == [False, False, True, True]
    assert {part["label"] for part in parts[:2]} == {part["label"] for part in parts[2:]} == {"same=A", "same=B"}
    assert [json.loads(guest.request(boot).read_text())["plan"]["budget"] for boot in (1, 4)] == ["0.5s", "0.5s"]
    assert [entry["planned_boots"] for entry in report["results"][0]["entries"]] == [2, 2]


def test_failed_boots_are_tried_again(mitibench, guest):
    guest.fail(1)
    first = mitibench.json("run", "--boots", 2, *NOISE, status=FAILED)
    report = mitibench.json("resume", *advice(first, "tries the 2 failed boots again"))
    assert [(part["state"], part["error"]) for part in report["session"]["parts"]] == [("done", None)] * 4
    assert (report["session"]["status"], cost(report)["units"]) == ("complete", 2)
    assert "ended before mitibench could start" in warning(report, "failed, and was tried again")
    assert "no failed boot" in mitibench("resume", 1, "--more", 0).stderr


@pytest.mark.long
def test_added_boots_survive_a_kill_and_a_session_without_any_good_boot(mitibench, guest):
    guest.fail(1, 2)
    assert mitibench.json("run", "--boots", 2, *NOISE, status=FAILED)["session"]["status"] == "failed"
    mitibench("resume", 1, "--more", 1)
    lines = journal(mitibench).read_text().splitlines(keepends=True)
    journal(mitibench).write_text("".join(lines[:1 + next(i for i, line in enumerate(lines) if '"more_boots"' in line)]))
    assert mitibench.json("show", 1)["session"]["status"] == "interrupted"
    report = mitibench.json("resume", 1)
    assert cost(report)["units"] == 3
    assert not any("planned_boots" in entry for entry in report["results"][0]["entries"])  # no figure had been seen


def test_a_changed_program_gets_no_more_boots(mitibench, guest):
    (mitibench.cwd / "job.sh").write_text(":\n")
    mitibench("run", "--via", "guest", "--boots", 1, "--rounds", 1, "--", "sh", "job.sh")
    before = journal(mitibench).read_bytes()
    (mitibench.cwd / "job.sh").write_text("true\n")
    assert "has changed" in mitibench("resume", 1, "--more", 1, status=USAGE).stderr
    assert journal(mitibench).read_bytes() == before


@pytest.mark.parametrize("number", ["2m", "1.5", "-1", "65", "many"])
def test_it_takes_a_whole_number(mitibench, number):
    journals.write_boots(mitibench.history, 1, OFF, ON)
    assert "from 0 to 64" in mitibench("resume", 1, f"--more={number}", status=USAGE).stderr


def test_an_open_cost_says_how_many_boots_would_settle_it(mitibench):
    journals.write_boots(mitibench.history, 1, OFF, ON)
    report = mitibench.json("show", 1)
    assert cost(report)["verdict"] == "inconclusive"
    more = int(advice(report, "more boots a side should settle")[-1])
    write_continued(mitibench, 2, (OFF * 17)[:4 + more], (ON * 17)[:4 + more])
    assert cost(mitibench.json("show", 2))["verdict"] == "costs"
    assert "`mitibench resume 1 --more " in mitibench("show", 1, "--fail-above", 5, status=CANNOT_TELL).stderr


def write_continued(mitibench, number, off, on, planned=4):
    """As write_boots(), but all after the planned boots were added."""
    path = journals.write_boots(mitibench.history, number, off, on)
    events = [json.loads(line) for line in path.read_text().splitlines()]
    added = [{**part, "added": True} for part in events[0]["parts"][2 * planned:]]
    del events[0]["parts"][2 * planned:]
    place = next(i for i, event in enumerate(events) if event.get("part") == [2 * planned])
    events.insert(place, {"event": "more_boots", "parts": added})
    path.write_text("".join(json.dumps(event) + "\n" for event in events))


def test_added_boots_pay_for_the_further_look_also_in_an_export(mitibench):
    journals.write_boots(mitibench.history, 1, OFF + OFF_LATER, ON + ON_LATER)
    write_continued(mitibench, 2, OFF + OFF_LATER, ON + ON_LATER)
    planned, continued = interval(mitibench.json("show", 1)), interval(mitibench.json("show", 2))
    assert continued[0] < planned[0] - 1 and continued[2] > planned[2] + 1
    assert mitibench.json("show", 2)["overall"][0]["low_pct"] == pytest.approx(continued[0])
    for format in ("json", "csv"):
        mitibench("export", 2, "--format", format, "-o", format)
        assert interval(mitibench.json("show", f"./{format}")) == pytest.approx(continued)


def test_identical_sessions_pool_as_if_the_later_boots_were_added(mitibench):
    journals.write_boots(mitibench.history, 1, OFF, ON)
    journals.write_boots(mitibench.history, 2, OFF_LATER, ON_LATER)
    write_continued(mitibench, 3, OFF + OFF_LATER, ON + ON_LATER)
    report = mitibench.json("compare", 1, 2)
    assert (len(report["configurations"]), cost(report)["units"]) == (2, 12)
    assert "24 boots" in warning(report, "are pooled")
    assert interval(report) == pytest.approx(interval(mitibench.json("show", 3)), abs=0.3)
    assert interval(mitibench.json("compare", 2, 1)) == pytest.approx(interval(report))
    assert len(mitibench.json("compare", 1, 2, "--separate")["configurations"]) == 4


@pytest.mark.parametrize("other", [{"image": "b"}, {"image": None}, {"machine": {"kernel": "6.13.1"}},
                                   {"machine": {"vulnerabilities": {"meltdown": "Not affected"}}}])
def test_another_kernel_or_state_is_never_pooled(mitibench, other):
    journals.write_boots(mitibench.history, 1, OFF, ON)
    journals.write_boots(mitibench.history, 2, OFF, ON, **other)
    report = mitibench.json("compare", 1, 2)
    assert len(report["configurations"]) == 4
    assert "machine" in other or "kernel image" in warning(report, "are not pooled")


def test_a_pool_waits_for_the_last_boot_of_each_session(mitibench):
    journals.write_boots(mitibench.history, 1, OFF, ON)
    path = journals.write_boots(mitibench.history, 2, OFF, ON)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:next(i for i, line in enumerate(lines) if json.loads(line).get("part") == [7])]))
    assert cost(mitibench.json("compare", 1, 2))["verdict"] == "no_interval"
