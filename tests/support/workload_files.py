"""Workload files of a user's own, with known figures."""

import json
from pathlib import Path
from typing import Any

from support import paths
from support.program import Mitibench

CATALOG = paths.SOURCE / "src" / "workload" / "catalog"
FIGURE = {"pattern": r"=(\S+)", "unit": "Points", "direction": "higher"}
ABSENT = {"program": "mitibench-absent", "apt": "absent-package", "dnf": "absent-package"}


def own_folder(mitibench: Mitibench) -> Path:
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "workloads"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_workload(mitibench: Mitibench, name: str = "mine", **keys: Any) -> Path:
    """Unless the keys say otherwise, its figure is 7."""
    path = own_folder(mitibench) / f"{name}.json"
    path.write_text(json.dumps({"format": 1, "trial": "echo =7", "figures": [FIGURE], **keys}))
    return path


def listed(mitibench: Mitibench) -> dict[str, dict[str, Any]]:
    return {item["name"]: item for item in mitibench.json("list")}


def first_figures(mitibench: Mitibench, *args: object, **options: Any) -> dict[str, list[float]]:
    """Runs one round; by workload, the value in each configuration."""
    report = mitibench.json("run", "--rounds", 1, *args, **options)
    return {result["workload"]: [entry["value"] for entry in result["entries"]]
            for result in report["results"] if not result["secondary"]}
