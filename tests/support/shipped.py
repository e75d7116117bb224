"""Shipped workloads, and a user's copies of them with a step changed."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest

from support import paths
from support.program import Mitibench

CATALOG = paths.SOURCE / "src" / "workload" / "catalog"


def need_workload(mitibench: Mitibench, name: str) -> None:
    done = mitibench("run", name, "--dry-run", status=(0, 1, 2))
    if "cannot run here" in done.stderr:
        pytest.skip(done.stderr.strip())


def read_family(family: str) -> dict[str, Any]:
    return json.loads((CATALOG / f"{family}.json").read_text())


def write_copy(mitibench: Mitibench, family: str, content: dict[str, Any]) -> None:
    """The copy is the family `copy`, and has the original's scripts beside it."""
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "workloads"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "copy.json").write_text(json.dumps(content))
    for script in CATALOG.glob(f"{family}*"):
        if script.suffix != ".json":
            shutil.copy(script, folder)


def lines(step: Any) -> list[str]:
    return [step] if isinstance(step, str) else step


def run_once(mitibench: Mitibench, *args: object, status: int = 0) -> list[dict[str, Any]]:
    """The entries of the main figures, in a run of one round."""
    report = mitibench.json("run", *args, "--rounds", 1, status=status)
    return [entry for result in report["results"] if not result["secondary"] for entry in result["entries"]]


def failure_of(mitibench: Mitibench, *args: object) -> str:
    [entry] = run_once(mitibench, *args, status=1)
    assert entry["value"] is None and not entry["samples"]
    return entry["error"]
