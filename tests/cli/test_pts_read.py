"""Reading each Phoronix Test Suite format, clean, as people save it, and broken."""

import json
import re

import pytest

from support.pts import composite, element, entries, readings, result, show

HARDWARE = "Processor: Acme Z3 @ 3.10GHz (2 Cores / 4 Threads), Memory: 2048MB"
SOFTWARE = "OS: Debian 12, Kernel: 6.1.0-9 (x86_64), Compiler: GCC 12.2.0, File-System: xfs"
TEXT = f"""Study
Two boots.


pti off: 

\t{HARDWARE}

\t{SOFTWARE}

pti on: 

\t{HARDWARE}

\t{SOFTWARE}


Packer 1.2
Level: 9
Seconds < Lower Is Better
pti off . 10.25 |=====
pti on .. 12.50 |======


Server 3.0

Requests Per Second > Higher Is Better
pti on . 900 |======
"""
TABLE = """Study

 ,,"pti off","pti on"
Processor,,Acme Z3,Acme Z3

 ,,"pti off","pti on"
"Packer 1.2 - Level: 9 (Seconds)",LIB,10.25,12.50
"Server 3.0 -  (Requests Per Second)",HIB,,900
"""
RAW = """Study,

"Packer 1.2 - Level: 9",
Lower Results Are Better

"pti off",10.5,11.5
"pti on",

"Server 3.0 - ",
Higher Results Are Better

"pti on",900
"""
XML = composite(
    result("Packer 1.2", ("pti off", "10.25"), ("pti on", "12.50"), Description="Level: 9"),
    result("Server 3.0", ("pti on", 900), Scale="Requests Per Second", Proportion="HIB"),
)
RIGHT = [
    ("pti off", "Packer 1.2", "Level: 9", "Seconds", "lower", 10.25),
    ("pti on", "Packer 1.2", "Level: 9", "Seconds", "lower", 12.5),
    ("pti on", "Server 3.0", "", "Requests Per Second", "higher", 900),
]


def commas(text):
    return text.replace("10.25", "10,25").replace("12.50", "12,50")


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


SAVED = {
    "table with semicolons": commas(TABLE.replace(",", ";")),
    "table all in quotes": TABLE.replace(" ,,", '" ","",'),
    "table in a fence": f"```\n{TABLE}```\n",
    "table as two exports": TABLE.replace('"Server', '$ cat b.csv\nb,1\n\n ,,"pti on"\nProcessor,,Acme\n\n ,,"pti on"\n"Server').replace("HIB,,", "HIB,"),
    "table with tabs": TABLE.replace(",", "\t"),
    "table under a title": "Our results,,\n\n" + TABLE,
    "table in other case": TABLE.replace("LIB", "lib").replace("Processor", "PROCESSOR"),
    "text flattened": " ".join(TEXT.split()),
    "text indented": each_line(TEXT, "    {}"),
    "text quoted in a mail": each_line(TEXT, "> {}"),
    "text coloured": "View the results? (Y/n): " + each_line(TEXT, "\033[1;32m{}\033[0m") + "\nUpload? (y/n): n\n",
    "text without bars": re.sub(r" \|=+", "", TEXT),
    "text with commas": commas(TEXT),
    "text with bars against the values": TEXT.replace(" |", "|"),
    "text with CR alone": TEXT.replace("\n", "\r"),
    "text in other case": TEXT.replace("Lower Is Better", "LOWER is better"),
    "xml with commas": commas(XML),
    "xml in other case": XML.replace("Value>", "value>").replace("LIB", "lib"),
}
for kind, clean in {"text": TEXT, "table": TABLE, "xml": XML}.items():
    SAVED[kind] = clean
    SAVED[f"{kind} from Windows"] = "\ufeff" + clean.replace("\n", "\r\n")
    SAVED[f"{kind} with empty rows"] = "\n" + clean.replace("\n", "\n\n")


@pytest.mark.parametrize("name", SAVED)
def test_reads_as_the_clean_file(mitibench, name):
    assert readings(show(mitibench, SAVED[name])) == RIGHT


@pytest.mark.parametrize("text", [TEXT, SAVED["text flattened"], SAVED["text coloured"]], ids=["clean", "flat", "coloured"])
def test_systems_in_text(mitibench, text):
    configurations = show(mitibench, text)["configurations"]
    assert [c["label"] for c in configurations] == ["pti off", "pti on"]
    for machine in (c["machine"] for c in configurations):
        facts = [machine[key] for key in ("cpu", "cpus", "kernel", "architecture", "compiler", "file_system", "memory_mib")]
        assert facts == ["Acme Z3", 4, "6.1.0-9", "x86_64", "GCC 12.2.0", "xfs", 2048]


@pytest.mark.parametrize("text", [RAW, RAW.replace(",", ";").replace(".5", ",5")], ids=["commas", "semicolons"])
def test_raw_csv(mitibench, text):
    found = [(r["title"], r["direction"], e["value"], e["samples"], bool(e["error"])) for r, e in entries(show(mitibench, text))]
    assert found == [
        ("Packer 1.2", "lower", 11, [10.5, 11.5], False),
        ("Packer 1.2", "lower", None, [], True),
        ("Server 3.0", "higher", 900, [900], False),
    ]


@pytest.mark.parametrize(
    "record",
    [
        {"title": "pts/x", "scale": "ms", "results": {"a": {"value": 2.5, "raw_values": [2, "3"]}}},
        {"arguments": "", "units": "ms", "results": {"a": {"value": "2.5", "all_results": "2:3"}}},
    ],
)
def test_json_new_and_old(mitibench, record):
    ((row, entry),) = entries(show(mitibench, json.dumps({"title": "t", "results": {"pts/x": record}})))
    assert (row["title"], row["unit"], entry["value"], entry["samples"]) == ("pts/x", "ms", 2.5, [2, 3])


def test_system_details_and_duration(mitibench):
    details = {
        "security": "SELinux + spec_store_bypass: Mitigation of SSB disabled via prctl + spectre_v2: Mitigation of IBRS plus LFENCE",
        "cpu-microcode": "0xf0",
        "cpu-scaling-governor": "intel_pstate powersave (EPP: power)",
    }
    system = element("System", Identifier="a", TimeStamp="2020-01-02 03:04:05", CostValueForComparison=250, JSON=json.dumps(details))
    run = ("a", 5, "", '{"test-run-times":"1.5:2.5"}')
    report = show(mitibench, composite(system, result("One", run), result("One", run, Scale="IOPS"), result("Two", run)))
    (found,) = report["configurations"]
    assert (found["date"], found["price"], found["seconds"]) == ("2020-01-02 03:04:05", 250, 8)
    assert (found["machine"]["microcode"], found["machine"]["governor"]) == ("0xf0", "powersave")
    assert {name: item["text"] for name, item in found["machine"]["vulnerabilities"].items()} == {
        "spec_store_bypass": "Mitigation: Speculative Store Bypass disabled via prctl",
        "spectre_v2": "Mitigation: IBRS + LFENCE",
    }


def test_what_is_kept_but_not_compared(mitibench):
    text = composite(
        result("Zero", ("a", 1), ("b", 0)),
        result("Failed", ("a", 1), ("b", "", "", '{"error":"It quit."}')),
        result("Sensor", ("a", "1,2,3"), ("b", "4.5,5"), Identifier=""),
        result("Check", ("a", "PASS"), ("b", "FAIL"), DisplayFormat="PASS_FAIL"),
        result("Twice", ("a", 1), ("a", 2), ("b", 3), ("b", 4)),
    )
    zero, failed, sensor, check, *twice = show(mitibench, text)["results"]
    assert [row["entries"][1]["error"] for row in (zero, failed)] == ["the value is zero", "It quit."]
    assert sensor["secondary"] and [e["series"] for e in sensor["entries"]] == [[1, 2, 3], [4.5, 5]]
    assert [e["text"] for e in check["entries"]] == ["PASS", "FAIL"]
    assert not any(row["comparisons"] for row in (zero, failed, sensor, check))
    assert [[e["value"] for e in row["entries"]] for row in twice] == [[1, 3], [2, 4]]


AMBIGUOUS = TABLE.replace(",", ";").replace("10.25", "10,250").replace("12.50", "12,500")
BROKEN = {
    r"line \d+: broken XML": XML[:-40],
    "line 2: a DOCTYPE that can declare entities": XML.replace("?>\n", '?>\n<!DOCTYPE a [<!ENTITY e "x">]>'),
    "line 1: a DOCTYPE": XML.replace("?>", '?><!DOCTYPE a SYSTEM "own.dtd">'),
    "line 3: elements nest deeper": composite("<a>" * 40 + "</a>" * 40),
    "line 1: .* no results": composite(),
    r"line \d+: more than the limit of 4096": composite(result("x", *((i, 1) for i in range(5000)))),
    "line 22: '12.5O' is not a number": TEXT.replace("12.50", "12.5O"),
    "line 22: a bar without": TEXT.replace(".. 12.50", ""),
    "line 7: more values than systems": commas(TABLE),
    "line 7: the comma in '10,250'": AMBIGUOUS,
    "line 6: a value before the title": 'Study,\n\n```\nHigher Results Are Better\n\n"pti on",1,2\n',
}


@pytest.mark.parametrize("cause", BROKEN)
def test_broken_file_gets_its_line_and_leaves_the_history(mitibench, tmp_path, cause):
    (tmp_path / "broken").write_text(BROKEN[cause])
    before = mitibench.json("history")
    assert re.search(cause, " ".join(mitibench("import", "broken", status=1).stderr.split()))
    assert mitibench.json("history") == before


def test_decimal_option_settles_the_ambiguity(mitibench):
    assert readings(show(mitibench, AMBIGUOUS, "--decimal", "comma")) == RIGHT
