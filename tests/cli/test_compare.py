"""The options of a comparison, on small reports whose right answers can be worked out by hand."""

import json
import math

import pytest


def result(title, unit, direction, *values, description="", **heading):
    """A value is a number, a list of samples, a dict of an entry's keys, or None for a missing entry."""
    def entry(value):
        if isinstance(value, list):
            return {"value": sum(value) / len(value), "samples": value}
        return value if isinstance(value, dict) else {"value": value}
    return {"title": title, "description": description, "unit": unit, "direction": direction, **heading,
            "entries": [(index, entry(value)) for index, value in enumerate(values) if value is not None]}


@pytest.fixture
def report(mitibench):
    def write(labels, *results, name="report.json"):
        configurations = [label if isinstance(label, dict) else {"label": label} for label in labels]
        results = [{**one, "entries": [{"configuration": configurations[index]["label"], **entry}
                                       for index, entry in one["entries"]]} for one in results]
        (mitibench.cwd / name).write_text(json.dumps({"format": 1, "configurations": configurations, "results": results}))
        return f"./{name}"
    return write


@pytest.fixture
def mixed(report):
    return report(["on", "off"],
                  result("Redis", "req/s", "higher", 80, 100, description="Test: GET"),
                  result("SQLite", "Seconds", "lower", 15, 10),
                  result("Redis", "req/s", "higher", 200, 202, description="Test: SET"),
                  result("Odd", "Seconds", "lower", [10, 12, 14], [10, 10.1, 9.9]),
                  result("Lone", "Seconds", "lower", 5, None))


def titles(shown):
    return [one["title"] for one in shown["results"]]


def values(shown, row=0):
    return [entry["value"] for entry in shown["results"][row]["entries"]]


@pytest.mark.parametrize("options, kept", [
    (["--include", "^red"], ["Redis", "Redis"]),
    (["--include", "redis", "--exclude", "test: s"], ["Redis"]),
    (["--hide-noisy"], ["Redis", "SQLite", "Redis", "Lone"]),
    (["--hide-incomplete"], ["Redis", "SQLite", "Redis", "Odd"]),
    (["--hide-unchanged"], ["Redis", "SQLite", "Odd", "Lone"]),
    (["--notable"], ["SQLite"]),
    (["--condense-options"], ["Redis", "Redis", "SQLite", "Odd", "Lone"]),
])
def test_filters(mitibench, mixed, options, kept):
    shown = mitibench.json("compare", mixed, *options)
    assert titles(shown) == kept
    assert shown["overall"][0]["results"] == len([title for title in kept if title != "Lone"])
    assert any("hidden" in warning for warning in shown["warnings"]) == (len(kept) < 5)


def test_a_filter_narrows_no_interval(mitibench, mixed):
    assert (mitibench.json("compare", mixed, "--include", "odd")["results"][0]["comparisons"]
            == mitibench.json("compare", mixed)["results"][3]["comparisons"])


def test_means_and_categories(mitibench, mixed):
    means = {mean["name"]: mean for mean in mitibench.json("compare", mixed, "--geomean", "--categories")["means"]}
    assert list(means) == ["all results", "Database", "other"]
    assert means["all results"]["values"]["on"] == pytest.approx((80 * 100 / 15 * 200 * 100 / 12) ** (1 / 4))
    assert means["Database"]["comparisons"][0]["cost_pct"] == pytest.approx(100 * ((1.25 * 1.5 * 1.01) ** (1 / 3) - 1))


def test_categories_are_the_users_to_edit(mitibench, mixed):
    table = mitibench.cwd / "config" / "mitibench" / "categories.json"
    table.parent.mkdir(parents=True)
    env = {"XDG_CONFIG_HOME": table.parents[1]}
    table.write_text('{"Mine": "sql|odd"}')
    assert [(mean["name"], mean["results"]) for mean in mitibench.json("compare", mixed, "--categories", env=env)["means"]] == [
        ("Mine", 2), ("other", 2)]
    table.write_text('{"Mine": "("}')
    assert 'categories.json: key "Mine"' in mitibench("compare", mixed, "--categories", env=env, status=(1, 2)).stderr


def test_harmonic_mean_of_rates(mitibench, report, mixed):
    rates = report(["a", "b"], *[result(f"T{rate}", "MB/s", "higher", rate, 2 * rate) for rate in (1, 2, 4, 4)], name="r.json")
    assert mitibench.json("compare", rates, "--harmonic")["means"][0]["values"] == {"a": 2, "b": 4}
    assert "There is no harmonic mean" in mitibench("compare", mixed, "--harmonic").stdout


def test_a_tie_is_neither_a_win_nor_a_loss(mitibench, report):
    path = report("abc", result("X", "s", "lower", 1, 2, 3), result("Y", "ops", "higher", 1, 5, 5))
    assert [(one["wins"], one["losses"]) for one in mitibench.json("compare", path)["configurations"]] == [(1, 1), (0, 0), (0, 1)]
    assert "1 won    1 lost" in mitibench("compare", path, "--wins").stdout


def test_rescaling_changes_values_and_no_cost(mitibench, mixed):
    plain = mitibench.json("compare", mixed)
    normal = mitibench.json("compare", mixed, "--normalize")
    priced = mitibench.json("compare", mixed, "--per-dollar", "--price", "on=2", "--price", "off=$4")
    assert values(normal) == pytest.approx([0.8, 1]) and values(normal, 1) == pytest.approx([2 / 3, 1])
    assert values(priced) == [40, 25] and values(priced, 1) == [30, 40]
    assert [one["unit"] for one in priced["results"][:2]] == ["req/s Per Dollar", "Seconds x Dollar"]
    assert plain["overall"] == normal["overall"] == priced["overall"]


def test_a_cost_without_its_outliers_has_no_interval(mitibench, report):
    path = report(["off", "on"], result("X", "s", "lower", [10, 11, 9, 10, 10, 100], [20, 20.1, 19.9]))
    shown = mitibench.json("compare", path, "--remove-outliers")
    assert values(shown) == pytest.approx([10, 20])
    assert shown["results"][0]["comparisons"][0]["verdict"] == "no_interval"


def test_order_hide_and_highlight(mitibench, report):
    path = report("abc", result("X", "s", "lower", 1, 2, 3))
    shown = mitibench.json("compare", path, "--order", "c", "--order", "b")
    assert values(shown) == [3, 2, 1] and {pair["baseline"] for pair in shown["overall"]} == {"a"}
    assert mitibench.json("compare", path, "--hide", "a")["overall"][0]["cost_pct"] == pytest.approx(50)
    assert "  *b " in mitibench("show", path, "--highlight", "B").stdout


@pytest.mark.parametrize("options, cause", [
    (["--hide", "nope"], "the labels are: on; off"),
    (["--hide", "on", "--hide", "off"], "leaves no configuration"),
    (["--per-dollar"], "--price 'on=DOLLARS'"),
    (["--price", "on=free"], "an amount above 0"),
    (["--include", "("], "--include"),
    (["--graph", "pie"], "horizontal or vertical or line"),
])
def test_a_wrong_option_is_refused(mitibench, mixed, options, cause):
    assert cause in mitibench("compare", mixed, *options, status=2).stderr


def test_versions_are_flagged_and_joined_on_request(mitibench, report):
    path = report(["off", "on"], result("X", "s", "lower", 10, None, version="1"), result("X", "s", "lower", None, 11, version="2"))
    for options, compared in ([], 0), (["--condense-versions"], 1):
        shown = mitibench.json("compare", path, *options)
        assert shown["overall"][0]["results"] == compared
        assert any("X version (1, then 2)" in warning for warning in shown["warnings"])


def test_an_unknown_direction_has_no_cost_until_it_is_given(mitibench, report):
    path = report(["off", "on"], result("X", "", None, 10, 8))
    assert mitibench.json("compare", path)["results"][0]["comparisons"] == []
    assert mitibench.json("compare", path, "--direction", "higher")["overall"][0]["cost_pct"] == pytest.approx(25)
    mitibench("import", path, "--direction", "lower")
    assert mitibench.json("show", 1)["overall"][0]["cost_pct"] == pytest.approx(-20)


def test_graphs(mitibench, report, mixed):
    upright = mitibench("show", mixed, "--graph", "vertical", "--include", "sqlite").stdout
    assert [line.count("#########") for line in upright.splitlines() if "|" in line] == [1] * 3 + [2] * 5
    assert "A on: 15.00" in upright and "+50.0% (no interval)" in upright
    series = report(["off", "on"], result("Heat", "C", "lower", {"series": [1, 2, 3]}, {"series": [3, 3, 6]}, shape="series"), name="s.json")
    assert "B on: min 3.000, mean 4.000, max 6.000, of 3" in mitibench("show", series).stdout
    assert mitibench.json("show", series, "--scalar")["overall"][0]["cost_pct"] == pytest.approx(100)


def test_systems_and_runs(mitibench, report):
    path = report([{"label": "a", "machine": {"cpu": "Xeon", "kernel": "4.14"}, "date": "2018-01-07 18:32", "seconds": 90},
                   {"label": "b", "machine": {"cpu": "Xeon", "kernel": "4.15"}}], result("X", "s", "lower", 1, 2))
    shown = " ".join(mitibench("compare", path, "--systems", "--runs").stdout.split())
    assert "CPU Xeon Kernel 4.14 in a 4.15 in b" in shown and "2018-01-07 18:32 90 s" in shown
    assert "more than mitigations: Kernel (4.14, then 4.15)" in shown


@pytest.mark.parametrize("number, costs, differs", [
    ("000", {"T61": 14.95, "W510": 11.99, "X1": 7.52}, "Kernel"),
    ("001", {"": 9.43}, "version"),
    ("002", {"": 15.88}, "Kernel"),
])
def test_published_costs(mitibench, shared, number, costs, differs):
    shown = mitibench.json("compare", next((shared / "reports").glob(f"{number}_*")))
    assert len(shown["overall"]) == len(costs)
    for machine, cost in costs.items():
        pair, = [pair for pair in shown["overall"] if machine in pair["configuration"]]
        assert math.isclose(pair["cost_pct"], cost, abs_tol=0.005) and pair["verdict"] == "no_interval"
    assert any("more than mitigations" in warning and differs in warning for warning in shown["warnings"])
    assert any("W520" in warning and "no baseline" in warning for warning in shown["warnings"]) == (number == "000")


def test_published_means(mitibench, shared):
    means = mitibench.json("compare", next((shared / "reports").glob("002_*")), "--geomean", "--harmonic")["means"]
    assert [sorted(round(value, 2) for value in mean["values"].values()) for mean in means] == [
        [7150.83, 8286.63], [923.78, 1024.03], [129250.57, 175747.77]]


def test_report_004_differs_in_kernel_and_jobs(mitibench, shared):
    warnings = " ".join(mitibench.json("compare", next((shared / "reports").glob("004_*")))["warnings"])
    assert "Kernel (4.18" in warnings and "jobs (5, then 2)" in warnings
