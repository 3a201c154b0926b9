"""AIC, BIC and likelihood-ratio tests, for fits whose likelihoods can be compared."""

from itertools import pairwise
from math import isfinite, log
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from mlstats.stats.inference.matching import identical, match_rows
from mlstats.stats.inference.spaces import Space
from mlstats.stats.labelled import text_index
from mlstats.stats.linear import LinearFit
from mlstats.stats.tables.design import Design

Test = tuple[float, float, float, str, str]  # lr, df, p_value, against, note

NUMBERS = [("parameters", int), *((name, float) for name in ("loglik", "aic", "bic", "lr", "df", "p_value"))]


@runtime_checkable
class Comparable(Protocol):
    """What `compare` needs of a fit. An iterative fit also has `converged`."""

    @property
    def loglik(self) -> float: ...
    @property
    def nobs(self) -> int: ...
    @property
    def n_parameters(self) -> int: ...
    @property
    def reml(self) -> bool: ...
    @property
    def design(self) -> Design: ...
    def covariance_contains(self, other: Any) -> bool:
        """Whether the other fit's model for Var(y) is this one's, or a special case of it."""


def compare(*fits: Any) -> pd.DataFrame:
    """One row a fit, in the order given: `parameters`, `loglik`, `aic` and `bic`.

    `lr`, `df` and `p_value` test a fit against the largest of the others that is a special case of it,
    which `against` names when there are more than two. Likelihoods that cannot be compared are refused.
    """
    if len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = tuple(fits[0])
    _check_fits(fits)
    spaces = [Space(fit.design, match_rows(fits[0].design, fit.design)) for fit in fits]
    _check_counts(spaces)
    _check_points(fits)
    _check_reml(fits, spaces)
    labels = _labels(fits)
    tests = [_test(k, fits, spaces, labels) for k in range(len(fits))]
    rows = np.array([_criteria(fit) + test[:3] for fit, test in zip(fits, tests, strict=True)], dtype=NUMBERS)
    table = pd.DataFrame(rows, text_index(labels), text_index(name for name, _ in NUMBERS), copy=False)
    *_, against, notes = zip(*tests, strict=True)
    if len(fits) > 2:
        table["against"] = against
    if any(notes):
        table["note"] = notes
    return table


def _criteria(fit: Comparable) -> tuple[int, float, float, float]:
    q, loglik = fit.n_parameters, fit.loglik
    return q, loglik, 2 * q - 2 * loglik, q * log(fit.nobs) - 2 * loglik


def _check_fits(fits: tuple[Any, ...]) -> None:
    if not fits:
        raise ValueError("Give compare the fits to compare, such as compare(small, large).")
    for number, fit in enumerate(fits, 1):
        if not (issubclass(type(fit), LinearFit) or isinstance(fit, Comparable)):  # the second test is slow
            raise ValueError(
                f"compare takes fits, such as those of fit_ols, fit_lmm and fit_glm, not {type(fit).__name__}."
            )
        if not getattr(fit, "converged", True):
            raise ValueError(f"Fit {number} did not converge, so its log-likelihood is not a maximum.")
        if not isfinite(fit.loglik):
            raise ValueError(f"Fit {number} is a perfect fit, so its likelihood has no maximum.")


def _check_counts(spaces: list[Space]) -> None:
    trials = [space.design.counts.trials[space.rows] for space in spaces if space.design.counts]
    if 0 < len(trials) < len(spaces):
        raise ValueError("The likelihood of counts is a probability, and cannot be compared with a normal density.")
    if not all(identical(*pair) for pair in pairwise(trials)):
        raise ValueError("The fits have different numbers of trials, so they are likelihoods of different data.")


def _check_points(fits: tuple[Any, ...]) -> None:
    """The errors of one quadrature rule largely cancel between two fits. Those of two rules do not."""
    integrated = [fit for fit in fits if hasattr(fit, "points")]
    if len({fit.points for fit in integrated}) > 1 and any(fit.loglik_error > 0.1 for fit in integrated):
        raise ValueError("The likelihoods are approximated in different ways. Fit every model with the same points=.")


def _check_reml(fits: tuple[Any, ...], spaces: list[Space]) -> None:
    """A REML likelihood is that of the residuals, so it changes with X: even with the units of a column."""
    if not any(fit.reml for fit in fits):
        return
    remedy = "Fit every model by ML, with reml=False."
    if not all(fit.reml for fit in fits):
        raise ValueError(f"A REML likelihood cannot be compared with an ML or least-squares one. {remedy}")
    for one, other in pairwise(spaces):
        if not (one.contains(other) and other.contains(one)):
            raise ValueError(f"REML fits with different fixed effects are likelihoods of different data. {remedy}")
        if not one.same_volume(other):
            raise ValueError(
                f"The fixed effects are coded or scaled differently, which shifts the REML likelihood. {remedy} "
                "Or write the fixed part in the same way in each."
            )


def _test(k: int, fits: tuple[Any, ...], spaces: list[Space], labels: list[str]) -> Test:
    """Fit k against the largest fit nested in it; among equals, the nearest in the order given."""
    large = fits[k]
    smaller = [j for j, fit in enumerate(fits) if fit.n_parameters < large.n_parameters]
    nested = [j for j in smaller if spaces[k].contains(spaces[j]) and large.covariance_contains(fits[j])]
    if not nested:
        return _no_test("not nested" if smaller else "")
    j = min(nested, key=lambda j: (-fits[j].n_parameters, abs(j - k)))
    lr, df = 2 * (large.loglik - fits[j].loglik), large.n_parameters - fits[j].n_parameters
    if getattr(large, "robust", None) or getattr(fits[j], "robust", None):
        return _no_test("robust fit: use f_test")
    if lr < -1e-3:
        return _no_test("missed its maximum: a special case fits better")
    lr = max(lr, 0.0)
    more_variances = df > large.design.X.shape[1] - fits[j].design.X.shape[1]
    note = "conservative if it tests a variance of 0" if more_variances else ""
    return lr, df, float(chdtrc(df, lr)), labels[j], note


def _no_test(reason: str) -> Test:
    return np.nan, np.nan, np.nan, "", reason


def _labels(fits: tuple[Any, ...]) -> list[str]:
    formulas = [fit.design.formula for fit in fits]
    return formulas if len(set(formulas)) == len(fits) else [f"{k}: {text}" for k, text in enumerate(formulas, 1)]
