"""Separation: a direction for beta that raises the likelihood of some rows for ever, and lowers that of none."""

import numpy as np

from mlstats.stats.glm.outcomes import Outcomes
from mlstats.stats.inference.terms import Factors
from mlstats.stats.least_squares import EPS
from mlstats.stats.tables.columns import Array
from mlstats.stats.tables.design import Design

TOLERANCE = 1e-9  # on a change in eta, where a typical row changes by about 1
NEW_ROWS = 100


def refuse_separation(outcomes: Outcomes, R: Array, design: Design) -> None:
    """Name each set of terms that separates the outcomes and has no term to spare. X = QR."""
    used = outcomes[outcomes.trials > 0]
    edge, coding = used.towards_success(lambda k: -1.0 * (k == 0)), design.coding  # 1 if no failure, -1 if no event
    rounding = 10 * EPS * np.linalg.cond(R / np.linalg.norm(R, axis=0))  # of Q; large if a timestamp is in a product
    slack = max(TOLERANCE, rounding) / np.sqrt(len(used.y))

    def separate(terms: list[Factors]) -> bool:
        columns = [term in terms or not term for term in coding.terms]
        return any(columns) and _has_direction(used.Q, np.linalg.qr(R[:, columns])[0], edge, slack)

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


def _has_direction(Q: Array, basis: Array, edge: Array, slack: float) -> bool:
    """Whether some eta = Q basis d moves rows towards their `edge`, and no row in any other way.

    Such d form a cone, and `edge` is projected onto it. In the cone, edge'eta is the sum of |eta|, which is at least
    the length of eta. So the projection has length 1 or more, unless the cone is only the origin. Few rows decide it,
    so a row joins only once its constraint has been broken.
    """
    from scipy.optimize import nnls  # slow to import, and most fits do without it

    d = target = edge @ Q @ basis
    walls, joined = np.empty((0, len(d))), np.zeros(len(Q), dtype=bool)
    while (length := np.linalg.norm(d)) > 0.5:
        eta = Q @ (basis @ d)
        harm = np.where(joined, 0, np.where(edge, -edge * eta, np.abs(eta)))
        broken = np.flatnonzero(harm > slack * length)
        if not len(broken):
            return True
        new = broken[np.argsort(-harm[broken])][:: len(broken) // (NEW_ROWS + len(d)) + 1]
        rows, joined[new] = Q[new] @ basis, True
        walls = np.vstack([walls, rows[edge[new] >= 0], -rows[edge[new] <= 0]])
        system = np.vstack([walls.T, slack * np.eye(len(walls))])  # the slack keeps rounding from closing the cone
        pushes, _ = nnls(system, np.append(-target, np.zeros(len(walls))), maxiter=30 * len(walls))
        d = target + pushes @ walls
    return False
