"""How often bisect names the right one of 32 commits, when that adds 10% to a real program's time."""

import random
import time

from support.repository import Repository, needs_git

TRIES, COMMITS, STEPS = 10, 32, 6_000_000
PROGRAM = """
int main(void)
{
    unsigned long value = %d;
    for (long i = 0; i < %d; i++) {
        value = value * value + 1;
        __asm__ volatile("" : "+r"(value));
    }
    return 0;
}
"""


def plant(path, seed):
    """One broken commit is the first that git picks. Neither is the culprit's parent, which would rightly give a range."""
    chooser = random.Random(seed)
    middle = (COMMITS - 1) // 2
    culprit = chooser.choice([number for number in range(1, COMMITS) if number not in (middle, middle + 1)])
    broken = {middle, chooser.choice([number for number in range(1, COMMITS - 1) if number not in (middle, culprit - 1, culprit)])}
    repository = Repository(path)
    for number in range(COMMITS):
        source = PROGRAM % (number + 3, STEPS * 11 // 10 if number >= culprit else STEPS)
        repository.commit({"program.c": source + ("#error broken\n" if number in broken else "")})
    return repository, repository.commits[culprit]


@needs_git
def test_bisect_names_the_planted_commit(mitibench, tmp_path, record):
    right = wrong = skipped = seconds = 0
    for seed in range(TRIES):
        repository, culprit = plant(tmp_path / str(seed), seed)
        start = time.monotonic()
        words = (*repository.ends(), "--build", "cc -O2 -o program program.c", "--", "./program")
        report = mitibench.json("bisect", *words, cwd=repository.path, status=(0, 4), timeout=1200)
        seconds += time.monotonic() - start
        right += report["commit"] == culprit
        wrong += culprit not in [suspect["commit"] for suspect in report["suspects"]]
        skipped += sum(step["state"] == "does_not_build" for step in report["steps"])
    record(f"bisect: the planted commit is named, of {TRIES} tries", right, "", least=9)
    record("bisect: the planted commit is ruled out", wrong, "", most=0)
    record("bisect: commits met that do not build", skipped, "", least=TRIES)
    record("bisect: time a try", seconds / TRIES, "s")
