"""The value of an expression in a formula, such as log(x) or I(x**2). Only the listed functions exist."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstats.stats.tables.columns import Array, Column, Labels, as_levels, as_numbers, complete_rows, take_rows
from mlstats.stats.tables.functions import ELEMENTWISE, function_name, misused, read_options
from mlstats.stats.tables.levels import check_match
from mlstats.stats.tables.polynomials import MAX_DEGREE, orthogonal_polynomials
from mlstats.stats.tables.syntax import Binary, Brackets, Call, Literal, Node, Option, Unary, columns_in, show

_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power, "^": np.power}
_ORDERINGS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


@dataclass(frozen=True)
class Evaluator:
    """Evaluates on complete rows. `learned` keeps what center, scale and poly found, for use on new rows.

    As in R, they learn from every observed value, so `whole` has the columns before any row was dropped.
    It is None for new rows, from which nothing is learned.
    """

    columns: dict[str, Column]
    learned: dict[str, Any]
    whole: dict[str, Column] | None = None

    def term(self, node: Node) -> Any:
        """As `value`, but a term may also be poly(x, k), which gives a matrix."""
        with np.errstate(all="ignore"):
            return self._poly(node) if function_name(node) == "poly" else self.value(node)

    def value(self, node: Node) -> Any:
        match node:
            case Call():
                with np.errstate(all="ignore"):  # the caller names the row of a value that is not finite
                    return self._call(node)
            case Brackets():
                return self.value(node.inside)
            case Unary():
                return self.numbers(node.right) * (-1 if node.sign == "-" else 1)
            case Binary() if node.sign in _ARITHMETIC:
                return _ARITHMETIC[node.sign](self.numbers(node.left), self.numbers(node.right))
            case Binary() if columns_in(node):
                return Labels(self._compare(node).astype(np.intp), [False, True], declared=True)
            case Literal() if isinstance(node.value, int | float):
                return np.float64(node.value)
            case Literal(str() as text):
                raise ValueError(f"{text!r} is out of place. Text can only be a label after == or !=: I(g == 'a').")
            case Literal() | Option() | Binary():
                raise ValueError(f"{show(node)} is out of place in the formula.")
        return self.columns[show(node)]

    def numbers(self, node: Node) -> Any:
        value = self.value(node)
        return as_numbers(value, show(node)) if isinstance(value, Labels) else value

    def _compare(self, node: Node) -> Any:
        sign = node.sign
        if sign not in (*_ORDERINGS, "==", "!="):
            raise ValueError(f"{sign!r} has no meaning in {show(node)}.")
        if sign not in _ORDERINGS and isinstance(node.right, Literal):
            left = self.value(node.left)
            if isinstance(left, Labels):
                if not left.declared:
                    check_match(left.in_use(), node.right.value, show(node.left))
                equal = np.array([level == node.right.value for level in left.levels], dtype=bool)[left.codes]
                return equal == (sign == "==")
        left, right = self.numbers(node.left), self.numbers(node.right)
        if np.isnan(left).any() or np.isnan(right).any():
            raise ValueError(f"{show(node)} is undefined in some rows.")
        return _ORDERINGS[sign](left, right) if sign in _ORDERINGS else (left == right) == (sign == "==")

    def _call(self, node: Call) -> Any:
        name, options, argument = function_name(node), read_options(node), node.args[0]
        if name in ("poly", "offset"):
            raise ValueError(f"{show(node)} can only be a term after the tilde, not part of another expression.")
        if name == "I" or (name in ("C", "factor", "relevel") and not columns_in(node)):
            return self.value(argument)
        if name in ("C", "factor", "relevel"):
            labels = as_levels(self.value(argument), show(argument))
            return _with_reference(labels, options["ref"], node) if options and self.whole else labels
        x = self.numbers(argument)
        if "base" in options:
            if isinstance(base := options["base"], str) or base <= 0 or base == 1:
                raise misused(node)
            return np.log(x) / np.log(float(base))
        if name in ELEMENTWISE:
            return getattr(np, name)(x)
        if not columns_in(node):
            raise misused(node)
        if not np.isfinite(x).all():
            return x
        if show(node) not in self.learned:
            seen = self._observed(argument)
            spread = np.sqrt(np.var(seen) * seen.size / (seen.size - 1))
            self.learned[show(node)] = (np.mean(seen), spread if name == "scale" else 1.0)
        mean, spread = self.learned[show(node)]
        return (x - mean) / spread

    def _poly(self, node: Call) -> Array:
        options = read_options(node)
        degree, raw = options.get("degree", 1), options.get("raw", False)
        if type(degree) is not int or not isinstance(raw, bool) or not columns_in(node.args[0]):
            raise misused(node)
        if not 1 <= degree <= MAX_DEGREE:
            raise ValueError(f"The degree must be from 1 to {MAX_DEGREE}, in {show(node)}.")
        x = self.numbers(node.args[0])
        if raw or not np.isfinite(x).all():
            return np.asarray(x[:, None] ** np.arange(1, degree + 1))
        if show(node) not in self.learned:
            self.learned[show(node)] = orthogonal_polynomials(self._observed(node.args[0]), degree, show(node))
        return np.asarray(self.learned[show(node)](x))

    def _observed(self, node: Node) -> Array:
        """The expression's finite values, also from rows that lack some other column of the model."""
        assert self.whole
        own = {name: self.whole[name] for name in columns_in(node)}
        kept = complete_rows(own.values(), len(next(iter(own.values()))))
        values = Evaluator(take_rows(own, kept), self.learned, self.whole).numbers(node)
        return np.asarray(values[np.isfinite(values)])


def _with_reference(labels: Labels, reference: Any, node: Call) -> Labels:
    """Put the reference first. R's relevel takes "6" for the level 6, and 2 for the second level."""
    levels, used = labels.levels, labels.in_use()
    found = [level for level in levels if level == reference]
    found = found or [level for level in levels if str(level) == str(reference)]
    if function_name(node) == "relevel" and type(reference) is int and 1 <= reference <= len(levels):
        if found and found[0] != levels[reference - 1]:
            raise ValueError(
                f"In {show(node)}, {reference} could be a level or, as in R, a position. Write ref='{reference}' "
                f"for the one, or ref='{levels[reference - 1]}' for the other."
            )
        found = [levels[reference - 1]]
    if not found or found[0] not in used:
        raise ValueError(f"{reference!r} is not a level in use of {show(node)}. Its levels begin {used[:8]}.")
    first = levels.index(found[0])
    order = [first, *range(first), *range(first + 1, len(levels))]
    return Labels(np.argsort(order)[labels.codes], [levels[k] for k in order], declared=True)
