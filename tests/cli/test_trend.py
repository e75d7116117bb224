"""`trend`: a workload's cost over the sessions of the history."""

import json
import re
import subprocess

import pytest

from support import journals, paths


def night(mitibench, number, on=110, workload="syscall", edit=None, **options):
    path = journals.write_session(mitibench.history, number, f"night {number}", {workload: (100, on)}, **options)
    if edit:
        begin, *rest = map(json.loads, path.read_text().splitlines())
        edit(begin)
        path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *rest]))


def sessions_by_line(trend):
    return [[point["session"] for point in trend["points"] if point["line"] == line] for line in range(len(trend["lines"]))]


def test_points_are_the_sessions_costs_and_changes_are_marked(mitibench):
    night(mitibench, 1)
    night(mitibench, 2, 120, machine={"kernel": "6.13"})
    night(mitibench, 3, 130, machine={"kernel": "6.13", "microcode": "0x1"})
    night(mitibench, 4, 140, machine={"kernel": "6.13", "microcode": "0x1", "pti": False})
    points = mitibench.json("trend", "syscall")["points"]
    assert [point["changed"] for point in points] == [[], ["kernel"], ["microcode"], ["mitigations"]]
    for point in points:
        shown = mitibench.json("show", point["session"])["results"][0]["comparisons"][0]
        assert all(point[key] == shown[key] for key in ("cost_pct", "low_pct", "high_pct", "verdict"))
    text = mitibench("trend", "syscall", "--width", 60).stdout
    assert re.search(r"\+-+K-+U-+M-+\n", text) and "Kernel: 6.12.9 -> 6.13" in text
    assert max(map(len, text.splitlines())) <= 60
    assert sessions_by_line(mitibench.json("trend", "syscall", "--filter", "night [13]")) == [[1, 3]]


@pytest.mark.parametrize("edit, said", [
    (lambda begin: begin["machine"].update(hostname="web2"), "host: web2"),
    (lambda begin: begin["workloads"][0]["results"][0].update(size="full"), "size: full"),
    (lambda begin: begin["workloads"][0]["results"][0].update(stand_in="ours"), "[stand-in] syscall"),
    (lambda begin: begin["workloads"][0]["results"][0].update(toggle_on="server"), "--toggle-on: server"),
    (lambda begin: begin["plan"].update(cpu=1), "--cpu: 1"),
    (lambda begin: [arm.update(parameters={"jobs": "4"}) for arm in begin["configurations"]], "{jobs}: 4"),
])
def test_what_cannot_be_compared_gets_its_own_line(mitibench, edit, said):
    for number in (1, 2, 3):
        night(mitibench, number, edit=edit if number == 2 else None)
    assert sessions_by_line(mitibench.json("trend", "syscall")) == [[1, 3], [2]]
    assert said in mitibench("trend", "syscall").stdout


def test_hosts_and_emulated_boots(mitibench):
    for number in (1, 2):
        journals.write_fleet(mitibench.history, number, {host: ("Xeon", {"syscall": (100, 110)}) for host in ("a", "b")})
    journals.write_boots(mitibench.history, 3, (70, 71, 72), (210, 211, 213), mark="[emulated] ")
    assert sessions_by_line(mitibench.json("trend", "syscall")) == [[1, 2], [1, 2], [3]]
    assert "[emulated] syscall: cost of pti=on" in mitibench("trend", "syscall").stdout


def test_weak_points_say_so(mitibench):
    night(mitibench, 1, finished=0)
    night(mitibench, 2, rounds=2)
    journals.write_session(mitibench.history, 3, "plain", {"syscall": (100,)})
    trend = mitibench.json("trend", "syscall")
    assert [point["state"] for point in trend["points"]] == ["unfinished", "done"]
    assert trend["points"][1]["low_pct"] is None and "session 3" in trend["warnings"][0]
    plot = "".join(re.findall(r"^.{12}\|(.*)", mitibench("trend", "syscall").stdout, re.M))
    assert plot.count("?") == 2 and "o" not in plot


def test_the_plot_has_the_marks_of_the_tables(mitibench):
    night(mitibench, 1)
    night(mitibench, 3, on=100)
    night(mitibench, 4, on=100, rounds=60)
    plot = "".join(re.findall(r"^.{12}\|(.*)", mitibench("trend", "syscall").stdout, re.M))
    assert [plot.count(mark) for mark in "o~="] == [1, 1, 1]


def test_names(mitibench):
    assert "no run yet" in mitibench("trend", "redis", status=2).stderr
    night(mitibench, 1, workload="redis/get")
    night(mitibench, 2, workload="redis/set")
    assert sessions_by_line(mitibench.json("trend", "redis")) == [[1], [2]]
    assert sessions_by_line(mitibench.json("trend", "redis/set")) == [[2]]
    assert "redis/get" in mitibench("trend", "red", status=2).stderr
    assert "redis/get" in mitibench("internal-complete", "--", "mitibench", "trend", "r").stdout


def test_a_command_goes_by_its_words(mitibench):
    for line in ("true; true", "true; true", "exit 1"):
        mitibench("run", "--vary", "none", "--rounds", 2, "--", "sh", "-c", line, status=(0, 1))
    for name in ("true; true", "sh -c 'true; true'"):
        assert sessions_by_line(mitibench.json("trend", name)) == [[1, 2]]
    assert [(point["state"], point["cost_pct"]) for point in mitibench.json("trend", "exit 1")["points"]] == [("failed", None)]


def test_a_command_goes_by_its_label(mitibench):
    mitibench("run", "--vary", "none", "--rounds", 2, "-c", "true")
    mitibench("run", "--vary", "none", "--rounds", 2, "-c", "sleep 0", "-c", "true", "--label", "nothing")
    mitibench("run", "--vary", "none", "--rounds", 2, "-c", "true", "--env", "A=1")
    mitibench("run", "--rounds", 2, "-c", "echo a", "-c", "echo b", "--label", "second")
    assert sessions_by_line(mitibench.json("trend", "true")) == [[1, 2], [3]]
    assert sessions_by_line(mitibench.json("trend", "nothing")) == [[2]]
    for name in ("second", "echo b"):
        assert [line["toggle"] for line in mitibench.json("trend", name)["lines"]] == ["second against echo a"]


def test_the_manuals_recipes(mitibench):
    if not any(toggle["name"] == "seccomp" and toggle["available"] for toggle in mitibench.json("status")["toggles"]):
        pytest.skip("seccomp cannot be switched here")
    nightly, gate = re.findall(r"```sh\n(.*?)```", (paths.SOURCE / "docs/trends.md").read_text(), re.S)
    env = {**mitibench.env, "PATH": f"{paths.BUILD}:{mitibench.env['PATH']}", "LIMIT": "100000"}
    for script in (nightly, nightly, gate):
        done = subprocess.run(["sh", "-c", script], cwd=mitibench.cwd, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
    assert "cost of seccomp=on in 1 session" in done.stdout
    assert sessions_by_line(json.loads((mitibench.cwd / "trend.json").read_text())) == [[1, 2]]
