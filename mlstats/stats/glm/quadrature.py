"""The likelihood of a model with a random intercept, by adaptive Gauss-Hermite quadrature.

A group adds sigma u to eta, with u ~ N(0, 1). Its likelihood is the integral of exp h(u) / sqrt(2 pi), where h(u) is
its rows' log-likelihood less u²/2. The points are centred on the mode of h, and spaced by the curvature there.
"""

from functools import partial

import numpy as np
from scipy.special import roots_hermitenorm

from mlstats.stats.glm.irls import Maximum
from mlstats.stats.glm.outcomes import LARGEST, Outcomes, RowTerms
from mlstats.stats.tables.columns import Array, Codes

CELLS = 2**14  # rows times points that fit the cache


class Marginal:
    """The log-likelihood as a function of theta = (gamma, sigma). It is even in sigma, so that needs no bound."""

    def __init__(self, outcomes: Outcomes, codes: Codes, points: int) -> None:
        self.rows, sizes = outcomes[np.argsort(codes, kind="stable")], np.bincount(codes)
        self.sums = partial(np.add.reduceat, indices=np.cumsum(sizes) - sizes, axis=-1)
        self.each_row = partial(np.repeat, repeats=sizes, axis=-1)
        self.events = self.sums(self.rows.y)
        self.effects: Array = np.zeros(len(sizes))  # sigma u at the modes; each search starts from the last
        z, weights = roots_hermitenorm(points)
        rule = np.array([z, np.log(weights / weights.sum()) + z**2 / 2])[..., None]
        self.rule = np.array_split(rule, min(points, 1 + len(codes) * points // CELLS), axis=1)

    def at_modes(self, theta: Array) -> RowTerms:
        """Move `effects` to the modes by Newton's method, bisecting where a step leaves the bracket."""
        eta, sigma, effects = self.rows.eta(theta[:-1]), theta[-1], self.effects
        low, high = np.full(len(effects), -1e300), np.full(len(effects), 1e300)
        for _ in range(200):
            there = self.rows.at(eta + self.each_row(effects))
            step = (sigma**2 * self.sums(there.residuals) - effects) / (1 + sigma**2 * self.sums(there.w))
            if np.abs(step).max() <= 1e-10 * abs(sigma):
                break
            low, high = np.where(step > 0, effects, low), np.where(step < 0, effects, high)
            effects = effects + step.clip(-2, 2)
            self.effects = effects = np.where((effects < low) | (effects > high), (low + high) / 2, effects)
        return there

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """The log-likelihood and its gradient."""
        logliks, residuals, w, rate = self.at_modes(theta)
        rows, sums, each_row, sigma = self.rows, self.sums, self.each_row, theta[-1]
        mode, (b, mean) = self.effects / (sigma or 1), rows.cumulant_and_mean(rate)
        w_slope = w * (1 - 2 * mean) if rows.binomial else w
        W, T, B = sums(w), sums(w_slope), sums(rows.trials * b)
        c, integrals, expected = 1 + sigma**2 * W, np.zeros((4, len(W))), np.zeros(len(w))
        for z, log_weight in self.rule:
            u = mode + (spacing := z / np.sqrt(c))
            shift = np.minimum(sigma * spacing, LARGEST)
            b, means = rows.cumulant_and_mean(rate * each_row(np.exp(shift)))
            share = np.exp(B - sums(rows.trials * b) + shift * self.events - (u**2 - mode**2) / 2 + log_weight)
            scores = self.events - sums(rows.trials * means)
            pull = share * (sigma * scores - u)
            integrals += np.sum([share, pull, pull * spacing, share * u * scores], axis=1)
            expected += np.einsum("ki,ki->i", each_row(share), means)
        area, (drift, stretch, by_sigma) = integrals[0], integrals[1:] / integrals[0]

        # The points move with the mode and with c. With few points, that is a large part of the gradient.
        by_c = -(1 + stretch) / (2 * c)
        by_mode = (drift + by_c * sigma**3 * T) / c
        by_eta = rows.y - rows.trials * expected / each_row(area)
        by_eta += each_row(sigma**2 * by_c) * w_slope - each_row(sigma * by_mode) * w
        by_sigma += by_c * (2 * sigma * W + sigma**2 * T * mode) + by_mode * (sums(residuals) - sigma * mode * W)
        loglik = logliks.sum() + np.sum(np.log(area) - (mode**2 + np.log(c)) / 2)
        return float(loglik), np.append(by_eta @ rows.Q, by_sigma.sum())


def quadrature_error(outcomes: Outcomes, codes: Codes, points: int, fit: Maximum) -> float:
    """How far a fit's log-likelihood is from that of a finer rule."""
    return abs(Marginal(outcomes, codes, points + 50)(fit.theta)[0] - fit.loglik)
