"""pandas and R read our CSV without options."""

import json
import os
import shutil
import subprocess

import pytest

from support.journals import write_session

pytestmark = pytest.mark.workloads

PANDAS = """import pandas
rows = pandas.read_csv("out.csv")
print(len(rows), *rows.groupby("toggle.ssbd")["sample"].median().round(), rows["warnings"][0])
rows.to_csv("again.csv", index=False)"""
R = """rows <- read.csv("out.csv")
cat(nrow(rows), sprintf("%.1f", round(aggregate(sample ~ toggle.ssbd, rows, median)$sample)), rows$warnings[1])
write.csv(rows, "again.csv", row.names = FALSE, na = "")"""
NOTE = "It's \"busy\", #1; näh"


@pytest.mark.parametrize("probe, script", [(["/usr/bin/python3", "-c", "import pandas"], PANDAS), (["Rscript", "-e", "1"], R)], ids=["pandas", "R"])
def test_it_is_read_as_it_is_and_imports_again(mitibench, probe, script):
    if not shutil.which(probe[0]) or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("it needs the packages python3-pandas and r-base-core")
    with open(write_session(mitibench.history, 1, "s", {"alu": (2, 3)}), "a") as journal:
        print(json.dumps({"event": "note", "text": NOTE}), file=journal)
    mitibench("export", 1, "-o", "out.csv")
    printed = subprocess.run([*probe[:2], script], cwd=mitibench.cwd, env={**os.environ, "LC_ALL": "C.UTF-8"}, capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == f"24 2.0 3.0 {NOTE}"
    again = mitibench.json("show", "again.csv")
    assert again["warnings"] == [NOTE] and again["overall"][0]["text"] == mitibench.json("show", 1)["overall"][0]["text"]
    assert [arm["toggles"]["ssbd"]["read_back"] for arm in again["configurations"]] == ["off", "on"]
