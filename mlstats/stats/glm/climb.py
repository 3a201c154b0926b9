"""Maximise the likelihood of a model with a random intercept, by BFGS steps from the fit without one."""

from typing import NamedTuple

import numpy as np

from mlstats.stats.glm.irls import Maximum
from mlstats.stats.glm.quadrature import Marginal
from mlstats.stats.mixed.peaks import DISAGREEMENT
from mlstats.stats.mixed.search import ZERO
from mlstats.stats.tables.columns import Array

MAX_STEPS = 300
LONGEST = 20  # the most that one step may move a linear predictor
FAR = 100  # a step that promises this rise in the log-likelihood is far from the peak


class Peak(NamedTuple):
    """Where a climb ended. It is `level` if no further step promises a rise."""

    theta: Array
    loglik: float
    gradient: Array
    level: bool


@np.errstate(all="ignore")  # a trial step may overflow, and is then halved
def maximize(marginal: Marginal, plain: Maximum) -> Maximum:
    """`plain` is the maximum at sigma = 0."""
    first = _climb(marginal, np.append(plain.theta, 1.0))
    others = [_climb(marginal, start) for start in _other_starts(marginal, first.theta, plain)]
    best = max([first, *others], key=lambda peak: peak.loglik)
    if best.level and (abs(best.theta[-1]) < ZERO or best.loglik < plain.loglik + 1e-8):
        return plain._replace(theta=np.append(plain.theta, 0))
    return _with_variance(marginal, best)


def _with_variance(marginal: Marginal, peak: Peak) -> Maximum:
    """Invert the observed information, which comes from differences of the exact gradient."""
    theta, loglik, gradient, _ = peak
    axes = _axes(marginal, theta)
    h = np.sqrt(1e-10 + 1e-15 * marginal.rows.y.max())  # large counts round coarsely
    information = np.array([gradient - marginal(theta + h * axis)[1] for axis in axes.T]) @ axes / h
    sizes, turn = np.linalg.eigh((information + information.T) / 2)
    variance = axes @ turn / sizes @ (axes @ turn).T
    return Maximum(theta, loglik, variance, bool(sizes[0] > 0 and gradient @ variance @ gradient < 1e-4))


def _climb(marginal: Marginal, theta: Array) -> Peak:
    """SciPy's BFGS cannot limit a step, and the search for the modes cannot follow a wild one."""
    loglik, gradient = marginal(theta)
    inverse, Q = _rough_variance(marginal, theta), marginal.rows.Q
    for _ in range(MAX_STEPS):
        step = inverse @ gradient
        promise = gradient @ step
        step /= max(1, abs(step[-1]) / max(0.45, 0.9 * abs(theta[-1])), abs(Q @ step[:-1]).max() / LONGEST)
        while gradient @ step > 1e-10 and not (trial := marginal(theta + step))[0] >= loglik - 1e-14 * abs(loglik):
            step /= 2
        if not gradient @ step > 1e-10:
            break
        change = gradient - trial[1]
        theta, (loglik, gradient) = theta + step, trial
        if (bend := change @ step) > 0 and promise < FAR:
            turn = np.eye(len(step)) - np.outer(step, change) / bend
            inverse = turn @ inverse @ turn.T + np.outer(step, step) / bend
        else:  # the curvature along this step is no guide to that at the peak
            inverse = _rough_variance(marginal, theta)
    return Peak(theta, loglik, gradient, bool(promise < 1e-4))


def _rough_variance(marginal: Marginal, theta: Array) -> Array:
    axes = _axes(marginal, theta)
    return axes @ axes.T


def _axes(marginal: Marginal, theta: Array) -> Array:
    """Directions about one standard error long, by the linear mixed model that the modes' weights give."""
    w, Q, sigma2 = marginal.at_modes(theta).w, marginal.rows.Q, theta[-1] ** 2
    W, WQ, information = marginal.sums(w), marginal.sums(Q.T * w), np.zeros((len(theta),) * 2)
    information[:-1, :-1] = Q.T * w @ Q - WQ * (sigma2 / (1 + sigma2 * W)) @ WQ.T
    information[-1, -1] = 2 * np.sum((sigma2 + 0.1 / W.mean()) * (W / (1 + sigma2 * W)) ** 2)
    sizes, axes = np.linalg.eigh(information)
    return np.asarray(axes / np.sqrt(sizes.clip(1e-15 * sizes[-1])))


def _other_starts(marginal: Marginal, theta: Array, plain: Maximum) -> list[Array]:
    """As in a linear mixed model, there can be two peaks where the slopes within and between groups disagree."""
    (_, residuals, w, _), Q, effects = marginal.at_modes(theta), marginal.rows.Q, marginal.effects
    centres, means = (marginal.sums(Q.T * v) / marginal.sums(v) for v in (w + 1e-300, np.ones(len(w))))
    inside = Q.T - marginal.each_row(centres)  # what is left of Q if each group has a fixed effect
    within = np.linalg.lstsq(inside * w @ inside.T + 1e-8 * Q.T * w @ Q, inside @ residuals)[0]
    between = np.linalg.lstsq(means.T, effects)[0] @ means
    if max(within @ inside @ residuals / len(effects), between @ between / (effects @ effects + 1e-300)) < DISAGREEMENT:
        return []
    within /= max(1, np.abs(Q @ within).max() / LONGEST)
    spread = np.std(effects - within @ centres)
    return [np.append(plain.theta, 0.05), np.append(theta[:-1] + within, np.clip(spread, 0.5, 20))]
