"""The end of a run."""

import pytest

from support import journals


@pytest.mark.parametrize("size", ["60x20", "80x24", "200x60"])
def test_the_answer_comes_first_and_the_keys_of_a_running_run_are_gone(play, size):
    lines = play(f"size:{size}", "ended:3").splitlines()
    assert lines[3] == ">Conclusion" and lines[4].startswith(" - The largest cost: store-load takes 263% more time")
    assert "m Add rounds" in lines[-1] and "e Export page" in lines[-1]
    assert not any(word in lines[-1] for word in ("Skip", "Pause", "Stop", "Resume"))


def test_a_running_run_has_its_keys_even_where_it_is_narrow(play):
    assert all(word in play("size:60x20", "live:4").splitlines()[-1] for word in ("Skip", "Pause", "Stop"))
    assert "has not ended yet" in play("live:4", "e")


def test_a_stopped_run_offers_to_resume_and_the_evidence_is_below(play):
    assert "u Resume" in play("ended:4")
    assert "The alu loop" in play("ended:3", "End", "sweep")


def test_same_and_unclear_have_marks_of_their_own(play, mitibench):
    journals.write_session(mitibench.history, 6, "long", {"alu": (1, 1)}, rounds=200)
    settled, unsettled = play("ended:6"), play("ended:3")
    assert "= same" in settled and "~" not in settled and "Add rounds" not in settled
    assert "~ unclear" in unsettled and "= same" not in unsettled


def test_one_key_writes_the_page_and_never_over_another_file(play, mitibench):
    page = mitibench.cwd / "mitibench-3.html"
    assert "Wrote" in play("ended:3", "e") and "store-load" in page.read_text()
    page.write_text("mine")
    assert "Write to:" in play("ended:3", "e") and page.read_text() == "mine"
