"""Added conditions, threads, and how a counterexample reads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from symbolic.labelled import claim_groups

from mlstats import check, derive

SIZES = ["X: n x p"]


def test_a_condition_on_sizes_is_listed_and_said():
    result = derive(["n - 1", "= (n - 1)^2 / (n - 1)", "> 0"], SIZES)
    assert result.status == "proved" and result.assumed == ("n - 1 != 0",)
    assert all("n - 1 ≠ 0" in step.reason for step in result.steps)


def test_a_line_that_needs_no_condition_lists_none():
    result = derive(["(n - 1)/(n - 1) = 1", "n + n = 2 n"], SIZES)
    assert [step.assumed for step in result.steps] == [("n - 1 != 0",), ()]


@pytest.mark.parametrize(
    "lines",
    [
        ["1", "= sqrt(n-p)^2/abs(n-p)", "= (n-p)/abs(n-p)", "= -sqrt(p-n)^2/abs(n-p)", "= -1"],
        ["log(n - p) = log(n - p)", "log(p - n) = log(p - n)"],
        ["n = 1", "=> 2 n > 1", "=> (n - 1)/(n - 1) = 1"],
    ],
)
def test_conditions_that_cannot_hold_together_are_refused(lines):
    result = derive(lines, SIZES)
    assert result.status == "invalid" and "has a meaning only if" in result.rows[result.first_wrong].verdict.reason


def test_a_counterexample_meets_the_conditions_of_earlier_lines():
    last = derive(["log(n - 3) = log(n - 3)", "n = p"], SIZES).steps[-1]
    assert last.status == "refuted" and last.assumed == ("n - 3 > 0",) and last.counterexample.values["n"] > 3


@pytest.mark.parametrize(
    ("given", "assumed"),
    [
        (["p: from 0 to 1", "x ~ Bernoulli(p)"], ("p > 0", "1 - p > 0")),
        (["p: between 0 and 1", "x ~ Bernoulli(p)"], ()),
        (["a: real", "x ~ Exponential(a)"], ("a > 0",)),
        (["a: real", "x ~ Exponential(a)", "a > 2"], ()),
    ],
)
def test_a_condition_on_parameters_is_listed_unless_it_was_implied(given, assumed):
    verdict = check("Var(x) > 0", given)
    assert (verdict.status, verdict.assumed) == ("proved", assumed)
    assert all(check(condition, given) for condition in assumed)


@pytest.mark.parametrize(("more", "assumed"), [([], ("v >= 0",)), (["v >= 0"], ()), (["v > 1"], ())])
def test_a_variance_is_said_not_to_be_negative(more, assumed):
    verdict = check("v >= 0", ["v: real", "x ~ Normal(0, v)", *more])
    assert (verdict.status, verdict.assumed) == ("proved", assumed)


def test_a_number_of_trials_is_said_to_be_whole():
    verdict = check("E(x) = m p", ["m: positive", "p: between 0 and 1", "x ~ Binomial(m, p)"])
    assert verdict.assumed == ("m: integer",) and "m is a whole number" in verdict.reason


def test_a_true_line_beyond_the_checker_is_not_called_meaningless():
    verdict = check("sum(1 / k^2, k, 1, oo) = pi^2 / 6", [])
    assert (verdict.status, verdict.cause) == ("invalid", "unchecked")
    assert "could not be checked" in verdict.reason


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        ("exp(-(x - 2)^2) ~ Normal(2, 1) in x", ["x: real"], "variance 1/2, not 1."),
        ("x^3 exp(-2 x) ~ Gamma(3, 2) in x", ["x: positive"], "shape 4, not 3."),
        ("x^2 (1 - x)^5 ~ Beta(2, 5) in x", ["x: between 0 and 1"], "first shape 3, not 2, and second shape 6, not 5."),
        ("exp(-x'x) ~ Normal(0, I) in x", ["x: 2 x 1"], "variance [[1/2, 0], [0, 1/2]], not [[1, 0], [0, 1]]."),
    ],
)
def test_a_wrong_distribution_is_told_its_parameters(claim, given, words):
    assert check(claim, given).counterexample.note.endswith(words)


def test_a_huge_number_is_printed_rounded():
    verdict = check("sum(1/i^60, i, 1, 200) = 1")
    assert verdict.status == "refuted" and "difference: 8.6736" in str(verdict)
    assert max(map(len, (str(verdict), repr(verdict), *dict(verdict.counterexample.latex_sides).values()))) < 1000
    assert verdict._repr_html_()


def test_verdicts_are_the_same_with_eight_threads():
    groups = claim_groups("scalars", "matrices", "moments", "calculus")
    cases = [
        (claim, group["given"]) for group in groups for label in ("true", "false") for claim in group.get(label, [])
    ]

    def status(case):
        return check(*case).status

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(status, cases[::2]))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(status, cases[::2]))


def test_outcomes_are_listed_again_when_a_random_name_is_drawn_late():
    given = ["X: n x p, random, full column rank", "eps: n x 1, random", "E(eps | X) = 0"]
    assert check("sqrt(E(X'eps)) = 0", given).status in ("proved", "tested")
