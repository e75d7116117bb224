"""What the machine offers, and how options and files become configurations."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support import paths
from support.runs import install_filter, need_toggles, prctl, printing

FORMAT_1 = paths.FIXTURES / "formats" / "1"


def test_status_quotes_the_kernel(mitibench):
    status = mitibench.json("status")
    files = Path("/sys/devices/system/cpu/vulnerabilities").glob("*")
    assert {name: item["text"] for name, item in status["vulnerabilities"].items()} == {
        file.name: file.read_text().strip() for file in files
    }
    text = mitibench("status").stdout
    for toggle in status["toggles"]:
        assert toggle["kind"] in ("process", "build", "machine", "boot") and toggle["name"] in text
        assert toggle["available"] == (toggle["reason"] is None)


def test_status_from_a_dump(mitibench, tmp_path):
    (tmp_path / "dump").write_text("/sys/devices/system/cpu/vulnerabilities/meltdown:Mitigation: PTI\r\n")
    status = mitibench.json("status", "--from", "dump")
    assert status["vulnerabilities"] == {"meltdown": {"text": "Mitigation: PTI", "class": "mitigated"}}
    assert not any(toggle["available"] for toggle in status["toggles"])
    assert "absent" in mitibench("status", "--from", "absent", status=1).stderr


def test_every_listed_loop_runs(mitibench):
    [loops] = [item["workloads"] for item in mitibench.json("list") if item["name"] == "micro"]
    results = mitibench.json("run", "micro", "--rounds", 1)["results"]
    assert len(loops) == 18 and [result["workload"] for result in results] == loops
    assert all(result["entries"][0]["value"] > 0 for result in results)


@pytest.mark.parametrize(
    "options, labels",
    [
        ("", "as-is"),
        ("--vary none", "same=A same=B"),
        ("--vary SSBD", "ssbd=off ssbd=on"),
        ("--vary ssbd=on,off", "ssbd=off ssbd=on"),
        ("--vary ssbd+seccomp", "ssbd+seccomp=off ssbd+seccomp=on"),
        ("--each ssbd,seccomp", "all-off ssbd=on seccomp=on"),
        ("--set ssbd=on", "ssbd=on"),
        ("--vary ssbd --vary none", "ssbd=off,same=A ssbd=on,same=A ssbd=off,same=B ssbd=on,same=B"),
    ],
)
def test_configurations(mitibench, options, labels):
    need_toggles(mitibench, *(name for name in ("ssbd", "seccomp") if name in options.lower()))
    report = mitibench.json("run", "--rounds", 1, *options.split(), "--", "true")
    assert [item["label"] for item in report["configurations"]] == labels.split()


def test_parameters_fill_the_command(mitibench):
    report = mitibench.json("run", "--rounds", 1, "--vary", "n=2,3", "--set", "m=5", *printing("echo ={n}{m}"))
    assert [entry["value"] for entry in report["results"][0]["entries"]] == [25, 35]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("nosuch", "no workload"),
        ("--vary nosuch", "no toggle"),
        ("--vary ssbd,seccomp", "ambiguous"),
        ("--vary ssbd=on", "only one value"),
        ("--vary ssbd --set ssbd=on", "twice"),
        ("--vary n=1,2 -- true", "{n}"),
        ("--vary pti", "cannot switch pti"),
        ("--vary user-retpoline -- true", "cannot switch user-retpoline"),
        ("--vary none " * 7, "limit of 64"),
        ("--rounds 0", "--rounds"),
        ("--pattern ( -- true", "parenthesis"),
        ("--vary none --baseline nosuch", "same=A"),
        ("--detach --fail-above 5", "--detach"),
        ("--nosuch", "unknown option"),
    ],
)
def test_refusals_record_nothing(mitibench, arguments, cause):
    assert cause in mitibench("run", *arguments.split(), status=2).stderr
    assert mitibench.json("history") == []


def test_stibp_is_refused_where_the_kernel_does_not_apply_it(mitibench):
    if "STIBP: conditional" in mitibench.json("status")["vulnerabilities"].get("spectre_v2", {}).get("text", ""):
        pytest.skip("this machine can switch STIBP")
    message = mitibench("run", "--vary", "stibp", status=2).stderr
    assert "stibp" in message and message.count("cannot") == 1


@pytest.mark.parametrize("toggle, inherit", [("ssbd", lambda: prctl(53, 0, 8)), ("seccomp", install_filter)])
def test_an_inherited_state_can_be_stated_but_not_varied(mitibench, toggle, inherit):
    need_toggles(mitibench, toggle)
    assert f"cannot switch {toggle}" in mitibench("run", "--vary", toggle, status=2, preexec_fn=inherit).stderr
    mitibench("run", "--set", f"{toggle}=off", status=2, preexec_fn=inherit)
    report = mitibench.json("run", "--set", f"{toggle}=on", "--rounds", 1, "--", "true", preexec_fn=inherit)
    assert report["configurations"][0]["toggles"][toggle]["read_back"] == "on"


def test_an_ordinary_user_can_measure(mitibench):
    need_toggles(mitibench, "ssbd")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        for name in ("mitibench", "mitibench-micro"):
            shutil.copy(paths.BUILD / name, folder)
        mitibench.path = Path(folder, "mitibench")
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        env = {"MITIBENCH_HOME": f"{folder}/history", "TMPDIR": folder}
        report = mitibench.json("run", "sysv-msg", "--vary", "ssbd", "--rounds", 2, env=env, cwd=folder, **user)
    assert [item["toggles"]["ssbd"]["read_back"] for item in report["configurations"]] == ["off", "on"]


def test_plan_format_1_opens_whole(mitibench):
    plan = FORMAT_1 / "plan.json"
    assert mitibench.json("run", "--plan", plan, "--dry-run") == json.loads(plan.read_text())
    report = mitibench.json("run", "--plan", plan, "--rounds", 1)
    assert [entry["samples"] for entry in report["results"][1]["entries"]] == [[1], [2]]


def test_a_plan_as_an_editor_saves_it(mitibench, tmp_path):
    (tmp_path / "plan").write_bytes(b'\xef\xbb\xbf{\r\n"format": "1", "Workloads": " ALU ",\r\n"Rounds": "3"}\r\n')
    assert mitibench.json("run", "--plan", "plan", "--dry-run") == {"format": 1, "workloads": [" ALU "], "rounds": 3}
    assert mitibench.json("run", "--plan", "plan")["results"][0]["workload"] == "alu"


@pytest.mark.parametrize(
    "text, cause",
    [('{"round": 3}', '"round"'), ('{"format": 2}', "upgrade"), ('{"format": "x"}', "number 1"), ("{\n,", "line 2")],
)
def test_a_wrong_plan_names_the_cause(mitibench, tmp_path, text, cause):
    (tmp_path / "plan").write_text(text)
    assert cause in mitibench("run", "--plan", "plan", status=(1, 2)).stderr


def test_theme_format_1_opens(mitibench):
    themes = Path(mitibench.env["XDG_CONFIG_HOME"], "mitibench", "themes")
    themes.mkdir(parents=True)
    mitibench("list", "--theme", "old", status=(1, 2))
    shutil.copy(FORMAT_1 / "theme.json", themes / "old.json")
    assert mitibench("list", "--theme", "old").stderr == ""
