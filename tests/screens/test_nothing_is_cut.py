"""Sweeps every screen and view, for every kind of session: no figure is cut, and no two names are cut alike."""

import json
import os
import subprocess

import pytest

from support import cuts, journals, paths
from support.repository import Repository, needs_git

SIZES = [(60, 20), (80, 24), (160, 50), (200, 60)]
ROOMY = (700, 150)
TALL = 150
LOOPS = {"syscall": (212, 231), "store-load": (0.66, 4.79), "alu": (1.25, 1.25), "mmap": (900, 500)}
COMMAND = "tar --create --gzip --directory /srv/archive/2026 --file /var/tmp/{}.tar.gz reports"


def rewrite(path, change, *added):
    begin, *events = map(json.loads, path.read_text().splitlines())
    change(begin)
    path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *added, *events]))


def extremes(mitibench):
    """Long names that differ late, and figures from the tiny to the huge."""
    figures = {"a-workload-with-a-very-long-name-that-reads": (3.22e13, 3.5e13, 9.1e15),
               "a-workload-with-a-very-long-name-that-writes": (1.2e-6, 0.7e-6, 1.2e-6), "alu": (0.00123, 0.0089, 0.00124)}
    labels = [{"label": COMMAND.format(name)} for name in ("monday", "tuesday", "thursday")]
    rewrite(journals.write_session(mitibench.history, 1, "long", figures), lambda begin: begin.update(configurations=labels))


def toggles(mitibench):
    journals.write_session(mitibench.history, 1, "ssbd", LOOPS)


def sessions(mitibench):
    for number in (1, 2, 3):
        journals.write_session(mitibench.history, number, f"the nightly run of the storage team, rack {number}", LOOPS,
                               machine={"cpu": f"Xeon {number}", "boot_id": str(number)})


def curves(mitibench):
    arms = [{**journals.configuration("ssbd", side, f",input={name}"), "parameters": {"input": name}}
            for name in (f"/srv/benchmarks/inputs/of-this-year/{size}.bin" for size in ("small", "large")) for side in ("off", "on")]
    rewrite(journals.write_session(mitibench.history, 1, "curve", {"syscall": (2e12, 2.8e12, 150, 1800)}),
            lambda begin: begin.update(configurations=arms, comparisons=2))


def explanation(mitibench):
    names = ("ssbd", "indirect-branch")

    def arm(label, *on):
        sides = {name: "on" if name in on else "off" for name in names}
        return {"label": label, "toggles": {name: {"requested": side, "read_back": side} for name, side in sides.items()}}

    def explains(begin):
        begin["plan"]["explain"] = True
        begin["configurations"] = [arm("all-off"), *(arm(f"{name}=on", name) for name in names), arm("all-on", *names)]

    mitigated = {"vulnerabilities": {"meltdown": "Mitigation: PTI", "spectre_v2": "Mitigation: Retpolines; IBPB: conditional; RSB filling"}}
    activity = {"system_calls": 1.8e9, "page_faults": 10000, "interrupts": 10000, "context_switches": 2000, "process_switches": 1000,
                "elapsed": 1, "cpu_seconds": 2, "kernel_share": 0.4, "kernel_share_basis": "sampled"}
    rewrite(journals.write_session(mitibench.history, 1, "explain", {"job": (100, 725, 130, 1500), "other": (100, 91, 104, 97)}, machine=mitigated),
            explains, {"event": "activity", "workload": 0, "activity": activity})


def hosts(mitibench):
    journals.write_fleet(mitibench.history, 1, {f"web.frankfurt.production.example.rack{number}": ("EPYC 7302", LOOPS) for number in (1, 2)})


def noisy_boots(mitibench):
    journals.write_boots(mitibench.history, 1, (70, 900), (2100, 205), "[emulated] ")


def kernels(mitibench):
    arms = [{**journals.configuration("pti", side, f",kernel={kernel}"), "parameters": {"kernel": kernel}, "kernel": {"sha256": kernel}}
            for kernel in ("vmlinuz-6.12.9-200.fc41.x86_64", "vmlinuz-6.12.9-201.fc41.x86_64") for side in ("off", "on")]
    parts = [({"label": arms[arm]["label"], "configurations": [arm]}, {"boot_id": f"{arm}-{turn}"}, {"syscall": (value + turn,)})
             for turn in range(4) for arm, value in enumerate((70, 210, 72, 260))]
    journals.write_parts(mitibench.history, 1, {"vary": ["pti"], "via": "guest"}, arms, parts)


def released(number):
    """Real sessions: commands, builds, servers, imports and more."""
    def write(mitibench):
        (mitibench.history / "sessions").mkdir(parents=True, exist_ok=True)
        (mitibench.history / "sessions/1.jsonl").write_bytes((paths.SOURCE / f"tests/fixtures/formats/1/released/sessions/{number}.jsonl").read_bytes())
    return pytest.param(write, id=f"released-{number}", marks=pytest.mark.long)


def top(mitibench):
    mitibench("top", "--pid", os.getpid(), "--for", "0.5s")


def faults_in(screen, uncut, width):
    return [f"figure cut at {width}: {line}" for line in cuts.cut_figures(screen, uncut, width)] + [
        f"cut alike at {width}: {line}" for line in cuts.cut_alike(screen)]


def sweep_console(mitibench, count):
    """Each stop is seen at every size, and as wide but tall enough for all its rows."""
    marks = ["/", "type:rack", "Enter", *(key for number in range(count) for key in ("Home", *["Down"] * 3 * number, "Space"))] if count > 1 else []
    stops = [["1"], ["3"], ["Enter"], ["Esc", *marks, "c"], *[["Enter"], ["Esc", "End"], ["v"]] * 6]
    if not mitibench.json("show", 1)["sessions"][0].get("source"):
        stops += [["live:1"], ["Enter"]]
    sizes = [ROOMY, *SIZES, *((width, TALL) for width, _ in SIZES[:3])]
    steps = [step for keys in stops for step in (*keys, *(one for size in sizes for one in ("size:%dx%d" % size, "dump")))]
    done = subprocess.run([paths.BUILD / "screen-driver", *steps], env=mitibench.env, cwd=mitibench.cwd, capture_output=True,
                          encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    screens = ["\n".join(line.rstrip() for line in screen.splitlines()) for screen in done.stdout.split("\f\n")[:-1]]
    assert len(screens) == len(stops) * len(sizes)
    return [fault for first in range(0, len(screens), len(sizes)) for offset, (width, _) in enumerate(sizes)
            for fault in faults_in(screens[first + offset], screens[first], width)]


def sweep_command_line(mitibench, count):
    """Nothing clips these lines, so one that is too long shows here what the console would lose at its edge."""
    numbers = range(1, count + 1)
    views = [["show", 1], ["compare", *numbers], ["compare", *numbers, "--view", "costs"], ["compare", *numbers, "--view", "table"], ["history"], ["trend"],
             ["compare", *numbers, "--view", "samples", "--geomean", "--wins", "--runs"], ["compare", *numbers, "--view", "bars", "--graph", "vertical"]]
    faults = []
    for view in views:
        uncut = mitibench(*view, "--width", ROOMY[0], status=(0, 1, 2))
        for width in (60, 80, 160) if uncut.stdout else ():
            text = mitibench(*view, "--width", width, status=uncut.returncode).stdout
            faults += faults_in(text, uncut.stdout, width)
            faults += [f"longer than {width}: {line}" for line in text.splitlines() if len(line) > width and cuts.FIGURE.search(line[width - 1:])]
    return faults


def assert_nothing_is_cut(mitibench, marked=None):
    count = marked or len(list((mitibench.history / "sessions").glob("*.jsonl")))
    faults = dict.fromkeys(sweep_console(mitibench, count) + sweep_command_line(mitibench, count))
    if faults:
        pytest.fail("\n".join(["", *faults]), pytrace=False)


@pytest.mark.parametrize("write", [
    extremes, *(pytest.param(write, marks=pytest.mark.long) for write in (toggles, sessions, curves, explanation, hosts, noisy_boots, kernels, top)),
    *map(released, range(1, 11))])
def test_our_own_sessions(mitibench, write):
    write(mitibench)
    assert_nothing_is_cut(mitibench)


@pytest.mark.long
@pytest.mark.parametrize("study", ["000", "001", "002", "003", "004"])
def test_published_studies(mitibench, shared, study):
    mitibench("import", *(shared / "reports").glob(f"{study}_*"))
    assert_nothing_is_cut(mitibench)


@pytest.mark.long
@needs_git
def test_a_bisection(mitibench):
    repository = Repository(mitibench.cwd / "project")
    for number, level in enumerate((100, 100, 9000)):
        repository.commit({"level": f"{level}\n"}, f"Rework the allocation of the buffers for large requests, part {number}")
    report = mitibench("bisect", *repository.ends(), "--width", 60, "--build", "cp level built", "--pattern", r"took (\S+) ms", "--schedule", "serial",
                       "-c", 'echo "took $(cat built).$(( $$ * 7919 % 89 + 10 )) ms"', cwd=repository.path).stdout
    assert "Rework" in report and not faults_in(report, report, 60)
    assert not [line for line in report.splitlines() if len(line) > 60 and "%" in line]
    assert_nothing_is_cut(mitibench, marked=1)


def test_sessions_with_long_names_are_told_apart_in_the_history(mitibench):
    sessions(mitibench)
    names = {line[24:41] for line in mitibench("history", "--width", 80).stdout.splitlines() if "nightly" in line}
    assert len(names) == 3


@pytest.mark.parametrize("screen, is_cut", [
    ("  fio   3.22e+..  +9.1%", True), ("  costs +263", True), ("  +9.1% [+8.2, +1", True), ("  +9.1% [+8.2,..", True),
    ("  fio   32.2G  +263.3%", False), ("  +9.1% [+8.2,\n  +10.1]", False), ("  FS-Mark 4000..Dirs", False)])
def test_the_sweep_knows_a_cut_figure(screen, is_cut):
    assert bool(cuts.cut_figures(screen, "4000 3.22e+10 +263.3% +9.1% [+8.2, +10.1]", 12)) == is_cut


@pytest.mark.parametrize("screen, are_alike", [
    ("   (KPTI ..: Mac . 178 |==\n   (KPTI ..: Mac . 171 |=", True), ("     Flexible IO..   Flexible IO..", True),
    ("   (KPTI..enabled  178\n   (KPTI..disabled  171", False), ("   KPTI..on  1\n Next result\n   KPTI..on  2", False)])
def test_the_sweep_knows_names_that_are_cut_alike(screen, are_alike):
    assert bool(cuts.cut_alike(screen)) == are_alike
