"""Every shipped workload, with its real programs. This installs packages and downloads sources."""

import json
import math
import os
import warnings
from pathlib import Path

import pytest

from support.users import USERS, mitibench_as
from support.workload_files import CATALOG, listed

pytestmark = pytest.mark.workloads
FAMILIES = sorted(path.stem for path in CATALOG.glob("*.json"))
PATIENCE_SECONDS = 3600
NETWORK = {name: os.environ.get(name) for name in ("http_proxy", "https_proxy", "no_proxy")}


def variants_of(family):
    variants = json.loads((CATALOG / f"{family}.json").read_text()).get("variants", {})
    return [f"{family}/{variant}" for variant in variants] or [family]


@pytest.fixture(scope="module")
def toggle():
    with mitibench_as() as mitibench:
        [ssbd] = [toggle for toggle in mitibench.json("status")["toggles"] if toggle["name"] == "ssbd"]
    if ssbd["available"]:
        return "ssbd"
    warnings.warn(f"varying seccomp, because ssbd cannot be switched here: {ssbd['reason']}")
    return "seccomp"


def install_packages(family):
    """As whoever runs the tests, since nobody cannot."""
    with mitibench_as() as mitibench:
        items = listed(mitibench)
        if any("(installs " in (items[name]["reason"] or "") for name in variants_of(family)):
            mitibench("setup", family, "--yes", env=NETWORK, timeout=PATIENCE_SECONDS)


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("family", FAMILIES)
def test_every_variant_gives_a_figure(family, user, toggle):
    if family == "boot-time" and not Path("/run/systemd/system").is_dir():
        with mitibench_as(user) as mitibench:
            assert "systemd" in mitibench("run", family, "--vary", toggle, status=1).stderr
        return
    install_packages(family)
    with mitibench_as(user) as mitibench:
        mitibench("setup", family, env=NETWORK, timeout=PATIENCE_SECONDS)
        report = mitibench.json("run", family, "--vary", toggle, "--rounds", 1, timeout=PATIENCE_SECONDS)
        assert not list(Path(mitibench.env["TMPDIR"]).iterdir())
    assert [side["toggles"][toggle]["requested"] for side in report["configurations"]] == ["off", "on"]
    results = [result for result in report["results"] if not result["secondary"]]
    assert [result["workload"] for result in results] == variants_of(family)
    for result in results:
        values = [entry["value"] for entry in result["entries"]]
        assert len(values) == 2 and all(value and 0 < value < math.inf for value in values), result
