"""Where a Σ or Π ends, if its last factors lack its index: Π x_i exp(-Σ x_i) and 1/Σ w_i * b."""

from __future__ import annotations

from itertools import dropwhile
from typing import TYPE_CHECKING

from mlstats.symbolic.terms.nodes import Node

from .choices import Weight
from .indices import is_index

if TYPE_CHECKING:
    from .parser import Parser

_SIGNS = ("sum", "prod")


def summand(parser: Parser, op: str, sign: int, index: str = "") -> Node:
    """What the sign at that token takes in. A plain sum has the same value wherever such factors stand."""
    start, body = parser.at, parser.operand_of_sign()
    is_divisor = _token_before(parser, sign) == "/"
    if body.op == "add" or not (op == "prod" or is_divisor or _is_bare_argument(parser, sign)):
        return body
    factors = parser.last_factors
    own = {index} if index else next(filter(None, (_indices(factor) for _, factor in factors)), set())
    varying = [at for at, (_, factor) in enumerate(factors) if any(name.name in own for name in factor.free)]
    if varying:
        idle = factors[varying[-1] + 1 :]
    else:  # a product of constants, as in Π θ exp(-θ Σ x_i)
        idle = list(dropwhile(lambda placed: not _reuses_index(placed[1], own), factors[1:]))
    if not idle:
        return body
    stop = idle[0][0]
    ends_early = is_divisor and parser.tokens[stop].kind in ("*", "/")
    ends_early |= any(_reuses_index(factor, own) for _, factor in idle)
    if ends_early == parser.second_reading("sign", Weight.USUAL, parser.tokens[sign]):
        return body
    parser.at = start
    return parser.term(stop)


def _token_before(parser: Parser, sign: int) -> str:
    return parser.tokens[sign - 1].kind if sign else ""


def _is_bare_argument(parser: Parser, sign: int) -> bool:
    return _token_before(parser, sign) == "name" and bool(parser.built_in(sign - 1 - parser.at))


def _indices(node: Node) -> set[str]:
    return {name.name for name in node.free if is_index(name.node)}


def _reuses_index(factor: Node, own: set[str]) -> bool:
    """Nobody sums over i inside a product over i. A factor that is itself a sum may be either, as in Π p_i / Σ p_i."""
    if factor.op in (*_SIGNS, "ref", "shown"):  # what a name stands for was not typed here
        return False
    return any(
        (not own or part.index.variable.name in own) if part.op in _SIGNS else _reuses_index(part, own)
        for part in factor.args
    )
