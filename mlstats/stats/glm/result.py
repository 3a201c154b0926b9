"""The results of `fit_glm` and `fit_glmm`, and the questions that they answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, gammaln, xlogy

from mlstats.stats.glm.irls import Maximum
from mlstats.stats.glm.outcomes import Outcomes
from mlstats.stats.glm.quadrature import quadrature_error
from mlstats.stats.inference.matching import match_rows
from mlstats.stats.linear import LinearFit
from mlstats.stats.summary import Summary, count, number
from mlstats.stats.tables.bars import Bar
from mlstats.stats.tables.columns import Array
from mlstats.stats.tables.groups import Groups, effects_of_rows, same_partition
from mlstats.stats.tables.options import check_flag

Rows = TypeVar("Rows", Array, pd.Series)


@dataclass(frozen=True, eq=False, repr=False)
class CountFit(LinearFit):
    """What the two results share. Their tests are Wald's, on the normal and chi-square distributions."""

    outcomes: Outcomes
    maximum: Maximum
    reml = False

    @property
    def family(self) -> str:
        """Either "binomial" or "poisson"."""
        return "binomial" if self.outcomes.binomial else "poisson"

    @property
    def converged(self) -> bool:
        """Whether the search reached a maximum. If not, the tests are NaN."""
        return self.maximum.converged

    @cached_property
    def loglik(self) -> float:
        """The log-likelihood, with all its constants."""
        return self.maximum.loglik - float(self.outcomes.given_total(lambda k: gammaln(k + 1)).sum())

    @property
    def nobs(self) -> int:
        """The number of rows used. As in R, a row with no trials does not count."""
        return int(np.count_nonzero(self.outcomes.trials))

    @property
    def n_parameters(self) -> int:
        """The coefficients, and the variance of any random intercept."""
        return len(self.maximum.theta)

    @property
    def df_resid(self) -> int:
        """Rows less parameters."""
        return self.nobs - self.n_parameters

    @property
    def covariance(self) -> pd.DataFrame:
        """The estimated covariance matrix of the coefficients."""
        return self.wald.covariance

    @property
    def fitted(self) -> pd.Series:
        """Each row's probability or mean count, with its group's random effect if there is one."""
        return self.design.per_row(self._mean(self._eta), "fitted")

    @property
    def pearson_residuals(self) -> pd.Series:
        """Each residual over the standard deviation that the family gives it."""
        _, residuals, w, _ = self.outcomes.at(self._eta)
        return self.design.per_row(residuals / np.sqrt(w + 1e-300), "pearson_residuals")

    @property
    def dispersion(self) -> float:
        """Pearson's chi-square over `df_resid`. The standard errors assume that it is about 1."""
        return float((self.pearson_residuals**2).sum() / self.df_resid) if self.df_resid > 0 else np.nan

    def contrast(self, *hypotheses: Any, level: float = 0.95) -> pd.DataFrame:
        """A z test and an interval for each linear combination, on the scale of the log odds or the log rate."""
        return super().contrast(*hypotheses, level=level).rename(columns={"t": "z"})

    def predict(self, new: pd.DataFrame, **unsupported: Any) -> pd.Series:
        """The probability or mean count in each row of `new`, or NaN if the row lacks a predictor."""
        return self._mean(super().predict(new, **unsupported))

    def covariance_contains(self, other: Any) -> bool:
        """Whether the other fit has the same family, and independent rows."""
        return isinstance(other, GLMFit) and other.family == self.family

    def _mean(self, eta: Rows) -> Rows:
        return cast(Rows, expit(eta) if self.outcomes.binomial else np.exp(eta))

    def _summary(self, title: str, facts: list[str], notes: list[tuple[Any, str]]) -> Summary:
        kind, scale = ("Logistic", "log odds") if self.outcomes.binomial else ("Poisson", "log rate")
        success = self.design.counts and self.design.counts.success
        notes = [
            (not self.converged, "The search stopped short of a maximum. Do not use these numbers."),
            *notes,
            self._overdispersion(),
            (True, f"Coefficients are on the scale of the {scale}{f' of {success}' if success else ''}."),
        ]
        facts = [count(self.nobs, "observation"), *facts, f"log-likelihood = {self.loglik:.2f}"]
        return super()._summary(f"{kind} {title}", facts, notes)

    def _overdispersion(self) -> tuple[Any, str]:
        phi, df = self.dispersion, self.df_resid
        binary = self.outcomes.binomial and self.outcomes.trials.max() == 1  # its mean fixes its variance
        return self.converged and not binary and phi > 1.25 and chdtrc(df, phi * df) < 0.01, (
            f"The observations vary {phi:.1f} times as much as the family allows (overdispersion), so the standard "
            f"errors are too small, by a factor of about {np.sqrt(phi):.1f}."
        )

    @property
    def _eta(self) -> Array:
        return self.outcomes.eta(self.maximum.theta[: len(self.wald.names)])

    @property
    def _residuals(self) -> Array:
        return self.design.y - self._mean(self._eta)


@dataclass(frozen=True, eq=False, repr=False)
class GLMFit(CountFit):
    """A fitted logistic or Poisson regression. Values for each row have the frame's index, and NaN for a dropped row.

    For `cbind(successes, failures)`, `y`, `fitted` and `residuals` are proportions, as in R.
    """

    @property
    def deviance(self) -> float:
        """Twice the log-likelihood that would be gained by fitting every row exactly."""
        return float(self._deviances.sum())

    @property
    def deviance_residuals(self) -> pd.Series:
        """The signed root of each row's part of the deviance, which is R's default residual."""
        return self.design.per_row(np.sign(self._residuals) * np.sqrt(self._deviances), "deviance_residuals")

    def summary(self) -> Summary:
        """The report that a notebook or a terminal shows for this result."""
        return self._summary("regression", [f"deviance = {self.deviance:.2f} on {self.df_resid:,} df"], [])

    @property
    def _deviances(self) -> Array:
        saturated = self.outcomes.given_total(lambda k: xlogy(k, k) - k)
        return 2 * (saturated - self.outcomes.at(self._eta).logliks).clip(0)


@dataclass(frozen=True, eq=False, repr=False)
class GLMMFit(CountFit):
    """A fitted logistic or Poisson model with a random intercept, whose standard deviation is `group_sd`.

    The coefficients compare rows of one group, not averages over groups. `se` allows for `group_sd` being estimated.
    """

    bar: Bar
    groups: Groups
    points: int
    effects: Array

    @property
    def group_sd(self) -> float:
        """The standard deviation of the random intercept."""
        return abs(float(self.maximum.theta[-1]))

    @property
    def singular(self) -> bool:
        """Whether the variance is estimated as zero. Such a fit has converged, and equals that of `fit_glm`."""
        return self.group_sd == 0

    @cached_property
    def loglik_error(self) -> float:
        """How far `loglik` moves if the quadrature takes 50 more points."""
        return quadrature_error(self.outcomes, self.groups.codes, self.points, self.maximum)

    @property
    def covariances(self) -> dict[str, pd.DataFrame]:
        """The variance of the random intercept, in the form that `fit_lmm` gives."""
        return {self.bar.group: pd.DataFrame(self.group_sd**2, ["Intercept"], ["Intercept"])}

    @property
    def random_effects(self) -> dict[str, pd.DataFrame]:
        """Each group's most probable intercept given its rows (the conditional mode)."""
        return {self.bar.group: pd.DataFrame({"Intercept": self.effects}, self.groups.levels)}

    def predict(self, new: pd.DataFrame, random: bool = True, **unsupported: Any) -> pd.Series:
        """The probability or mean count in each row of `new`. A new group, or any if `random` is false, has effect 0.

        That is the value in a typical group, which is not the average over groups.
        """
        eta = LinearFit.predict(self, new, **unsupported)
        if check_flag(random, "random"):
            eta += effects_of_rows(new, self.bar.by, self.groups, self.effects[:, None])[:, 0]
        return self._mean(eta)

    def covariance_contains(self, other: Any) -> bool:
        """Whether the other fit has the same family, and the same groups or none."""
        if isinstance(other, GLMMFit) and other.family == self.family:
            return same_partition(self.groups.codes, other.groups.codes[match_rows(self.design, other.design)])
        return super().covariance_contains(other)

    def summary(self) -> Summary:
        """The report that a notebook or a terminal shows for this result."""
        name, method = self.bar.group, "Laplace" if self.points == 1 else f"{self.points} points"
        singular = (
            f"Singular fit: the variance between the groups of {name} is estimated as zero. "
            "This is the maximum, on the boundary, and not a failure."
        )
        error = self.loglik_error
        notes = [
            (True, f"{name} ({count(len(self.effects), 'group')}): SD of Intercept = {number(self.group_sd)}."),
            (self.singular, singular),
            (error > 0.1, f"The log-likelihood is off by about {error:.1f} with so few points. Raise points=."),
        ]
        return self._summary(f"mixed model ({method})", [], notes)

    @property
    def _eta(self) -> Array:
        return super()._eta + self.effects[self.groups.codes]
