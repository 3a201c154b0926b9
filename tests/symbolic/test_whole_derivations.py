"""What a derivation concludes is true on instances, under its assumptions and the conditions that it states.

For a long run, set MLSTATS_EXAMPLES=20, and MLSTATS_SEED for other derivations.
"""

import os
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from symbolic.oracle.derivations import POINTS, SIZES, Derivation, generate, meets_conditions, n, outcome

from mlstats import derive

SCALE = float(os.environ.get("MLSTATS_EXAMPLES", "1"))
SEED = int(os.environ.get("MLSTATS_SEED", "0"))


def confirm_proof(derivation, assumed, rng):
    """Say whether it could be evaluated."""
    sizes = [(n, p) for n in SIZES for p in SIZES if meets_conditions(assumed, {"n": n, "p": p})]
    is_possible = sizes or any(meets_conditions(assumed, {"n": n, "p": p}) for n in range(1, 13) for p in range(1, 13))
    assert is_possible, f"proved, but {assumed} contradict each other"
    points = [point for point in POINTS if (point["n"], point["p"]) in sizes]
    found = set()
    for point in rng.sample(points, min(40, len(points))):
        if all(outcome(each, point) == "true" for each in derivation.assumptions):
            found |= {outcome(claim, point) for claim in (*derivation.steps, derivation.conclusion)}
            assert found <= {"true", "unsure"}, f"proved, but {found} at {point}: {derivation.lines, derivation.given}"
    return "true" in found


def confirm_refutation(derivation, step, example, assumed):
    if not all(example.values[name].is_Rational for name in "npmab"):
        return False
    point = {name: Fraction(example.values[name].p, example.values[name].q) for name in "npmab"}
    case = f"{point}: {derivation.lines, derivation.given}"
    assert meets_conditions(assumed, point), f"the example breaks {assumed} at {case}"
    assert {outcome(each, point) for each in derivation.assumptions} <= {"true", "unsure"}, f"no example at {case}"
    assert outcome(step, point) in ("false", "unsure"), f"refuted, but not false at {case}"
    return True


def test_generated_derivations_conclude_what_is_true():
    rng, confirmed, count = Random(SEED), Counter(), round(40 * SCALE)
    for _ in range(count):
        derivation = generate(rng)
        result = derive(derivation.lines, derivation.given)
        if result.status == "proved":
            confirmed["proved, with conditions" if result.assumed else "proved"] += confirm_proof(
                derivation, result.assumed, rng
            )
        assumed = []
        for step, row in zip(derivation.steps, result.rows[1:], strict=True):
            assumed += row.verdict.assumed if row.verdict is not None else ()
            if row.verdict is not None and row.verdict.status == "refuted":
                confirmed["refuted"] += confirm_refutation(derivation, step, row.verdict.counterexample, assumed)
    # A checker that settled nothing would pass.
    assert min(confirmed["proved, with conditions"], confirmed["refuted"]) >= count / 30, confirmed


@pytest.mark.parametrize(("assumed", "complaint"), [((), "undefined"), (("n - p > 0", "p - n > 0"), "contradict")])
def test_a_silent_or_impossible_condition_would_be_caught(assumed, complaint):
    derivation = Derivation([], [n, n * (n - 1) / (n - 1)], ["="])
    with pytest.raises(AssertionError, match=complaint):
        confirm_proof(derivation, assumed, Random(0))
