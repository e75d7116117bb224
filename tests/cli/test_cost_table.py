"""The one table of costs that `compare` gives, and `rerun`, which puts this machine beside a study."""

import re

import pytest

from support import journals, pts
from support.runs import need_toggles


def cells(text, name):
    return next(line for line in text.splitlines() if line.startswith(f"  {name} "))[len(name) + 2:].split()


def about(*costs):
    """The made-up figures wobble."""
    return pytest.approx(costs, rel=0.03)


def numbers(texts):
    return [float(text.removesuffix("%")) for text in texts]


def write_two(history):
    journals.write_session(history, 1, "same", {"syscall": (100, 110), "alu": (1, 1)})
    journals.write_session(history, 2, "same", {"syscall": (600, 900), "store-load": (1, 2)}, machine={"cpu": "EPYC 7302"})


def write_study(mitibench, *others):
    sides = lambda a, b: (("KPTI Disabled", a), ("KPTI Enabled", b))
    (mitibench.cwd / "study.xml").write_text(pts.composite(
        pts.element("System", Identifier="KPTI Disabled"), pts.element("System", Identifier="KPTI Enabled"),
        pts.result("The syscall loop", *sides(1000, 1500), Scale="ns"),
        *(pts.result(title, *sides(10, 11), **fields) for title, fields in others)))


def test_each_session_gives_its_own_cost(mitibench):
    write_two(mitibench.history)
    text = mitibench("compare", 1, 2, "--width", 60).stdout
    assert "Cost of ssbd=on against ssbd=off" in text
    assert cells(text, "workload") == ["same", "#1", "same", "#2"]
    assert numbers(cells(text, "syscall")) == about(10, 50)
    assert cells(text, "store-load")[0] == "-"
    assert "geometric mean" not in text and not re.search(r"\+(49|50)\d\.", text)
    assert "baselines differ in CPU" in text
    assert re.search(r"\+(49|50)\d\.", mitibench("compare", 1, 2, "--across").stdout)


def test_programs_and_the_gate_keep_the_pairs_across(mitibench):
    write_two(mitibench.history)
    assert len(mitibench.json("compare", 1, 2)["overall"]) == 4
    assert "ssbd=off #2" in mitibench("compare", 1, 2, "--include", "syscall", "--fail-above", 200, status=4).stderr


def test_a_cost_is_the_same_in_any_company(mitibench):
    for number in (1, 2, 3):
        journals.write_boots(mitibench.history, number, (70, 72, 73, 71), (210, 205, 220, 215), image=str(number))
    alone = mitibench.json("show", 1)["overall"][0]
    beside = next(pair for pair in mitibench.json("compare", 1, 2, 3)["overall"]
                  if (pair["baseline"], pair["configuration"]) == ("pti=off #1", "pti=on #1"))
    assert (beside["low_pct"], beside["high_pct"]) == (alone["low_pct"], alone["high_pct"])


def test_an_emulated_cost_stands_beside_the_studys_with_its_mark(mitibench):
    write_study(mitibench)
    journals.write_boots(mitibench.history, 1, (100, 101, 99, 100), (300, 303, 297, 300), "[emulated] ")
    text = mitibench("compare", "study.xml", 1, "--width", 60).stdout
    assert cells(text, "The syscall loop") == ["?+50.0%", "*+200.0%"]
    assert "different settings" in text and "* emulated" in text


def test_many_columns_lose_no_figure_and_no_name(mitibench):
    for number in range(1, 8):
        journals.write_session(mitibench.history, number, f"a long name of the nightly run {number}", {"syscall": (1, 10 ** (number % 3 + 1))})
    lines = mitibench("compare", *range(1, 8), "--width", 60).stdout.splitlines()
    costs = [cost for line in lines if line.startswith("  syscall ") for cost in line.split()[1:]]
    assert numbers(costs) == about(*[9900, 99900, 900] * 2, 9900)
    names = [name for line in lines if line.startswith("  workload ") for name in line.split("workload")[1].split("  ") if name]
    assert len({name.strip() for name in names}) == 7


def test_a_study_names_its_workloads_and_toggle(mitibench):
    need_toggles(mitibench, "seccomp")
    write_study(mitibench, ("ebizzy", {"Scale": "Records/s", "Proportion": "HIB"}))
    done = mitibench("rerun", "study.xml", "--vary", "seccomp", "--dry-run")
    assert "$ mitibench run ebizzy --vary seccomp" in done.stdout
    assert "No workload matches 1 of its tests: The syscall loop." in done.stderr
    done = mitibench("rerun", "study.xml", status=2)
    assert "varied pti. This run does so in guests" in done.stderr
    assert not list(mitibench.history.glob("sessions/*"))


def test_a_study_without_a_known_test_takes_a_workload(mitibench):
    need_toggles(mitibench, "seccomp")
    write_study(mitibench)
    assert "names no test that mitibench has" in mitibench("rerun", "study.xml", status=2).stderr
    text = mitibench("rerun", "study.xml", "alu", "--vary", "seccomp", "--rounds", 2).stdout
    assert cells(text, "The syscall loop") == ["-", "?+50.0%"]
    assert "%" in cells(text, "alu")[0]


def test_rerun_repeats_a_plan_of_our_own(mitibench):
    need_toggles(mitibench, "seccomp")
    journals.write_session(mitibench.history, 1, "plain", {"syscall": (100,), "alu": (1,)})
    plan = mitibench.json("rerun", 1, "--vary", "seccomp", "--dry-run")
    assert (plan["workloads"], plan["vary"]) == (["syscall", "alu"], ["seccomp"])


def test_another_machine_comes_last_and_names_its_baseline(mitibench):
    write_study(mitibench)
    journals.write_session(mitibench.history, 1, "mine", {"syscall": (100,)})
    text = mitibench("compare", 1, "study.xml", "--view", "table", "--width", 160).stdout
    assert cells(text, "syscall")[0] == "?+50.0%"
    assert cells(text, "workload") == ["vs", "mine"]
