"""Our CSV keeps what its figures were measured under, and imports with the same meaning."""

import csv
import io
import json

import pytest

from support import paths
from support.journals import write_boots, write_fleet, write_session

RELEASED = paths.FIXTURES / "formats" / "1" / "released"
FIGURES = {"alu": (1, 1.001), "syscall": (2, 3)}
NOTES = ["=cmd|' /c calc'!A0", "Load was high; -1 CPU, \"busy\"\nall day \\x41"]


def edit(path, change):
    events = [json.loads(line) for line in path.read_text().splitlines()]
    change(events)
    path.write_text("".join(json.dumps(event) + "\n" for event in events))


def with_everything(events):
    begin = events[0]
    begin.update(format=2, kind="local", notes=NOTES, left_out=["redis"])
    begin["workloads"][0]["results"][0].update(toggle_on="server", size="quick", stand_in="our own loop", shell="sh")
    for arm in begin["configurations"]:
        arm["parameters"] = {"Jobs": "4", "nice": "-5", "flags": "", "a,b": "@x"}
        arm["toggles"]["smt"] = {"requested": "on", "read_back": "on", "inherited": True}
    events[1]["schedule"] = "sliced"


def with_missing_figures(events):
    events[0]["workloads"][0]["results"].append({"workload": "alu", "title": "p99", "unit": "ns", "direction": "lower", "secondary": True})
    for event in events:
        if event["event"] == "trial" and event["workload"] == 0:
            event["values"].append(None if event["configuration"] and event["round"] > 8 else event["values"][0])


SESSIONS = {
    "everything": lambda history: edit(write_session(history, 1, "s", FIGURES), with_everything),
    "missing figures": lambda history: edit(write_session(history, 1, "s", FIGURES), with_missing_figures),
    "unfinished": lambda history: write_session(history, 1, "s", FIGURES, finished=1),
    "boots": lambda history: write_boots(history, 1, (1, 1.01, 1.02), (2, 2.01, 2.03)),
    "fleet": lambda history: write_fleet(history, 1, {"web1": ("Xeon", FIGURES), "web2": ("EPYC", FIGURES)}),
}


def meaning(report):
    for result in report["results"]:
        shared_limit = result.pop("round_limit")
        for entry in result["entries"]:
            entry.pop("unfinished", None)
            entry.setdefault("round_limit", shared_limit)
    return {"arms": [{key: arm[key] for key in ("label", "toggles", "parameters", "machine", "host")} for arm in report["configurations"]],
            "results": report["results"], "overall": report["overall"], "left_out": set(report["session"]["left_out"]) & {"redis"}}


def rows_of(mitibench, *words):
    return list(csv.DictReader(io.StringIO(mitibench("export", *words, "--format", "csv").stdout)))


def save(mitibench, rows):
    with open(mitibench.cwd / "saved.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return "saved.csv"


@pytest.mark.parametrize("name", SESSIONS)
def test_an_import_means_the_same(mitibench, name):
    SESSIONS[name](mitibench.history)
    mitibench("export", 1, "-o", "out.csv", "--identify")
    mitibench("import", "out.csv")
    before, after = mitibench.json("show", 1), mitibench.json("show", 2)
    assert meaning(after) == meaning(before)
    assert {warning.removeprefix("Where it was measured: ") for warning in after["warnings"]} == set(before["warnings"])


def test_each_toggle_parameter_and_fact_has_a_column(mitibench):
    SESSIONS["everything"](mitibench.history)
    rows = rows_of(mitibench, 1)
    assert {(row["toggle.ssbd"], row["read_back.ssbd"], row["parameter.Jobs"], row["parameter.nice"]) for row in rows} == {
        ("off", "off", "4", "-5"), ("on", "on", "4", "-5")}
    assert all(row["machine.cpu"] and row["left_out"] == "redis" for row in rows)
    assert (rows[0]["schedule"], rows[0]["toggle_on"], rows[0]["parameter.a,b"]) == ("sliced", "server", "'@x")
    assert rows[0]["warnings"].startswith("'=cmd\\x7c' /c calc'!A0 | Load was high\\x3b -1 CPU")


def test_warnings_survive_a_filter_and_a_sort(mitibench):
    SESSIONS["everything"](mitibench.history)
    kept = [row for row in reversed(rows_of(mitibench, 1)) if row["workload"] == "syscall"]
    assert set(NOTES) <= set(mitibench.json("show", save(mitibench, kept))["warnings"])


def test_a_count_with_thousands_is_a_number(mitibench):
    write_session(mitibench.history, 1, "s", FIGURES)
    rows = [{**row, "machine.memory_mib": "24,102", "machine.cpus": "2.0"} for row in rows_of(mitibench, 1)]
    machine = mitibench.json("show", save(mitibench, rows))["configurations"][0]["machine"]
    assert (machine["memory_mib"], machine["cpus"]) == (24102, 2)


def test_the_advice_in_an_export_names_no_gate_that_was_not_set(mitibench):
    write_session(mitibench.history, 1, "s", {"alu": (1, 1.01)}, rounds=3)
    warnings = mitibench.json("show", 1)["warnings"]
    assert any("--more" in warning for warning in warnings)
    assert rows_of(mitibench, 1)[0]["warnings"].split(" | ") == warnings


def test_the_gate_does_not_pass_an_unfinished_file(mitibench):
    SESSIONS["unfinished"](mitibench.history)
    mitibench("export", 1, "-o", "out.csv")
    mitibench("export", 1, "-o", "part.csv", "--exclude", "syscall")
    status = mitibench("show", 1, "--fail-above", 500, status=(3, 4)).returncode
    for name, cause in (("out.csv", "syscall was not finished"), ("part.csv", "syscall was left out")):
        assert cause in " ".join(mitibench("show", name, "--fail-above", 500, status=status).stderr.split())


def test_rows_of_one_configuration_must_agree_on_a_toggle(mitibench):
    SESSIONS["everything"](mitibench.history)
    rows = rows_of(mitibench, 1)
    rows[1]["toggle.ssbd"] = "on"
    assert "line 3: the same configuration_number as line 2, but another toggle.ssbd" in mitibench("show", save(mitibench, rows), status=1).stderr


def test_the_new_columns_leak_nothing(mitibench):
    def with_secrets(events):
        events[0]["notes"] = ["On vault7, /home/annika/job.sh changed."]
        events[0]["machine"].update(hostname="vault7", boot_line="root=/dev/mapper/vault7 nopti", boot_id="0123-boot")
        events[0]["configurations"][0]["parameters"] = {"token": "hunter22"}

    edit(write_session(mitibench.history, 1, "s", FIGURES), with_secrets)
    for flags, expected in (([], False), (["--identify"], True)):
        text = mitibench("export", 1, "--format", "csv", *flags).stdout
        assert [secret in text for secret in ("vault7", "annika", "hunter22", "0123-boot", "mapper")] == [expected] * 5


def test_the_released_csv_imports_and_its_columns_stay(mitibench):
    old = RELEASED / "printed" / "1.csv"
    (mitibench.history / "sessions").mkdir(parents=True)
    (mitibench.history / "sessions/1.jsonl").write_bytes((RELEASED / "sessions/1.jsonl").read_bytes())
    assert mitibench("export", 1, "--format", "csv").stdout.startswith(old.read_text().partition("\n")[0] + ",")
    was, now = mitibench.json("show", old)["results"], mitibench.json("show", 1)["results"]
    assert [result["comparisons"] for result in was] == [result["comparisons"] for result in now] != [[]]
