"""Statistics across boots, from made-up journals. Real boots are in tests/slow."""

import json
import math

import pytest

from support import journals

OFF, ON = (70, 72, 75, 71), (210, 200, 220, 215)


def by_hand(mitibench, off, on):
    boots = [(False, value) for value in off] + [(True, value) for value in on]
    for number, (pti, value) in enumerate(boots, 1):
        journals.write_session(mitibench.history, number, f"pti-{pti}", {"syscall": (value,)},
                               machine={"pti": pti, "boot_id": f"boot-{number}"})
    return range(1, len(boots) + 1)


def geometric_mean(values):
    return math.exp(sum(map(math.log, values)) / len(values))


def test_sessions_of_equal_state_pool_by_boot(mitibench):
    sessions = by_hand(mitibench, OFF, ON)
    shown = mitibench.json("compare", *sessions)
    cost, = shown["results"][0]["comparisons"]
    assert (cost["design"], cost["units"], cost["verdict"]) == ("boots", 4, "costs")
    assert cost["cost_pct"] == pytest.approx(100 * (geometric_mean(ON) / geometric_mean(OFF) - 1), abs=1)
    assert len(mitibench.json("compare", *sessions, "--separate")["configurations"]) == 8


def test_it_says_how_many_boots_are_missing(mitibench):
    shown = mitibench.json("compare", *by_hand(mitibench, OFF[:2], ON[:1]))
    assert shown["overall"][0]["verdict"] != "costs"
    assert any("needs 1 more boot: 0 as in pti-False, and 1 as in pti-True" in warning for warning in shown["warnings"])


def test_two_sessions_of_one_boot_are_one_boot(mitibench):
    for number, (pti, value) in enumerate([(False, 70), (False, 71), (True, 200), (True, 201)], 1):
        journals.write_session(mitibench.history, number, "x", {"syscall": (value,)}, machine={"pti": pti, "boot_id": f"boot-{pti}"})
    assert mitibench.json("compare", 1, 2, 3, 4)["results"][0]["comparisons"][0]["verdict"] == "unconfirmed"


def test_sessions_of_one_state_stay_apart(mitibench):
    assert len(mitibench.json("compare", *by_hand(mitibench, OFF[:3], ()))["configurations"]) == 3


def test_a_campaign_has_the_statistics_of_boots_by_hand(mitibench):
    pooled = mitibench.json("compare", *by_hand(mitibench, OFF, ON))["overall"][0]
    journals.write_boots(mitibench.history, 9, OFF, ON)
    shown = mitibench.json("show", 9)
    assert shown["overall"][0]["design"] == "boots"
    assert [shown["overall"][0][key] for key in ("low_pct", "high_pct")] == pytest.approx([pooled["low_pct"], pooled["high_pct"]], abs=1)
    assert [one["toggles"]["pti"]["read_back"] for one in shown["configurations"]] == ["off", "on"]
    assert any("meltdown (Vulnerable, then Mitigation: PTI)" in warning for warning in shown["warnings"])


def test_no_interval_comes_before_the_last_boot(mitibench):
    path = journals.write_boots(mitibench.history, 1, OFF, ON)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:next(i for i, line in enumerate(lines) if json.loads(line).get("part") == [7])]))
    shown = mitibench.json("show", 1)
    assert shown["session"]["status"] == "interrupted"
    assert shown["results"][0]["comparisons"][0]["verdict"] == "no_interval"


@pytest.mark.parametrize("format", ["pts-text", "pts-xml", "json", "csv", "markdown", "html"])
def test_emulated_figures_stay_marked_through_any_export(mitibench, format):
    journals.write_boots(mitibench.history, 1, OFF, ON, mark="[emulated] ")
    mitibench("export", 1, "--format", format, "-o", "out")
    assert "emulated" in (mitibench.cwd / "out").read_text()
    if format not in ("markdown", "html"):
        again = mitibench.json("show", "./out")
        assert again["results"][0]["emulated"] and again["overall"][0]["emulated"]


def test_emulated_figures_are_marked_and_meet_no_real_ones(mitibench):
    journals.write_boots(mitibench.history, 1, OFF, ON, mark="[emulated] ")
    journals.write_boots(mitibench.history, 2, OFF, ON)
    assert "emulated +" in mitibench("history").stdout
    costs = mitibench("show", 1, "--view", "costs").stdout
    assert all("emulated" in line for line in costs.splitlines() if "+19" in line)
    assert len(mitibench.json("compare", 1, 2)["results"]) == 2


@pytest.mark.parametrize("options, cause", [
    (["--vary", "pti"], "--via guest"),
    (["--boots", "2"], "need --via"),
    (["--arch", "i686"], "--arch is for --via guest"),
    (["--set", "smt=off", "--set", "stibp=on"], "need SMT"),
])
def test_refusals(mitibench, options, cause):
    assert cause in mitibench("run", "alu", "--dry-run", *options, status=2).stderr
