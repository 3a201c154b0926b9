"""Newton's method for a generalised linear model, which is iteratively reweighted least squares."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlstats.stats.glm.outcomes import Outcomes
from mlstats.stats.least_squares import EPS
from mlstats.stats.tables.columns import Array

MAX_STEPS, PATIENCE = 200, 25
SOUND = 1e-5  # along a flatter axis than this, a maximum may be only the rounding of Q
BLOCK = 8192  # rows that fit the cache


class Maximum(NamedTuple):
    """`theta` is gamma, and then the SD of any random intercept. `loglik` lacks the family's constant."""

    theta: Array
    loglik: float
    variance: Array
    converged: bool


def irls(outcomes: Outcomes, refuse_separation: Callable[[], None]) -> Maximum:
    """A full step that moves no eta by 1 proves that the maximum exists, so the slow test is seldom needed.

    After such a step, y - mean - WQ step is orthogonal to Q and has the residuals' signs, which separation forbids.
    """
    blocks = [outcomes[start : start + BLOCK] for start in range(0, len(outcomes.y), BLOCK)]
    gamma, exists = _start(blocks), False
    loglik, score, information = _sums(blocks, gamma)
    for steps in range(MAX_STEPS):
        sizes, axes = np.linalg.eigh(information)
        variance = axes / sizes.clip(EPS * sizes[-1] + 1e-300) @ axes.T
        step, sound = variance @ score, sizes[0] > SOUND * sizes[-1]
        promise, reach = score @ step, max(np.abs(rows.Q @ step).max() for rows in blocks)
        exists = exists or (sound and reach < 0.5)
        if not exists and (promise < 1e-6 or steps == PATIENCE or not sound):
            refuse_separation()
            exists = True
        if reach < 1e-7 or promise < 1e-15:
            return Maximum(gamma + step, loglik, variance, True)
        rounding = 1e-13 * (abs(loglik) + len(outcomes.y))
        while (trial := _sums(blocks, gamma + step))[0] < loglik - rounding:
            step /= 2
        gamma, (loglik, score, information) = gamma + step, trial
    return Maximum(gamma, loglik, variance, bool(promise < 1e-6))


def _start(blocks: list[Outcomes]) -> Array:
    """Least squares on the observed log odds or log counts, moved off the edge of their range."""
    parts = [(rows.towards_success(lambda k: np.log(k + 0.1)) - rows.offset) @ rows.Q for rows in blocks]
    return np.asarray(np.sum(parts, axis=0))


def _sums(blocks: list[Outcomes], gamma: Array) -> tuple[float, Array, Array]:
    """The log-likelihood, the score Q'(y - mean), and the information Q'WQ."""
    loglik, score, information = 0.0, np.zeros(len(gamma)), np.zeros((len(gamma),) * 2)
    for rows in blocks:
        logliks, residuals, w, _ = rows.at(rows.eta(gamma))
        loglik += float(logliks.sum())
        score += residuals @ rows.Q
        information += rows.Q.T * w @ rows.Q
    return loglik, score, information
