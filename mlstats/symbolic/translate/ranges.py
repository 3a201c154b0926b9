"""The limits of a sum or product that gives none: all that its index can be, or those of the sums before it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import functions
from mlstats.symbolic.terms.nodes import ONE, Node, Variable

from .choices import Weight
from .indices import is_index
from .tokens import Token

if TYPE_CHECKING:
    from .parser import Parser


class Range(NamedTuple):
    name: str
    limits: tuple[Node, ...]

    @property
    def free(self) -> set[Variable]:
        return {name for limit in self.limits for name in limit.free}


def remember(parser: Parser, met: Range) -> None:
    """Unless a limit is the index of an outer sum, which means nothing outside it."""
    if not any(name.name in parser.bound for name in met.free):
        parser.ranges = (*(each for each in parser.ranges if each != met), met)


def over_index(parser: Parser, op: str, token: Token, body: Node, index: Node) -> Node:
    """Over all that it can be, though a writer may give narrower limits once and then leave them out."""
    assert index.variable.high
    whole = Range(index.variable.name, (ONE, index.variable.high))
    others = [each for each in parser.ranges if each.name == whole.name and each != whole]
    if others and parser.second_reading("limits", Weight.USUAL):
        return _over(parser, op, token, body, others[-1])
    remember(parser, whole)
    return parser.located(token, functions.bind, op, body, index.variable, list(whole.limits))


def of_constant(parser: Parser, op: str, token: Token, body: Node, name: str = "") -> Node:
    """The Σ a of Σ (x_i + a) = Σ x_i + Σ a has the limits of the sums before it, if they all agree."""
    earlier = [each for each in parser.ranges if name in ("", each.name)]
    all_agree = len({each.limits for each in earlier}) == 1
    if not all_agree or (_is_of_another_sample(body, earlier[-1]) if name else _has_rival(parser, body, earlier[-1])):
        advice = f"Give the limits, as in Σ_{{{name or 'i'}=1}}^{{...}} or sum(..., {name or 'i'}, 1, ...)."
        raise Unreadable(f"Nothing shows how many terms this has. {advice}", token.position)
    return _over(parser, op, token, body, earlier[-1])


def _is_of_another_sample(body: Node, chosen: Range) -> bool:
    """As the mean of m values is, under an index that ran to n."""
    sizes = {size for name in body.free for size in name.rows.free | name.cols.free}
    return bool(sizes) and sizes.isdisjoint(chosen.free)


def _has_rival(parser: Parser, body: Node, chosen: Range) -> bool:
    """Another count that a sum with no index could run to, or another use of the letter that it would borrow."""
    names = parser.scope.names.values()
    counts = {node.variable for node in names if _is_count(node)} - chosen.free
    lengths = {side for node in names for side in (node.rows, node.cols)} - {ONE, *chosen.limits}
    is_letter_taken = any(name.name == chosen.name for name in body.free)
    return bool(counts or lengths or is_letter_taken)


def _is_count(node: Node) -> bool:
    return node.op == "var" and "integer" in node.variable.traits and not (node.random or is_index(node))


def _over(parser: Parser, op: str, token: Token, body: Node, chosen: Range) -> Node:
    limits = list(chosen.limits)
    variable = parser.located(token, functions.bound_variable, op, chosen.name, limits, None)
    return parser.located(token, functions.bind, op, body, variable, limits)
