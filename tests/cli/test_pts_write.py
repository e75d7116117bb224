"""Writing Phoronix Test Suite files, and reading them back."""

import json
import random
import re
from xml.etree import ElementTree

import pytest

from support.pts import composite, element, entries, readings, result, show
from support.runs import need_toggles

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
    need_toggles(mitibench, "seccomp")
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


def merge_keys(xml):
    """What Phoronix Test Suite 10.8 merges results by: the title counts only without an identifier."""
    return [((row.findtext("Identifier").rsplit(".", 1)[0] or row.findtext("Title")),
             *(row.findtext(name) for name in ("Arguments", "Description", "AppVersion", "Scale")))
            for row in ElementTree.fromstring(xml).iter("Result")]


def report_of(*headings, value=1, **configuration):
    return json.dumps({"format": 1, "configurations": [{"label": "a", **configuration}],
                       "results": [{"unit": "s", "entries": [{"configuration": "a", "value": value}], **one} for one in headings]})


def as_xml(mitibench, text):
    return mitibench("export", "-", "--format", "pts-xml", input=text).stdout


def test_results_stay_apart_when_pts_merges_them(mitibench):
    headings = [{"workload": workload, "title": title} for workload, title in [
        (None, "GIMP 2.8.20"), (None, "GIMP 2.8.22"), ("tls/1.2", "TLS"), ("tls/1.3", "TLS"), ("command", "ls"), ("command", "du"),
        ("alu", "Adding"), ("alu", "[emulated] Adding"), ("pts/x-1.2.3", "X")]]
    xml = as_xml(mitibench, report_of(*headings))
    assert len(set(merge_keys(xml))) == len(headings)
    assert "<Identifier>pts/x-1.2.3<" in xml
    assert [{key: row[key] for key in ("workload", "title")} for row in show(mitibench, xml)["results"]] == headings


def test_so_do_those_of_report_000(mitibench, shared):
    [path] = (shared / "reports").glob("*000*")
    rows = {(row["title"], row["description"], row["unit"]) for row in mitibench.json("show", path)["results"]}
    assert len(set(merge_keys(mitibench("export", path, "--format", "pts-xml").stdout))) == len(rows)


@pytest.mark.parametrize("date", [None, "June 3, 2008", "2019-05-06T07:08:09Z"])
def test_a_system_has_strings_and_a_time_stamp(mitibench, date):
    xml = as_xml(mitibench, report_of({"title": "x"}, date=date, parameters={"jobs": "5"}))
    system = ElementTree.fromstring(xml).find("System")
    assert {type(value) for value in json.loads(system.findtext("JSON")).values()} == {str}
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", system.findtext("TimeStamp"))
    assert ("the export's" in system.findtext("Notes")) == (system.findtext("TimeStamp") != "2019-05-06 07:08:09")
    [configuration] = show(mitibench, xml)["configurations"]
    assert (configuration["date"], configuration["parameters"]) == (date, {"jobs": "5"})


@pytest.mark.parametrize("value, written", [(0.1 + 0.2, "0.3"), (2 / 3, "0.666667"), (12345678.9, "12345679")])
def test_a_value_is_short_and_imports_exactly_unless_it_is_edited(mitibench, value, written):
    xml = as_xml(mitibench, report_of({"title": "x"}, value=value))
    assert f"<Value>{written}<" in xml
    assert readings(show(mitibench, xml))[0][-1] == value
    assert readings(show(mitibench, xml.replace(f"<Value>{written}<", "<Value>5<")))[0][-1] == 5


def test_a_system_whose_details_are_an_object_is_read(mitibench):
    own = {"label": "a", "machine": {"kernel": "6.1"}, "parameters": {"jobs": "5"}}
    xml = composite(element("System", Identifier="a", JSON=json.dumps({"mitibench": own})), result("x", ("a", "0.30000000000000004")))
    report = show(mitibench, xml)
    assert (report["configurations"][0]["parameters"], readings(report)[0][-1]) == ({"jobs": "5"}, 0.1 + 0.2)
