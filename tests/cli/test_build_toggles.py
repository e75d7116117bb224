"""What `status` says of the compiler's mitigations, and that the built-in loops refuse those that they lack."""

import json


def test_status_works_without_a_compiler(mitibench):
    report = json.loads(mitibench("status", "--json", env={"CC": "no-such-cc"}).stdout)
    sls = next(toggle for toggle in report["toggles"] if toggle["name"] == "sls")
    assert (sls["available"], sls["state"]) == (False, "no compiler")
    assert "no-such-cc" in sls["reason"]


def test_the_loops_refuse_a_toggle_that_they_lack(mitibench):
    done = mitibench("run", "alu", "--vary", "sls", "--dry-run", status=2)
    assert "--build" in done.stderr
