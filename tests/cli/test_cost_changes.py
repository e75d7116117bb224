"""Whether a toggle's cost changed between two kernels, from made-up journals."""

import math
from pathlib import Path
from statistics import mean
from typing import Any, Optional

import pytest

from support import journals

Boots = tuple[float, ...]
OFF, ON = (70, 72, 73, 71), (210, 205, 220, 215)


def scaled(boots: Boots, factor: float) -> Boots:
    return tuple(factor * value for value in boots)


def arms(toggle: str, kernels: list[str]) -> list[dict[str, Any]]:
    return [{**journals.configuration(toggle, side, f",kernel={kernel}"), "parameters": {"kernel": kernel}, "kernel": {"sha256": kernel}}
            for kernel in kernels for side in ("off", "on")]


def write_pti(history: Path, number: int, kernels: dict[str, tuple[Boots, Boots]], cpu: Optional[str] = None, mark: str = "") -> None:
    configurations = arms("pti", list(kernels))
    if len(kernels) == 1:
        configurations = [{**one, "label": one["label"].split(",")[0], "parameters": {}} for one in configurations]
    sides = [boots for both in kernels.values() for boots in both]
    parts = [({"label": configurations[arm]["label"], "configurations": [arm]},
              {"boot_id": f"{number}-{arm}-{turn}", "cpu": cpu or "Xeon"}, {"syscall": (value,)})
             for turn, values in enumerate(zip(*sides)) for arm, value in enumerate(values)]
    journals.write_parts(history, number, {"vary": ["pti"], "via": "guest"}, configurations, parts, mark)


def change_of(report: dict[str, Any]) -> dict[str, Any]:
    change, = report["results"][0]["cost_changes"]
    return change


@pytest.mark.parametrize("off, on, verdict, change", [(1, 1.3, "dearer", 30), (1, 0.5, "cheaper", -50), (2, 2, "inconclusive", 0)])
def test_the_change_is_a_difference_of_costs(mitibench, off, on, verdict, change):
    write_pti(mitibench.history, 1, {"old": (OFF, ON), "new": (scaled(OFF, off), scaled(ON, on))})
    found = change_of(mitibench.json("show", 1))
    assert (found["from"], found["to"], found["verdict"]) == ("pti=on,kernel=old", "pti=on,kernel=new", verdict)
    assert found["change_pct"] == pytest.approx(change, abs=1e-6)


def test_the_noise_of_all_four_sides_counts(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF, ON), "new": (OFF, ON)})
    report = mitibench.json("show", 1)
    cost, change = report["results"][0]["comparisons"][0], change_of(report)
    widths = [math.log((100 + one["high_pct"]) / (100 + one["low_pct"])) for one in (cost, change)]
    # The error is larger by the root of 2, and twice the degrees of freedom take some of that back.
    assert 1.1 < widths[1] / widths[0] < math.sqrt(2)


def test_an_open_change_asks_for_more_boots(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF, ON), "new": (OFF, scaled(ON, 1.04))})
    report = mitibench.json("show", 1)
    assert [cost["verdict"] for cost in report["results"][0]["comparisons"]] == ["costs", "costs"]
    assert change_of(report)["verdict"] == "inconclusive"
    assert any("should settle what is open: `mitibench resume 1 --more" in warning for warning in report["warnings"])


def test_one_boot_a_side_gives_no_interval(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF[:1], ON[:1]), "new": (OFF[:1], scaled(ON[:1], 2))})
    assert change_of(mitibench.json("show", 1))["text"] == "time ratio +100.0% (no interval)"


def test_a_toggle_within_each_boot_gives_one_cost_a_boot(mitibench):
    speeds, ratios = (100, 190, 140, 70), {"old": (1.10, 1.11, 1.09, 1.10), "new": (1.21, 1.20, 1.22, 1.21)}
    parts = [({"label": f"kernel={kernel}", "configurations": [2 * index, 2 * index + 1]}, {"boot_id": f"{kernel}-{turn}"},
              {"syscall": (speed, speed * ratios[kernel][turn])})
             for turn, speed in enumerate(speeds) for index, kernel in enumerate(ratios)]
    journals.write_parts(mitibench.history, 1, {"vary": ["ssbd"], "via": "guest"}, arms("ssbd", list(ratios)), parts)
    change = change_of(mitibench.json("show", 1))
    assert change["verdict"] == "dearer" and change["high_pct"] < 14  # the boots' own speeds cancel
    assert change["change_pct"] == pytest.approx(100 * (mean(ratios["new"]) / mean(ratios["old"]) - 1), abs=0.1)


def test_sessions_meet_only_where_the_kernel_alone_differs(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF, ON)})
    write_pti(mitibench.history, 2, {"new": (OFF, scaled(ON, 1.3))})
    write_pti(mitibench.history, 3, {"new": (OFF, scaled(ON, 1.3))}, cpu="EPYC")
    report = mitibench.json("compare", 1, 2)
    assert change_of(report)["verdict"] == "dearer"
    assert any("kernel image (old, then new)" in warning for warning in report["warnings"])
    assert "cost_changes" not in mitibench.json("compare", 1, 3)["results"][0]


def test_two_builds_of_one_release_are_two_kernels(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF, ON)})
    write_pti(mitibench.history, 2, {"new": (OFF, ON)})
    assert [point["changed"] for point in mitibench.json("trend", "syscall")["points"]] == [[], ["kernel"]]
    assert "kernel image old -> new Same: CPU, microcode" in " ".join(mitibench("compare", 1, 2, "--across").stdout.split())


def test_every_page_gives_the_answer_with_its_mark(mitibench):
    write_pti(mitibench.history, 1, {"old": (OFF, ON), "new": (OFF, scaled(ON, 1.3))}, mark="[emulated] ")
    mitibench("export", 1, "--format", "json", "-o", "out")
    for words in (("show", 1), ("show", "./out"), ("export", 1, "--format", "markdown"), ("export", 1, "--format", "html")):
        answer = " ".join(mitibench(*words).stdout.split()).split("Did the cost of pti=on change from old to new?")[1]
        assert "emulated" in answer[:answer.index("dearer: time ratio +30.0%")]
