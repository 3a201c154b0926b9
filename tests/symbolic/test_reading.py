"""What typed text is taken to say, and when the checker asks instead. The traps are model-labelled."""

import tomllib
from pathlib import Path

import pytest

from mlstats import check, derive

NUMBERS = ["x, y, a: real", "t, s: positive", "f := x^2 + a"]
HAT = ["X: n x p, full column rank", "H := X (X'X)^-1 X'", "u: n x 1"]
TRAPS = tomllib.loads(Path(__file__).with_name("traps.toml").read_text(encoding="utf-8"))["trap"]


def core(lines, given):
    return [text for passage in derive(lines, given).statement.passages for text in passage.translation.core]


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["lines"][0][:30].encode("ascii", "replace").decode())
def test_no_verdict_is_about_something_else(trap):
    result = derive(trap["lines"], trap["given"])
    if trap["never"] == "proved":
        assert result.status != "proved" or (trap.get("unless_stated") and result.assumed)
    else:
        assert "refuted" not in [step.status for step in result.steps]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["Var(X + Y) = Var(X) + Var(Y)", "(when X and Y are independent)"], "invalid"),
        (["Var(X + Y)", "= Var(X) + Var(Y)", "= Var(Y) + Var(X)", "Here X and Y are uncorrelated."], "invalid"),
        (["Var(X + Y) = Var(X) + Var(Y)", "if Cov(X, Y) = 0"], "invalid"),
        (["Var(X + Y) = Var(X) + Var(Y)", "(assuming Cov(X, Y) = 0)"], "invalid"),
        (["Var(X + Y) = Var(X) + Var(Y)", "if a > 1"], "refuted"),
        (["Var(X + Y) = Var(X) + Var(Y)", "which is what we wanted"], "refuted"),
        (["Var(X + Y) = 1 + Var(Y)", "if Var(X) = 1", "and Cov(X, Y) = 0"], "invalid"),
        (["given Y, Var(X + Y) = Var(X)"], "invalid"),
        (["Hold Y fixed.", "Var(X + Y) = Var(X)"], "invalid"),
        (["Cov(X, Y) = E (X - E(X)) (Y - E(Y))"], "invalid"),
        (["E (y - m)'(y - m) = n a"], "invalid"),
        (["E(y - m)' A (y - m) = a tr(A)"], "invalid"),
        (["E(y - m)' A (y - m) = tr(A)"], "refuted"),
        (["expit(a) = 1/1+exp(-a)"], "invalid"),
        (["expit(a) = exp(a) / 1 + exp(a)"], "invalid"),
        (["a^2/a^2+b^2 = 1 - b^2 / (a^2 + b^2)"], "invalid"),
        (["1 - b/a = a-b/a"], "invalid"),
        (["e^a+2b = e^a e^(2 b)"], "invalid"),
        (["a/b + 1 = a/(b + 1)"], "refuted"),
        (["1/a+1/b = 1/(a+b)"], "refuted"),
    ],
)
def test_a_line_is_called_false_only_if_no_natural_reading_holds(lines, status):
    given = ["X, Y: random", "a, b: positive", "m: n x 1", "A: n x n", "y: n x 1, random, mean m, covariance a I"]
    result = derive(lines, given)
    assert result.status == status
    assert result.rows[result.first_wrong].verdict.counterexample
    assert "could not be read" not in str(result)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["tr(H) = p", "- 1"], ["tr(H) = p - 1"]),
        (["tr(H) = p +", "0"], ["tr(H) = p + 0"]),
        (["H = X (X'X", ")^-1 X'"], ["H = X (X' X)^-1 X'"]),
        (["H H = H", "-H = -H H"], ["H H = H", "-H = -H H"]),
        (["(2) H H = H", "3. H' = H   (3)"], ["H H = H", "H' = H"]),
        (["$$", r"\begin{align} H^\top &= \boxed{H} \tag{1} \end{align}", "$$"], ["H' = H"]),
        (["H……2 = H。"], ["H^2 = H"]),
        (["H H H", "= H H (since H H = H)", "= H"], ["H H H", "= H H", "aside: H H = H", "= H"]),
        (["u'H u = w'w, where w = H u"], ["aside: w := H u", "u' H u = w' w"]),
        (["因为 HX = X，所以 HHX = X。"], ["H X = X", "H H X = X"]),
        (["Suppose H u = 0.", "Then u'H u = 0."], ["assume: H u = 0", "then: u' H u = 0"]),
        (["- H H", "- = H"], ["H H", "= H"]),
        (["tr(H H) = tr(H), which is p"], ["tr(H H) = tr(H)", "= p"]),
        (["Let M be I - H", "M M = M ... (1)"], ["aside: M := I_n - H", "M M = M"]),
        ([r"\underbrace{H H}_{= H} u = H u"], ["(H H) u = H u", "aside: H H = H"]),
        (["Σ u_i / Σ u_i^2 = 1"], ["sum(u[i], i, 1, n) / sum(u[i]^2, i, 1, n) = 1"]),
        (["Sherman–Morrison:", "H' = H    transpose and inverse commute [indep.]"], ["H' = H"]),
        (["A square is never negative, so u'u >= 0."], ["u' u >= 0"]),
        (["h_ii <= 1"], ["i: index up to n", "H[i, i] <= 1"]),
        ([r"\sum u_iu_i = u'u"], ["sum(u[i] u[i], i, 1, n) = u' u"]),
    ],
)
def test_what_lines_are_read_as(lines, expected):
    assert core(lines, HAT) == expected


@pytest.mark.parametrize(
    ("case", "status"), [("iff x = 1", "proved"), ("when x = 1", "proved"), ("when x = 2", "refuted")]
)
def test_the_case_of_equality_is_checked(case, status):
    assert check(f"x^2 + 1 >= 2x, with equality {case}", NUMBERS).status == status


def test_a_point_that_words_speak_of_is_not_assumed():
    verdict = check("(x - 1)^2 >= 0, smallest at x = 5", NUMBERS)
    assert verdict.words == "smallest at x = 5" and "5" not in verdict.latex


def test_the_gamma_function_may_open_a_chain_of_densities():
    assert derive(["gamma(t) exp(-s)", "∝ exp(-s) in s"], NUMBERS)


def test_a_bound_on_every_entry_may_follow_the_declaration():
    assert check("Σ w_i > 0", ["w: n x 1", "w_i > 0 for all i"])


def test_only_the_last_link_of_a_derivative_set_to_zero_is_assumed():
    assert core(["df/dx = 2x = 0", "=> x = 0"], NUMBERS) == ["diff(f, x) = 2 x", "assume: 2 x = 0", "=> x = 0"]
    assert derive(["df/dx = 3x = 0", "=> x = 0"], NUMBERS).first_wrong == 0


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["X_i ~ iid N(0, 1)"], "X: n × 1, iid, Normal(0, 1)"),
        (["X_1, ..., X_m: iid, mean 0, sd 2"], "X: m × 1, iid, mean 0, covariance (2)^2"),
        (["X ∈ R^{n×p}"], "X: n × p"),
        (["P: n x n, orthogonal projection"], "P: n × n, orthogonal projection"),
        (["σ > 0", "y: n x 1", "eps ~ N(0, σ² I_n)"], "eps: n × 1, Normal(0, sigma^2 I_n)"),
        (["0 < θ < 1"], "theta: greater than 0, less than 1"),
        (["A: n x n", "B = A'A"], "B := A' A"),
    ],
)
def test_what_an_assumption_is_read_as(given, expected):
    assert derive(["1 = 1"], given).statement.given.core[-1] == expected


@pytest.mark.parametrize(
    ("claim", "first", "second"),
    [
        ("x^2/2t = x", "x^2 / 2 * t", "x^2 / (2 t)"),
        ("e^tx = x", "exp(t) x", "exp(t x)"),
        ("f(-x) = f", "subs(f, x, -x)", "f * (-x)"),
        ("log 2t = x", "log(2) t", "log(2 t)"),
        ("x / 2 t = x / (2 t)", "x / 2 * t", "x / (2 t) = x / (2 t)"),
    ],
)
def test_both_readings_are_offered(claim, first, second):
    verdict = check(claim, NUMBERS)
    assert (verdict.status, verdict.cause) == ("invalid", "unreadable")
    assert first in verdict.reason and second in verdict.reason


@pytest.mark.parametrize(
    "claim", ["x / 2 t = x", "log(t)^2 = 2 log(t)", "x^2 = x (by symmetry)", "Expanding, (x + y)^2 = x^2 + y^2"]
)
def test_a_line_that_is_false_in_every_reading_is_refuted(claim):
    assert check(claim, NUMBERS).status == "refuted"


def test_a_sum_that_loses_its_brackets_is_a_slip_and_no_second_reading():
    assert check("Σ(u_i - 1) = Σ u_i - 1", HAT).status == "refuted"


def test_a_moment_of_constants_asks_for_random():
    assert "random" in check("Var(X - Y) = Var(X) - Var(Y)", ["X, Y: real"]).reason
    assert "U: random" in check("Var(U - V) = Var(U) - Var(V)", ["U, V: real"]).reason
    assert check("Cov(X, Y) = 0", ["X: random", "Y: real"]).status == "invalid"
    assert check("Cov(X, Y) = 0", ["X: random", "Y: constant"])


def test_words_are_shown_as_not_checked():
    derivation = derive(["H H", "= H, as everyone knows"], HAT)
    assert derivation.status == "proved"
    for shown in (str(derivation), derivation._repr_html_()):
        assert "Not checked: as everyone knows" in shown


def test_a_rule_in_letters_of_its_own_is_checked_by_itself():
    line = "tr(H) = tr((X'X)^-1 X'X), since tr(AB) = {}"
    assert derive([line.format("tr(BA)")], HAT).status == "proved"
    assert derive([line.format("tr(A) tr(B)")], HAT).status == "invalid"


def test_checking_resumes_after_an_unreadable_line():
    rows = derive(["H H", "= H ? H", "= H H H", "= H", "= I"], HAT).rows
    assert [row.verdict is not None and row.verdict.status for row in rows[1:]] == [
        "invalid",
        False,
        "proved",
        "refuted",
    ]


def test_a_name_taken_to_be_whole_is_stated():
    derivation = derive(["sum(1, i, 1, t)", "= t"], NUMBERS)
    assert derivation.assumed == ("t: integer",)
    assert "t is a whole number" in str(derivation).splitlines()[-1]


def test_a_line_beyond_the_checker_is_not_called_meaningless():
    verdict = check("sin(x)^2 <= 1", NUMBERS)
    assert verdict.cause == "unchecked" and str(verdict).startswith("not checked")


def test_a_function_may_be_defined_among_the_lines():
    assert derive(["g(x) := x^2", "g'(x) = 2 x", "g(2) = 4"], ["x: real"])
    assert derive(["let g(x) = x^2", "g(3) = 6"], ["x: real"]).status == "refuted"


@pytest.mark.parametrize(
    ("lines", "given"),
    [
        (["Var(X - Y) = Var(X) - Var(Y) (by independence)"], ["X, Y: random", "X, Y independent"]),
        (["E(X^2) = E(X)^2 by the definition of variance"], ["X: random"]),
        (["Proof.", "(a + b)^2 = a^2 + b^2"], ["a, b: real"]),
        (["a = a + 1", "a^2 = a"], ["a: real"]),
        (["a = b"], ["a, b: real"]),
        (["P(A and B) = P(A) P(B)"], ["A, B: disjoint events"]),
        (["|Cov(X, Y)| <= Var(X) Var(Y)"], ["X, Y: random"]),
    ],
)
def test_a_slip_is_refuted_when_nothing_beside_it_could_save_it(lines, given):
    assert derive(lines, given).steps[-1].status == "refuted"


def test_a_condition_that_was_read_as_a_claim_is_named():
    verdict = check("Σ_{k=0}^∞ r^k = 1/(1-r), |r| < 1", ["r: real"])
    assert "holds if abs(r) < 1" in verdict.reason


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("Σ_{i<j} u_i u_j = 0", "a sign of its own"),
        ("E[Y | X = t] = t", "not on a value"),
        ("E^2[X] <= E[X^2]", "after the brackets"),
        ("posterior ∝ exp(-t^2) in t", "likelihood times the prior"),
        ("I(t) = 1/t^2", "another name"),
        ("C(5, 2) = 10", "binomial(n, k)"),
        ("logit^-1(t) > 0", "expit"),
        ("t > 5%", "0.05"),
        ("E[XY] ≠ E[X] E[Y]", "sometimes equal"),
        ("tr(11') = n", "ones(n)"),
        ("var(u) >= 0", "sample variance"),
        ("sum(u * u) >= 0", "u'u"),
        ("np.mean(u**2) >= 0", "Σ x_i^2"),
        ("sum(u - mean(u)) = 0", "ones(n)"),
        ("Σ t = n t", "Give the limits"),
        ("u_i = t => Σ u_i = n t", "its sum over i"),
        ("∫_0^∞ e^(-tx) dx = 1/t", "write “t x”"),
        ("log(2 exp(-t^2)) ∝ -t^2 in t", "an added constant"),
    ],
)
def test_a_habit_that_the_notation_lacks_is_told_what_to_type(claim, advice):
    assert advice in check(claim, ["X, Y: random", "u: n x 1", "t: positive"]).reason


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("A S A' is positive definite", "refuted"),
        ("so A S A' is psd.", "proved"),
        ("A'A is invertible", "refuted"),
        ("I - S S^-1 is idempotent", "proved"),
        ("A'A S is symmetric", "refuted"),
        ("If t - 1 is positive then t^2 > 1", "proved"),
        ("t^2 - 1 is never negative", "refuted"),
    ],
)
def test_a_property_that_is_said_in_words_is_checked(line, status):
    assert derive([line], ["S: n x n, positive definite", "A: m x n", "t: real"]).status == status


def test_the_summary_says_that_a_line_in_words_was_not_checked():
    assert "words were not checked" in str(derive(["x = x", "so x is large"], NUMBERS))
    assert "words were not checked" in str(derive(["x = x, which is large"], NUMBERS))
    assert "words" not in str(derive(["x = x"], NUMBERS))


@pytest.mark.parametrize("claim", ["d/dmu E[X^2] = 2 mu", "E[X | X + Y] = (X + Y)/2"])
def test_a_true_line_about_moments_that_is_out_of_reach_is_not_called_wrong(claim):
    assert check(claim, ["mu: real", "X, Y ~ iid N(mu, 1)"]).cause == "unchecked"


def test_a_conditional_distribution_is_told_what_can_be_assumed():
    assert "assume their moments" in check("E(X) = E(t)", ["t: random", "X | t ~ Poisson(t)"]).reason


@pytest.mark.parametrize("claim", ["(x = x y", "(x + 1 = (1 + x)", "x = x (since y = y a", "[x = x 2"])
def test_a_bracket_that_is_left_open_drops_nothing(claim):
    assert not check(claim, NUMBERS)


def test_a_remark_need_not_be_closed():
    assert check("x = x (since y + y = 2 y", NUMBERS)


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        ("since they are independent", "refuted"),
        ("as both are independent", "refuted"),
        ("since they are disjoint", "invalid"),
    ],
)
def test_a_reason_that_the_assumptions_state_does_not_excuse_a_slip(reason, status):
    assert derive(["P(A or B)", f"= P(A) + P(B)  ({reason})"], ["A, B: independent events"]).status == status


def test_a_number_taken_from_a_vector_is_told_about_ones():
    assert "multiply it by ones(n)" in check("sum(1 - y) = n - sum(y)", ["y: n x 1"]).reason


def test_a_counterexample_meets_a_premise_at_every_entry():
    example = check("y_i = 7 x_i => Σ y_i = Σ x_i", ["x, y: 4 x 1"]).counterexample.values
    assert example["y"] == 7 * example["x"]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["suppose x > 0", "and y > 0", "then x y > 0"], "proved"),
        (["if x > 0", "and y > 0", "then x > y"], "refuted"),
        (["if x > 0 then x^3 > 0", "and y > 0"], "refuted"),
        (["if x > 0 then abs(x) = x", "so sqrt(x^2) = x"], "proved"),
        (["if x > 0 then abs(x) = x", "so sqrt(x^2) = x for all x"], "invalid"),
        (["if x > 0 then abs(x) = x", "so sqrt(x^2) = x always"], "invalid"),
        (["if x > 0 then abs(x) = x", "so sqrt(x^2) = abs(x) always"], "proved"),
        (["suppose y > 0", "then y x^2 >= 0 for all x"], "proved"),
    ],
)
def test_a_condition_reaches_as_far_as_the_words_say(lines, status):
    assert derive(lines, ["x, y: real"]).status == status
