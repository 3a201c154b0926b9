"""`fit_glm` and `fit_glmm`: from a formula and a frame to the estimates."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mlstats.stats.glm.climb import maximize
from mlstats.stats.glm.irls import Maximum, irls
from mlstats.stats.glm.outcomes import Outcomes
from mlstats.stats.glm.quadrature import Marginal, quadrature_error
from mlstats.stats.glm.result import GLMFit, GLMMFit
from mlstats.stats.glm.separation import refuse_separation
from mlstats.stats.inference.wald import Wald
from mlstats.stats.least_squares import factor_design
from mlstats.stats.tables.bars import grouped_design, split_formula
from mlstats.stats.tables.columns import Array, Codes
from mlstats.stats.tables.design import Design, build_design
from mlstats.stats.tables.options import check_count, refuse_arguments

RULES = 50, 100, 200, 300  # numbers of points; past the last, the smallest weights underflow
EASY_SD, HOPELESS_SD = 2, 20
WILD_OFFSET = 30  # beyond what the predictors can cancel, it would multiply a mean count by 1e13


def fit_glm(formula: str, data: pd.DataFrame, family: str | None = None, **unsupported: Any) -> GLMFit:
    """Fit a logistic (`family="binomial"`) or a Poisson (`family="poisson"`) regression by maximum likelihood.

    A binomial response is 0 or 1, True or False, two labels of which the second is a success, or
    `cbind(successes, failures)`. For a Poisson rate, add `offset(log(exposure))`. Rows with a missing value are
    dropped. If some terms separate the outcomes there is no estimate, and the error names them.
    """
    refuse_arguments("fit_glm", unsupported)
    if isinstance(formula, str) and split_formula(formula)[1]:
        raise ValueError(f"{formula!r} has a random effect. Use fit_glmm.")
    design = build_design(formula, data, family=_read_family(family))
    outcomes, R_inverse, best = _fit_fixed(design)
    return GLMFit(design, _wald(design, R_inverse, best), outcomes, best)


def fit_glmm(
    formula: str, data: pd.DataFrame, family: str | None = None, points: int | None = None, **unsupported: Any
) -> GLMMFit:
    """Fit a logistic or Poisson model with one random intercept, such as `"y ~ x + (1 | patient)"`.

    The response is as in `fit_glm`. The intercepts are integrated out by adaptive quadrature with `points` points:
    by default 50, or more if the groups differ so much that 50 are not accurate. `points=1` is Laplace's
    approximation, which is lme4's default. A variance of zero is marked `singular`.
    """
    refuse_arguments("fit_glmm", unsupported)
    if points is not None:
        check_count(points, "points", most=RULES[-1])
    design, bars, coded = grouped_design(formula, data, family=_read_family(family))
    if len(bars) != 1 or bars[0].terms != ((),):
        other = "It fits no random slope, and no second grouping factor." if bars else "Without one, use fit_glm."
        raise ValueError(f"fit_glmm needs exactly one random intercept, such as (1 | g). {other}")
    bar, groups = bars[0], coded[bars[0].group]
    outcomes, R_inverse, plain = _fit_fixed(design)
    _check_groups(outcomes, groups.codes, bar.group)
    for rule in RULES if points is None else [int(points)]:
        best = maximize(marginal := Marginal(outcomes, groups.codes, rule), plain)
        sd = abs(float(best.theta[-1]))
        if points or not EASY_SD < sd < 2 * HOPELESS_SD or quadrature_error(outcomes, groups.codes, rule, best) < 0.01:
            break
    if points is None and sd > HOPELESS_SD:
        raise ValueError(
            f"Separation, or nearly: the groups of {bar.group!r} and the predictors decide almost every outcome, so "
            "the variance between groups is too large to estimate. Too few groups have outcomes of both kinds."
        )
    marginal.at_modes(best.theta)  # the search left `effects` at its last trial
    return GLMMFit(design, _wald(design, R_inverse, best), outcomes, best, bar, groups, rule, marginal.effects)


def _read_family(family: object) -> str:
    if isinstance(family, str) and family.strip().lower() in ("binomial", "poisson"):
        return family.strip().lower()
    given = repr(family) if isinstance(family, str | None) else f"a {type(family).__name__}"
    advice = "For a normal response, use fit_ols or fit_lmm."
    if "quasi" in given:
        advice = "For a quasi-likelihood, multiply the standard errors by the square root of the fit's dispersion."
    raise ValueError(
        f'Give family="binomial" for a logistic model, or family="poisson" for counts, not {given}. {advice}'
    )


def _fit_fixed(design: Design) -> tuple[Outcomes, Array, Maximum]:
    """The search runs on the Q of X = QR, which has no units."""
    counts = design.counts
    assert counts
    if not counts.trials.all():  # the columns must differ in the rows that count
        factor_design(design, 1.0 * (counts.trials > 0))
    qr = factor_design(design)
    if counts.family == "poisson" and design.offsets:
        _check_offset(design.offset, qr.Q)
    outcomes = Outcomes(counts.family == "binomial", counts.events, counts.trials, qr.Q, design.offset)
    return outcomes, qr.R_inverse, irls(outcomes, partial(refuse_separation, outcomes, qr.R, design))


def _check_offset(offset: Array, Q: Array) -> None:
    if (offset - Q @ (offset @ Q)).max() > WILD_OFFSET:
        raise ValueError("The offset is far too large for a log rate. For an exposure, write offset(log(exposure)).")


def _check_groups(outcomes: Outcomes, codes: Codes, name: str) -> None:
    sizes, events = np.bincount(codes, outcomes.trials), np.bincount(codes, outcomes.y)
    if outcomes.binomial and sizes.max() == 1:
        raise ValueError(f"{name!r} has one row in each group, and one binary outcome cannot show a variance.")
    if len(sizes) <= outcomes.Q.shape[1]:
        Z = np.eye(len(sizes))[codes]
        if np.allclose(Z, outcomes.Q @ (outcomes.Q.T @ Z)):
            raise ValueError(f"The fixed effects already tell the groups of {name!r} apart, so no variance is left.")
    if ((events == 0) | outcomes.binomial & (events == sizes)).all():
        raise ValueError(
            f"Separation: the outcome never varies within a group of {name!r}, so the variance between groups goes "
            "to infinity. Keep one row for each group, and use fit_glm."
        )


def _wald(design: Design, R_inverse: Array, best: Maximum) -> Wald:
    if not best.converged:
        warnings.warn(f"The fit of {design.formula!r} did not converge.", RuntimeWarning, stacklevel=3)
    p, df = len(R_inverse), np.inf if best.converged else np.nan  # a t on infinite df is a z
    return Wald(design.coding, R_inverse @ best.theta[:p], R_inverse, best.variance[:p, :p], df)
