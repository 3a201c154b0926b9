"""Sums and products, as calls and as signs: sum(x[i], i, 1, n), sum(x), Σ x_i and \\sum_{i=1}^n x_i."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import build, functions
from mlstats.symbolic.terms.nodes import ONE, Node, make

from .choices import Weight
from .cursor import BIG_SIGNS
from .misreadings import factors_of
from .ranges import Range, of_constant, over_index, remember
from .summands import summand
from .tokens import CLOSERS, Token
from .unindexed import entry_power, without_index

if TYPE_CHECKING:
    from .parser import Parser


def read_sum(parser: Parser) -> Node:
    op, token = parser.built_in(), parser.take()
    if not op and parser.token.kind == "end":  # a matrix that is called Sigma
        raise parser.unknown(token)
    if op and parser.token.kind == "(" and _ends_at_its_bracket(parser):
        return _bracketed(parser, op, token)
    start, node = parser.at, _after_sign(parser, op or BIG_SIGNS[token.text], token)
    parser.summed.add(node.index.variable.name)
    if node.op == "prod" and any(part.op in ("prod", "sum") for part in _idle_factors(node.body, node.index)):
        raise Unreadable("Put brackets round this product, to show where it ends.", token.position)
    quotient = node.body
    is_ratio = node.op == "sum" and quotient.op == "div" and quotient.denominator.op == "sum"
    is_ratio = is_ratio and not any(each.text.endswith("frac") for each in parser.tokens[start : parser.at])
    if is_ratio and node.index.variable not in quotient.denominator.free:  # Σ x_i y_i / Σ x_i^2, as it was written
        return build.divide(make("sum", quotient.numerator, node.index, *node.limits), quotient.denominator)
    return node


def _bracketed(parser: Parser, op: str, token: Token) -> Node:
    """With subscripts and no limits, the word may be meant as a Σ, which does not end at a bracket."""
    start, is_spaced = parser.at, not parser.token.touches
    has_limits = any(each.kind == "," for each in parser.outermost(start))
    node = read_call(parser, op, token)
    if not has_limits and any(each.kind in ("_", "[") for each in parser.tokens[start : parser.at]):
        parser.loose_sums.add(node)
        parser.summed |= {node.index.variable.name} if is_spaced else set()
    return node


def _ends_at_its_bracket(parser: Parser) -> bool:
    """sum(x_i - m)^2 may be the square of a sum, or may be written as Σ(x_i - m)^2 is."""
    inside, after = parser.outermost(parser.at), parser.tokens[parser.closing(parser.at) + 1]
    kinds = {token.kind for token in inside}
    if "," in kinds:
        return True
    if not after.touches or after.kind not in ("^", "("):  # sum (x_i - m) y_i has no meaning if it ends there
        return parser.token.touches or not parser.second_reading("open sum", Weight.FALLBACK)
    if after.kind == "(" or not parser.token.touches:
        return parser.second_reading("sum", Weight.USUAL if kinds & {"+", "-"} else Weight.FALLBACK)
    return not (kinds & {"+", "-"} and parser.second_reading("sum", Weight.EVEN))


def binding(parser: Parser, op: str, name: Token, limits: list[Node], read_body: Callable[[], Node]) -> Node:
    declared = parser.scope.names.get(name.text)
    variable = parser.located(name, functions.bound_variable, op, name.text, limits, declared)
    if not limits:
        parser.unlimited.add(name.text)
    parser.bound.append(name.text)
    with parser.scope.hiding(name.text, variable.node):
        body = read_body()
    parser.bound.pop()
    if op != "integral":
        remember(parser, Range(name.text, tuple(limits)))
    return parser.located(name, functions.bind, op, body, variable, limits)


def read_call(parser: Parser, op: str, token: Token) -> Node:
    """sum(body, i, 1, n), or SymPy's sum(body, (i, 1, n)). The index is read first, since the body uses it."""
    comma = next((each for each in parser.outermost(parser.at) if each.kind == ","), None)
    if comma is None:
        if op == "integral":
            raise Unreadable("Give the variable and its limits, as in integrate(f, x, 0, 1).", token.position)
        return without_index(
            parser, op, token, lambda: parser.inside(lambda: entry_power(parser) or parser.expression()), is_call=True
        )

    def contents() -> Node:
        start, parser.at = parser.at, parser.tokens.index(comma, parser.at) + 1
        name, limits = parser.inside(lambda: _range(parser)) if parser.token.kind == "(" else _range(parser)
        if len(limits) != 2 and (limits or op != "integral"):
            raise parser.expected("a lower and an upper limit, as in sum(x[i], i, 1, n)")
        remaining, parser.at = len(parser.tokens) - parser.at, start
        node = binding(parser, op, name, limits, parser.expression)
        if parser.token is not comma:
            raise parser.expected("','")
        parser.at = len(parser.tokens) - remaining
        return node

    return parser.inside(contents)


def _range(parser: Parser) -> tuple[Token, list[Node]]:
    name = parser.expect("name", "the name of the variable")
    return name, parser.listed() if parser.accept(",", "=") else []


def _after_sign(parser: Parser, op: str, token: Token) -> Node:
    """The sign takes in the product that follows it, so that in Σ(x_i - m)^2 each term is squared."""
    sign = parser.at - 1
    high = parser.nested(parser.primary) if parser.accept("^") else None  # LaTeX takes the limits in either order
    if high and parser.token.kind != "_":
        raise parser.expected("an index such as _{i=1}")
    if not parser.accept("_"):
        return without_index(parser, op, token, lambda: summand(parser, op, sign), is_call=False)
    has_start = parser.peek(2).kind == "="
    is_braced = parser.token.kind in CLOSERS
    name, low = parser.inside(lambda: _range(parser)) if is_braced else (parser.expect("name", "an index"), [])
    if len(low) > has_start:
        raise Unreadable("Give each index a sign of its own, with one lower limit.", name.position)
    if not high and (low or parser.token.kind == "^"):
        parser.expect("^", "an upper limit such as ^n")
        high = parser.nested(parser.primary)
    if high:
        return binding(parser, op, name, [*(low or [ONE]), high], lambda: summand(parser, op, sign, name.text))
    parser.bound.append(name.text)
    with parser.scope.hiding(name.text):
        body, index = summand(parser, op, sign, name.text), parser.scope.names.get(name.text)
    parser.bound.pop()
    return over_index(parser, op, token, body, index) if index else of_constant(parser, op, token, body, name.text)


def _idle_factors(body: Node, index: Node) -> list[Node]:
    _, *later = factors_of(body)
    return [part for part in later if index.variable not in part.free]
