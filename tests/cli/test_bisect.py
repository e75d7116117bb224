"""bisect, on programs that print a figure of their own, so that no test depends on timing."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

import pytest

from support import paths
from support.program import Mitibench
from support.repository import Repository, needs_git
from support.runs import is_alive

pytestmark = needs_git
long = pytest.mark.long

BUILD = 'test "$(cat level)" != broken && cp level built'
# The decimals vary, since a figure that never does has no interval.
PRINT = 'read level <built; test "$level" != crash && echo "took $level.$(( $$ * 7919 % 89 + 10 )) ms"'
FIGURE = ("--pattern", r"took (\S+) ms", "--schedule", "serial")


def levels(folder: Path, *values: object) -> Repository:
    repository = Repository(folder / "project")
    for value in values:
        repository.commit({"level": f"{value}\n"})
    return repository


def words(repository: Repository, *options: object, build: str = BUILD, command: str = PRINT) -> tuple[object, ...]:
    return (*repository.ends(), "--build", build, *FIGURE, "-c", command, *options)


def bisect(mitibench: Mitibench, repository: Repository, *options: object, build: str = BUILD, command: str = PRINT, **more: Any) -> Any:
    return mitibench.json("bisect", *words(repository, *options, build=build, command=command), **{"cwd": repository.path, **more})


def states(report: Any) -> dict[int, str]:
    return {step["position"]: step["state"] for step in report["steps"]}


def suspects(report: Any) -> list[str]:
    return [suspect["commit"] for suspect in report["suspects"]]


def trees(mitibench: Mitibench) -> list[Path]:
    return list(Path(mitibench.env["XDG_CACHE_HOME"]).glob("mitibench/bisect/*/trees/*"))


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_commit_is_named_and_the_checkout_is_untouched(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, 100, 110, 110)
    repository.git("bisect", "start", repository.commits[3], repository.commits[0])
    (repository.path / "level").write_text("999\n")
    (repository.path / "built").write_text("999\n")
    before = repository.snapshot()
    report = bisect(mitibench, repository)
    assert (report["outcome"], report["commit"]) == ("found", repository.commits[2])
    assert states(report) == {1: "good", 2: "bad"}
    assert report["parent"]["commit"] == repository.commits[1]
    assert 9 < report["against_parent"]["cost_pct"] < 11
    assert repository.snapshot() == before and not trees(mitibench)

    again = mitibench("bisect", *words(repository), cwd=repository.path)
    assert "finished earlier" in again.stderr
    assert re.search(rf"This commit made it slower:\n +{repository.commits[2][:12]} Change 2\n", again.stdout)
    rows = re.findall(r"^.{11} \|(.*)", again.stdout, re.MULTILINE)
    points = sorted((mark.start(), mark[0], height) for height, row in enumerate(reversed(rows)) for mark in re.finditer("[gB]", row))
    assert [(symbol, height >= len(rows) / 2) for _, symbol, height in points] == [("g", False), ("g", False), ("B", True), ("B", True)]
    assert re.search(r"commit +0 +1 +2 +3\n", again.stdout)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--good", "nowhere"), "--good: 'nowhere' names no single commit"),
        (("--good", "--all"), "names no single commit"),
        (("--good", "HEAD"), "the same commit"),
        (("--good", "HEAD", "--bad", "HEAD~"), "swap them"),
        (("--kernel", "/boot/vmlinuz"), "a path within"),
        (("--kernel", "../out/bzImage"), "a path within"),
        (("--via", "reboot"), "only guests"),
        (("--vary", "ssbd"), "unknown option"),
        (("-c", "true", "--set", "nothing=1"), "no toggle"),
        (("syscall",), "--kernel"),
        (("--source", "/"), "start bisect in the repository"),
    ],
)
def test_a_wrong_request_is_refused_before_any_build(mitibench: Mitibench, shared_levels: Repository, options: tuple[str, ...], message: str) -> None:
    assert message in mitibench("bisect", *words(shared_levels, *options), cwd=shared_levels.path, status=2).stderr
    assert not list(Path(mitibench.env["XDG_CACHE_HOME"]).glob("mitibench/bisect"))


@pytest.fixture(scope="module")
def shared_levels(tmp_path_factory: pytest.TempPathFactory) -> Repository:
    repository = levels(tmp_path_factory.mktemp("levels"), 100, 110)
    repository.git("tag", "-am", "Release", "v1.0", "HEAD~")
    return repository


def test_a_dry_run_and_completion_know_the_revisions(mitibench: Mitibench, shared_levels: Repository) -> None:
    shown = mitibench("bisect", *words(shared_levels, "--good", "v1.0", "--bad", ":/Change 1", "--dry-run"), cwd=shared_levels.path).stdout
    assert f"good {shared_levels.commits[0][:12]} Change 0" in shown and "1 commit;" in shown
    offered = mitibench("internal-complete", "--", "mitibench", "bisect", "--good", "", cwd=shared_levels.path).stdout
    assert offered.split() == ["nothing", "HEAD", "main", "v1.0"]


@pytest.mark.parametrize(("status", "for_git"), [(0, 0), (3, 1), (1, 125), (4, 125), (2, 255), (130, 255)])
def test_the_manuals_script_for_git_bisect_run_calls_only_a_confirmed_cost_bad(tmp_path: Path, status: int, for_git: int) -> None:
    script = re.search(r"```sh\n(#!/bin/sh\n.*?)```", (paths.SOURCE / "docs" / "bisect.md").read_text(), re.DOTALL)
    assert script
    stand_ins = f"make() {{ true; }}; mitibench() {{ return {status}; }}\n"
    assert subprocess.run(["sh", "-c", stand_ins + script[1]], cwd=tmp_path, check=False).returncode == for_git


@long
def test_ends_that_do_not_differ_are_refused(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 1000, 1100, 1000)
    refused = mitibench("bisect", *words(repository, "--rounds", 12), cwd=repository.path, status=2)
    assert "the ends were not shown to differ" in refused.stderr and not trees(mitibench)


@long
@pytest.mark.parametrize(("level", "message"), [("broken", "does not build: the build exited with status 1; see /"), ("crash", "does not run")])
def test_a_broken_end_is_named(mitibench: Mitibench, tmp_path: Path, level: str, message: str) -> None:
    repository = levels(tmp_path, 100, 100, level)
    failed = mitibench("bisect", *words(repository), cwd=repository.path, status=1)
    assert f"the bad end, {repository.commits[2][:12]}, {message}" in failed.stderr


@long
def test_broken_commits_away_from_the_culprit_are_passed_over(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, 100, 100, "crash", "broken", 100, 100, 110, 110)
    report = bisect(mitibench, repository)
    assert report["commit"] == repository.commits[7]
    assert states(report)[4] == "does_not_build"


@long
@pytest.mark.parametrize(("level", "state"), [("broken", "does_not_build"), ("crash", "does_not_run")])
def test_a_skipped_commit_beside_the_culprit_gives_a_range(mitibench: Mitibench, tmp_path: Path, level: str, state: str) -> None:
    repository = levels(tmp_path, 100, 100, level, 110, 110)
    report = bisect(mitibench, repository, status=4)
    assert (report["outcome"], report["commit"], states(report)[2]) == ("range", None, state)
    assert suspects(report) == [repository.commits[3], repository.commits[2]]


@long
def test_an_unclear_commit_is_skipped_and_tried_again(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, "shaky", 110)
    (tmp_path / "shaky").write_text("90 120\n")
    swing = f'read level <built; test $level != shaky || {{ read a b <{tmp_path}/shaky; echo $b $a >{tmp_path}/shaky; level=$a; }}; '
    command = swing + 'echo "took $level.$(( $$ * 7919 % 89 + 10 )) ms"'
    report = bisect(mitibench, repository, "--rounds", 16, command=command, status=4)
    assert states(report) == {1: "unclear"} and len(suspects(report)) == 2
    assert report["steps"][0]["session"] == 3  # the second try
    (tmp_path / "shaky").write_text("110 110\n")
    again = bisect(mitibench, repository, "--rounds", 20, command=command)
    assert again["commit"] == repository.commits[1] and again["bad"] == report["bad"]


@long
def test_a_long_broken_stretch_stops_the_search_and_skip_passes_it(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, *["broken"] * 24, 100, 110)
    commits = repository.commits
    report = bisect(mitibench, repository, "--skip", commits[25], status=4)
    assert (len(report["steps"]), report["suspect_count"], len(report["suspects"])) == (10, 26, 20)
    report = bisect(mitibench, repository, "--skip", f"{commits[0]}..{commits[24]}")
    assert (len(report["steps"]), report["commit"]) == (11, commits[26])


@long
def test_a_machine_that_slows_down_between_steps_decides_none(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, *[100] * 6, 110, 110)
    drifting = f'read level <built; builds=$(wc -l <{tmp_path}/builds); echo "took $(( level * builds )).$(( $$ * 7919 % 89 + 10 )) ms"'
    assert bisect(mitibench, repository, build=f"{BUILD}; echo >>{tmp_path}/builds", command=drifting)["commit"] == repository.commits[6]


@long
def test_a_speedup_is_found_and_a_partial_one_is_called_so(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 1500, 1400, 1000, 1000)
    shown = mitibench("bisect", *words(repository, "--width", 200), cwd=repository.path).stdout
    assert f"made it faster:\n   {repository.commits[2][:12]}" in shown and "other commits may add the rest" in shown


@long
def test_a_commit_that_adds_less_than_the_margin_is_not_confirmed(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 10000, 10470, 10510, 11000)
    report = bisect(mitibench, repository, "--rounds", 12, status=4)
    assert (report["outcome"], report["commit"], suspects(report)) == ("unconfirmed", None, [repository.commits[2]])


@long
def test_a_culprit_on_a_merged_branch_is_found_from_a_folder_below_the_top(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = Repository(tmp_path / "project")
    repository.commit({"a {b} c/level": "100\n"})
    repository.git("checkout", "-qb", "topic")
    culprit = repository.commit({"a {b} c/level": "110\n"}, "Slow \x1b[31mdown")
    repository.commit({"topic": ""})
    repository.git("checkout", "-q", "main")
    good = repository.commit({"main": ""})
    repository.git("merge", "-q", "--no-edit", "topic")
    repository.commit({})
    shown = mitibench("bisect", *words(repository, "--good", good), cwd=repository.path / "a {b} c").stdout
    assert f"slower:\n   {culprit[:12]} Slow ?[31mdown" in shown


@long
def test_a_change_on_the_good_ends_own_branch_is_explained(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 110, 100)
    repository.git("checkout", "-qb", "other", "HEAD~")
    repository.commit({"other": ""})
    refused = mitibench("bisect", *words(repository, "--good", "main"), cwd=repository.path, status=2)
    assert f"{repository.commits[0][:12]}, from which both ends descend" in refused.stderr


@long
def test_submodules_follow_each_commit(mitibench: Mitibench, tmp_path: Path) -> None:
    library = Repository(tmp_path / "library")
    library.commit({"level": "100\n"})
    repository = Repository(tmp_path / "project")
    repository.git("submodule", "add", "-q", library.path, "the lib")
    repository.commit({})
    repository.commit({})
    library.commit({"level": "110\n"})
    repository.git("submodule", "update", "--remote")
    repository.commit({})
    repository.commit({})
    before = repository.snapshot()
    assert bisect(mitibench, repository, build="cp 'the lib/level' built")["commit"] == repository.commits[2]
    assert repository.snapshot() == before


@long
@pytest.mark.parametrize("kind", ["--depth=3", "--filter=blob:none", "--bare", "worktree"])
def test_each_kind_of_clone_is_read_and_left_alone(mitibench: Mitibench, tmp_path: Path, kind: str) -> None:
    origin = levels(tmp_path, 50, 100, 110, 111)
    origin.git("config", "uploadpack.allowFilter", "true")
    if kind == "worktree":
        origin.git("worktree", "add", "-q", "--detach", tmp_path / "clone")
    else:
        origin.git("clone", "-q", kind, origin.path.as_uri(), tmp_path / "clone")
    clone = Repository(tmp_path / "clone")
    clone.commits = origin.commits[1:]
    before = clone.snapshot(), origin.snapshot()
    assert bisect(mitibench, clone, "--bad", "HEAD")["commit"] == origin.commits[2]
    assert (clone.snapshot(), origin.snapshot()) == before


@long
def test_gits_variables_and_hooks_do_not_reach_the_users_repository(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, 110, 110)
    (tmp_path / "hooks").mkdir()
    for name in ("post-checkout", "reference-transaction", "post-index-change"):
        (tmp_path / "hooks" / name).write_text(f"#!/bin/sh\ntouch {repository.path}/hooked\n")
        (tmp_path / "hooks" / name).chmod(0o755)
    (Path(mitibench.env["HOME"]) / ".gitconfig").write_text(f"[core]\nhooksPath = {tmp_path}/hooks\n")
    git = repository.path / ".git"
    variables = {"GIT_DIR": git, "GIT_WORK_TREE": repository.path, "GIT_INDEX_FILE": git / "index", "GIT_TRACE": "1"}
    before = repository.snapshot()
    build = "git -c core.hooksPath=/dev/null checkout -q -f HEAD && git show HEAD:level >built; ! git push -q"
    assert bisect(mitibench, repository, build=build, env=variables, cwd=tmp_path)["commit"] == repository.commits[1]
    assert repository.snapshot() == before


@long
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("during", ["build", "trial"])
def test_it_goes_on_after_a_kill_and_leaves_nothing_running(mitibench: Mitibench, tmp_path: Path, during: str, number: int) -> None:
    repository = levels(tmp_path, 100, 100, 110, 110)
    repository.git("bisect", "start", repository.commits[3], repository.commits[0])
    pid_file = tmp_path / "pid"
    hang = f'if test "$(git log -1 --format=%s)" = "Change 1" && ! test -e {pid_file}; then sleep 600 & echo $! >{pid_file}; wait; fi; '
    build = f"{hang if during == 'build' else ''}git log -1 --format=%s >>{tmp_path}/builds; {BUILD}"
    command = (hang if during == "trial" else "") + PRINT
    before = repository.snapshot()
    process = mitibench.start("bisect", *words(repository, build=build, command=command), cwd=repository.path)
    wait_for(lambda: pid_file.exists() and pid_file.read_text())
    if (during, number) == ("build", signal.SIGINT):
        assert "running already" in mitibench("bisect", *words(repository, build=build, command=command), cwd=repository.path, status=2).stderr
    os.killpg(process.pid, number)
    assert process.wait(60) == (130 if number == signal.SIGINT else -number)
    wait_for(lambda: not is_alive(int(pid_file.read_text())))
    assert repository.snapshot() == before

    report = bisect(mitibench, repository, build=build, command=command)
    assert (report["commit"], report["bad"]["session"]) == (repository.commits[2], 1)
    assert sorted((tmp_path / "builds").read_text().splitlines()) == [f"Change {number}" for number in range(4)]
    assert [session["status"] for session in mitibench.json("history")] == ["complete"] * 4
    assert repository.snapshot() == before


@long
def test_a_damaged_record_is_named_and_afresh_replaces_it(mitibench: Mitibench, tmp_path: Path) -> None:
    repository = levels(tmp_path, 100, 110)
    assert bisect(mitibench, repository)["bad"]["session"] == 1
    (record,) = Path(mitibench.env["XDG_CACHE_HOME"]).glob("mitibench/bisect/*/record.json")
    record.write_text('{"format": 1, "outcome": "found"}')
    assert "--afresh starts again" in mitibench("bisect", *words(repository), cwd=repository.path, status=1).stderr
    assert bisect(mitibench, repository, "--afresh")["bad"]["session"] == 2
