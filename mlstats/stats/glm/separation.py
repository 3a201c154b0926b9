"""Separation: a direction for beta that raises the likelihood of some rows for ever, and lowers that of none."""

from typing import Any

import numpy as np

from mlstats.stats.glm.outcomes import Outcomes
from mlstats.stats.inference.terms import Factors
from mlstats.stats.tables.columns import Array
from mlstats.stats.tables.design import Design

TOLERANCE = 1e-9  # on a change in eta, where a typical row changes by about 1
NEW_ROWS = 100


def refuse_separation(outcomes: Outcomes, R: Array, design: Design) -> None:
    """Name each set of terms that separates the outcomes and has no term to spare. X = QR."""
    used = outcomes[outcomes.trials > 0]
    edge, coding = used.towards_success(lambda k: -1.0 * (k == 0)), design.coding  # 1 if no failure, -1 if no event

    def separate(terms: list[Factors]) -> bool:
        columns = [term in terms or not term for term in coding.terms]
        return any(columns) and _has_direction(used.Q, np.linalg.qr(R[:, columns])[0], edge)

    if separate([]):
        outcome = "a success" if edge[0] > 0 else "a failure" if used.binomial else "0"
        raise ValueError(f"Separation: every outcome in {design.response!r} is {outcome}, so there is nothing to fit.")
    suspects, causes = sorted(dict.fromkeys(filter(None, coding.terms)), key=len)[::-1], []
    while suspects and separate(suspects):
        needed = suspects
        for term in suspects:
            fewer = [other for other in needed if other != term]
            if not _inside(term, needed) and separate(fewer):
                needed = fewer
        guilty = [term for term in needed if not _inside(term, needed)]
        causes.append(" together with ".join(repr(":".join(term)) for term in sorted(guilty, key=coding.terms.index)))
        suspects = [term for term in suspects if not any(set(each) <= set(term) for each in guilty)]
    if causes:
        raise ValueError(
            f"Separation: some outcomes are predicted perfectly by {', and by '.join(causes)}. The likelihood keeps "
            "rising as a coefficient goes to infinity, so there is no estimate. Drop the term, merge the categories "
            "in which one outcome never occurs, or put a prior on the coefficients."
        )


def _inside(term: Factors, terms: list[Factors]) -> bool:
    """Whether it is part of an interaction among the terms, which is then the one to name."""
    return any(set(term) < set(other) for other in terms)


def _has_direction(Q: Array, basis: Array, edge: Array) -> bool:
    """Whether some eta = Q basis d moves rows towards their `edge`, and no row in any other way.

    Few rows decide this linear programme, so a row joins it only once a solution has broken its constraint.
    """
    from scipy.optimize import linprog  # slow to import, and most fits do without it

    basis = basis * np.sqrt(len(Q))
    gain, constraints, joined = edge @ Q @ basis, np.empty((0, basis.shape[1])), np.zeros(len(Q), dtype=bool)
    options: Any = {"primal_feasibility_tolerance": TOLERANCE / 10}
    while True:
        d = linprog(-gain / len(Q), constraints, np.zeros(len(constraints)), bounds=(-1, 1), options=options).x
        if d is None or np.abs(d).max() < 0.5:  # any direction would be stretched to a bound
            return False
        eta = Q @ (basis @ d)
        harm = np.where(joined, 0, np.where(edge, -edge * eta, np.abs(eta)))
        broken = np.flatnonzero(harm > TOLERANCE)
        if not len(broken):
            return bool((edge * eta).max() > 1000 * TOLERANCE)
        worst = broken[np.argsort(-harm[broken])]
        new = worst[:: len(worst) // NEW_ROWS + 1]
        rows, joined[new] = Q[new] @ basis, True
        constraints = np.vstack([constraints, rows[edge[new] <= 0], -rows[edge[new] >= 0]])
