"""CSV, Markdown and HTML exports, and reading the CSV back."""

import csv
import io
import json
import random
import re
import resource
import signal
from html.parser import HTMLParser

import pytest

from support import journals

HOSTILE = [
    "=1+1", "+SUM(A1)", "-2", "@team", " =1", "\t=1", "'quoted", 'a;=1;"=2', "a,b", 'say "so"', "two\r\nlines",
    "\x1b[31mred\x1b]0;title\x07", "\x9b2J", "back\\slash\\x41\\", "\u202eright", "naïve 日本", "end ", "why?",
    "<script>alert(1)</script>", "'><img src=x onerror=alert(1)>", "</title></style>", "&amp;", "%s%n",
    "a|b", "**bold** _it_ `code` ~~x~~", "![x](y)", "[x]: y", "# head", "1. item", "https://example.org", "$x$",
]  # fmt: skip


def entry(label, *samples, **more):
    return {"configuration": label, "value": sum(samples) / len(samples) if samples else None, "samples": samples, **more}


def result(title, *entries, **more):
    return {"title": title, "unit": "seconds", "direction": "lower", "entries": entries, **more}


def save(path, labels, results, **session):
    configurations = [{"label": label} for label in labels]
    path.write_text(json.dumps({"format": 1, "session": session, "configurations": configurations, "results": results}))
    return path


def paired(label, factor):
    trials = [{"round": n + 1, "boot_id": "b"} for n in range(12)]
    return entry(label, *(factor ** (1 + n / 100) * 2 for n in range(12)), trials=trials)


@pytest.fixture
def small(tmp_path):
    results = [
        result("Paired", paired("off", 1), paired("on", 1.25), round_limit=12),
        result("Stated", entry("off", value=10.5), entry("on", value=21)),
        result("Broken", entry("off", 3.25), entry("on", error="exit 3")),
        result("Heat", entry("off", series=[40, 50.5, 45]), entry("on", series=[41, 60]), shape="series", unit="C"),
        result("Check", entry("off", text="PASS"), entry("on", text="FAIL"), shape="text", unit=""),
    ]
    return save(tmp_path / "small.json", ["off", "on"], results, name="Small")


@pytest.fixture
def hostile(tmp_path):
    results = [
        result(name, entry(name, 1, 2), entry(HOSTILE[i - 1], error=name), description=name, unit=name)
        for i, name in enumerate(HOSTILE)
    ]
    everything = " ".join(HOSTILE)
    return save(tmp_path / "hostile.json", HOSTILE, results, name=everything, description=everything, notes=HOSTILE)


def random_entry(rng, label, shape):
    figures = [rng.choice([rng.random(), rng.uniform(-5, 1e7), 1.234, 1e-9 / 3]) for _ in range(rng.choice([0, 1, 9]))]
    if rng.random() < 0.2:
        return entry(label, *figures, value=None, error=rng.choice(HOSTILE), output=rng.choice(HOSTILE))
    if shape != "scalar":
        return entry(label, series=figures) if shape == "series" else entry(label, text=rng.choice(HOSTILE))
    trials = [{"round": n + 1, "boot_id": "b", "elapsed": rng.random(), "minor_faults": n} for n in range(len(figures))]
    return entry(label, *figures, value=rng.random(), trials=rng.choice([trials, []]))


def random_session(rng, path):
    labels = rng.sample(HOSTILE, rng.randint(1, 4))
    results = []
    for _ in range(8):
        shape = rng.choice(["scalar", "scalar", "series", "text"])
        entries = [random_entry(rng, label, shape) for label in rng.sample(labels, rng.randint(1, len(labels)))]
        texts = {key: rng.choice(HOSTILE) for key in ("description", "unit", "workload", "version", "arguments")}
        direction = rng.choice(["lower", "higher", None])
        results.append(result(rng.choice(HOSTILE), *entries, shape=shape, direction=direction, **texts))
    return save(path, labels, results, name="same name")


def export(mitibench, form, *arguments):
    return mitibench("export", *arguments, "--format", form).stdout


def contents(mitibench, *files):
    report = json.loads(export(mitibench, "json", *files))
    return [column["label"] for column in report["configurations"]], report["results"]


@pytest.mark.parametrize("seed", range(15))
def test_csv_loses_no_value_or_sample(mitibench, tmp_path, seed):
    rng = random.Random(seed)
    files = [random_session(rng, tmp_path / f"{n}.json") for n in range(1 + seed % 3)]
    mitibench("export", *files, "-o", "out.csv", "--identify")
    before, after = contents(mitibench, *files), contents(mitibench, "out.csv")
    if len(files) > 1:
        for item in before[1] + after[1]:
            del item["comparisons"]
        for item in before[1]:
            for trial in (trial for one in item["entries"] for trial in one["trials"]):
                trial["round"] = None  # rounds of different sessions are no pairs
    assert after == before


def compared(report):
    return [(pair["baseline"], pair["configuration"]) for pair in report["overall"]]


@pytest.mark.parametrize("form", ["csv", "json", "pts-xml"])
def test_a_colon_in_a_label_names_no_machine(mitibench, form):
    mitibench("run", "--rounds", 6, "--vary", "h=X: a,Y: a,X: b", "--", "echo", "{h}")
    mitibench("export", "last", "--format", form, "-o", "out")
    expected = [("h=X: a", "h=Y: a"), ("h=X: a", "h=X: b")]
    assert compared(mitibench.json("show", "./out")) == expected
    # Nor is "a" taken for a host whose name must be hidden.
    assert compared(json.loads(export(mitibench, "json", "./out"))) == expected


@pytest.fixture
def two_machines(tmp_path):
    (tmp_path / "table.csv").write_text("machine,config,seconds\ndesk,off,1\ndesk,on,2\nlab,off,3\nlab,on,4\n")
    return "table.csv"


BY_MACHINE = [("off: desk", "on: desk"), ("off: lab", "on: lab")]


@pytest.mark.parametrize("form", ["csv", "json", "pts-xml"])
def test_the_machines_of_an_imported_file_survive_exports(mitibench, two_machines, form):
    mitibench("export", two_machines, "--format", form, "-o", "first")
    mitibench("export", "./first", "--format", form, "-o", "second")
    for name in ("./first", "./second"):
        assert compared(mitibench.json("show", name)) == BY_MACHINE


def test_csv_names_each_host(mitibench):
    journals.write_fleet(mitibench.history, 1, {name: ("Xeon", {"syscall": (212, 231)}) for name in ("web1", "web2")})
    for options, pattern in ((["--identify"], "web[12]"), ([], r"anon-\w+")):
        rows = list(csv.DictReader(io.StringIO(export(mitibench, "csv", 1, *options))))
        assert len({row["host"] for row in rows}) == 2
        assert all(re.fullmatch(pattern, row["host"]) and row["configuration"].endswith(f": {row['host']}") for row in rows)


def test_csv_without_a_host_column_names_machines_in_its_labels(mitibench, two_machines):
    header, *rows = csv.reader(io.StringIO(export(mitibench, "csv", two_machines)))
    assert header[header.index("host"):][:4] == ["host", "baseline_number", "layout", "build"]
    with open(mitibench.cwd / "old.csv", "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(row[:header.index("host")] for row in [header, *rows])
    assert compared(mitibench.json("show", "old.csv")) == BY_MACHINE
    mitibench("export", two_machines, "-o", "old.csv")  # it is still known as an earlier export


def in_german(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


RESAVED = {
    "semicolons and decimal commas": (in_german, ";"),
    "quoted decimal commas": (in_german, ","),
    "tabs": (lambda rows: rows, "\t"),
    "title and empty rows": (lambda rows: [["Our results"], [], *rows[:3], [""] * 5, *rows[3:], []], ","),
    "other header case": (lambda rows: [[name.replace("_", " ").title() for name in rows[0]], *rows[1:]], ","),
    "a row of totals": (lambda rows: [*rows, ["Total"] + ["99" if c.isdigit() else "" for c in rows[1][1:]]], ","),
    "columns reversed": (lambda rows: [row[::-1] for row in rows], ","),
    "rows reversed": (lambda rows: [rows[0], *rows[:0:-1]], ","),
}


def resave(mitibench, source, change, separator=","):
    rows = change(list(csv.reader(io.StringIO(export(mitibench, "csv", source)))))
    with open(mitibench.cwd / "saved.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return "saved.csv"


@pytest.mark.parametrize("way", RESAVED)
def test_csv_saved_by_a_spreadsheet(mitibench, small, way):
    assert contents(mitibench, resave(mitibench, small, *RESAVED[way])) == contents(mitibench, small)


def with_cell(name, text):
    def change(rows):
        rows[2][rows[0].index(name)] = text
        return rows

    return change


@pytest.mark.parametrize(
    "change, message",
    [
        (with_cell("sample", "fast"), "line 3: the sample 'fast' is not a number"),
        (with_cell("round", "1.5"), "line 3: the round '1.5' must be a whole number"),
        (with_cell("result_number", ""), "line 3: the result_number is empty"),
        (with_cell("title", "Other"), "line 3: the same result_number as line 2, but another title"),
        (with_cell("host", "web1"), "line 3: the same configuration_number as line 2, but another host"),
        (with_cell("sample_number", "1"), "line 3: the same sample as line 2"),
        (lambda rows: [row[2:] for row in rows], "line 1: the column 'configuration' is missing"),
        (lambda rows: rows[:1], "line 1: no rows follow the header"),
    ],
)
def test_broken_csv_names_line_and_cause(mitibench, small, change, message):
    assert message in " ".join(mitibench("import", resave(mitibench, small, change), status=1).stderr.split())


def test_csv_holds_no_formula_or_escape(mitibench, hostile):
    text = export(mitibench, "csv", hostile)
    assert text.replace("\n", "").isprintable()
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert ",'=1+1," in text


def test_markdown_holds_no_markup(mitibench, hostile):
    text = export(mitibench, "markdown", hostile)
    assert text.replace("\n", "").isprintable()
    unescaped = re.sub(r"\\.|@&#8288;|^#+ |`mitibench rerun FILE`", "x", text, flags=re.M)
    assert re.findall(r"[<>*_`~#&$@]|\][(:]|://|^(?:- )?(?:\d+\.|\+|-\S)", unescaped, flags=re.M) == []
    for block in unescaped.split("\n\n"):
        assert not block.startswith("|") or len({line.count("|") for line in block.splitlines()}) == 1
    assert "<script>alert(1)</script>" in re.sub(r"\\(.)", r"\1", text)


def test_markdown_gives_values_and_verdicts(mitibench, small):
    lines = export(mitibench, "markdown", small).splitlines()
    assert "| on | 21.00 | +100.0% (no interval) |" in lines
    assert "| on | failed: exit 3 | not compared: failed |" in lines
    assert "| off | mean 45.17, from 40.00 to 50.50 | baseline |" in lines
    assert any("| costs 26.5% [" in line for line in lines)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def find(self, tag, style=""):
        return [attrs for name, attrs in self.elements if name == tag and style in attrs.get("class", "")]


@pytest.mark.parametrize("graph", ["horizontal", "vertical", "line"])
def test_html_names_stay_text_and_nothing_is_fetched(mitibench, hostile, graph):
    html = export(mitibench, "html", hostile, "--graph", graph)
    page = Page(html)
    assert html.isascii() and "\x1b" not in html and not re.search(r"url\(|@import", html)
    assert not page.find("script") and not page.find("img") and not page.find("link")
    for _, attrs in page.elements:
        assert attrs.get("href", "#").startswith("#")
        assert not [name for name in attrs if name.startswith(("on", "src"))]
    assert {name for name in HOSTILE if name.isprintable()} <= set(page.texts)


def test_html_draws_only_what_was_measured(mitibench, small):
    page = Page(export(mitibench, "html", small))
    assert len(page.find("line", "interval")) == 1  # neither "Stated" nor the overall cost has one
    assert len(page.find("circle")) == 12 + 12 + 1
    assert [len(line["points"].split()) for line in page.find("polyline")] == [3, 2]
    assert {"+100.0% (no interval)", "failed: exit 3", "PASS"} <= set(page.texts)
    widths = [rect["width"] for rect in page.find("rect")]
    assert widths[-3:-1] == ["50.00%", "100.00%"]  # 10.5 and 21


def test_html_graph_styles(mitibench, small):
    assert Page(export(mitibench, "html", small, "--graph", "vertical")).find("div", "upright")
    assert len(Page(export(mitibench, "html", small, "--graph", "line")).find("polyline")) == 4


def test_html_highlights_condenses_and_counts_wins(mitibench, tmp_path):
    results = [result("Build", entry("a", n), entry("b", 2 * n), description=f"Jobs: {n}") for n in (1, 2)]
    source = save(tmp_path / "jobs.json", ["a", "b"], results)
    html = export(mitibench, "html", source, "--highlight", "b", "--condense-options")
    page = Page(html)
    assert len(page.find("article")) == 1 and len(page.find("div", "highlighted")) == 2
    assert [rect["width"] for rect in page.find("rect")][-4:] == ["25.00%", "50.00%", "50.00%", "100.00%"]
    assert "<td>a</td><td>2</td><td>0</td>" in html


@pytest.mark.parametrize("form", ["csv", "markdown", "html"])
def test_sessions_merge(mitibench, tmp_path, form):
    first = save(tmp_path / "a.json", ["before"], [result("Build", entry("before", 4))])
    second = save(tmp_path / "b.json", ["after"], [result("Build", entry("after", 5))])
    text = export(mitibench, form, first, second)
    if form == "csv":
        rows = [(row["configuration"], row["result_number"], row["sample"]) for row in csv.DictReader(io.StringIO(text))]
        assert rows == [("before", "1", "4"), ("after", "1", "5")]
    else:
        assert "after against before" in text and "+25.0% (no interval)" in text


@pytest.mark.parametrize("name, start", [("a.csv", "session,"), ("a.md", "# Small"), ("a.html", "<!DOCTYPE html>")])
def test_format_follows_the_extension(mitibench, small, tmp_path, name, start):
    assert mitibench("export", small, "-o", name).stdout == ""
    assert (tmp_path / name).read_text().startswith(start)


def test_output_is_whole_or_absent(mitibench, small, tmp_path):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "out").mkdir()
    page = tmp_path / "out" / "page.html"
    page.write_text("old")
    assert "page.html" in mitibench("export", small, "-o", page, "--force", status=1, preexec_fn=fill_disk).stderr
    assert page.read_text() == "old" and list(page.parent.iterdir()) == [page]
