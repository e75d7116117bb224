"""Costs between builds, from journals with made-up figures: the unit, the wording, the gate and the exports."""

import json
import math

import pytest

from support.runs import journal

# Lasting offsets of the layouts, in percent: the same eight in both builds, in other orders.
OFFSETS = ((0, 3, 1, 4, 2, 0.5, 3.5, 1.5), (4, 0.5, 3.5, 0, 1.5, 3, 1, 2))
COST_KEYS = ("cost_pct", "low_pct", "high_pct", "verdict", "design", "units")


def write(mitibench, cost_pct, *, layouts=(8, 8), builds=("a1", "b2"), rounds=48, number=1, machine=None):
    events = [
        {"event": "begin", "format": 1, "name": f"builds-{number}", "started": "2026-03-01T14:20:00Z", "plan": {"format": 1, "workloads": ["w"]},
         "comparisons": 1, "margin_pct": 1, "machine": {"boot_id": f"boot-{number}", **(machine or {})},
         "configurations": [{"label": f"sls={side}", "toggles": {"sls": {"requested": side, "read_back": side}}} for side in ("off", "on")],
         "workloads": [{"name": "w", "results": [{"workload": "w", "title": "Work", "unit": "s", "direction": "lower"}]}]},
        {"event": "start", "workload": 0, "round_limit": 300, "builds": builds}]
    for index in range(rounds):
        for side in (0, 1):
            layout = index % layouts[side]
            value = (1 + side * cost_pct / 100) * (1 + OFFSETS[side][layout] / 100) * (1 + 0.001 * math.sin(index * (2.4 + side) + number))
            events.append({"event": "trial", "workload": 0, "configuration": side, "round": index + 1, "values": [value], "layout": layout + 1})
        events.append({"event": "round", "workload": 0, "round": index + 1, "seconds": 1})
    events += [{"event": "finish", "workload": 0, "state": "done"}, {"event": "end", "status": "complete"}]
    path = journal(mitibench).with_name(f"{number}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(event) + "\n" for event in events))


def cost_of(report):
    return report["results"][0]["comparisons"][0]


def test_the_layout_is_the_unit_and_reports_say_so(mitibench):
    write(mitibench, 80)
    report = mitibench.json("show", 1)
    cost = cost_of(report)
    assert (cost["verdict"], cost["design"], cost["units"]) == ("costs", "layouts", 8)
    assert cost["cost_pct"] == pytest.approx(80, abs=0.2) and cost["high_pct"] - cost["low_pct"] > 5
    assert "48 rounds, 8 layouts as units" in mitibench("show", 1).stdout
    assert "8 shuffled layouts" in " ".join(mitibench("show", 1, "--view", "costs").stdout.split())
    assert not any("--layouts" in warning for warning in report["warnings"])


def test_where_placement_dominates_more_layouts_are_the_remedy(mitibench):
    write(mitibench, 2)
    report = mitibench.json("show", 1)
    assert cost_of(report)["verdict"] == "inconclusive"
    assert any("--layouts 16 would" in warning for warning in report["warnings"])
    assert "a larger --layouts" in mitibench("show", 1, "--fail-above", 3, status=4).stderr


@pytest.mark.parametrize("layouts", [(1, 1), (1, 8)])
def test_with_one_layout_a_small_cost_is_unconfirmed(mitibench, layouts):
    write(mitibench, 4, layouts=layouts)
    cost = cost_of(mitibench.json("show", 1))
    assert (cost["verdict"], cost["design"], round(cost["placement_pct"])) == ("unconfirmed", "rounds", 10)
    assert cost["text"].endswith("(placement not measured)")
    for limit in (1, 12):
        assert "code placement" in mitibench("show", 1, "--fail-above", limit, status=4).stderr
    mitibench("show", 1, "--fail-above", 25)


def test_with_one_layout_a_large_cost_is_confirmed(mitibench):
    write(mitibench, 80, layouts=(1, 1))
    assert cost_of(mitibench.json("show", 1))["verdict"] == "costs"
    mitibench("show", 1, "--fail-above", 50, status=3)


def test_placement_is_no_objection_within_one_build(mitibench):
    write(mitibench, 0, layouts=(1, 1), builds=("a1", "a1"))
    report = mitibench.json("show", 1)
    assert (cost_of(report)["verdict"], cost_of(report)["design"]) == ("costs", "rounds")
    assert not any("placement" in warning for warning in report["warnings"])


@pytest.mark.parametrize("layouts", [(8, 8), (1, 1)])
@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_gives_the_same_verdict(mitibench, tmp_path, kind, layouts):
    write(mitibench, 2, layouts=layouts)
    path = tmp_path / f"out.{kind}"
    path.write_text(mitibench("export", 1, "--format", kind).stdout)
    mitibench("import", path)
    before, after = (cost_of(mitibench.json("show", number)) for number in (1, 2))
    assert [after[key] for key in COST_KEYS] == pytest.approx([before[key] for key in COST_KEYS])


def test_a_csv_that_lost_its_builds_is_refused(mitibench, tmp_path):
    write(mitibench, 2)
    path = tmp_path / "out.csv"
    path.write_text(mitibench("export", 1, "--format", "csv").stdout.replace(",build,", ",other,", 1))
    assert "needs the column 'build'" in mitibench("import", path, status=(1, 2)).stderr


def test_a_host_keeps_its_layouts(mitibench):
    write(mitibench, 2)
    alone = cost_of(mitibench.json("show", 1))
    own = list(map(json.loads, journal(mitibench).read_text().splitlines()))
    begin = {**own[0], "plan": {**own[0]["plan"], "hosts": "db1"}, "parts": [{"label": "db1", "host": "db1", "configurations": [0, 1]}]}
    events = [begin, *({"part": [0], **event} for event in own), {"event": "part", "number": 0, "state": "done"}, *own[-2:]]
    journal(mitibench).with_name("2.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    remote = cost_of(mitibench.json("show", 2))
    assert [remote[key] for key in COST_KEYS] == [alone[key] for key in COST_KEYS]


def test_pooled_sessions_repeat_their_layouts(mitibench):
    for number in (1, 2, 3):
        write(mitibench, 2, number=number, machine={"pti": number < 3})
    report = mitibench.json("compare", 1, 2, 3, "--baseline", "sls=off")
    assert any("pooled" in warning for warning in report["warnings"])
    assert len(report["results"][0]["entries"][0]["samples"]) == 96
    assert {cost["units"] for cost in report["results"][0]["comparisons"] if cost["design"] == "layouts"} == {8}
