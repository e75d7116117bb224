"""Full and read-only disks, cut journals, many writers, and files that root made."""

import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import journals
from support.faults import assert_nothing_left, small_disk
from support.program import Mitibench
from support.runs import events, journal, printing, wait_for
from support.terminal import Pty
from support.users import mitibench_as
from support.workload_files import write_workload

COUNTING = printing("echo >> count; echo =$(wc -l < count)")
NO_SPACE = "No space left on device; free some space"


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as made:
        yield made


def keep_history_on(mitibench, disk):
    mitibench.history = disk.path / "history"
    mitibench.env["MITIBENCH_HOME"] = str(mitibench.history)


def table(mitibench, figure=1):
    path = mitibench.cwd / f"table{figure}.json"
    path.write_text(json.dumps({"results": [{"command": "job", "mean": figure, "times": [figure] * 3}]}))
    return path


def test_a_disk_that_fills_stops_the_run_and_keeps_its_trials(mitibench, disk):
    keep_history_on(mitibench, disk)
    disk.fill(but_pages=3)
    rounds = 60 * os.sysconf("SC_PAGESIZE") // 4096
    errors = mitibench("run", "--rounds", rounds, *COUNTING, status=1).stderr
    assert NO_SPACE in errors and "mitibench resume 1" in errors
    kept = [event["values"][0] for event in events(mitibench, "trial")]
    assert kept == list(range(1, len(kept) + 1)) and (mitibench.cwd / "count").stat().st_size <= len(kept) + 1
    assert_nothing_left(mitibench)
    assert mitibench.json("history")[0]["status"] == "interrupted"
    assert NO_SPACE in mitibench("resume", 1, status=1).stderr
    disk.free()
    assert len(mitibench.json("resume", 1)["results"][0]["entries"][0]["samples"]) == rounds


@pytest.mark.parametrize("pages", [0, 1])
def test_a_full_disk_gets_no_half_session(mitibench, disk, pages):
    keep_history_on(mitibench, disk)
    disk.fill(but_pages=pages)
    for command in (("run", "--", "true"), ("import", table(mitibench))):
        errors = mitibench(*command, status=1).stderr
        assert NO_SPACE in errors and str(mitibench.history) in errors and "MITIBENCH_HOME" in errors
    assert [path for path in mitibench.history.rglob("*") if path.is_file()] == []


def test_a_full_scratch_folder_is_named(mitibench, disk):
    disk.fill()
    write_workload(mitibench, trial="head -c 9999 /dev/zero >file; echo =1")
    for workload in ("read-write", "mine"):
        run = mitibench("run", workload, "--rounds", 1, "--scratch", disk.path, status=1)
        assert "space" in run.stdout + run.stderr or "0 MiB free" in run.stderr
    assert os.listdir(disk.path) == ["filler"]


def test_a_failed_export_keeps_the_old_file(mitibench, disk):
    journals.write_session(mitibench.history, 1, "one", {"alu": (1, 2)})
    page = disk.path / "page.html"
    page.write_text("old")
    page.chmod(0o600)
    disk.fill()
    assert NO_SPACE in mitibench("export", 1, "--output", page, "--force", status=1).stderr
    with open(disk.path / "printed", "w") as printed:
        assert "No space" in mitibench("export", 1, "--format", "csv", stdout=printed, status=1).stderr
    assert page.read_text() == "old" and sorted(os.listdir(disk.path)) == ["filler", "page.html", "printed"]
    disk.free()
    mitibench("export", 1, "--output", page, "--force")
    assert "alu" in page.read_text() and stat.S_IMODE(page.stat().st_mode) == 0o600


def test_a_read_only_history_is_read_and_refuses_change(mitibench, disk):
    keep_history_on(mitibench, disk)
    mitibench("run", "--rounds", 2, "--", "true")
    journal(mitibench).write_text(journal(mitibench).read_text().split("\n")[0] + "\n")
    assert disk.mount("remount,ro")
    assert mitibench.json("history")[0]["status"] == mitibench.json("show", 1)["session"]["status"] == "interrupted"
    for command in (("run", "--", "true"), ("import", table(mitibench)), ("resume", 1), ("rename", 1, "x"), ("delete", 1)):
        errors = mitibench(*command, status=1).stderr
        assert "Read-only file system" in errors and str(mitibench.history) in errors


def test_a_journal_cut_at_any_byte(mitibench):
    mitibench("run", "--rounds", 2, "--name", "été", *COUNTING)
    whole = journal(mitibench).read_bytes()
    first_end = whole.index(b"\n") + 1
    for cut in range(len(whole)):
        journal(mitibench, cut + 2).write_bytes(whole[:cut])
    statuses = {item["id"] - 2: item["status"] for item in mitibench.json("history")}
    assert statuses == {-1: "complete", **{cut: "damaged" if cut < first_end else "interrupted" for cut in range(len(whole))}}
    ends = [at + 1 for at in range(len(whole)) if whole[at] == ord("\n")]
    for cut in {end + step for end in ends for step in (-1, 0, 1)} & set(range(first_end, len(whole))):
        lines = whole[: whole.rindex(b"\n", 0, cut) + 1]
        samples = mitibench.json("resume", cut + 2)["results"][0]["entries"][0]["samples"]
        rounds = lines.count(b'"event":"round"')
        assert len(samples) == 2 and samples[:rounds] == [2, 3][:rounds]
        assert journal(mitibench, cut + 2).read_bytes().startswith(lines)


def test_eight_imports_of_one_file_make_one_session(mitibench):
    for figure in (1, 2, 3):
        path = table(mitibench, figure)
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(lambda _: mitibench.json("import", path, "--direction", "lower")[0], range(8)))
        assert {answer["id"] for answer in answers} == {figure}
        assert sum(not answer["already_imported"] for answer in answers) == 1


def test_eight_writers_at_once(mitibench):
    torn = journals.write_session(mitibench.history, 1, "torn", {"alu": (1, 2)})
    torn.write_bytes(torn.read_bytes() + b'{"event":"tri')

    def write(number):
        mitibench("rename", 1, f"by {number}")
        mitibench("run", "--rounds", 3, "--name", f"run {number}", "--", "true")
        [own, _] = mitibench.json("import", table_of[number], common)
        mitibench("rename", f"run {number}", f"kept {number}")
        mitibench("delete", own["id"])
        assert "damaged" not in [item["status"] for item in mitibench.json("history")]

    common, *table_of = (table(mitibench, figure) for figure in range(1, 10))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    sessions = mitibench.json("history")
    complete = [item["name"] for item in sessions[:-1] if item["status"] == "complete"]
    assert sorted(complete) == [f"kept {number}" for number in range(8)]
    assert len(sessions) == 10 and len(events(mitibench, "rename")) == 8
    assert (mitibench.history / "last-number").read_text() == "18\n"


def test_root_leaves_the_users_files_to_the_user():
    if os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    with mitibench_as("ordinary") as user:
        root = Mitibench(user.cwd)  # as under sudo -E
        write_workload(user, prepare="mkdir deep; echo =7 >deep/figure", trial='cat "$INPUTS/deep/figure"')
        folders = [Path(user.env[name]) for name in ("MITIBENCH_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")]
        for path in folders[2].rglob("*"):
            os.chown(path, user.account.pw_uid, user.account.pw_gid)
        for command in (("run", "mine", "--rounds", 1), ("import", table(user)), ("history",)):
            root(*command, umask=0o077)
        console = Pty(root)
        console.expect(b"Quit")
        console.send(b"o\r")  # the next theme
        wait_for((folders[2] / "mitibench" / "theme").exists)
        console.process.terminate()
        console.wait()
        assert [path for folder in folders for path in folder.rglob("*") if path.lstat().st_uid == 0] == []
        for command in (("run", "mine", "--rounds", 1), ("rename", 1, "mine"), ("delete", 2)):
            user(*command)

        os.chown(journal(user), 0, 0)  # as after sudo cp
        assert [item["status"] for item in user.json("history")] == ["complete", "damaged"]
        assert "1.jsonl: Permission denied; check its owner" in user("show", 1, status=1).stderr
        user("delete", 1)


def test_closed_folders_do_not_stay_in_the_scratch_folder():
    with mitibench_as("ordinary") as user:
        write_workload(user, setup="mkdir -p a/b/c; touch a/b/c/file; chmod 500 a/b/c; chmod 0 a/b a")
        user("run", "mine", "--rounds", 1)
        assert_nothing_left(user)
