"""Entries: x[i], x_i, A_ij and A_{i,j}. An index that was not declared stands for any entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import build
from mlstats.symbolic.terms.nodes import ONE, Node, number

from . import rows
from .names import pieces
from .tokens import CLOSERS, Token

if TYPE_CHECKING:
    from .parser import Parser


def at_index(parser: Parser, node: Node) -> bool:
    """Square brackets may also group, as in X[X'X]^-1 or n[a + b]."""
    if parser.token.kind != "[":
        return parser.token.kind == "_"
    inside = parser.tokens[parser.at + 1 : parser.closing(parser.at)]
    if len(inside) == 1 and (inside[0].text.isdecimal() or parser.is_whole_name(inside[0])):
        return True  # on a number, x[i] is a slip and not a product
    names = [parser.scope.names[token.text] for token in inside if token.text in parser.scope.names]
    has_matrix = not all(name.is_scalar for name in names) or any(token.text == "I" for token in inside)
    return parser.token.touches and not node.is_scalar and not has_matrix


def read_entry(parser: Parser, node: Node) -> Node:
    token = parser.token
    if token.kind == "_" and node.op == "mpow" and node.order > 1:
        reason = "Write (A^2)_ij for an entry of the power, or A_ij^2 for a power of the entry."
        raise Unreadable(reason, token.position)
    if line := rows.read_line(parser, node):
        return line
    sides = [side for side in (node.rows, node.cols) if side is not ONE] or [ONE]
    return parser.located(token, build.entry, node, *read_indices(parser, sides))


def read_indices(parser: Parser, sides: list[Node]) -> list[Node]:
    parser.accept("_")
    if parser.token.kind not in CLOSERS:
        return _each(parser, _letters(parser, len(sides)), sides)
    end = parser.closing(parser.at)
    inside = parser.tokens[parser.at + 1 : end]
    if len(sides) == 2 and len(inside) == 1 and len(inside[0].text) == 2:
        return _each(parser, parser.inside(lambda: _letters(parser, 2)), sides)
    if len(inside) == len(sides) == 2 and all(token.kind in ("name", "number") for token in inside):
        parser.at = end + 1
        return _each(parser, inside, sides)
    for at, token in enumerate(inside):
        if token.kind == "name" and len(token.text) == 1:
            index_named(parser, token, sides[-1] if any(each.kind == "," for each in inside[:at]) else sides[0])
    return parser.arguments()


def _letters(parser: Parser, count: int) -> list[Token]:
    """As in LaTeX, a bare subscript is short: what follows the i of x_iy_i is the next factor."""
    token = parser.take()
    if (count == 1 and (token.text in parser.scope.names or token.kind == "number")) or len(token.text) < count:
        return [token]
    letters, rest = token.text[:count], token.text[count:]
    if rest:
        following = pieces(Token("name", rest, token.position + count, touches=True), parser.scope.names)
        if token.kind != "name" or following[0].text not in parser.scope.names:
            raise parser.unknown(token)
        parser.tokens[parser.at : parser.at] = following
    return [token._replace(text=letter) for letter in letters]


def _each(parser: Parser, tokens: list[Token], sides: list[Node]) -> list[Node]:
    return [index_named(parser, token, side) for token, side in zip(tokens, sides, strict=False)]


def index_named(parser: Parser, token: Token, side: Node) -> Node:
    if token.text.isdecimal():
        return number(int(token.text))
    if token.text not in parser.bound:
        parser.free_indices.setdefault(token.text, token.position)
    if token.text in parser.scope.names:
        return parser.scope.names[token.text]
    if token.kind != "name" or len(token.text) > 1:
        raise Unreadable("Expected an index: one letter, a number or a declared name.", token.position)
    return parser.scope.add_index(token.text, parser.located(token, build.sized, side))


def is_index(node: Node) -> bool:
    return (
        node.op == "var"
        and node.variable.traits == {"integer"}
        and node.variable.low is ONE
        and bool(node.variable.high)
    )
