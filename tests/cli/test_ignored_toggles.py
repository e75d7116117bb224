"""A control that the hypervisor ignores is refused before anything is measured."""

import shutil

import pytest

from support import paths
from support.runs import need_toggles

# What the loops print where the hardware does not get the request.
FLAT_LOOP = '#!/bin/sh\necho >>"$0.calls"\n[ "$2" = calibrate ] && echo "1000 iterations" || echo "1.0 ns"\n'


def test_an_ignored_control_is_refused_everywhere_and_tried_once_a_boot(mitibench, tmp_path):
    need_toggles(mitibench, "ssbd")
    if mitibench.json("status")["machine"]["hypervisor"] == "none":
        pytest.skip("this machine has no hypervisor")
    copy = tmp_path / "build"
    shutil.copytree(paths.BUILD / "mitibench-data", copy / "mitibench-data")
    mitibench.path = shutil.copy(mitibench.path, copy)
    (copy / "mitibench-micro").write_text(FLAT_LOOP)
    (copy / "mitibench-micro").chmod(0o755)
    mitibench.env["XDG_CACHE_HOME"] = str(tmp_path / "another cache")
    assert "hypervisor" in mitibench("run", "--vary", "ssbd", "--", "true", status=2).stderr
    [ssbd] = [toggle for toggle in mitibench.json("status")["toggles"] if toggle["name"] == "ssbd"]
    assert (ssbd["available"], ssbd["state"]) == (False, "no effect")
    calls = (copy / "mitibench-micro.calls").read_text()
    assert "ssbd" not in mitibench("explain", "--dry-run", "--", "true").stdout
    assert (copy / "mitibench-micro.calls").read_text() == calls
