"""A parameter's value is text: it is never read as syntax, as another parameter, or as a machine."""

import pytest

from support.runs import printing


def passed_words(mitibench, *options):
    mitibench("run", "--rounds", 1, *options, "--", "sh", "-c", 'echo "$0" >>words', "<{a}|{b}>")
    return set((mitibench.cwd / "words").read_text().splitlines())


@pytest.mark.parametrize("options", [("--set", "a={b}", "--set", "b=X"), ("--set", "b=X", "--set", "a={b}")])
def test_a_value_is_not_substituted_again(mitibench, options):
    assert passed_words(mitibench, *options) == {"<{b}|X>"}


def test_two_values_do_not_join_into_a_placeholder(mitibench):
    mitibench("run", "--rounds", 1, "--set", "a={", "--set", "b=X", "--", "sh", "-c", 'echo "$0" >words', "{a}b}{b}{{b}}")
    assert (mitibench.cwd / "words").read_text() == "{b}X{X}\n"


def test_a_varied_value_holds_a_comma(mitibench):
    assert passed_words(mitibench, "--vary", r"a=-O2,-Wl\,-z\,now", "--set", "b=1,2") == {"<-O2|1,2>", "<-Wl,-z,now|1,2>"}


@pytest.mark.parametrize("reference", [1, "exported.json"])
def test_a_colon_in_a_value_names_no_machine(mitibench, reference):
    mitibench("run", "--rounds", 2, "--vary", "h=X: a,Y: a,X: b", *printing("echo '{h}' =1.$$"))
    mitibench("export", 1, "-o", "exported.json")
    costs = mitibench.json("show", reference)["results"][0]["comparisons"]
    assert [(cost["baseline"], cost["configuration"]) for cost in costs] == [("h=X: a", "h=Y: a"), ("h=X: a", "h=X: b")]
