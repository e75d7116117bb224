"""Published Phoronix Test Suite files against their right readings."""

import csv
from collections import Counter, defaultdict

import pytest

from support.pts import entries, readings


def by_file(path, prefix=""):
    files = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["file"].startswith(prefix):
                files[row["file"]].append(row)
    assert files
    return files


def words(*texts):
    return " ".join(" ".join(texts).split())


def test_every_value_of_the_reports(mitibench, shared):
    count = 0
    for name, rows in by_file(shared / "reports/expected.tsv").items():
        found = readings(mitibench.json("show", shared / "reports" / name))
        assert Counter((s, words(t, d), unit, way, value) for s, t, d, unit, way, value in found) == Counter(
            (row["system"], words(row["heading"]), row["unit"], row["direction"], float(row["value"])) for row in rows
        )
        count += len(found)
    assert count == 336


def test_every_value_of_the_corpus(mitibench, shared):
    for name, rows in by_file(shared / "corpus/expected.tsv", "pts-").items():
        found = Counter(
            (e["configuration"], r["title"], r["description"], r["unit"], r["direction"] or "", e["value"], len(e["samples"]))
            for r, e in entries(mitibench.json("show", shared / "corpus" / name))
            if e["value"] is not None
        )
        assert found == Counter(
            (r["system"], r["title"], r["description"], r["unit"], r["direction"], float(r["value"]), int(r["n_samples"]))
            for r in rows
        ), name


def test_what_cannot_be_compared_is_kept_or_refused(mitibench, shared):
    for name, rows in by_file(shared / "corpus/skipped.tsv", "pts-").items():
        path = shared / "corpus" / name
        if rows[0]["reason"].startswith("whole file"):
            cause = "no results" if "no results" in rows[0]["reason"] else "line 5: broken XML"
            assert cause in mitibench("import", path, status=1).stderr
            continue
        report = mitibench.json("show", path)
        kept = [("", r["title"], r["description"], "header without rows") for r in report["results"] if not r["entries"]]
        for row, entry in entries(report):
            if entry["value"] is None:
                reason = "empty value" if entry["error"] else "LINE_GRAPH" if entry["series"] else {"PASS": "PASS_FAIL"}[entry["text"]]
                kept.append((entry["configuration"], row["title"], row["description"], reason))
        assert Counter(kept) == Counter((r["system"], r["title"], r["description"], r["reason"]) for r in rows), name
    assert not list(mitibench.history.glob("**/*.jsonl"))


@pytest.mark.parametrize("number", ["000", "002"])
def test_text_export_reproduces_the_report(mitibench, shared, number):
    (path,) = (shared / "reports").glob(f"{number}_*")
    mitibench("import", path)
    mitibench("export", path, "--output", "copy.xml")
    for source in (path, 1, "./copy.xml"):
        text = mitibench("export", source, "--format", "pts-text", "--width", 79).stdout
        assert text.rstrip("\n") == path.read_text().rstrip("\n")


def test_the_history_and_both_exports_give_back_the_file(mitibench, shared):
    for name in by_file(shared / "corpus/expected.tsv", "pts-"):
        path = shared / "corpus" / name
        direct = mitibench.json("show", path)
        (first,), (second,) = mitibench.json("import", path), mitibench.json("import", path)
        assert second["already_imported"] and second["id"] == first["id"]
        mitibench("export", path, "--output", "copy.xml")
        mitibench("export", path, "--output", "copy.json")
        for source in (first["id"], "./copy.xml", "./copy.json"):
            again = mitibench.json("show", source)
            assert again["results"] == direct["results"], (name, source)
            assert [{**c, "session": None} for c in again["configurations"]] == direct["configurations"], (name, source)
            assert again["session"]["notes"] == direct["session"]["notes"], (name, source)
