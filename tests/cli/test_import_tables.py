"""CSV, TSV and `|` tables."""

import pytest

CLEAN = "benchmark,before,after\nbuild,1m2.5s,1m4.25s\ngetpid (ns),45.5,210.25\n"


def figures(report):
    return {
        (result["title"].lower(), result["unit"].lower(), result["direction"]): {
            entry["configuration"].lower(): entry["samples"] or entry["value"] for entry in result["entries"]
        }
        for result in report["results"]
    }


def test_the_stibp_study_gives_five_configurations(mitibench, shared):
    report = mitibench.json("show", next(shared.glob("reports/004_*")))
    (result,) = report["results"]
    assert [entry["value"] for entry in result["entries"]] == pytest.approx([743.889, 983.81, 884.205, 744.569, 882.137])
    assert [
        (item["toggles"]["stibp"]["requested"], item["toggles"]["smt"]["requested"], item["parameters"]["jobs"])
        for item in report["configurations"]
    ] == [("on", "on", "5"), ("on", "off", "2"), ("on", "off", "3"), ("off", "on", "5"), ("off", "off", "3")]
    assert [item["machine"]["kernel"][:4] for item in report["configurations"]] == ["4.19"] * 3 + ["4.18"] * 2


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(" ", "\xa0"),
        CLEAN.upper(),
        "Our results,,\nRuns,3\n\n" + CLEAN.replace("\n", "\n,,\n") + "Average,1,2\n",
        "Some, prose.\n\n| benchmark | before | after | change |\n|---|--:|--:|--|\n"
        "| `build` | 1:02.5 | **64.25 s** | +3% |\n| getpid (ns) | 45.5 ± 1 | 210.25 | 4x |\n\nMore prose.",
        "+--+--+\n" + CLEAN.replace(",", " | ").replace("\n", "\n+--+--+\n"),
        "test,config,value,unit\nbuild,before,62.5,s\nBuild,AFTER,64.25,s\ngetpid,before,45.5,ns\ngetpid,after,210.25,ns",
    ],
)
def test_every_spelling_reads_as_the_clean_file(mitibench, text):
    assert figures(mitibench.json("show", "-", input=text)) == {
        ("build", "seconds", "lower"): {"before": 62.5, "after": 64.25},
        ("getpid", "ns", "lower"): {"before": 45.5, "after": 210.25},
    }


def test_repeated_rows_are_samples_and_a_rate_is_better_higher(mitibench):
    text = "KPTI,run,time (ms),read (MB/s),score (higher is better)\nno,1,500,7,1\nno,2,250,8,2\nyes,1,750,6,3\n"
    report = mitibench.json("show", "-", input=text)
    assert figures(report) == {
        ("elapsed time", "seconds", "lower"): {"kpti no": [0.5, 0.25], "kpti yes": 0.75},
        ("read", "mb/s", "higher"): {"kpti no": [7, 8], "kpti yes": 6},
        ("score", "", "higher"): {"kpti no": [1, 2], "kpti yes": 3},
    }
    toggle = report["configurations"][0]["toggles"]["pti"]
    assert (toggle["requested"], toggle["read_back"]) == ("off", None)


def test_numbered_columns_are_samples_and_machines_pair(mitibench):
    text = "host,SMT,run 1,run 2,mean\na,off,1s,2s,1.5s\na,on,3s,4s,3.5s\nb,off,5s,6s,5.5s\n"
    assert figures(mitibench.json("show", "-", input=text)) == {
        ("elapsed time", "seconds", "lower"): {"smt off: a": [1, 2], "smt on: a": [3, 4], "smt off: b": [5, 6]}
    }


def test_section_rows_keep_their_figures_apart(mitibench):
    report = mitibench.json("show", "-", input="test,time\npti off,\nbuild,1s\npti on,\nbuild,2s\n")
    assert figures(report) == {("build", "seconds", "lower"): {"pti off": 1, "pti on": 2}}


@pytest.mark.parametrize("header", ["threads,4.14,4.15", "depth,before,after"])
def test_a_first_column_of_counts_is_no_configuration(mitibench, header):
    name, *labels = header.split(",")
    report = mitibench.json("show", "-", input=header + "\n1,10.5,11.5\n2,5.5,6.5\n")
    assert report["session"]["configurations"] == labels
    assert [result["description"] for result in report["results"]] == [f"{name} 1", f"{name} 2"]


def test_what_has_no_figure_is_marked_or_counted(mitibench):
    report = mitibench.json("show", "-", input="test,a,b,ratio\nw,n/a,n/a,-\nx,1s,FAILED,1\ny,2s,3s,1.5\n")
    assert "FAILED" in report["results"][0]["entries"][1]["error"] and report["results"][0]["comparisons"] == []
    assert report["session"]["notes"] == [
        "Passed over 1 column of derived figures or remarks: ratio.",
        "Passed over 2 cells without a figure.",
    ]


@pytest.mark.parametrize("text", ["test,a,b\nx,,1s\ny,2s,3s\n", "test,config,time\nx,a,n/a\nx,b,1s\ny,a,2s\ny,b,3s\n"])
def test_a_gap_in_the_first_row_keeps_the_baseline(mitibench, text):
    [overall] = mitibench.json("show", "-", input=text)["overall"]
    assert (overall["baseline"], overall["configuration"], overall["cost_pct"]) == ("a", "b", pytest.approx(50))


@pytest.mark.parametrize("mark, value", [("comma", 1.234), ("point", 1234)])
def test_the_user_settles_an_ambiguous_comma(mitibench, mark, value):
    text = "name;score\na;1,234\n"
    assert "--decimal" in mitibench("show", "-", input=text, status=1).stderr
    assert figures(mitibench.json("show", "-", "--decimal", mark, input=text)) == {("score", "", None): {"a": value}}


@pytest.mark.parametrize(
    "text, message",
    [
        ("name,time\na,1,5\nb,2,5\n", "line 2: 3 cells, but the header on line 1 has 2"),
        ("name,x,y\na,1,2\nb,1\n", "line 3: 2 cells"),
        ("config,time\na,1.5\nb,slow\n", "line 3: 'slow' under 'time' is not a number"),
        ('name,time\na,1.5\n"b,2\n', "line 3: a quote opens"),
        ("a,1.5\nb,2.5\n", "line 1: the table starts with figures"),
        pytest.param("config,time\n" + "".join(f"c{i},1\n" for i in range(5000)), "line 4098: more than the limit", id="limit"),
    ],
)
def test_a_broken_table_gets_its_line_and_cause(mitibench, text, message):
    assert message in mitibench("import", "-", input=text, status=1).stderr
    assert mitibench.json("history") == []
