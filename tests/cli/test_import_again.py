"""An export of ours keeps its pairs, and a file that is read a second time gives its present figures."""

import json

import pytest

TWINS = [(f"ssbd={side}, depth={depth}", side, depth) for side in ("off", "on") for depth in (1, 32)]


def verdicts(report):
    return [(one["baseline"], one["configuration"], one["text"]) for one in report["results"][0]["comparisons"]]


def values(report):
    return [entry["value"] for row in report["results"] for entry in row["entries"]]


@pytest.fixture
def twins(mitibench):
    """Session 1, in which ssbd costs 10% at depth 1 and 20% at depth 32."""
    figures = {("off", 1): 100, ("on", 1): 110, ("off", 32): 10, ("on", 32): 12}
    events = [{"event": "begin", "format": 1, "name": "twins", "started": "2026-03-01T14:20:00Z", "comparisons": 2, "margin_pct": 1,
               "plan": {"format": 1, "workloads": ["get"]}, "machine": {"boot_id": "boot-1"},
               "configurations": [{"label": label, "toggles": {"ssbd": {"requested": side, "read_back": side}}, "parameters": {"depth": str(depth)}}
                                  for label, side, depth in TWINS],
               "workloads": [{"name": "get", "results": [{"workload": "get", "title": "Get", "unit": "ns", "direction": "lower"}]}]},
              {"event": "start", "workload": 0, "round_limit": 12}]
    for number in range(1, 13):
        events += [{"event": "trial", "workload": 0, "configuration": arm, "round": number,
                    "values": [figures[side, depth] * (1 + number * (arm + 1) % 7 / 3000)]} for arm, (_, side, depth) in enumerate(TWINS)]
        events.append({"event": "round", "workload": 0, "round": number, "seconds": 1})
    events += [{"event": "finish", "workload": 0, "state": "done"}, {"event": "end", "status": "complete"}]
    (mitibench.history / "sessions").mkdir(parents=True)
    (mitibench.history / "sessions" / "1.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    return mitibench


@pytest.mark.parametrize("name", ["copy.json", "copy.csv", "copy.xml"])
@pytest.mark.parametrize("options", [[], ["--order", "ssbd=on, depth=32"]])
def test_an_export_keeps_its_twins(twins, name, options):
    before = verdicts(twins.json("show", 1))
    assert [(baseline, text[:8]) for baseline, _, text in before] == [("ssbd=off, depth=1", "costs 10"), ("ssbd=off, depth=32", "costs 20")]
    twins("export", 1, "-o", name, *options)
    twins("import", name)
    for reference in (f"./{name}", 2):
        assert sorted(verdicts(twins.json("show", reference))) == before


def test_a_report_of_the_first_release_gets_twins_too(twins):
    report = twins.json("export", 1, "--baseline", TWINS[0][0])
    for configuration in report["configurations"]:
        del configuration["today"]
    assert verdicts(twins.json("show", "-", input=json.dumps(report))) == verdicts(twins.json("show", 1))


def test_twins_outlast_a_renamed_system(twins, tmp_path):
    text = twins("export", 1, "--format", "pts-xml").stdout
    (tmp_path / "copy.xml").write_text(text.replace("<Identifier>ssbd=off, depth=32<", "<Identifier>deep<"))
    assert [baseline for baseline, _, _ in verdicts(twins.json("show", "./copy.xml"))] == ["ssbd=off, depth=1", "deep"]


def test_an_edited_file_is_read_again(mitibench, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text("benchmark,before,after\nx,10 s,11 s\n")
    mitibench("import", "results.csv")
    assert mitibench.json("show", "results.csv")["session"]["id"] == 1
    path.write_text("benchmark,before,after\nx,10 s,15 s\n")
    assert values(mitibench.json("show", "results.csv")) == [10, 15]
    assert values(mitibench.json("show", 1)) == [10, 11]
    path.write_text("")
    assert "empty" in mitibench("show", "results.csv", status=1).stderr
    path.unlink()
    assert values(mitibench.json("show", "results.csv")) == [10, 11]


@pytest.mark.parametrize("text", [
    "benchmark;before;after\nx;1.050;980\n",
    "benchmark;before;after\nx;1.050;1.100\n",
    "benchmark\tbefore\tafter\nx\t1.050 ms\t980 ms\n",
    "| configuration | score |\n| a | 980 |\n| b | 1.050 |\n",
])
def test_a_dot_that_may_set_off_thousands_is_refused(mitibench, text):
    message = " ".join(mitibench("show", "-", input=text, status=1).stderr.split())
    assert "the dot in '1.050" in message and "--decimal" in message
    low, high = sorted(values(mitibench.json("show", "-", "--decimal", "comma", input=text)))
    assert high / low < 1.1


@pytest.mark.parametrize("text, expected", [
    ("benchmark;before;after\nx;1.050;0.98\n", [1.05, 0.98]),
    ("benchmark;before;after\nx;1.050;980,5\n", [1050, 980.5]),
    ("benchmark,before,after\nx,1.050 s,980 ms\n", [1.05, 0.98]),
    ("benchmark,before,after\nx,250.125,251\ny,1.050,2\n", [250.125, 251, 1.05, 2]),
])
def test_a_dot_that_the_table_settles_is_read(mitibench, text, expected):
    assert values(mitibench.json("show", "-", input=text)) == expected


def test_another_decimal_mark_makes_another_session(mitibench, tmp_path):
    (tmp_path / "t.csv").write_text("benchmark;before;after\nx;1.050;980\n")
    marks = ("point", "comma", "comma", "point")
    assert [mitibench.json("import", "t.csv", "--decimal", mark)[0]["id"] for mark in marks] == [1, 2, 2, 1]
    assert values(mitibench.json("show", "t.csv")) == [1050, 980]
    assert values(mitibench.json("show", "t.csv", "--decimal", "point")) == [1.05, 980]
