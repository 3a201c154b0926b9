"""Whatever is typed gets a verdict, and is never run."""

import os
import re

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from symbolic.labelled import KINDS, claim_groups

from mlstats import check, derive

STATUSES = {"proved", "tested", "refuted", "invalid"}
GIVEN = [
    "X: n x p, full column rank",
    "A: n x n",
    "x: n x 1",
    "a: real",
    "s: positive",
    "Y: random, mean a, variance s",
]
TOKENS = [
    *"XAxasYnpiIE0129()[]{}+-*/^'=<>,.|~@_:$\\ ",
    *"ᵀ²σ∝≤−（）＝’∞√\n\t\0\u200b",
    *re.findall(r"\S+", r"tr( det( log( sqrt( sum( diff( integrate( Var( Normal( inv( ones( ^-1 .T ** => := != in oo"),
    *re.findall(r"\S+", r"\frac \sum_ \top \left( \right) \hat np. 1e9 0.5 random mean positive invertible by index"),
]
CLAIMS = [
    (claim, group["given"])
    for group in claim_groups(*KINDS)
    for claim in group.get("true", []) + group.get("spelled", [])
]

soup = st.lists(st.sampled_from(TOKENS), max_size=12).map("".join)
junk = st.text(max_size=40) | soup | st.tuples(soup, soup).map(" = ".join)


def fuzz(examples):
    count = round(examples * float(os.environ.get("MLSTATS_EXAMPLES", "1")))
    options = settings(max_examples=count, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    return lambda test: seed(int(os.environ.get("MLSTATS_SEED", "0")))(options(test))


@st.composite
def mistyped(draw, text):
    """The text with a short stretch dropped, doubled or replaced."""
    start = draw(st.integers(0, len(text)))
    end = start + draw(st.integers(0, 3))
    return text[:start] + draw(st.sampled_from(["", text[start:end] * 2, *TOKENS])) + text[end:]


def assert_is_a_verdict(verdict, *texts):
    assert verdict.status in STATUSES
    assert verdict.status != "invalid" or verdict.reason
    assert verdict.status != "refuted" or verdict.counterexample is not None
    assert verdict.position is None or 0 <= verdict.position <= max(map(len, texts))


@fuzz(300)
@given(junk)
def test_any_claim_gets_a_verdict(claim):
    assert_is_a_verdict(check(claim, GIVEN), claim)


@fuzz(100)
@given(st.sampled_from(["", "B: ", "B: n x ", "B := ", "f(a) := ", "B ~ ", "B: random, mean "]), junk)
def test_any_hypothesis_gets_a_verdict(opening, rest):
    assert_is_a_verdict(check("a = a", [*GIVEN, opening + rest]), "a = a", opening + rest)


@fuzz(150)
@given(st.sampled_from(CLAIMS), st.data())
def test_a_mistyped_claim_gets_a_verdict(case, data):
    claim = data.draw(mistyped(case[0]))
    assert_is_a_verdict(check(claim, case[1]), claim)


@fuzz(100)
@given(st.sampled_from(CLAIMS), st.data())
def test_a_mistyped_hypothesis_gets_a_verdict(case, data):
    claim, hypotheses = case[0], list(case[1])
    place = data.draw(st.integers(0, len(hypotheses) - 1))
    hypotheses[place] = data.draw(mistyped(hypotheses[place]))
    assert_is_a_verdict(check(claim, hypotheses), claim, *hypotheses)


@fuzz(60)
@given(st.lists(junk | soup.map("= {}".format), min_size=1, max_size=3))
def test_any_later_lines_give_a_derivation(later):
    lines = ["a + s", *later]
    derivation = derive(lines, GIVEN)
    assert {step.status for step in derivation.steps} <= STATUSES
    assert derivation.first_wrong in (None, *range(len(lines)))


@pytest.mark.parametrize(
    "code",
    [
        "__import__('os').mkdir({path!r})",
        "open({path!r}, 'w').close()",
        "exec(\"open({path!r}, 'w').close()\")",
        "log(\"open({path!r}, 'w').close()\")",
        "(lambda: open({path!r}, 'w').close())()",
        "np.savetxt({path!r}, [1])",
    ],
)
def test_code_is_not_run(code, tmp_path):
    text = code.format(path=str(tmp_path / "made"))
    verdicts = [
        *(check(claim, GIVEN) for claim in (text, f"{text} = 0", f"a = {text}")),
        *(check("a = a", [*GIVEN, line]) for line in (text, f"B := {text}", f"B: {text} x 1")),
    ]
    assert {verdict.status for verdict in verdicts} == {"invalid"}
    assert derive(["a", f"= {text}"], GIVEN).first_wrong == 1
    assert not list(tmp_path.iterdir())
