"""An unclear table is refused, the options settle it, and the baseline is found however it is spelled."""

import pytest

UNCLEAR = "name,x,y\na,1s,2s\nb,3s,4s\n"
DEPTHS = "KPTI,depth,time\noff,1,1s\noff,32,9s\non,1,2s\non,32,10s\n"


def figures(report):
    return {one["title"]: {entry["configuration"]: entry["value"] for entry in one["entries"]} for one in report["results"]}


@pytest.mark.parametrize("text, message", [
    (UNCLEAR, "give --configurations x,y if each of those is one, or --configurations name if each row is one"),
    ("name,time\ngcc,1s\nclang,2s\n", "give --configurations name or --results name"),
    (DEPTHS, "line 3: this row and line 2 would be averaged, but differ under 'depth'"),
    (DEPTHS.replace("depth", "size (MB)"), "differ under 'size (MB)'"),
    ("test,time,notes\nmake,1s,pti=off\nmake,2s,pti=on\n", "differ under 'notes'"),
    ("test,depth,off,on\na,1,10,12\na,2,20,22\n", "'depth' is unlike the others"),
    ("test,off time,on time,off mem,on mem\na,1,2,3,4\n", "--configurations 'off time,on time',"),
    ("test,ops/s,ops/s\na,1,2\n", "columns 2 and 3 are both headed 'ops/s'"),
    ("test,off,on\na,12 MB/s,13 Mb/s\n", "in MB/s and in Mb/s"),
    ("test,config,value,unit\na,off,1,ms\na,off,2,msx\na,on,3,ms\n", "in ms and in msx"),
    ("test,off,on\na,12,13 ms\n", "figures without a unit"),
    ("test,off,on\na,1 ms,2 ms: odd\n", "'2 ms: odd' under 'on' is not a number"),
    ("test,off (s),on (s)\n,ms,ms\na,1,2\n", "the unit 'ms' contradicts"),
    ("test  off  on\na     1 s  2 s\nb     3 s\n", "line 3: 2 cells"),
    ("Architecture:  x86_64\nCPU(s):        8\n", "no results in a format"),
])
def test_a_guess_is_refused(mitibench, text, message):
    assert message in " ".join(mitibench("show", "-", input=text, status=1).stderr.split())


@pytest.mark.parametrize("text, options, expected", [
    (UNCLEAR, "--configurations x,y", {"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}),
    (UNCLEAR, "--configurations 2 --configurations Y", {"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}),
    (UNCLEAR, "--configurations name", {"x": {"a": 1, "b": 3}, "y": {"a": 2, "b": 4}}),
    (UNCLEAR, "--results name --values y --format table", {"a": {"table": 2}, "b": {"table": 4}}),
    (DEPTHS, "--results depth", {"depth 1": {"KPTI off": 1, "KPTI on": 2}, "depth 32": {"KPTI off": 9, "KPTI on": 10}}),
    ("test,off,on\na,1.2k req/s,900 REQ/S\n", "", {"a": {"off": 1200, "on": 900}}),
    ("test,config,value,unit\na,off,900,us\na,on,1.1,ms\n", "", {"a": {"off": 900, "on": 1100}}),
    ("test,config,value\na,off,1s\nb,off,FAILED\nb,on,3 MB\n", "", {"a": {"off": 1}, "b": {"off": None, "on": 3}}),
    ("Times\n\n      off  on\n      ms   ms\n----  ---  --\na     1,5  2,5\nlonger 3,5  4,5\n", "",
     {"a": {"off": 1.5, "on": 2.5}, "longer": {"off": 3.5, "on": 4.5}}),
])
def test_a_settled_table_is_read(mitibench, text, options, expected):
    assert figures(mitibench.json("show", "-", *options.split(), input=text)) == expected


@pytest.mark.parametrize("options, status, message", [
    ("--values z", 1, "no column is headed 'z'; give a column's number, or one of: name; x; y"),
    ("--results x --values x", 1, "named by two of"),
    ("--format pts-xml", 1, "no results in the format 'PTS XML'"),
    ("--format excel", 2, "pts-xml"),
])
def test_a_wrong_option_says_what_there_is(mitibench, options, status, message):
    assert message in " ".join(mitibench("import", "-", *options.split(), input=UNCLEAR, status=status).stderr.split())


def test_other_options_make_another_session(mitibench, tmp_path):
    (tmp_path / "t.csv").write_text("name,x,y\na,1s,2s\nb,2s,4s\n")  # the same figures either way round
    assert [mitibench.json("import", "t.csv", "--configurations", names)[0]["id"] for names in ("x,y", "name", "2,3")] == [1, 2, 1]
    assert list(figures(mitibench.json("show", "t.csv"))) == ["x", "y"]
    assert list(figures(mitibench.json("compare", "t.csv", "--configurations", "x,y"))) == ["a", "b"]


@pytest.mark.parametrize("labels", [
    "pti|nopti", "Stock|Default|nopti|mitigations=off", "Default|No Mitigations", "With|Without", "Default|before",
    "new|old", "nosmt|Default", "HT off|HT on", "retpoline|nospectre_v2", "patched|4.14",
])
def test_the_last_of_these_is_the_baseline(mitibench, labels):
    text = "config,time\n" + "".join(f"{label},1s\n" for label in labels.split("|"))
    assert {one["baseline"] for one in mitibench.json("show", "-", input=text)["overall"]} == {labels.split("|")[-1]}


def test_file_names_settle_the_baseline_between_like_configurations(mitibench, tmp_path):
    for name, seconds in (("after.csv", 3), ("before.csv", 2)):
        (tmp_path / name).write_text(f"threads,time\n1,{2 * seconds}s\n2,{seconds}s\n")
    overall = mitibench.json("compare", "after.csv", "before.csv")["overall"]
    across = [one for one in overall if "before" in one["baseline"] and "after" in one["configuration"]]
    assert [one["cost_pct"] for one in across] == pytest.approx([50, 50])
