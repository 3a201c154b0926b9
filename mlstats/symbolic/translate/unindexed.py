"""What a sum or product runs over when it names no index: Σ x_i, Σ y_i x_ij, sum(x) and sum(X[:, j])."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import build, functions
from mlstats.symbolic.terms.nodes import ONE, Node, is_shown
from mlstats.symbolic.typeset.text import as_text

from .choices import Weight
from .indices import is_index
from .misreadings import factors_of
from .ranges import of_constant, over_index
from .tokens import Token

if TYPE_CHECKING:
    from .parser import Parser

_NO_LIMITS = "Give the variable and its limits, as in sum(x[i], i, 1, n)."


def without_index(parser: Parser, op: str, token: Token, read: Callable[[], Node], is_call: bool) -> Node:
    """It runs over the index that its terms show, declared or not, or else over a vector's entries."""
    start, names = parser.at, parser.scope.names
    known, body = {*names, *parser.bound}, read()
    shown = shown_indices(body)
    is_vector = not body.is_scalar and ONE in (body.rows, body.cols)
    if is_vector and (not shown or _means_entries(parser, body, shown, is_call)):
        body = parser.located(token, _any_entry, parser, body)
        entry = names.pop(body.indices[0].variable.name).variable
        return parser.located(token, functions.bind, op, body, entry, [ONE, entry.high])
    if not is_call and body.is_scalar and not any(is_index(name.node) for name in body.free):
        return of_constant(parser, op, token, body)
    if is_call and not is_vector:
        _refuse_starred_row(body, parser.outermost(start))
    name = _running_index(parser, shown, token)
    if name in known:
        parser.at = start
        with parser.scope.hiding(name):  # read afresh, the index takes its range from what it picks out
            body, index = read(), names.get(name)
    else:
        index = names.pop(name, None)
    if index is None:
        raise Unreadable(_NO_LIMITS, token.position)
    if parser.free_indices.get(name, -1) > token.position:
        del parser.free_indices[name]
    return over_index(parser, op, token, body, index)


def shown_indices(node: Node) -> dict[str, int]:
    """How often each index is written. One that is hidden inside a definition does not count."""
    free = sorted(name.name for name in node.free if is_index(name.node))
    words = re.findall(r"\w+", as_text(node)) if free else []
    return {name: words.count(name) for name in free if name in words}


def _running_index(parser: Parser, shown: dict[str, int], token: Token) -> str:
    """Of several, the line itself must hold all but one fixed, as (Ax)_i = Σ A_ij x_j does.

    A declaration does not. Nor does an earlier i if the terms repeat it, as in d/dx_i Σ A_ij x_i x_j.
    """
    if not shown:
        raise Unreadable(_NO_LIMITS, token.position)
    if len(shown) == 1:
        return next(iter(shown))
    earlier = {name for name, position in parser.free_indices.items() if position < token.position}
    loose = [name for name in shown if name not in parser.bound and name not in earlier]
    if len(loose) == 1 and all(shown[name] == 1 for name in shown if name not in loose):
        return loose[0]
    advice = f"Give each index a sign of its own, as in Σ_{min(shown)} or sum(..., {min(shown)}, 1, n)."
    raise Unreadable(f"This could run over {' or '.join(shown)}. {advice}", token.position)


def _means_entries(parser: Parser, vector: Node, shown: dict[str, int], is_call: bool) -> bool:
    """Σ y_i x_i adds vectors, but sum(X[:, j]) and Σ exp(W'x_i) may well add the entries of one."""
    while vector.op == "paren" or (is_call and vector.op == "T"):
        vector = vector.args[0]
    if vector.op == "shown" or any(name in parser.bound for name in shown) or (is_call and parser.habits.is_code):
        return parser.second_reading("entries", Weight.EVEN)
    return is_call and any(parser.second_reading("entries", weight) for weight in (Weight.USUAL, Weight.FALLBACK))


def _refuse_starred_row(body: Node, tokens: list[Token]) -> None:
    """In R and NumPy, sum(X[i, ] * b) is one inner product, and not the sum of all of them."""
    star = next((token for token in tokens if token.text == "*"), None)
    if star and any(is_shown(factor, "row") for factor in factors_of(body)):
        advice = "Write X[i, :] b for the sum of the products, and name the index of a sum over rows."
        raise Unreadable(f"There is no entrywise product. {advice}", star.position)


def refuse_mean_over_index(argument: Node, token: Token) -> None:
    """mean(y_i x_i) is meant over i, but would be the mean of one vector's entries."""
    if not is_shown(argument, "column") and (shown := shown_indices(argument)):
        advice = f"For an average over {min(shown)}, write a sum and divide it, as in Σ_{min(shown)} ... / n."
        raise Unreadable(f"mean takes a whole vector, or a column such as X[:, j]. {advice}", token.position)


def entry_power(parser: Parser) -> Node | None:
    """The x^2 of sum(x^2), which squares each entry of the vector x."""
    start, end = parser.at, parser.closing(parser.at)
    if [token.kind for token in parser.tokens[end + 1 : end + 4]] != ["^", "number", ")"]:
        return None
    vector = parser.nested(parser.primary)
    if vector.is_scalar or vector.cols is not ONE:
        parser.at = start
        return None
    return build.power(_any_entry(parser, vector), parser.exponent() if parser.accept("^") else ONE)


def _any_entry(parser: Parser, vector: Node) -> Node:
    name = next(
        name for name in ("i", "j", "k", *(f"i{count}" for count in range(1000))) if name not in parser.scope.names
    )
    length = build.sized(vector).rows if vector.cols is ONE else vector.cols
    return build.entry(vector, parser.scope.add_index(name, length))
