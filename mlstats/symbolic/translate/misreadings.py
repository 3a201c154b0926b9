"""Text whose plain reading is not what its writer means, and whose other reading the notation cannot express."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Invalid, Unchecked, Unreadable
from mlstats.symbolic.terms import build
from mlstats.symbolic.terms.nodes import ONE, Node, is_shown, walk
from mlstats.symbolic.typeset.text import as_text

from .spelling import FUNCTION_NAMES
from .tokens import Token

if TYPE_CHECKING:
    from .parser import Parser

_ONES = "This 1 is a number. For the vector of ones, write ones(n) or 1_n."
_EULER = "Unknown name e. Declare it, or write exp(1) for Euler's number."


def refuse_prime(node: Node, token: Token) -> None:
    """The only number that anyone transposes is a product such as u'v. On others a prime is a derivative."""
    if build.literal(node) in (1, 11):
        raise Unreadable(_ONES, token.position)
    is_function = node.op == "ref" and node.operands
    if node.is_scalar and (is_function or node.op == "entry" or all(part.is_scalar for part in walk(node))):
        raise Unreadable("A prime transposes, and this is a number. For its derivative, write diff.", token.position)


def is_euler(node: Node) -> bool:
    return node.op == "shown" and node.name == "e"


def refuse_number_for_vector(left: Node, right: Node, after: Token) -> None:
    """Read with the number 1, or Euler's e, the assumptions X'1 = 0 and X'e = 0 would say that X is zero."""
    if left.cols is not ONE and after.kind != "/" and (right is ONE or is_euler(right)):
        raise Unreadable(_ONES if right is ONE else _EULER, after.position)


def refuse_euler(parts: list[Node], token: Token) -> None:
    """Inside a moment, or added to something random, e is an error term that was not declared."""
    if any(map(is_euler, parts)):
        raise Unreadable(_EULER, token.position)


def refuse_entrywise_product(left: Node, sign: Token, right: Node) -> None:
    is_matrix_product = left.cols is right.rows is not ONE
    if sign.text == "*" and (is_matrix_product or (is_shown(left, "row") and not right.is_scalar)):
        raise Unreadable("Use one sign for every matrix product. There is no entrywise product.", sign.position)


def refuse_product_of_columns(left: Node, sign: Token, right: Node) -> None:
    if (
        sign.text == "*"
        and left.op == right.op == "var"
        and left.rows is right.rows is not ONE is left.cols is right.cols
    ):
        x, y = as_text(left), as_text(right)
        advice = f"Write {x}'{y} for the sum of the products, or diag({x}) {y} for the vector of them."
        raise Invalid(f"The shapes do not match, and there is no entrywise product. {advice}", sign.position)


def refuse_matrix_power(parser: Parser, caret: Token, exponent: Node, is_delimited: bool) -> None:
    if parser.habits.is_code and parser.text.startswith("**" if "%*%" not in parser.text else "^", caret.position):
        reason = "In NumPy and R this power acts entry by entry. Write A @ A, inv(A) or matrix_power(A, k)."
        raise Unreadable(reason, caret.position)
    is_halved = parser.token.kind == "/" and parser.token.touches and parser.peek().text == "2"
    if is_halved and not is_delimited and build.literal(exponent) in (1, -1):
        reason = "This could not be checked: a matrix has no square root here. To halve it, put spaces round the /."
        raise Unchecked(reason, caret.position)


def refuse_index_outside_sum(term: Node, summed: set[str], sign: Token) -> None:
    """In Σ x_i + y_i the sign ends at the +, though its index goes on."""
    for name in summed.intersection(variable.name for variable in term.free) if summed else ():
        raise Unreadable(f"Put brackets round all that is summed over {name}, or give it another index.", sign.position)


def refuse_index_after_sum(factors: list[Node], sums: set[Node], token: Token) -> None:
    """In sum(x_i - m) y_i the sum ends at its bracket, though its index goes on."""
    if sums:
        *earlier, last = [part for factor in factors for part in factors_of(factor)]
        ended = sums.intersection(part.base if part.op == "pow" else part for part in earlier)
        refuse_index_outside_sum(last, {each.index.variable.name for each in ended}, token)


def refuse_member_of_family(parser: Parser, token: Token) -> None:
    """Under a sum over i, a name such as x_i or yi is meant to vary. Declared by itself, it would be held fixed."""
    is_constant = token.text == "pi" and "pi" not in parser.scope.names and parser.scope.names.get("p", ONE).is_scalar
    is_spelled_out = token.subscript or parser.text.startswith(token.text, token.position)  # unlike ξ
    if not parser.bound or is_constant or not is_spelled_out:
        return
    member = re.fullmatch(r"(.+?)([ijkt]{1,2})" if token.subscript else r"([A-Za-z])([ijk]{1,2})", token.text)
    if member and not set(member[2]).isdisjoint(parser.bound):
        advice = f"For a family, declare “{member[1]}: n x 1”, and write {member[1]}_{member[2][-1]}."
        if member[1] in parser.scope.names:
            advice = f"{member[1]} is taken, so give the family another letter."
        raise Unreadable(f"{token.text} is one name, which the sum cannot vary. {advice}", token.position)


def refuse_whole_family(token: Token, parameters: tuple[Node, ...]) -> None:
    """After y_i := ..., a bare y is meant as the vector, but would be read as y_i."""
    if parameters and all("integer" in each.variable.traits and each.variable.high for each in parameters):
        member = f"{token.text}_{''.join(each.variable.name for each in parameters)}"
        advice = f"Write {member}, with Σ to add over it, or define {token.text} as a whole."
        raise Unreadable(f"{token.text} was defined one entry at a time. {advice}", token.position)


def refuse_hidden_tie(parser: Parser, token: Token) -> None:
    """Beside a vector x, xbar is meant as its mean, and beside sigma, sigma2 as its square."""
    name, names = token.text, parser.scope.names
    if name not in parser.habits.unsure:
        return
    is_mean = name.endswith("bar") and names[name].is_scalar and not names.get(name[:-3], ONE).is_scalar
    is_square = name in ("sigma2", "tau2") and name[:-1] in parser.habits.unsure and name[:-1] + "1" not in names
    if is_mean or is_square:
        stem, meaning = (name[:-3], f"mean({name[:-3]})") if is_mean else (name[:-1], f"{name[:-1]}^2")
        advice = f"Define it as “{name} := {meaning}”, or declare it “constant” if it is unrelated."
        raise Unreadable(f"Nothing ties {name} to {stem}. {advice}", token.position)


def refuse_unsure_constant(parser: Parser, operands: list[Node], token: Token) -> None:
    """Whoever takes the variance of Y, or of a vector y alone, believes that it is random."""
    is_data = all(each.op == "var" and not (each.is_scalar or each.random) for each in operands)
    if is_data and token.text in ("var", "cov"):  # as in R
        raise Unreadable("Write a sample variance as a sum, or declare the vector random.", token.position)
    for operand in operands:
        is_constant = not any("random" in name.traits for name in operand.free)
        for name in sorted(operand.free, key=lambda name: name.name):
            is_capital = name.name in "XYZ" and name.node.is_scalar
            if name.name in parser.habits.unsure and (is_capital or (is_constant and name.name in "xyz")):
                advice = "Add “random” to its declaration, or “constant” if it is one."
                raise Unreadable(f"{name.name} is inside E, Var or Cov, but is not random. {advice}", token.position)


def refuse_unsure_function(parser: Parser, body: Node, variable: Node, token: Token) -> None:
    """In dy/dx the y is meant as a function of x."""
    is_bare = body.op == "var" and (token.text in ("d", "partial", "frac") or variable.op == "entry")
    moving = variable.matrix if variable.op == "entry" else variable
    for name in () if moving.free & body.free else sorted(name.name for name in body.free):
        if name in parser.habits.unsure and (is_bare or name == "y" or name in FUNCTION_NAMES):
            advice = f"Define it with “{name} := ...”, or declare it “constant”."
            raise Unreadable(f"Nothing says that {name} depends on {as_text(variable)}. {advice}", token.position)


def factors_of(node: Node) -> list[Node]:
    return [each for arg in node.args for each in factors_of(arg)] if node.op in ("mul", "div") else [node]
