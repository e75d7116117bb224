"""Workloads as data: the format, its mistakes, and how results are labelled."""

import json
import re
import shutil

import pytest

from support import paths, pts
from support.runs import events, need_toggles
from support.terminal import Pty
from support.workload_files import ABSENT, CATALOG, FIGURE, first_figures, listed, own_folder, write_workload

FIXTURE = paths.FIXTURES / "formats" / "1" / "workload.json"


def test_a_file_in_format_1_runs(mitibench):
    shutil.copy(FIXTURE, own_folder(mitibench) / "count.json")
    assert first_figures(mitibench, "counting") == {"count/double": [10], "count/triple": [15]}
    main, time = mitibench.json("run", "count/double", "--size", "full", "--rounds", 1)["results"]
    assert [main[key] for key in ("title", "description", "unit", "direction", "version", "size")] == [
        "Counter", "Twice", "Lines", "higher", "1.2.3", "full"]
    assert main["entries"][0]["value"] == 500
    assert (time["secondary"], time["unit"]) == (True, "Seconds")


def test_the_manuals_example_runs(mitibench):
    manual = (paths.SOURCE / "docs" / "workload-files.md").read_text()
    (own_folder(mitibench) / "squeeze.json").write_text(re.search(r"```json\n(.*?)```", manual, re.S)[1])
    figures = first_figures(mitibench, "squeeze")
    assert list(figures) == ["squeeze/fast", "squeeze/best"] and all(values[0] > 0 for values in figures.values())


@pytest.mark.parametrize(("needs", "size", "expected"), [
    ([], "quick", 1311), ([], "full", 1341), ([ABSENT], "quick", 2312), ([ABSENT], "full", 2342)])
def test_overlays_apply_in_order(mitibench, needs, size, expected):
    write_workload(
        mitibench, needs=needs, trial="echo =$a$b$c$d", parameters=dict(a=1, b=1, c=1, d=1), after="false",
        otherwise={"needs": [], "parameters": dict(a=2, b=2, d=2)},
        variants={"x": {"parameters": dict(b=3, c=1), "after": None}}, sizes={"full": {"parameters": dict(c=4)}})
    assert first_figures(mitibench, "mine", "--size", size) == {"mine/x": [expected]}


def test_steps_run_in_order_and_a_long_trial_has_no_warm_up(mitibench):
    log = mitibench.cwd / "log"
    steps = {step: f'echo {step} >>"{log}"; echo =1' for step in ("prepare", "setup", "before", "trial", "after")}
    write_workload(mitibench, seconds=60, **steps)
    mitibench("run", "mine", "--rounds", 2)
    assert log.read_text().split() == ["prepare", "setup"] + ["before", "trial", "after"] * 2
    write_workload(mitibench, seconds=59)
    mitibench("run", "mine", "--rounds", 1)
    assert [trial["round"] for trial in events(mitibench, "trial", 2)] == [0, 1]


MISTAKES = [
    ({"trail": "x"}, '"trail": no such key'),
    ({"trial": None}, '"trial": it is missing'),
    ({"trial": 3}, '"trial": expected a shell command'),
    ({"trial": ["a", 3]}, '"trial": expected a shell command'),
    ({"title": 3}, '"title": expected a text'),
    ({"format": 2}, '"format": '),
    ({"seconds": "1,5"}, '"seconds": expected a number'),
    ({"format": "2"}, "upgrade"),
    ({"seconds": -1}, '"seconds": expected a number'),
    ({"own_input": "yes"}, '"own_input": expected true or false'),
    ({"server": "x"}, '"server": expected an object'),
    ({"server": {"start": "x"}}, '"server": it needs both'),
    ({"server": {"stop": "kill"}}, '"server.stop": expected one of'),
    ({"needs": [{"apt": "x"}]}, '"needs": each need has either'),
    ({"needs": [{"program": "x", "apt": "-o Hook=x"}]}, '"needs[0].apt": expected package names'),
    ({"parameters": {"PATH": 1}}, '"parameters.PATH": a parameter becomes'),
    ({"parameters": {"n": []}}, '"parameters.n": expected a number, or a text'),
    ({"parameters": {"seccomp": 1}}, '"parameters.seccomp": that is a toggle'),
    ({"figures": [{"pattern": "("}]}, '"figures[0].pattern": '),
    ({"figures": [{"pattern": "x"}]}, '"figures": a figure with a pattern needs its direction'),
    ({"figures": [{"scale": 0}]}, '"figures": a scale must be above zero'),
    ({"figures": [FIGURE] * 99}, '"figures": more than the limit'),
    ({"reject": [{"pattern": "x"}]}, '"reject[0].cause": it is missing'),
    ({"reject": [{"pattern": "x", "cause": "y"}] * 99}, '"reject": more than the limit'),
    ({"progress": {"pattern": "x", "total": "n"}}, '"progress.total": expected a number'),
    ({"sizes": {"huge": {}}}, '"sizes.huge": the sizes are quick and full'),
    ({"sizes": {"full": {"trial": ""}}}, '"trial": it is missing'),
    ({"variants": {"a b": {}}}, '"variants.a b": a name takes'),
    ({"variants": {"a": {}, "A": {}}}, '"variants.A": it is given twice'),
    ({"Trial": "echo =8"}, '"Trial": it is given twice'),
    ({"variants": {"a": {}, "b": {"trial": None}}}, 'variant b: key "trial"'),
    ({"variants": {"a": {"variants": {"b": {}}}}}, '"variants.a.variants": it has no effect there'),
    ({"otherwise": {"trail": "x"}}, '"otherwise.trail": no such key'),
]


def test_a_mistake_names_file_key_and_cause_and_hides_nothing(mitibench):
    before = listed(mitibench)
    files = [write_workload(mitibench, f"bad{number}", **keys) for number, (keys, _) in enumerate(MISTAKES)]
    write_workload(mitibench)
    after = listed(mitibench)
    for path, (_, cause) in zip(files, MISTAKES):
        reason = after[path.stem]["reason"] or ""
        assert not after[path.stem]["available"] and str(path) in reason and cause in reason, cause
    assert set(after) == {*before, "mine", *(path.stem for path in files)}
    for name in ("bad0", "bad0/variant"):
        assert MISTAKES[0][1] in mitibench("run", name, status=1).stderr
    assert first_figures(mitibench, "mine") == {"mine": [7]}


@pytest.mark.parametrize(("text", "cause"), [
    ('{\n"trial": "x",\n}', "line 3"), ("[]", "one JSON object"), ("", "line 1"), (" " * 2**21, "limit"),
    ("{}".encode("utf-16-le").decode(), "UTF-8")], ids=["comma", "list", "empty", "huge", "utf-16"])
def test_a_file_that_is_no_json_object_says_so(mitibench, text, cause):
    (own_folder(mitibench) / "mine.json").write_text(text)
    reason = listed(mitibench)["mine"]["reason"]
    assert "mine.json" in reason and cause in reason


def test_a_built_in_name_cannot_be_taken(mitibench):
    write_workload(mitibench, "alu")
    items = listed(mitibench)
    assert items["alu"]["available"] and "the name alu is taken" in items["alu.json"]["reason"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_as_other_editors_save_it(mitibench, encoding):
    keys = {"Format": 1, "TRIAL": "echo =7", "Space-MiB": 1, "Suites": "Nightly", "Variants": {"One": {}},
            "Figures": {"Pattern": r"=(\d)", "Direction": "Higher"}}
    text = "\r\n" + json.dumps(keys, indent="\t").replace("\n", "\r\n") + "\r\n\r\n"
    (own_folder(mitibench) / "Mine.JSON").write_bytes(text.encode(encoding))
    assert first_figures(mitibench, "MINE/one", "nightly") == {"mine/one": [7]}


def test_a_users_file_replaces_the_shipped_one(mitibench):
    write_workload(mitibench, "redis")
    assert "redis/get" not in listed(mitibench)
    assert first_figures(mitibench, "redis") == {"redis": [7]}


def test_parameters_stay_text(mitibench):
    value = f"$(touch {mitibench.cwd}/ran) `false`; '\" *"
    write_workload(mitibench, parameters={"word": "x"}, trial=f'printf %s "$word" >"{mitibench.cwd}/got"; echo =1')
    mitibench("run", "mine", "--rounds", 1, "--set", f"word={value}")
    assert (mitibench.cwd / "got").read_text() == value and not (mitibench.cwd / "ran").exists()


def test_a_parameter_can_be_varied(mitibench):
    write_workload(mitibench, parameters={"jobs": ""}, trial='echo "=${jobs:-$CPUS}"')
    assert first_figures(mitibench, "mine", "--vary", "jobs=2,3,5") == {"mine": [2, 3, 5]}


@pytest.mark.parametrize(("keys", "cause"), [
    ({"reject": [{"pattern": "=7", "cause": "seven is wrong"}]}, "seven is wrong"),
    ({"require": [{"pattern": "done", "cause": "it never finished"}]}, "it never finished"),
    ({"after": "false"}, "while checking the trial"),
    ({"before": "echo $unset"}, "while getting a trial ready"),
    ({"trial": "echo =inf"}, "not a finite number")])
def test_a_failed_check_gives_no_figure(mitibench, keys, cause):
    write_workload(mitibench, **keys)
    [entry] = mitibench.json("run", "mine", status=1)["results"][0]["entries"]
    assert entry["value"] is None and cause in entry["error"]


def test_a_suite_leaves_out_what_cannot_run(mitibench):
    write_workload(mitibench, suites="ours")
    write_workload(mitibench, "lacking", suites="ours", needs=[ABSENT])
    report = mitibench.json("run", "ours", "--rounds", 1)
    assert [result["workload"] for result in report["results"]] == ["mine"]
    assert any("lacking is left out" in note and "mitibench setup lacking" in note for note in report["warnings"])
    assert "mitibench-absent" in mitibench("run", "lacking", status=1).stderr


def test_user_retpoline_is_refused(mitibench):
    need_toggles(mitibench, "user-retpoline")
    write_workload(mitibench)
    assert "does not build that program" in mitibench("run", "mine", "--vary", "user-retpoline", status=2).stderr


def import_published(mitibench):
    result = pts.result("Tool", ("Theirs", 9), Description="Test: A", Scale="Points", Proportion="HIB", AppVersion="1.0")
    (mitibench.cwd / "published.xml").write_text(pts.composite(result))
    mitibench("import", "published.xml")


def test_a_stand_in_is_labelled_everywhere_and_keeps_its_own_row(mitibench):
    import_published(mitibench)
    write_workload(mitibench, title="Tool", description="Test: A", needs=[ABSENT],
                   otherwise={"needs": [], "stand_in": "a shell's echo"})
    assert "stand-in" in listed(mitibench)["mine"]["summary"].lower()
    assert "stand-in" in mitibench("run", "mine", "--rounds", 2).stdout.lower()
    assert mitibench.json("show", 2)["results"][0]["stand_in"] == "a shell's echo"
    assert len(mitibench.json("compare", 1, 2)["results"]) == 2
    for form in ("markdown", "html", "pts-text", "pts-xml", "json", "csv"):
        text = mitibench("export", 2, "--format", form).stdout
        assert "stand-in" in text.lower().replace("\\", ""), form
        if form not in ("markdown", "html"):
            (mitibench.cwd / form).write_text(text)
            assert len(mitibench.json("compare", 1, f"./{form}")["results"]) == 2, form


@pytest.mark.parametrize(("size", "version", "flagged"), [
    ("quick", "2.0", {"Tool size", "Tool version"}), ("full", "2.0", {"Tool version"}), ("full", "1.0", set())])
def test_size_and_version_are_flagged_beside_an_import(mitibench, size, version, flagged):
    import_published(mitibench)
    write_workload(mitibench, title="Tool", description="Test: A", version=f"echo tool {version}")
    mitibench("run", "mine", "--rounds", 1, "--size", size)
    [row] = mitibench.json("compare", 1, 2)["results"]
    assert [entry["value"] for entry in row["entries"]] == [9, 7]
    assert set(re.findall(r"Tool (?:size|version)", " ".join(mitibench("compare", 1, 2).stdout.split()))) == flagged


@pytest.mark.parametrize("progress", [{"pattern": "^step", "total": 4}, {"pattern": r"^step (\d+)", "total": "steps"}])
def test_a_long_trial_shows_its_own_progress(mitibench, progress):
    write_workload(mitibench, parameters={"steps": 40}, progress=progress, seconds=60,
                   trial="echo step 10; echo step 20; echo step 30; sleep 60")
    terminal = Pty(mitibench, "run", "mine")
    terminal.expect(b"trial at 75%")
    terminal.send(b"\x03")
    assert terminal.wait() == 130


def test_a_slow_trial_corrects_the_time_left(mitibench):
    write_workload(mitibench, progress={"pattern": r"^step (\d+)", "total": 10000}, seconds=60, trial="echo step 1; sleep 60")
    terminal = Pty(mitibench, "run", "mine", "--rounds", 1)
    terminal.expect(b"trial at 0%")
    assert re.search(rb"<\d+:\d\d:\d\d", terminal.output)
    terminal.send(b"\x03")
    assert terminal.wait() == 130


def test_every_shipped_file_passes_the_checks_of_a_users_file(mitibench):
    shipped = listed(mitibench)
    shutil.copytree(CATALOG, own_folder(mitibench), dirs_exist_ok=True)
    copied = listed(mitibench)
    assert [item["reason"] for item in copied.values() if item["summary"] == "A file with a mistake"] == []
    assert copied == shipped
    assert {path.stem for path in CATALOG.glob("*.json")} <= {name.split("/")[0] for name in copied}


def test_numbers_may_be_given_as_text(mitibench):
    amounts = dict.fromkeys(("format", "seconds", "setup_seconds", "prepare_seconds", "space_mib", "cache_mib"), "1")
    write_workload(mitibench, **amounts, ok_exit=["0", "3"], figures=[{**FIGURE, "scale": " 0.5"}], trial="echo =7; exit 3",
                   progress={"pattern": "=", "total": "1"}, sizes={"quick": {"seconds": "0.1"}})
    assert first_figures(mitibench, "mine") == {"mine": [3.5]}
