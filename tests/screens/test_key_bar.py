"""Each key in the key bar does something there."""

import re
import shutil

import pytest

# These end the console or start a runner.
NOT_SEEN = {"Quit", "Run", "Explain"}
SCREENS = [["1"], ["2"], ["3"], ["4"]]
PANELS = [["Tab", "to:+"], ["o"], ["?"], ["s"], ["i"], ["c", "type:true", "Enter", "e"], ["3", "T"], ["3", "Enter"], ["live:4", "?", "End"]]


def idle_keys(play, steps):
    screen = play("size:200x24", *steps)
    buttons = [button.split(" ", 1) for button in re.split(r"  +", screen.splitlines()[-1].strip())]
    return [label for key, label in buttons if label not in NOT_SEEN and play("size:200x24", *steps, key) == screen]


@pytest.mark.long
@pytest.mark.parametrize("steps", SCREENS + PANELS, ids=" ".join)
def test_each_key_changes_the_screen(play, steps):
    assert idle_keys(play, steps) == []


@pytest.mark.parametrize("screen", "234")
def test_an_empty_screen_offers_nothing_that_needs_a_session(play, mitibench, screen):
    shutil.rmtree(mitibench.history / "sessions")
    assert set(play("size:200x24", screen).splitlines()[-1].split()[1::2]) <= {"Help", "Options", "Import", "Quit"}


def test_a_narrow_key_bar_keeps_what_matters_most(play):
    setup, history = play().splitlines()[-1], play("size:60x20", "3").splitlines()[-1]
    assert "Search" in setup and "Options" not in setup
    assert "Compare" in history and "Mark" in history


def test_a_hint_loses_whole_sentences(play):
    lines = play("3", "/", "type:ssbd", "Enter").splitlines()
    assert lines[-2] == " Filter: ssbd (Esc clears it)  This session was interrupted."
