"""`resume` and `compare` notice a changed file that a step names, and mind none that the steps write."""

import json
import os

import pytest

from support.runs import events, journal
from support.workload_files import own_folder, write_workload

TWO_ROUNDS = ("--rounds", 2, "--vary", "none")


def interrupt_after_a_round(mitibench):
    lines = journal(mitibench).read_text().splitlines(keepends=True)
    last = next(index for index, line in enumerate(lines) if json.loads(line)["event"] == "round")
    journal(mitibench).write_text("".join(lines[:last + 1]))


def assert_guards(mitibench, path):
    interrupt_after_a_round(mitibench)
    text = path.read_text()
    path.write_text(text + "\n")
    assert f"{path.name}, which" in mitibench("resume", 1, status=2).stderr
    path.unlink()
    assert path.name in mitibench("resume", 1, status=(1, 2)).stderr
    path.write_text(text)
    assert mitibench.json("resume", 1)["session"]["status"] == "complete"


@pytest.mark.parametrize("words", [
    ("--", "sh", "job"),
    ("-c", "sh ./job | wc"),
    ("-c", "true --config=job"),
    ("-c", "cat", "--input", "job", "--prepare", "true"),
    ("-c", "true", "--setup", "sh job"),
    ("-c", "true", "--server", "sh -c 'sh job; exec sleep 60' job", "--ready", "output:up"),
])
def test_resume_names_the_file_that_changed(mitibench, tmp_path, words):
    (tmp_path / "job").write_text("echo up\n")
    mitibench("run", *TWO_ROUNDS, *words)
    assert_guards(mitibench, tmp_path / "job")


def test_resume_notices_the_script_of_a_workload_file(mitibench):
    write_workload(mitibench, trial='sh "$FILES/job.sh"')
    (own_folder(mitibench) / "job.sh").write_text("echo =7\n")
    mitibench("run", "mine", *TWO_ROUNDS)
    assert_guards(mitibench, own_folder(mitibench) / "job.sh")


def test_what_the_steps_write_blocks_no_resume(mitibench, tmp_path):
    written = ("built", "fresh", "out", "count", "late")
    for name in written:
        (tmp_path / name).touch()
    mitibench("run", "--rounds", 3, "--setup", "date +%N >built", "--prepare", "echo >fresh",
              "-c", "cat built fresh >out; echo >>count; [ $(wc -l <count) -lt 3 ] || echo >>late")
    lines = journal(mitibench).read_text().splitlines(keepends=True)
    journal(mitibench).write_text("".join(line for line in lines if json.loads(line)["event"] not in ("finish", "end")))
    for name in written:
        (tmp_path / name).write_text("other\n")
    assert mitibench.json("resume", 1)["session"]["status"] == "complete"


def test_a_large_file_goes_by_its_size_and_time(mitibench, tmp_path):
    with open(tmp_path / "large", "wb") as large:
        large.truncate(1 << 36)
    mitibench("run", *TWO_ROUNDS, "-c", "true large", timeout=20)
    assert str(tmp_path / "large") in events(mitibench, "files")[0]["fingerprints"]
    interrupt_after_a_round(mitibench)
    os.utime(tmp_path / "large", (1, 1))
    assert "large, which" in mitibench("resume", 1, status=2).stderr


def test_compare_names_the_file_that_changed(mitibench, tmp_path):
    for text in ("true", "true", "true again"):
        (tmp_path / "job.sh").write_text(text)
        mitibench("run", "--rounds", 1, "-c", "sh job.sh")
    for other, expected in ((2, []), (3, ["file job.sh"])):
        assert [one["what"] for one in mitibench.json("compare", 1, other)["overall"][0]["differences"]] == expected
