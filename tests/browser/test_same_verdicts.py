"""The trimmed bundle, in Chromium, against the Python that runs the tests.

Every claim and exercise is tried on the whole book (make test-site), and an even sample on the small site.
"""

import gzip
import os
from zipfile import ZipFile

import pytest
from corruption import corruptions
from in_page import PLAYGROUND, call
from serving import visitor
from symbolic.labelled import KINDS, claim_groups

from mlstats import bank, check
from mlstats.practice.page.answers import grade_answer
from mlstats.practice.sitting import Sitting
from mlstats.publish.pyodide import sources

LABELLED = {"true": "proved", "spelled": "proved", "false": "refuted", "invalid": "invalid"}
STRIDE = 1 if os.environ.get("MLSTATS_SITE") else 10


@pytest.fixture(scope="module")
def page(browser, root):
    with visitor(browser, root, faults := []) as context:
        page = context.new_page()
        page.goto(PLAYGROUND)
        yield page
    assert not faults


def labelled_claims(kind):
    """Those of one line, since the playground reads two as a derivation."""
    for group in claim_groups(kind):
        for label in (*LABELLED, "unproved"):
            yield from ((group["given"], label, claim) for claim in group.get(label, []) if "\n" not in claim)


@pytest.mark.parametrize("kind", KINDS)
def test_labelled_claims(page, kind):
    for given, label, claim in list(labelled_claims(kind))[::STRIDE]:
        verdict = call(page, "check_claim", given="\n".join(given), text=claim)
        expected = LABELLED.get(label) or check(claim, given).status
        assert verdict.get("status") == expected, (claim, verdict)


@pytest.mark.parametrize("exercise", bank.exercises()[::STRIDE], ids=lambda exercise: exercise.id)
def test_an_exercise_solved_and_corrupted(page, exercise):
    *before, last = exercise.lines
    solved = call(page, "grade_answer", id=exercise.id, text="\n".join(exercise.lines))
    assert solved.get("correct") is True, solved  # as tests/test_bank.py requires of Python
    for changed in corruptions(last, exercise.given):
        expected = grade_answer(exercise.id, text := "\n".join([*before, changed]))
        if not expected["correct"]:
            break
    graded = call(page, "grade_answer", id=exercise.id, text=text)
    assert (graded.get("correct"), graded.get("fault"), graded.get("line")) == (
        False,
        expected["fault"],
        expected["line"],
    )
    assert ("ml-refuted" in graded["html"]) == ("ml-refuted" in expected["html"])


@pytest.mark.parametrize(
    "claim",
    [
        "(1 + " * 39 + "a" + ")" * 39 + " = a + 39",
        "exp(" * 39 + "a" + ")" * 39 + " > 0",
        "(" * 500 + "a" + ")" * 500 + " = a",
        "a" + "'" * 1000 + " = a",
        "-" * 1500 + "a = a",
        "9^9^9^9 = a",
        "a + " * 250_000 + "a = a",
    ],
    ids=lambda claim: claim[:12],
)
def test_claims_at_the_limits(page, claim):
    assert call(page, "check_claim", given="a: real", text=claim).get("status") == check(claim, "a: real").status


def test_every_question_can_be_asked(page):
    for question in bank.questions():
        state = Sitting("mock", [question.anchor], "2027-01-02T09:00:00+00:00").to_data()
        view = call(page, "advance", entries={}, now=1.8e12, state=state, action="reveal")
        assert "Tick what you said" in view.get("html", ""), question.id


def test_the_bundle_is_small_and_holds_the_present_bank(site):
    folder = site / "_static/practice"
    for_a_verdict = [path for path in folder.rglob("*") if path.is_file() and not path.match("numpy-*.zip")]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in for_a_verdict) <= 11e6
    [ours] = folder.glob("python/mlstats-*.zip")
    with ZipFile(ours) as archive:
        banks = {name: text for name, text in sources.own_code().items() if name.endswith(".toml")}
        assert banks and banks == {name: archive.read(name) for name in banks}
