"""The tests that Phoronix Test Suite has installed, as workloads."""

import os
import pwd
import shutil
import signal

import pytest

from support.pts_home import TIMER, PtsHome, element, option, parser
from support.runs import is_alive, need_toggles, wait_for
from support.users import mitibench_as

ONCE = ("--rounds", 1)


@pytest.fixture
def pts(mitibench):
    return PtsHome(mitibench)


def figures(report):
    return {(row["workload"], row["description"], row["unit"]): row["entries"][0]["value"] for row in report["results"]}


def errors(report):
    return {row["workload"]: row["entries"][0]["error"] for row in report["results"]}


def listed(mitibench):
    return {item["name"]: item["reason"] for item in mitibench.json("list") if item["name"].startswith("pts:")}


def test_an_ordinary_user_runs_a_test_of_their_own():
    with mitibench_as("ordinary") as mitibench:
        pts = PtsHome(mitibench)
        pts.add("mine")
        owner = mitibench.cwd.stat()
        for path in (pts.folder, *pts.folder.rglob("*")):
            os.chown(path, owner.st_uid, owner.st_gid)
        assert list(figures(mitibench.json("run", "pts:mine", *ONCE)).values()) == [5]


def test_each_saved_log_gives_what_phoronix_test_suite_read(mitibench, pts, shared, tmp_path):
    tests = {
        "system/compress-7zip-1.0.0": "compress-7zip",
        "system/cryptsetup-1.0.1": "cryptsetup",
        "system/fio-1.9.5": "fio-run",
        "system/dbench-1.0.0": "dbench",
        "system/gmic-1.0.0": "gmic-run",
        "pts/sample-pass-fail-1.0.0": "sample-pass-fail",
        "pts/idle-1.2.0": "idle",
        "pts/noise-level-1.1.1": "noise-level",
    }
    for identifier, executable in tests.items():
        pts.copy(shared, identifier)
        log = shared / "pts-profiles/logs" / f"{identifier.split('/')[1]}.log"
        pts.write_executable(identifier, executable, f'cat "{log}" >$LOG_FILE')
    for program in ("7z", "cryptsetup", "fio", "dbench", "gmic"):  # which these replays never start
        (tmp_path / program).symlink_to(shutil.which("false"))
    fio, crypt = "pts:fio/random-read/sync/yes/no/4kb", "pts:cryptsetup@pbkdf2-sha512,pbkdf2-whirlpool"
    gmic = "pts:gmic/plotting-isosurface-of-a-3d-volume-1000-times"
    names = ("pts:compress-7zip", crypt, fio, "pts:dbench/1", gmic, "pts:sample-pass-fail", "pts:idle/1", "pts:noise-level")
    report = mitibench.json("run", *names, *ONCE, status=1, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})

    read = figures(report)
    disk = (
        "Type: Random Read - IO Engine: Sync - Buffered: Yes - Direct: No - Block Size: 4KB - "
        "Disk Target: Default Test Directory"
    )
    assert read.pop((gmic, "Test: Plotting Isosurface Of A 3D Volume, 1000 Times", "Seconds")) > 0
    assert read.pop(("pts:idle/1", "Time To Idle (In Minutes): 1 - Time To Pass", "Seconds")) > 0
    assert read == {
        ("pts:compress-7zip", "Test: Compression Rating", "MIPS"): 6717,
        ("pts:compress-7zip", "Test: Decompression Rating", "MIPS"): 4823,
        (crypt, "PBKDF2-sha512", "Iterations Per Second"): 904724,
        (crypt, "PBKDF2-whirlpool", "Iterations Per Second"): 408960,
        (fio, disk, "MB/s"): 76.9,
        (fio, disk, "IOPS"): 19700,
        ("pts:dbench/1", "Client Count: 1", "MB/s"): 487.656,
        ("pts:noise-level", "", "Activity Level"): 3020452,
        ("pts:sample-pass-fail", "Time To Pass", "Seconds"): None,
    }
    assert "PASS,PASS,FAIL,PASS" in errors(report)["pts:sample-pass-fail"]
    assert {row["arguments"] for row in report["results"] if row["workload"] == fio} == {"randread sync 1 0 4k"}


# The template, its further elements, the log and the figure.
READINGS = {
    "last": ("Score: #_RESULT_#", {}, "Score: 1\nScore: 2\nScore: none\n", 2),
    "only-line": ("Score: #_RESULT_#", {}, "Score: 3", 3),
    "crlf": ("Score: #_RESULT_#", {}, "x\r\nScore: 4\r\n", 4),
    "colon": ("Score:#_RESULT_#", {}, "Score:5\n", 5),
    "equals": ("a=1 rate=#_RESULT_# (x)", {"LineHint": "rate"}, "a=7 rate=6 (y)\n", 6),
    "slash": ("min/avg = 1/#_RESULT_#/3", {"LineHint": "min/avg"}, "min/avg = 6/7/8\n", 7),
    "csv": ("GET,1,#_RESULT_#", {"LineHint": "GET", "FileFormat": "CSV"}, "GET,2,8\nSET,2,9\n", 8),
    "in-word": ("R E took #_RESULT_#ms", {"StripResultPostfix": "ms"}, "R E took 9ms\n", 9),
    "before": ("#_RESULT_# fps", {"LineHint": "fps", "ResultBeforeString": "fps"}, "a b 10 fps\n", 10),
    "after": ("avg #_RESULT_#", {"ResultAfterString": "avg"}, "x y avg - 11 z\n", 11),
    "next-line": ("1 #_RESULT_#", {"LineBeforeHint": "Head"}, "Head\n1 2\nHead\n5 12\n6 7\n", 12),
    "last-line": ("1 #_RESULT_#", {"LineAfterHint": "x"}, "x 1\n5 13\n", 13),
    "cut": ("n #_RESULT_#", {"DeleteOutputBefore": "A", "DeleteOutputAfter": "B"}, "B\nA\nn 14\nB\nn 2\n", 14),
    "to-space": ("t #_RESULT_#", {"TurnCharsToSpace": "|"}, "t |15|3\n", 15),
    "thousands": ("n #_RESULT_#", {}, "n 1.5K\n", 1500),
    "minutes": ("real #_RESULT_#", {}, "real 1m30.5s\n", 90.5),
    "hours": ("real #_RESULT_#", {}, "real 01h:04m:33s\n", 3873),
    "clock": ("Time #_RESULT_#", {}, "Time 03:03.5\n", 183.5),
    "sums": ("n #_RESULT_#", {"DivideResultBy": 2, "DivideResultDivisor": 100, "MultiplyResultBy": 3}, "n 8\n", 75),
    "mean": ("n #_RESULT_#", {"MultiMatch": "AVERAGE"}, "n 1\nn 4\n", 2.5),
    "geometric": ("n #_RESULT_#", {"MultiMatch": "GEOMETRIC_MEAN"}, "n 1\nn 4\n", 2),
    "harmonic": ("n #_RESULT_#", {"MultiMatch": "HARMONIC_MEAN"}, "n 1\nn 4\n", 1.6),
    "no-number": ("n #_RESULT_#", {}, "n 12ms\n", None),
    "comma": ("n #_RESULT_#", {}, "n 1,234\n", None),
    "minutes-or-millions": ("n #_RESULT_#", {"ResultScale": "Seconds"}, "n 5m\n", None),
}


def test_templates(mitibench, pts):
    for name, (template, texts, log, _) in READINGS.items():
        (pts.add(name, "cat saved >$LOG_FILE", parser(template, **texts)) / "saved").write_bytes(log.encode())
    report = mitibench.json("run", *(f"pts:{name}" for name in READINGS), *ONCE, status=1)
    read = {row["workload"]: row["entries"][0]["value"] for row in report["results"]}
    assert read == pytest.approx({f"pts:{name}": reading[3] for name, reading in READINGS.items()})


def test_results_are_kept_apart_and_chosen(mitibench, pts):
    results = "".join(parser(f"r{n}: #_RESULT_#", AppendToArgumentsDescription=f"R{n}") for n in range(10))
    pts.add("many", "for n in 0 1 2 3 4 5 6 7 8 9; do echo r$n: 5; done >$LOG_FILE", results)
    keyed = parser("a #_-a_# b #_-b_#", LineHint="a", ResultKey="PTS_TEST_ARGUMENTS", MatchToTestArguments="-")
    pts.add("keyed", "echo a 1 b 2 >$LOG_FILE", keyed, option("Key", {"A": "-a", "B": "-b"}))
    report = mitibench.json("run", "pts:many", "pts:many@r9", "pts:keyed", *ONCE)
    assert figures(report) == {
        **{("pts:many", f"R{n}", "Points"): 5 for n in range(8)},
        ("pts:many@r9", "R9", "Points"): 5,
        ("pts:keyed/a", "Key: A", "Points"): 1,
        ("pts:keyed/b", "Key: B", "Points"): 2,
    }
    assert any("add @r8,r9 to its name" in warning for warning in report["warnings"])


def test_options_are_members(mitibench, pts):
    settings = (
        element("Default", Arguments="first", PostArguments="last")
        + option("Size", {"Very Small (quick)": "1", "Large": '"2 $NUM_CPU_JOBS"'}, ArgumentPrefix="-s ")
        + option("Engine", {"Windows AIO": "w", "Sync": "s"}, ArgumentPrefix="-e", ArgumentPostfix="!")
    )
    folder = pts.add("menu", 'printf "[%s]" "$@" >>seen; echo >>seen; echo Score: 5 >$LOG_FILE', settings=settings)
    many = {str(n): str(n) for n in range(7)}
    pts.add("big", settings=option("A", many, DefaultEntry=2) + option("B", many))
    names = listed(mitibench)
    assert [name for name in names if "menu" in name] == ["pts:menu/very-small", "pts:menu/large"]
    assert [name for name in names if "big" in name][:2] == ["pts:big/1/0", "pts:big/0/0"] and len(names) == 2 + 13

    report = mitibench.json("run", "PTS:Menu", "pts:menu -x 'a b'", "pts:big/6/5", *ONCE, "--cpu", min(os.sched_getaffinity(0)))
    assert [row["description"] for row in report["results"]] == [
        "Size: Very Small - Engine: Sync",
        "Size: Large - Engine: Sync",
        "Arguments: -x 'a b'",
        "A: 6 - B: 5",
    ]
    assert set((folder / "seen").read_text().splitlines()) == {
        "[first][-s][1][-es!][last]",
        "[first][-s][2 2][-es!][last]",
        "[first][-x][a b][last]",
    }
    for name, cause in {
        "pts:big": "49 members",
        "pts:menu/tiny": "has no choice 'tiny'; it has very-small, large",
        "pts:menu/large/x": "no option left for 'x'",
        "pts:menu@speed": "no result 'speed'",
        "pts:absent": "no installed test 'pts:absent'",
    }.items():
        assert cause in " ".join(mitibench("run", name, status=2).stderr.split())


def test_repositories_versions_and_parents(mitibench, pts):
    pts.add("same", "echo Score: 1 >$LOG_FILE", version="1.9.0")
    pts.add("same", 'echo Score: "${1:-2}" >$LOG_FILE', version="1.10.0")
    pts.add("same", "echo Score: 3 >$LOG_FILE", repository="system")
    pts.add("child", "$TEST_EXTENDS/same 4", results="", needs={"Extends": "pts/same-1.10.0"})
    expected = {"pts:child": 4, "pts:same": 2, "pts:pts/same-1.9.0": 1, "pts:system/same": 3}
    assert list(listed(mitibench)) == list(expected)
    report = mitibench.json("run", *expected, *ONCE)
    assert {row["workload"]: row["entries"][0]["value"] for row in report["results"]} == expected


def test_scripts_run_untimed_and_in_order(mitibench, pts):
    need_toggles(mitibench, "seccomp")
    scripts = {stage: f'echo {stage} "$@" "${{LOG_FILE-}}" >>~/order' for stage in ("pre", "interim", "post")}
    scripts["post"] += "; exit 1"
    trial = "echo trial $(grep ^Seccomp_filters /proc/self/status) >>order; echo 7.1 >~/pts-test-version"
    folder = pts.add("steps", trial, TIMER, element("Default", Arguments="x"), {"ResultScale": "Seconds"}, **scripts)
    report = mitibench.json("run", "pts:steps", "--vary", "seccomp", "--rounds", 2)
    order = [line.strip() for line in (folder / "order").read_text().splitlines()]
    assert order[::2] == ["pre x"] + ["interim x"] * (len(order) // 2 - 1) + ["post x"]
    assert len(set(order[1::2])) == 2, "the trials ran with and without a filter"
    (row,) = report["results"]
    assert (row["clock"], row["direction"], row["version"]) == ("elapsed", "lower", "7.1")
    assert {trial["schedule"] for entry in row["entries"] for trial in entry["trials"]} == {"serial"}
    assert sorted(path.name for path in folder.iterdir()) == ["order", "steps"]
    refusal = mitibench("run", "pts:steps", "--vary", "seccomp", "--schedule", "sliced", status=2).stderr
    assert "installed folder" in " ".join(refusal.split())


def test_a_server_from_pre_starts_again_under_each_trials_toggles(mitibench, pts):
    need_toggles(mitibench, "seccomp")
    trial = """[ "$(grep ^Seccomp /proc/$(tail -1 pids)/status)" = "$(grep ^Seccomp /proc/self/status)" ] &&
        echo Score: 5 >$LOG_FILE"""
    folder = pts.add("served", trial, pre="sleep 100 & echo $! >>pids", post="echo >>posts")
    mitibench("run", "pts:served", "--vary", "seccomp", "--rounds", 2)
    pids = (folder / "pids").read_text().split()
    assert len(pids) == len((folder / "posts").read_text()) >= 6
    assert not any(is_alive(int(pid)) for pid in pids)


def test_failures(mitibench, pts):
    good = "echo Score: 5 >$LOG_FILE"
    pts.add("file", f"{good}; echo the cause >>$LOG_FILE; echo 3 >~/test-exit-status")
    pts.add("own", f"{good}; exit 4")
    pts.add("footnote", f"{good}; echo 0 >~/test-exit-status; false")
    pts.add("killed", f"{good}; echo 0 >~/test-exit-status; kill -9 $$")
    pts.add("stale", f"[ -e once ] || {good}; touch once")
    pts.add("zero", "echo Score: 0 >$LOG_FILE")
    pts.add("unit", f"{good}; echo Frames >~/pts-results-scale")
    pts.add("pre", pre="echo 2 >~/pre-test-exit-status")
    pts.add("interim", interim="exit 6")
    pts.add("post", post="echo 7 >~/post-test-exit-status")
    pts.add("other", results=parser("No: #_RESULT_#") + parser(ResultScale="Hits"))
    causes = {
        "file": "status 3",
        "own": "status 4",
        "killed": "137",
        "stale": "wrote no $LOG_FILE",
        "zero": "above zero",
        "unit": "pts-results-scale",
        "pre": "status 2",
        "interim": "interim.sh",
        "post": "status 7",
        "other": "add @hits",
    }
    report = mitibench.json("run", "pts:footnote", *(f"pts:{name}" for name in causes), *ONCE, status=1)
    found = errors(report)
    assert found["pts:footnote"] is None
    for name, cause in causes.items():
        assert cause in (found[f"pts:{name}"] or ""), name
    assert "the cause" in report["results"][1]["entries"][0]["output"]


def test_what_is_lacking_is_named(mitibench, pts):
    pts.add("program", needs={"SystemDependencies": "sh, no-such-program"})
    pts.add("display", needs={"RequiresDisplay": "TRUE"})
    pts.add("orphan", needs={"Extends": "pts/gone"})
    pts.add("circle", needs={"Extends": "pts/circle"})
    pts.add("php", "$PHP_BIN x.php")
    pts.add("sensor", results=element("SystemMonitor", Sensor="sys.power"))
    pts.add("image", results=element("ImageParser"))
    pts.add("series", results=parser(MultiMatch="REPORT_ALL"))
    pts.add("xml", results=parser(FileFormat="XML"))
    pts.add("screen", settings=option("Resolution", {"a": "b"}, Identifier="auto-resolution"))
    pts.add("typed", settings=element("Option", DisplayName="Count"))
    pts.add("aimless", information={"Proportion": ""})
    pts.add("broken", results="<a>")
    (pts.add("empty") / "empty").unlink()
    (pts.add("failed") / "pts-install.json").write_text('{"test_installation": {"status": "INSTALL_FAILED"}}')
    pts.add("fine", information={"Title": "a\u009b2J\u202eb"})
    causes = {
        "program": "no-such-program",
        "display": "RequiresDisplay",
        "orphan": "pts/gone",
        "circle": "limit of 3",
        "php": "$PHP_BIN",
        "sensor": "sys.power",
        "image": "ImageParser",
        "series": "REPORT_ALL",
        "xml": "FileFormat XML",
        "screen": "auto-resolution",
        "typed": "pts:typed/VALUE",
        "aimless": "Proportion",
        "broken": "broken XML",
        "empty": "no executable",
        "failed": "installation failed",
    }
    reasons = listed(mitibench)
    assert reasons["pts:fine"] is None
    for name, cause in causes.items():
        assert cause in (reasons[f"pts:{name}"] or ""), name
    assert "a?2J?b" in mitibench("list").stdout
    assert "no-such-program" in mitibench("run", "pts:program", status=1).stderr
    assert "sys.power" in mitibench("run", "pts:sensor", status=2).stderr


def test_shares_a_row_with_an_imported_result(mitibench, pts, tmp_path):
    pts.add("row", settings=option("Size", {"Small": "1", "Large": "2"}))
    heading = {"Title": "Row", "Description": "Size: Small", "Scale": "Points", "Proportion": "HIB"}
    data = element("Data", element("Entry", Identifier="theirs", Value=10))
    result = element("Result", data, Identifier="pts/row-1.0.0", DisplayFormat="BAR_GRAPH", **heading)
    (tmp_path / "composite.xml").write_text(element("PhoronixTestSuite", element("System", Identifier="theirs"), result))
    mitibench("import", "composite.xml")
    mitibench("run", "pts:row/small", *ONCE)
    (row,) = mitibench.json("compare", 1, 2)["results"]
    assert [entry["value"] for entry in row["entries"]] == [10, 5]
    assert str(pts.folder) not in mitibench("export", 2, "--format", "json").stdout


def test_resume(mitibench, pts):
    script = "echo >>count; [ $(wc -c <count) != 4 ] || { touch waits; sleep 100; }; echo Score: 5 >$LOG_FILE"
    folder = pts.add("long", script, pre="echo pre >>order", post="echo post >>order")
    process = mitibench.start("run", "pts:long", "--rounds", 4)
    wait_for((folder / "waits").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (folder / "order").read_text().split() == ["pre", "post"]
    pts.write_executable("pts/long-1.0.0", "long", "true")
    assert "has changed" in " ".join(mitibench("resume", 1, status=2).stderr.split())
    pts.write_executable("pts/long-1.0.0", "long", script)
    assert mitibench.json("resume", 1)["results"][0]["entries"][0]["samples"] == [5] * 4
    assert (folder / "order").read_text().split() == ["pre", "post"] * 2


def test_root_runs_another_users_test_as_that_user():
    with mitibench_as("root") as mitibench:
        pts, nobody = PtsHome(mitibench), pwd.getpwnam("nobody")
        folder = pts.add("theirs", 'echo Score: "$(id -u)$ROOTS_OWN" >$LOG_FILE', pre="touch made")
        pts.add("link", f"ln -s {mitibench.cwd}/private $LOG_FILE")
        pts.add("root", needs={"RequiresRoot": "TRUE"})
        (mitibench.cwd / "private").write_text("Score: 42\n")
        for path in (pts.folder, *pts.folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        report = mitibench.json("run", "pts:theirs", "pts:link", *ONCE, status=1, env={"ROOTS_OWN": "1"})
        assert [row["entries"][0]["value"] for row in report["results"]] == [nobody.pw_uid, None]
        assert (folder / "made").stat().st_uid == nobody.pw_uid
        assert "RequiresRoot" in listed(mitibench)["pts:root"]


def test_finds_the_users_home_and_its_settings(mitibench, pts, tmp_path):
    pts.add("moved")
    (pts.folder / "installed-tests").rename(tmp_path / "elsewhere")
    installation = element("Installation", EnvironmentDirectory="~/elsewhere/")
    (pts.folder / "user-config.xml").write_text(element("PhoronixTestSuite", element("Options", installation)))
    pts.folder.rename(tmp_path / ".phoronix-test-suite")
    report = mitibench.json("run", "pts:moved", *ONCE, env={"HOME": tmp_path, "PTS_USER_PATH_OVERRIDE": None})
    assert list(figures(report).values()) == [5]
