"""What journal format 2 holds, and what a reader does with more than it knows."""

import json

import pytest

from support import paths
from support.runs import events, journal, printing

FIXTURE = paths.FIXTURES / "formats" / "2" / "journal.jsonl"


def install(mitibench, change=lambda begin: None, lines=None):
    begin, *rest = map(json.loads, FIXTURE.read_text().splitlines()[:lines])
    change(begin)
    journal(mitibench).parent.mkdir(parents=True)
    journal(mitibench).write_text("".join(json.dumps(event) + "\n" for event in (begin, *rest)))


def test_a_run_records_its_kind_pairs_identity_and_schedule(mitibench):
    report = mitibench.json("run", "alu", "--rounds", 1, "--vary", "none", *printing("echo =1"))
    [begin] = events(mitibench, "begin")
    assert (begin["format"], begin["kind"], begin["pairs"]) == (2, "local", [{"baseline": 0, "other": 1}])
    assert [(one["kind"], one.get("command")) for one in begin["workloads"]] == [("loop", None), ("command", ["sh", "-c", "echo =1"])]
    assert report["results"][0]["entries"][0]["trials"][0]["schedule"] == "serial"


def test_the_stored_pairs_layouts_and_missing_figures_are_read(mitibench):
    install(mitibench)
    main, further = mitibench.json("show", 1)["results"]
    assert [(cost["baseline"], cost["configuration"], round(cost["cost_pct"])) for cost in main["comparisons"]] == [("a", "b", 10), ("c", "d", 50)]
    assert [(trial["layout"], trial["schedule"]) for trial in main["entries"][0]["trials"]] == [(1, "sliced"), (2, "sliced")]
    assert [entry["samples"] for entry in further["entries"]] == [[5, 5], [5], [5, 5], [5, 5]]


def test_an_option_of_a_later_release_is_shown_but_not_resumed(mitibench):
    install(mitibench, lambda begin: begin["plan"].update({"from-the-future": 1}), lines=7)
    assert mitibench.json("show", 1)["session"]["status"] == "interrupted"
    assert "--from-the-future" in mitibench("resume", 1, status=2).stderr


@pytest.mark.parametrize("newer", [{"format": 3}, {"format": 3, "event": "opening"}, {"kind": "unheard-of"}])
def test_a_newer_journal_asks_for_an_upgrade_and_not_for_deletion(mitibench, newer):
    install(mitibench, lambda begin: begin.update(newer))
    before = journal(mitibench).read_bytes()
    for words in (["history"], ["show", 1], ["compare", 1, 1], ["show", 1, "--fail-above", 5], ["export", 1, "--format", "markdown"],
                  ["resume", 1], ["resume", 1, "--more", "1s"], ["rename", 1, "x"], ["trend", "alu"]):
        done = mitibench(*words, status=(0, 1, 2) if words[0] in ("history", "trend") else 1)
        said = (done.stdout + done.stderr).lower()
        assert "upgrade" in said and "delete" not in said and "damaged" not in said, words
    assert [session["status"] for session in mitibench.json("history")] == ["newer"]
    assert journal(mitibench).read_bytes() == before


def test_a_session_without_arms_opens_everywhere(mitibench):
    install(mitibench, lambda begin: begin.update(configurations=[], pairs=[], workloads=[]), lines=1)
    assert mitibench.json("history")[0]["status"] == "interrupted" and mitibench.json("show", 1)["results"] == []
    assert "format 2" in mitibench("show", 1).stdout and "format 2" in mitibench("export", 1, "--format", "html").stdout


def test_a_pair_outside_the_session_is_damage(mitibench):
    install(mitibench, lambda begin: begin["pairs"].append({"baseline": 0, "other": 9}))
    assert "a pair needs" in mitibench("show", 1, status=1).stderr
