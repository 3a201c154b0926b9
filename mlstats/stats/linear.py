"""What every fit with the mean X beta can answer, whatever its model for Var(y)."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlstats.stats.inference.satterthwaite import Curvature
from mlstats.stats.inference.wald import FTest, Wald
from mlstats.stats.labelled import named
from mlstats.stats.summary import Reported, Summary, coefficient_cells
from mlstats.stats.tables.columns import Array
from mlstats.stats.tables.design import Design, spread
from mlstats.stats.tables.options import refuse_arguments


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(Reported):
    """The part that the results of `fit_ols`, `fit_gls` and `fit_lmm` share."""

    design: Design
    wald: Wald

    @property
    def beta(self) -> pd.Series:
        """The estimated coefficients: the intercept first, then in the formula's order."""
        return named(self.wald.beta, self.wald.names, "beta")

    @property
    def se(self) -> pd.Series:
        """The standard error of each entry of `beta`."""
        return named(self.wald.se(self._each), self.wald.names, "se")

    @property
    def nobs(self) -> int:
        """The number of rows used."""
        return len(self.design.y)

    @property
    def X(self) -> pd.DataFrame:
        """The design matrix of the rows used."""
        return pd.DataFrame(self.design.X, self.design.rows, self.beta.index, copy=True)

    @property
    def y(self) -> pd.Series:
        """The response in the rows used."""
        return pd.Series(self.design.y, self.design.rows, name=self.design.response, copy=True)

    @property
    def fitted(self) -> pd.Series:
        """The estimated mean of each row: X beta, plus any offset and predicted random effects."""
        return self.design.per_row(self.design.y - self._residuals, "fitted")

    @property
    def residuals(self) -> pd.Series:
        """y minus the fitted value, not adjusted for weights or correlation."""
        return self.design.per_row(self._residuals, "residuals")

    @property
    def coefficient_df(self) -> Array:
        """The degrees of freedom of each coefficient's test."""
        curvature = self._curvature
        return curvature.t_df(self.wald.bread) if curvature else np.full(len(self.wald.beta), self.wald.df)

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's `estimate`, `se`, `t`, `p_value`, and interval from `lower` to `upper`.

        GLS and mixed models add `df`, Satterthwaite's degrees of freedom, which all their tests use.
        Logistic and Poisson models, mixed or not, have `z` in place of `t`, and no `df`.
        """
        return self.contrast(self._each, level=level)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's confidence interval, from `lower` to `upper`."""
        return self.table(level)[["lower", "upper"]]

    def contrast(self, *hypotheses: Any, level: float = 0.95) -> pd.DataFrame:
        """A t test and an interval for each linear combination, such as "dose[high] - dose[low]" or "x = 1"."""
        return self.wald.t_tests(hypotheses, level, self._curvature)

    def f_test(self, *hypotheses: Any) -> FTest:
        """Test the hypotheses or terms together. With none, test all coefficients but the intercept.

        A term is tested without the interactions that contain it (Type II), so the coding does not matter.
        """
        return self.wald.f_test(hypotheses, self._curvature)

    def predict(self, new: pd.DataFrame, **unsupported: Any) -> pd.Series:
        """X beta, plus any offset, in each row of `new`, or NaN if the row lacks a predictor."""
        refuse_arguments("predict", unsupported)
        X, kept = self.design.new_rows(new)
        return spread(X @ self.wald.beta + self.design.new_offset(new), kept, new.index, "predicted")

    def _summary(self, title: str, facts: list[str], notes: list[tuple[Any, str]]) -> Summary:
        """Each note comes after the condition on which it is shown."""
        title += "" if getattr(self, "converged", True) else ", NOT CONVERGED"
        shown = [note for applies, note in notes if applies] + self.design.notes()
        return Summary(title, self.design.formula, *coefficient_cells(self.table()), facts, shown)

    @property
    @abstractmethod
    def _residuals(self) -> Array: ...

    @property
    def _curvature(self) -> Curvature | None:
        """How uncertain V is. With V known, the t and F tests are exact."""
        return None

    @property
    def _each(self) -> Array:
        return np.eye(len(self.wald.beta))
