"""The response of a binomial or Poisson model: events, out of some trials or without limit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlstats.stats.tables.columns import Array, Labels, check_range
from mlstats.stats.tables.expressions import Evaluator
from mlstats.stats.tables.functions import function_name
from mlstats.stats.tables.levels import check_spelling
from mlstats.stats.tables.syntax import Node, show
from mlstats.stats.tables.terms import Factor

MOST = 1e12  # past this, rounding spoils the log-likelihood
_BINARY = "0 or 1, True or False, a column with two labels, or cbind(successes, failures)"
_RATES = " Give the counts themselves. A Poisson model of a rate adds offset(log(exposure))."


@dataclass(frozen=True, eq=False)
class Counts:
    """`trials` is 1 unless the response is a cbind. `success` names the label that counts as 1, if there are labels."""

    family: str
    events: Array
    trials: Array
    success: str = ""

    @property
    def shares(self) -> Array:
        """Events for each trial. As in R, a row with no trials has 0."""
        return self.events / np.maximum(self.trials, 1) if (self.trials != 1).any() else self.events


def read_counts(family: str, response: Factor, evaluator: Evaluator, index: pd.Index) -> Counts:
    name, node, once = response.name, response.node, np.broadcast_to(1.0, len(index))
    if family == "poisson":
        return Counts(family, _whole(evaluator, node, name, index), once)
    if function_name(node) == "cbind":
        if len(node.args) != 2:
            raise ValueError(f"Cannot read {name}. Write cbind(successes, failures).")
        successes, failures = (_whole(evaluator, part, show(part), index) for part in node.args)
        if not (successes + failures).any():
            raise ValueError(f"{name} is 0 and 0 in every row, so there are no trials.")
        return Counts(family, successes, successes + failures)
    value = evaluator.value(node)
    if isinstance(value, Labels) and value.levels not in ([False, True], [False], [True]):
        success = _success(value, name)
        return Counts(family, 1.0 * (value.codes == value.levels.index(success)), once, f"{name} = {success}")
    y = np.array(value.levels, dtype=float)[value.codes] if isinstance(value, Labels) else np.array(value)
    if (other := (y != 0) & (y != 1)).any():
        row = int(other.argmax())
        raise ValueError(f"A binomial response must be {_BINARY}, but {name!r} is {y[row]:.10g} in row {index[row]}.")
    return Counts(family, y, once)


def _success(labels: Labels, name: str) -> object:
    """As in R, the second level. Plain text is in alphabetical order, whatever its case."""
    levels = labels.in_use()
    if not labels.declared:
        check_spelling(levels, name)
        levels.sort(key=lambda level: str(level).strip().casefold())
    if len(levels) == 1:
        raise ValueError(f"Separation: every outcome in {name!r} is {levels[0]!r}, so there is nothing to fit.")
    if len(levels) > 2:
        raise ValueError(
            f"A binomial response has two levels, but {name!r} has {len(levels):,}, which begin {levels[:8]}. "
            f"Replace any that means missing with NaN. Or say which is a success, as in I({name} == {levels[-1]!r})."
        )
    return levels[1]


def _whole(evaluator: Evaluator, node: Node, name: str, index: pd.Index) -> Array:
    """A count that was computed, as a share times a total, may be off by rounding."""
    values = np.broadcast_to(evaluator.numbers(node), len(index))
    check_range(values, name, index)
    counts = np.round(values)
    faults = [
        (counts < 0, "cannot be negative", ""),
        (np.abs(values - counts) > 1e-8 + 1e-14 * counts, "must be a whole number (an integer)", _RATES),
        (counts > MOST, f"must be at most {MOST:g}", ""),
    ]
    for wrong, rule, advice in faults:
        if wrong.any():
            row = int(wrong.argmax())
            raise ValueError(f"A count {rule}, but {name!r} is {values[row]:.10g} in row {index[row]}.{advice}")
    return counts
