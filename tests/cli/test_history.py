"""Keeping, listing and comparing sessions."""

import shutil

import pytest

from support import paths
from support.journals import write_session
from support.runs import events, journal, printing, wait_for


def record(mitibench, name, figure=100):
    command = printing("echo >> count; echo =$FIGURE.$(wc -l < count)")
    mitibench("run", "--rounds", 4, "--name", name, *command, env={"FIGURE": figure})


def listed(mitibench, key="name"):
    return [session[key] for session in mitibench.json("history")]


def test_rename_filter_and_delete(mitibench):
    record(mitibench, "one")
    record(mitibench, "two")
    mitibench("rename", "one", "uno")
    assert [item["id"] for item in mitibench.json("history", "--filter", "^UNO$")] == [1]
    mitibench("delete", 1, "nosuch", status=2)
    mitibench("delete", "last")
    record(mitibench, "three")
    assert listed(mitibench) == ["three", "uno"] and listed(mitibench, "id") == [3, 1]


def test_writers_share_a_history(mitibench):
    writers = [mitibench.start("run", "--rounds", 20, "--name", name, "--", "true") for name in "abcd"]
    assert [writer.wait(60) for writer in writers] == [0] * 4
    assert sorted(listed(mitibench)) == list("abcd") and listed(mitibench, "status") == ["complete"] * 4


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda text: b"", "line 1"),
        (lambda text: text[:50], "line 1"),
        (lambda text: text.replace(b'"round":2', b"\0\xff", 1), "not valid JSON"),
    ],
)
def test_damage_is_named_and_hides_nothing(mitibench, spoil, cause):
    record(mitibench, "one")
    record(mitibench, "two")
    listed(mitibench)
    journal(mitibench).write_bytes(spoil(journal(mitibench).read_bytes()))
    if cause == "not valid JSON":
        cause = "line %d " % (journal(mitibench).read_bytes().partition(b"\0")[0].count(b"\n") + 1)
    assert listed(mitibench, "status") == ["complete", "damaged"]
    assert "session 1 is damaged" in mitibench("history").stderr
    for command in (("show", 1), ("resume", 1), ("rename", 1, "lost")):
        assert cause in mitibench(*command, status=1).stderr
    mitibench("delete", 1)
    assert listed(mitibench) == ["two"]


def test_a_torn_last_line_is_resumed(mitibench):
    record(mitibench, "one")
    text = journal(mitibench).read_bytes()
    journal(mitibench).write_bytes(text[: text.index(b'"round":3')])
    assert listed(mitibench, "status") == ["interrupted"]
    assert len(mitibench.json("resume", 1, env={"FIGURE": 100})["results"][0]["entries"][0]["samples"]) == 4


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"alpha", b"omega")]
)
def test_the_cache_never_changes_the_list(mitibench, spoil):
    record(mitibench, "alpha")
    expected = mitibench("history").stdout
    cache = mitibench.history / "summaries.cache"
    whole = cache.read_bytes()
    cache.write_bytes(spoil(whole))
    assert mitibench("history").stdout == expected
    mitibench("rename", 1, "beta")
    cache.write_bytes(whole)
    assert listed(mitibench) == ["beta"]


def test_compare_and_the_gate(mitibench):
    record(mitibench, "old", 1000)
    record(mitibench, "new", 1250)
    for options, cost in (((), 25), (("--baseline", "new"), -20)):
        [found] = mitibench.json("compare", "old", "new", *options)["results"][0]["comparisons"]
        assert found["verdict"] == "unconfirmed" and found["cost_pct"] == pytest.approx(cost, abs=0.2)
    assert "unconfirmed" in mitibench("compare", 1, 2, "--fail-above", "20%", status=4).stderr
    mitibench("compare", 1, 2, "--fail-above", 30)
    assert "nothing to judge" in mitibench("show", 1, "--fail-above", 30, status=4).stderr


def test_different_commands_are_not_compared(mitibench):
    for word in ("a", "b"):
        mitibench("run", "--rounds", 2, "--", "echo", word)
    report = mitibench.json("compare", 1, 2)
    assert [result["comparisons"] for result in report["results"]] == [[], []]
    assert any("no result in common" in warning for warning in report["warnings"])


def test_hostile_text_stays_text(mitibench, tmp_path):
    name = "\x1b]0;x\x07\x9b2J %n $(touch made) ../\u202e\r"
    runs = [mitibench("run", "--name", name, "--", "sh", "-c", 'echo "$0"; exit 1', name, status=1)]
    runs += [mitibench(*words) for words in (["history"], ["show", name], ["show", 1, "--json"], ["compare", 1])]
    runs.append(mitibench("show", name + "x", status=1))
    for run in runs:
        assert not set(run.stdout + run.stderr) & set("\x1b\x07\x9b\u202e")
    assert listed(mitibench) == [name] and not (tmp_path / "made").exists()


@pytest.mark.parametrize("kind, states, entries", [
    ("boots", ["done"] * 4, [[69.79, 69.65, 70.787, 70.645], [199.4, 199, 201.394, 200.99]]),
    ("hosts", ["done", "failed"], [[1.002, 1.006], [1.99, 2.006]] * 2),
    ("import", [], [[9, 10, 11], [11, 12, 13], 5, "broke", [1, 2, 3], [2, 3], "PASS"]),
])
def test_other_journals_of_format_1_open_whole(mitibench, kind, states, entries):
    journal(mitibench).parent.mkdir()
    shutil.copy(paths.FIXTURES / "formats" / "1" / f"journal-{kind}.jsonl", journal(mitibench))
    report = mitibench.json("show", 1)
    assert [part["state"] for part in report["session"].get("parts") or []] == states
    assert [entry["samples"] or entry["series"] or entry["value"] or entry["error"] or entry["text"]
            for result in report["results"] for entry in result["entries"]] == entries


def test_journal_format_1_opens_whole(mitibench):
    journal(mitibench).parent.mkdir()
    shutil.copy(paths.FIXTURES / "formats" / "1" / "journal.jsonl", journal(mitibench))
    report = mitibench.json("show", "format 1")
    off, on = report["results"][0]["entries"]
    assert (off["samples"], on["samples"]) == ([0.411062, 0.449058, 0.453879], [2.849715, 2.721819, 2.666941])
    assert report["session"]["status"] == "complete" and on["trials"][0]["peak_memory_kib"] == 3712
    assert report["configurations"][1]["toggles"] == {"ssbd": {"requested": "on", "read_back": "on", "mechanism": "SSBD"}}
    assert report["configurations"][0]["machine"]["kernel"] == "6.12.0"
    assert "A sample of the format" in report["warnings"][0]
    assert "costs 527.3% [443.7, 623.9]" in mitibench("show", 1).stdout


def test_a_name_that_several_bear_changes_none_of_them(mitibench):
    for number in (1, 2, 3):
        write_session(mitibench.history, number, "twin" if number < 3 else "other", {"alu": (1, 2)})
    for command in (("delete", "other", "twin"), ("rename", "twin", "new")):
        assert "2, 1" in mitibench(*command, status=2).stderr
    assert listed(mitibench) == ["other", "twin", "twin"]
    assert mitibench.json("show", "twin")["session"]["id"] == 2


@pytest.mark.parametrize("name", ["3", "#3", "007", "last"])
def test_a_new_name_cannot_pass_for_a_number(mitibench, name):
    record(mitibench, "one")
    assert "cannot be called" in mitibench("rename", 1, name, status=2).stderr
    assert "cannot be called" in mitibench("run", "--name", name, "--", "true", status=2).stderr
    assert listed(mitibench) == ["one"]


def test_a_number_never_selects_by_name(mitibench):
    write_session(mitibench.history, 1, "3", {"alu": (1, 2)})
    write_session(mitibench.history, 3, "three", {"alu": (1, 2)})
    mitibench("delete", 3)
    assert "no session 3" in mitibench("delete", 3, status=2).stderr
    assert listed(mitibench, "id") == [1]


@pytest.mark.parametrize("options", [(), ("--forever",)])
def test_a_copied_journal_is_not_last_and_its_number_is_not_used_again(mitibench, options):
    record(mitibench, "own")
    write_session(mitibench.history, 500, "copied", {"alu": (1, 2)})
    assert mitibench.json("show", "last")["session"]["name"] == "own" and listed(mitibench, "id") == [1, 500]
    mitibench("delete", 500, *options)
    shutil.rmtree(mitibench.history / "trash", ignore_errors=True)
    record(mitibench, "next")
    assert listed(mitibench, "id") == [501, 1]


def test_an_import_is_last_however_old_its_file_is(mitibench):
    write_session(mitibench.history, 1, "old", {"alu": (1, 2)})
    mitibench("export", 1, "-o", "old.json")
    record(mitibench, "own")
    mitibench("import", "old.json")
    assert mitibench.json("show", "last")["session"]["id"] == 3


def test_a_deleted_session_is_put_back_whole(mitibench):
    record(mitibench, "one")
    record(mitibench, "two")
    before = journal(mitibench).read_bytes()
    assert "mitibench restore 1" in mitibench("delete", "one").stdout
    mitibench("delete", "two", "--forever")
    assert listed(mitibench) == [] and [item["name"] for item in mitibench.json("history", "--trash")] == ["one"]
    assert "history --trash" in mitibench("restore", 2, status=2).stderr
    assert mitibench.json("restore", "one") == {"restored": [1]}
    assert journal(mitibench).read_bytes() == before and mitibench.json("history", "--trash") == []


def test_neither_the_trash_nor_the_history_is_overwritten(mitibench):
    for name in ("first", "second", "third"):
        write_session(mitibench.history, 7, name, {"alu": (1, 2)})
        if name != "third":
            mitibench("delete", 7)
    mitibench("restore", "first", "second")
    assert sorted(listed(mitibench)) == ["first", "second", "third"]


def open_to_others(folder):
    return [str(path) for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


def test_a_new_history_is_private(mitibench):
    for name in ("one", "two"):
        mitibench("run", "--name", name, "--rounds", 1, "--", "true", umask=0)
    for command in (("delete", 1), ("history",), ("history", "--trash")):
        mitibench(*command, umask=0)
    assert open_to_others(mitibench.history) == []


@pytest.mark.parametrize("command", [("history",), ("show", 1), ("run", "--rounds", 1, "--", "true")])
def test_an_existing_history_is_made_private(mitibench, command):
    write_session(mitibench.history, 1, "old", {"alu": (1, 2)})
    (mitibench.history / "last-number").write_text("1\n")
    for path in (mitibench.history, *mitibench.history.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    mitibench(*command)
    assert open_to_others(mitibench.history) == []


def test_what_is_not_the_history_keeps_its_mode(mitibench, tmp_path):
    write_session(mitibench.history, 1, "old", {"alu": (1, 2)})
    foreign = [mitibench.history / "notes.txt", tmp_path / "elsewhere"]
    for path in foreign:
        path.touch()
        path.chmod(0o644)
    journal(mitibench, 2).symlink_to(foreign[1])
    mitibench.history.chmod(0o755)
    mitibench("history")
    assert [path.stat().st_mode & 0o777 for path in (*foreign, mitibench.history)] == [0o644, 0o644, 0o755]
    assert journal(mitibench).parent.stat().st_mode & 0o777 == 0o700


def test_a_second_run_waits_for_the_first_and_names_it(mitibench):
    first = mitibench.start("run", "--rounds", 1, *printing("touch began; until [ -e go ]; do sleep 0.02; done; echo =1"))
    wait_for((mitibench.cwd / "began").exists)
    assert "session 2 waits for session 1" in mitibench("run", "--detach", "--", "touch", "stopped").stderr
    mitibench("stop", 2)
    third = mitibench.start("run", "--rounds", 1, "--", "test", "-e", "go")
    assert "session 3 waits for session 1" in third.stderr.readline()
    assert not events(mitibench, "trial", 3)
    (mitibench.cwd / "go").touch()
    assert (first.wait(60), third.wait(60)) == (0, 0) and not (mitibench.cwd / "stopped").exists()
    assert listed(mitibench, "status") == ["complete", "interrupted", "complete"]
