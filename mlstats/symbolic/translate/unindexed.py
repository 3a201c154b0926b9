"""What a sum or product runs over when it names no index: Σ x_i, Σ y_i x_ij, sum(x) and sum(X[:, j])."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import build, functions
from mlstats.symbolic.terms.nodes import ONE, Node
from mlstats.symbolic.typeset.text import as_text

from .choices import Weight
from .tokens import Token

if TYPE_CHECKING:
    from .parser import Parser


def without_index(parser: Parser, op: str, token: Token, read: Callable[[], Node], is_call: bool) -> Node:
    """It runs over the one new index, or else the one old index, or else a vector's entries."""
    start, names = parser.at, parser.scope.names
    known, body = {*names, *parser.bound}, read()
    new, old = [name for name in names if name not in known], _old_indices(body, known)
    is_vector = not body.is_scalar and ONE in (body.rows, body.cols)
    if is_vector and (not (new or old) or _means_entries(parser, body, old, is_call)):
        body = parser.located(token, _any_entry, parser, body)
        return over_index(parser, op, token, body, names.pop(body.indices[0].variable.name))
    unbound = [name for name in old if name not in parser.bound]
    if len(new) == 1 and all(_is_held_fixed(parser, body, name, *new) for name in unbound):
        if len(unbound) != 1 or not parser.second_reading("index", Weight.USUAL):
            return over_index(parser, op, token, body, names.pop(*new))
    elif new or len(unbound or old) != 1:
        raise _which_index(new + (unbound or old), token)
    parser.at, [name] = start, unbound or old
    with parser.scope.hiding(name):  # read afresh, the index takes its range from what it picks out
        body, index = read(), names.get(name)
    if index is None:
        raise _which_index([], token)
    return over_index(parser, op, token, body, index)


def over_index(parser: Parser, op: str, token: Token, body: Node, index: Node) -> Node:
    return parser.located(token, functions.bind, op, body, index.variable, [ONE, index.variable.high])


def _old_indices(body: Node, known: set[str]) -> list[str]:
    """Those that the text shows. One that is hidden inside a definition is not summed over."""
    used = sorted(name.name for name in body.free if name.name in known and is_index(name.node))
    return [name for name in used if _mentions(body)[name]]


def _mentions(body: Node) -> Counter[str]:
    return Counter(re.findall(r"\w+", as_text(body)))


def _means_entries(parser: Parser, vector: Node, old: list[str], is_call: bool) -> bool:
    """Σ y_i x_i adds vectors, but sum(X[:, j]) and Σ exp(W'x_i) may well add the entries of one."""
    while vector.op == "paren" or (is_call and vector.op == "T"):
        vector = vector.args[0]
    if vector.op == "shown" or any(name in parser.bound for name in old):
        return parser.second_reading("entries", Weight.EVEN)
    return is_call and any(parser.second_reading("entries", weight) for weight in (Weight.USUAL, Weight.FALLBACK))


def _is_held_fixed(parser: Parser, body: Node, old: str, new: str) -> bool:
    """The i of Σ A_ij x_j is. That of Σ y_i x_ij need not be, above all if it was met in `mu_i := ...`."""
    is_of_family = any(parser.scope.names[old] in each for each in parser.scope.parameters.values())
    mentions = _mentions(body)
    return mentions[old] + is_of_family <= mentions[new]


def _which_index(choices: list[str], token: Token) -> Unreadable:
    if len(choices) < 2:
        return Unreadable("Give the variable and its limits, as in sum(x[i], i, 1, n).", token.position)
    first, *_ = choices = sorted(choices)
    advice = f"Give each sign one index, as in Σ_{first} or sum(..., {first}, 1, n)."
    return Unreadable(f"This could run over {' or '.join(choices)}. {advice}", token.position)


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


def is_index(node: Node) -> bool:
    return (
        node.op == "var"
        and node.variable.traits == {"integer"}
        and node.variable.low is ONE
        and bool(node.variable.high)
    )
