"""The figures of a JSON report, by each result's title and description."""

from typing import Any


def name_of(result: dict[str, Any]) -> str:
    return ", ".join(filter(None, (result["title"], result["description"])))


def samples(report: dict[str, Any]) -> dict[str, list[float]]:
    """Of a report with one configuration."""
    assert len(report["configurations"]) == 1
    return {name_of(result): result["entries"][0]["samples"] for result in report["results"]}


def costs(report: dict[str, Any]) -> dict[str, float]:
    return {name_of(result): result["comparisons"][0]["cost_pct"] for result in report["results"] if result["comparisons"]}
