"""Writing Phoronix Test Suite files, and reading them back."""

import json
import random
import re
from xml.etree import ElementTree

import pytest

from support.pts import composite, entries, readings, result, show

PIECES = ["a", "b", " ", "<b>", "&amp;", "]]>", '"', "\033[31m", "\x01", "\x02", "\n", "\x9b", "\uffff", "\u202e", "漢", ": ", ",", " . 1 |="]
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\uffff]")


def random_report(rng):
    def name():
        return "".join(rng.choices(PIECES, k=rng.randint(1, 3)))

    def number():
        return rng.choice([rng.random() * 10 ** rng.randint(-12, 18), rng.randint(-2, 2), round(rng.random() * 99, 2)])

    def numbers(least):
        return [number() for _ in range(rng.randint(least, 5))]

    def entry(label, shape):
        if rng.random() < 0.2:
            return {"configuration": label, "error": name(), "value": rng.choice([None, number()]), "samples": numbers(0)}
        content = {"scalar": {"value": number(), "samples": numbers(0)}, "series": {"series": numbers(1)}, "text": {"text": "PASS"}}
        return {"configuration": label, **content[shape]}

    labels = list(dict.fromkeys(name() for _ in range(4)))
    results = [
        {
            **{key: name() for key in ("title", "description", "unit", "version")},
            "direction": rng.choice([None, "lower", "higher"]),
            "shape": shape,
            "secondary": rng.random() < 0.2,
            "entries": [entry(label, shape) for label in rng.sample(labels, rng.randint(1, len(labels)))],
        }
        for shape in rng.choices(["scalar", "scalar", "series", "text"], k=8)
    ]
    return {"format": 1, "session": {"name": name(), "notes": [name()]}, "configurations": [{"label": x} for x in labels], "results": results}


def figures(report):
    columns = [c["label"] for c in report["configurations"]]
    return [
        (r["shape"], r["direction"], r["secondary"], columns.index(e["configuration"]), e["value"], e["samples"], e["series"], e["error"])
        for r, e in entries(report)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_export_then_import_loses_nothing(mitibench, tmp_path, seed):
    rng = random.Random(seed)
    sources = {tmp_path / f"{i}.json": random_report(rng) for i in range(1 + seed % 3)}
    for path, report in sources.items():
        path.write_text(json.dumps(report))
    before = figures(mitibench.json("compare", *sources))
    assert len(before) == sum(len(entries(report)) for report in sources.values())
    for name in ("copy.xml", "copy.json", "copy.txt"):
        mitibench("export", *sources, "--output", name)
        assert not CONTROLS.search((tmp_path / name).read_text(encoding="utf-8"))
    assert ElementTree.parse(tmp_path / "copy.xml").find(".//b") is None
    assert figures(mitibench.json("show", "./copy.xml")) == before
    assert figures(mitibench.json("show", "./copy.json")) == before


def test_a_measured_session_keeps_its_verdict_and_settings(mitibench, tmp_path):
    mitibench("run", "alu", "--vary", "seccomp", "--rounds", 6)
    before = mitibench.json("show", 1)
    mitibench("export", 1, "--output", "copy.xml", "--identify")
    after = mitibench.json("show", "./copy.xml")
    assert figures(after) == figures(before)
    assert after["overall"] == before["overall"]
    for key in ("workload", "comparisons", "round_limit"):
        assert after["results"][0][key] == before["results"][0][key]
    for key in ("machine", "toggles"):
        assert [c[key] for c in after["configurations"]] == [c[key] for c in before["configurations"]]
    machine = before["configurations"][0]["machine"]
    security = json.loads(ElementTree.parse(tmp_path / "copy.xml").findtext("System/JSON")).get("security", "")
    assert all(f"{name}: " in security for name in machine["vulnerabilities"])
    text = show(mitibench, mitibench("export", 1, "--format", "pts-text").stdout)
    assert text["configurations"][0]["machine"]["kernel"] == machine["kernel"]
    assert [r[-1] for r in readings(text)] == pytest.approx([r[-1] for r in readings(before)], rel=1e-3)


def test_text_aligns_by_columns_and_shows_every_kind_of_entry(mitibench):
    before = show(mitibench, composite(
        result("Time", ("漢字", "10.126"), ("abc", "20.2"), ("x", "")),
        result("Heat", ("abc", "1,2,6"), DisplayFormat="LINE_GRAPH"),
        result("Check", ("abc", "PASS"), DisplayFormat="PASS_FAIL", Proportion="", Scale=""),
    ))
    text = mitibench("export", "./input", "--format", "pts-text", "--width", 24).stdout
    assert "\n漢字 . 10.13 |=====\nabc .. 20.20 |==========\nx .... FAILED\n" in text
    assert "\nabc . MIN: 1.000  AVG: 3.000  MAX: 6.000\n" in text
    after = show(mitibench, text)
    assert [r[:-1] for r in readings(after)] == [r[:-1] for r in readings(before)]
    assert [row["shape"] for row in after["results"]] == ["scalar", "series", "text"]
