"""Binomial or Poisson counts, and their log-likelihood y eta - b(eta). The mean is b', and the variance b''."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlstats.stats.tables.columns import Array

LARGEST = 200  # a log rate that is far past any count, and short of overflow


class RowTerms(NamedTuple):
    """An entry for each row, at one value of eta."""

    logliks: Array  # without their constants
    residuals: Array
    w: Array  # the variance of y
    rate: Array  # exp(eta)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`y` events in `trials`, which is 1 for a Poisson count. The linear predictor is eta = Q gamma + offset."""

    binomial: bool
    y: Array
    trials: Array
    Q: Array
    offset: Array

    def __getitem__(self, rows: Any) -> "Outcomes":
        return Outcomes(self.binomial, self.y[rows], self.trials[rows], self.Q[rows], self.offset[rows])

    def eta(self, gamma: Array) -> Array:
        return self.Q @ gamma + self.offset

    def cumulant_and_mean(self, rate: Array) -> tuple[Array, Array]:
        """Of one trial, where `rate` is exp(eta): the odds, or the Poisson mean."""
        return (np.log1p(rate), rate / (1 + rate)) if self.binomial else (rate, rate)

    def at(self, eta: Array) -> RowTerms:
        b, mean = self.cumulant_and_mean(rate := np.exp(np.minimum(eta, LARGEST)))
        expected = self.trials * mean
        w = expected * (1 - mean) if self.binomial else expected
        return RowTerms(self.y * eta - self.trials * np.maximum(b, eta), self.y - expected, w, rate)

    def towards_success(self, f: Callable[[Array], Array]) -> Array:
        """f of the events, less f of the failures if there are any."""
        return f(self.y) - f(self.trials - self.y) if self.binomial else f(self.y)

    def given_total(self, f: Callable[[Array], Array]) -> Array:
        """A term f of a Poisson log-likelihood, in this family: a binomial is two Poisson counts, given their total."""
        return f(self.y) + f(self.trials - self.y) - f(self.trials) if self.binomial else f(self.y)
