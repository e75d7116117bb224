"""Values of the command line's own options."""

import pytest


@pytest.mark.parametrize("option, status", [("--plan", 1), ("--fail-above", 2), ("--view", 2), ("--width", 2)])
def test_an_empty_value_does_not_pass_for_an_absent_option(mitibench, option, status):
    mitibench("run", "--dry-run", option, "", status=status)


def test_a_limit_may_end_in_a_percent_sign(mitibench):
    mitibench("run", "--dry-run", "--fail-above", "5%")
    assert "--fail-above takes a number" in mitibench("run", "--dry-run", "--fail-above", "5%%", status=2).stderr
