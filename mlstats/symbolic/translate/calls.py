"""A name as it is used: by itself, with arguments, or with primes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unchecked, Unreadable
from mlstats.symbolic.terms import build, functions
from mlstats.symbolic.terms.events import is_named_event
from mlstats.symbolic.terms.nodes import ANY_SIZE, INFINITY, ONE, Node, make, number
from mlstats.symbolic.terms.statements import COMPARISONS
from mlstats.symbolic.typeset.lettering import GREEK
from mlstats.symbolic.typeset.text import as_text

from . import calculus, events, indices, misreadings, rows, sums
from .choices import Weight, two_readings
from .cursor import BIG_SIGNS
from .names import BUILT_IN
from .spelling import FUNCTION_NAMES
from .tokens import BARS, CLOSERS, Token
from .unindexed import refuse_mean_over_index

if TYPE_CHECKING:
    from .parser import Parser


def read_name(parser: Parser) -> Node:
    token = parser.token
    if token.text == "bolde" or (token.text == "e" and parser.peek().kind == "_"):
        is_unit = token.text == "bolde" or "e" not in parser.scope.names
        if "e" in parser.scope.names and parser.second_reading("unit vector", Weight.FALLBACK):
            is_unit = not is_unit
        if is_unit:
            return _unit_vector(parser, parser.take())
        token = parser.tokens[parser.at] = token._replace(text="e")
    if events.at_probability(parser):
        return events.read_probability(parser)
    if token.text in parser.scope.names:
        return _declared(parser, parser.take())
    if token.text in BIG_SIGNS or parser.built_in() in ("sum", "prod"):
        return sums.read_sum(parser)
    if parser.built_in() == "integral":
        return calculus.read_integral(parser)
    return _undeclared(parser, parser.built_in(), parser.take())


def _unit_vector(parser: Parser, token: Token) -> Node:
    """Column i of the identity. Its length is the range of i, or else is left to its neighbours."""
    index = _declared_subscript(parser)
    is_whole = index.op == "num" or (index.op == "var" and "integer" in index.variable.traits)
    if not is_whole or (parser.has_moment and "e" not in parser.scope.names and token.text == "e"):
        raise parser.unknown(token._replace(text="e"))  # beside a moment it is an error term that was not declared
    last = index.variable.high if index.op == "var" else None
    return parser.located(token, functions.call, "unit", [index, last]) if last else make("unit", index, ANY_SIZE)


def _declared(parser: Parser, token: Token) -> Node:
    node, parameters = parser.scope.names[token.text], parser.scope.parameters.get(token.text)
    misreadings.refuse_member_of_family(parser, token)
    misreadings.refuse_hidden_tie(parser, token)
    primes = 0
    while parser.peek(primes).kind == "'":
        primes += 1
    opener = parser.peek(primes)
    if primes and node.op == "ref" and node.is_scalar and opener.kind == "(" and (parameters or opener.touches):
        return _primed(parser, token, primes)
    variable = parser.habits.arguments.get(token.text) or (parser.habits.by if node.op == "ref" else None)
    if primes and parser.habits.has_goal and variable and node.is_scalar and variable.is_scalar:
        parser.at += primes
        return parser.located(token, functions.call, "diff", [node, variable, number(primes)])
    if parameters and parser.token.kind == "^" and parser.tokens[_after_exponent(parser)].kind == "(":
        advice = f"Write {token.text}(x)^2 for a power, or diff for a derivative."
        raise Unreadable(f"A power before a function's bracket has several meanings. {advice}", token.position)
    is_called = parser.token.kind == "(" or (parser.token.kind == "[" and parser.token.touches)
    if parameters and (is_called or _is_family(parser, parameters)):
        sides = [parameter.variable.high or ONE for parameter in parameters]
        takes_indices = _is_family(parser, parameters) or all(map(indices.is_index, parameters))  # a card shows r(i, j)
        args = indices.read_indices(parser, sides) if takes_indices else parser.arguments()
        return parser.located(token, parser.scope.applied, token.text, args)
    misreadings.refuse_whole_family(token, parameters or ())
    if parser.token.kind in ("(", "[") and parser.token.touches and token.text in BUILT_IN - {"I", "pi"}:
        raise Unreadable(f"{token.text} is both a name and a function. Write * to multiply by it.", token.position)
    return _maybe_applied(parser, token, node) if parser.token.kind == "(" and parser.token.touches else node


def _after_exponent(parser: Parser) -> int:
    start = parser.at + 1 + (parser.peek().kind == "-")
    return min(parser.closing(min(start, len(parser.tokens) - 1)) + 1, len(parser.tokens) - 1)


def _is_family(parser: Parser, parameters: tuple[Node, ...]) -> bool:
    return parser.token.kind in ("_", "[") and all("integer" in each.variable.traits for each in parameters)


def _primed(parser: Parser, token: Token, order: int) -> Node:
    """l'(a) and l''(a). The transpose of a number would be no use to anyone."""
    parser.at += order
    function, args = parser.scope.names[token.text], parser.arguments()
    variables = function.operands or _arguments_of(parser, function, args)
    if len(variables) != 1 or len(args) != 1 or (order > 1 and not args[0].is_scalar):
        raise Unreadable("A prime gives the derivative of a function of one name. Write diff here.", token.position)
    node = parser.located(token, functions.call, "diff", [function, *variables, number(order)])
    return node if args == list(variables) else parser.located(token, functions.call, "subs", [node, *variables, *args])


def _arguments_of(parser: Parser, function: Node, args: list[Node]) -> tuple[Node, ...]:
    """Of a definition that names none: the names in its brackets if it holds them all, or what it was last given."""
    if all(arg.op == "var" and any(arg.variable.name == held.name for held in function.free) for arg in args):
        if len(args) == 1:
            parser.habits.arguments[function.name] = args[0]
        return tuple(args)
    known = parser.habits.arguments.get(function.name)
    return (known,) if known and len(args) == 1 else ()


def _maybe_applied(parser: Parser, token: Token, node: Node) -> Node:
    """A bracket that touches a name with no arguments: a product, unless it may be meant as a function's value."""
    start, spans, args = parser.at, len(parser.spans), parser.arguments()
    end, parser.at = parser.at, start
    if not (node.is_scalar or all(arg.is_scalar for arg in args)) or token.text.upper() in ("LHS", "RHS"):
        return node
    is_within = any(each.text == token.text for each in parser.tokens[start:end])  # as in p(1 - p)
    variables = _arguments_of(parser, node, args) if node.op == "ref" and not is_within else ()
    if variables and "size" not in variables[0].variable.traits:
        if parser.second_reading("call", Weight.USUAL):
            return node
        parser.at = end
        return (
            node
            if args == list(variables)
            else parser.located(token, functions.call, "subs", [node, *variables, *args])
        )
    del parser.spans[spans:]
    is_quantity = parser.habits.has_goal and token.text not in FUNCTION_NAMES and [arg.op for arg in args] == ["add"]
    if not (is_within or is_quantity) and _looks_like_a_function(node, *args):
        raise _function_or_product(token, node, args)
    return node


def _looks_like_a_function(node: Node, arg: Node, *more: Node) -> bool:
    if node.op == "ref":
        return bool(more or _could_vary(node, arg))
    if node.op != "var" or "integer" in node.variable.traits:
        return False
    return bool(more) or node.variable.name == "f" or (arg.operand if arg.op == "neg" else arg).op in ("var", "num")


def _could_vary(function: Node, arg: Node) -> list[Node]:
    names = sorted(function.free, key=lambda name: (name not in arg.free, name.name))
    return [name.node for name in names if name.node.is_scalar and arg.is_scalar and "integer" not in name.traits]


def _function_or_product(token: Token, node: Node, args: list[Node]) -> Unreadable:
    name, inside = token.text, ", ".join(map(as_text, args))
    if node.op == "ref" and len(args) == 1:
        variable, *_ = _could_vary(node, *args)
        return two_readings(f"subs({name}, {as_text(variable)}, {inside})", f"{name} * ({inside})", token.position)
    advice = f"For a function, define “{name}(x) := ...”. For a product, write “{name} * ({inside})”."
    return Unreadable(f"{name} was declared with no arguments. {advice}", token.position)


def of_size(parser: Parser, token: Token, function: str) -> Node:
    """I, I_n, I(n), ones, 1_n or ones(n). Of an event, 1_A and I(A) are its indicator."""
    if parser.token.kind == "_":
        size = _declared_subscript(parser)
    elif parser.token.kind == "(" and _holds_size(parser):
        size = parser.nested(parser.primary)
    else:
        return make(function, ANY_SIZE)
    is_indicator = token.text in ("1", "I") and is_named_event(size.meaning if size.op == "paren" else size)
    return size if is_indicator else parser.located(token, functions.call, function, [size])


def _declared_subscript(parser: Parser) -> Node:
    """One that brings in no new index."""
    token, before = parser.peek(), set(parser.scope.names)
    subscript, *more = indices.read_indices(parser, [ONE])
    for name in set(parser.scope.names) - before:
        del parser.scope.names[name]
        raise parser.unknown(token._replace(text=name))
    if more:
        raise Unreadable("Expected one subscript.", token.position)
    return subscript


def _holds_size(parser: Parser) -> bool:
    inside = parser.tokens[parser.at + 1 : parser.closing(parser.at)]
    return parser.token.touches and all(parser.is_whole_name(token) for token in inside if token.kind == "name")


def _is_information(parser: Parser) -> bool:
    """As in I(θ), which nobody writes for θ times the identity."""
    name = parser.scope.names.get(parser.peek().text)
    return (
        parser.token.touches
        and parser.peek(2).kind == ")"
        and bool(name and name.is_scalar and not _holds_size(parser))
    )


def _undeclared(parser: Parser, name: str, token: Token) -> Node:
    """A constant or a function."""
    if token.text == "I" and parser.token.kind == "(" and _is_information(parser):
        raise Unreadable("I is the identity matrix. Give the information another name, such as J.", token.position)
    if token.text == "I" or name == "ones":
        return of_size(parser, token, name or "eye")
    if token.text == "pi" or name == "oo":
        misreadings.refuse_member_of_family(parser, token)
        return INFINITY if name else make("pi")
    if token.text == "e":
        return make("shown", make("exp", ONE), data="e")
    if name == "frac":
        return parser.located(token, build.divide, parser.nested(parser.primary), parser.nested(parser.primary))
    matrix = parser.scope.names.get(token.text.upper())
    if matrix and not matrix.is_scalar and parser.token.kind == "_":  # h_ii, for an entry of H
        return rows.read_observation(parser, matrix) or matrix
    if parser.habits.is_solving and token.text.removesuffix("hat") in parser.scope.names:
        return parser.scope.names[token.text.removesuffix("hat")]
    if parser.habits.has_goal and (derived := _derived(parser, token)):
        return derived
    argument = parser.scope.names.get(parser.peek(parser.token.kind in CLOSERS).text)
    if token.text in ("D", "V") and parser.token.touches and argument and argument.random:  # as in other textbooks
        name = "Var"
    if token.text in ("sd", "SD"):
        return parser.located(token, functions.call, "sqrt", [_moment(parser, "Var", token)])
    if name == "Pr":
        raise parser.expected("an event in brackets")
    if not name or name in parser.scope.parameters:
        raise parser.unknown(token)
    return _moment(parser, name, token) if name in ("E", "Var", "Cov") else _function(parser, name, token)


def _derived(parser: Parser, token: Token) -> Node | None:
    """Beside a card's vector x, xbar can only be its mean, and beside its sigma, sigma2 the square."""
    whole, root = (parser.scope.names.get(token.text.removesuffix(ending)) for ending in ("bar", "2"))
    if whole and whole.cols is ONE and not whole.is_scalar:
        return parser.located(token, functions.call, "mean", [whole])
    return build.power(root, number(2)) if root and root.is_scalar and token.text[:-1] in GREEK else None


def _moment(parser: Parser, name: str, token: Token) -> Node:
    parser.has_moment = True
    _refuse_early_power(parser, name)
    if parser.token.kind not in CLOSERS or _reaches_further(parser, name):
        args, known = [_bare_argument(parser, name)], list[Node]()
    else:
        args, known = parser.inside(lambda: (parser.listed(), _conditions(parser)), True)
    known = [each for each in known if each.random or not parser.habits.has_goal]  # given a fixed design, as ever
    misreadings.refuse_euler(args, token)
    misreadings.refuse_unsure_constant(parser, args, token)
    return parser.located(token, functions.moment, name, args, known)


def _conditions(parser: Parser) -> list[Node]:
    known = parser.listed() if parser.accept("|") else []
    if known and parser.token.kind in COMPARISONS:
        advice = "A moment can be conditional on a random name, as in E(Y | X), but not on a value or a range of it."
        raise Unchecked(f"This could not be checked. {advice}", parser.token.position)
    return known


def _refuse_early_power(parser: Parser, name: str) -> None:
    if parser.token.kind == "^":
        raise Unreadable(f"Write the power after the brackets, as in {name}(x)^2.", parser.token.position)


def _function(parser: Parser, name: str, token: Token) -> Node:
    _refuse_early_power(parser, name)
    base = parser.primary() if name == "log" and parser.accept("_") else None
    root = parser.inside(parser.expression) if name == "sqrt" and _has_root(parser) else None
    if parser.token.kind not in CLOSERS or _reaches_further(parser, name):
        args = [_bare_argument(parser, name)]
    else:
        args = parser.arguments()
        args += parser.arguments() if token.text.endswith("binom") and len(args) == 1 else []
    if name == "diff" and args[1:]:
        misreadings.refuse_unsure_function(parser, args[0], args[1], token)
    if name == "mean" and args:
        refuse_mean_over_index(args[0], token)
    if name == "log" and not base and len(args) == 2:
        base = args.pop()
    if name == "diag" and args[0].is_scalar:  # as in R
        name = "eye"
    node = parser.located(token, functions.call, name, args)
    if root:
        return parser.located(
            token, build.power, args[0], make("paren", parser.located(token, build.divide, ONE, root))
        )
    if base and not misreadings.is_euler(base):
        return make("paren", build.divide(node, parser.located(token, functions.log, base)))
    return node


def _has_root(parser: Parser) -> bool:
    """As in \\sqrt[3]{x}."""
    return parser.token.kind == "[" and parser.tokens[parser.closing(parser.at) + 1].kind in (
        "{",
        "(",
        "name",
        "number",
    )


def _reaches_further(parser: Parser, name: str) -> bool:
    """By convention tr(A B)^2 is the square of a trace. But on paper E(X - m)^2 is as often the mean of a square."""
    inside, after = parser.outermost(parser.at), parser.tokens[parser.closing(parser.at) + 1]
    is_compound = inside[1:] and not any(token.kind in (",", "|") for token in inside)
    is_log_of_power = name == "log" and after.kind == "^" and parser.tokens[parser.closing(parser.at) + 2].text != "2"
    is_product = name == "E" and (after.kind in ("'", "(") or after.text in parser.scope.names)  # E(x - m)' A (x - m)
    may_reach = parser.token.kind in "([" and (is_product or (after.touches and after.kind in ("^", "(")))
    is_deviation = name == "E" and after.kind == "^" and any(token.kind == "-" for token in inside[1:])
    weight = Weight.EVEN if is_deviation else Weight.USUAL
    return bool(may_reach and (is_compound or is_log_of_power)) and parser.second_reading("argument", weight)


def _bare_argument(parser: Parser, name: str) -> Node:
    """The argument in log x is one factor, though in log 2t and log x/y it may be meant to go on."""
    opener, node = parser.token, parser.factor()
    token = parser.token
    if opener.kind in "([":
        node = parser.run_from(node, only_touching=True).meaning
        while name == "E" and parser.starts_factor() and not parser.starts_function():
            node = parser.located(token, build.multiply, node, parser.factor())
        return node
    goes_on = (parser.starts_factor() and not parser.starts_function()) or (
        token.kind == "/" and not parser.at_differential(1) and name not in ("tr", "E")
    )
    if opener.kind in BARS or not goes_on:
        return parser.with_offset(node, parser.factor) if name == "sqrt" else node
    is_usual = (token.kind == "/" and not token.touches) or (
        name == "sqrt" and not (token.touches and node.op == "num")
    )
    if parser.second_reading("bare argument", Weight.USUAL if is_usual else Weight.EVEN):
        return parser.run_from(node, only_touching=token.touches, with_quotients=True).meaning
    return node
