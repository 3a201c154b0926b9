"""Differentiation, on the tree and so before any hypothesis can simplify what is being differentiated."""

from fractions import Fraction

from mlstats.symbolic.limits import Invalid, Unchecked, check_exponent

from . import build
from .nodes import INFINITY, ONE, SUGAR, ZERO, Node, Variable, make, number, substitute, walk, with_args


def differentiate(body: Node, var: Node) -> Node:
    if var.op == "entry":
        return _by_entry(body, var)
    name = build.variable_of(var, build.sized(body))
    body = build.following(body, name)
    if "integer" in name.traits:
        raise Invalid(f"{name.name} is a whole number, so there is no derivative with respect to it.")
    if var.is_scalar:
        meaning = slope(body, name)
    elif body.is_scalar or (body.cols is ONE and var.cols is ONE):
        meaning = _gradient(body, var)
    else:
        raise Invalid(f"The derivative of {build.shape_text(body)} by {build.shape_text(var)} is not a matrix.")
    shadow = name.shadows.setdefault(body.binders, name.copy()).node
    return make("diff", meaning, substitute(body, {name: shadow}), shadow, var)


def _by_entry(body: Node, entry: Node) -> Node:
    """An entry of the gradient, or a column of the Jacobian."""
    whole = differentiate(body, entry.matrix)
    if "symmetric" in entry.matrix.variable.traits:
        raise Invalid("An entry of a symmetric matrix cannot move by itself. Differentiate by the whole matrix.")
    meaning = build.entry(whole, *entry.indices) if body.is_scalar else build.line(whole, None, *entry.indices)
    return make("shown", meaning, whole, build.entry(whole.index, *entry.indices), data="partial")


def body_at(derivative: Node, point: Node) -> Node:
    """The function that is differentiated, at a point."""
    return substitute(derivative.body, {derivative.index.variable: point})


def slope(node: Node, name: Variable) -> Node:
    """The derivative by a number, as a plain expression."""
    return _Derivative(name, ONE).of(node) or zero_like(node)


def passes_under(moment: Node, name: Variable) -> bool:
    """A derivative may pass under a mean if the name meets random ones only in polynomials and in exp(t x)."""

    def is_mixed(node: Node) -> bool:
        return name in node.free and bool(node.random)

    def is_safe(node: Node) -> bool:
        if node.op == "exp":
            return all(_is_linear(part, name) for part in walk(node.operand))
        if node.op == "div":
            return not is_mixed(node.denominator)
        if node.op == "pow":
            return node.exponent.op == "num" and node.exponent.value.denominator == 1 and node.exponent.value >= 0
        if node.op == "mpow":
            return node.order >= 0
        return node.op not in ("log", "abs", "gamma", "polygamma", "integral")

    return all(is_safe(part) for part in walk(moment) if is_mixed(part))


def _is_linear(node: Node, name: Variable) -> bool:
    """Whether this one operation is linear in the name."""
    if node.op == "mul":
        return sum(name in factor.free for factor in node.factors) <= 1
    if node.op == "div":
        return name not in node.denominator.free
    return node.op in ("add", "neg", "T", "sum", *SUGAR) or not any(name in arg.free for arg in node.args)


def zero_like(node: Node) -> Node:
    return ZERO if node.is_scalar else make("zero", node.rows, node.cols)


def _gradient(body: Node, var: Node) -> Node:
    """The matrix G for which l'G r is the derivative in a direction made of two arbitrary vectors l and r."""
    sides = (var.rows, var.cols) if body.is_scalar else (body.rows, var.rows)
    left, right = (ONE if side is ONE else Variable("d", side).node for side in sides)
    if body.is_scalar:
        direction = build.multiply(left, build.transpose(right))
        if "symmetric" in var.variable.traits:  # a symmetric matrix can only move in symmetric directions
            direction = make("mul", number(Fraction(1, 2)), build.add(direction, build.transpose(direction)))
    else:
        direction, body = right, _along(left, body)
    return make("gradient", _Derivative(var.variable, direction).of(body) or ZERO, left, right)


def _along(left: Node, vector: Node) -> Node:
    """left' vector, taken inside a sum, where it can be cut off again without writing the sum as a product."""
    core = vector.core
    if core.op == "neg":
        return make("neg", _along(left, core.operand))
    if core.op == "sum":
        return make("sum", _along(left, core.body), core.index, *core.limits)
    return build.multiply(build.transpose(left), vector)


def _total(*terms: Node | None) -> Node | None:
    present = [term for term in terms if term]
    return build.add(*present) if present else None


def _square_of(node: Node) -> Node | None:
    """Of a length, a square root or an absolute value."""
    if node.op == "abs":
        return make("mul", node.operand, node.operand)
    return node.base if node.op == "pow" and node.exponent is number(Fraction(1, 2)) else None


def _picked_out(entry: Node) -> Node | None:
    """Entry k of the sum of f(i) e_i is f(k). That is how exp(x) and the like are held."""
    vector = entry.matrix.core
    if vector.op != "sum" or vector.limits != (ONE, vector.rows) or vector.body.op != "mul":
        return None
    f, *rest = vector.body.factors
    if not f.is_scalar or rest != [make("unit", vector.index, vector.rows)]:
        return None
    return substitute(f, {vector.index.variable: entry.indices[0]})


class _Derivative:
    """The derivative as one name moves in a direction. None stands for zero."""

    def __init__(self, name: Variable, direction: Node) -> None:
        self.name = name
        self.done: dict[Node, Node | None] = {name.node: direction}

    def of(self, node: Node) -> Node | None:
        if self.name not in node.free:
            return None
        if node not in self.done:
            self.done[node] = self._by_rule(node)
        return self.done[node]

    def _in_place(self, node: Node, at: int) -> Node | None:
        """For an operation that is linear in argument `at`."""
        args = list(node.args)
        change = self.of(args[at])
        return change and with_args(node, [*args[:at], change, *args[at + 1 :]])

    def _by_rule(self, node: Node) -> Node | None:
        op = node.op
        if op == "entry" and (picked := _picked_out(node)):
            return self.of(picked)
        if op in SUGAR:
            return self.of(node.meaning)
        if op == "add":
            return _total(*map(self.of, node.terms))
        if op in ("mul", "Cov"):
            return _total(*(self._in_place(node, at) for at in range(len(node.factors) if op == "mul" else 2)))
        if op in ("neg", "T", "tr", "diag", "sum", "series", "E", "gradient"):
            return self._in_place(node, 0)
        if op == "div":
            change = self.of(node.denominator)
            return _total(
                self._in_place(node, 0),
                change and make("neg", make("div", make("mul", node, change), node.denominator)),
            )
        if op == "integral":
            return _total(self._in_place(node, 0), *self._moving_limits(node))
        return {"pow": self._power, "mpow": self._matrix_power}.get(op, self._chain)(node)

    def _moving_limits(self, node: Node) -> list[Node | None]:
        body, var, limits = node.body, node.index, node.limits
        terms: list[Node | None] = []
        for limit, sign in zip(limits, (-1, 1), strict=False):
            change = None if limit.core is INFINITY else self.of(limit)
            terms.append(change and make("mul", number(sign), substitute(body, {var.variable: limit}), change))
        return terms

    def _power(self, node: Node) -> Node | None:
        base, exponent = node.base, node.exponent
        times = build.literal(exponent)
        if times and times % 2 == 0 and (square := _square_of(base.core)):  # smooth, though the root is not
            return self.of(square if times == 2 else make("pow", square, number(times // 2)))
        lowered = build.subtract(exponent, ONE) if times is None else number(times - 1)
        by_base, by_exponent = None if times == 0 else self.of(base), self.of(exponent)
        return _total(
            by_base and make("mul", exponent, make("pow", base, lowered), by_base),
            by_exponent and make("mul", node, make("log", base), by_exponent),
        )

    def _matrix_power(self, node: Node) -> Node | None:
        base, times = node.base, node.order
        check_exponent(times)
        if times == -1:
            change = self.of(base)
            return change and make("neg", make("mul", node, change, node))
        return self.of(make("mul", *[base if times > 0 else make("mpow", base, data=-1)] * abs(times)))

    def _chain(self, node: Node) -> Node | None:
        op = node.op
        if op in ("eye", "ones", "zero"):
            raise Invalid(f"A size cannot depend on {self.name.name}, the variable of a derivative.")
        if op == "holds":
            raise Unchecked("This could not be checked: work the probability out before you differentiate it.")
        inner = node.body if op in ("prod", "diagonal") else node.index if op == "unit" else node.operand
        change = self.of(inner)
        if change is None:
            return None
        if op == "det":
            return make("mul", node, make("tr", make("mul", make("mpow", inner, data=-1), change)))
        if op == "prod":  # it needs nonzero factors
            return make("mul", node, make("sum", make("div", change, inner), node.index, *node.limits))
        if op == "log":
            return make("div", change, inner)
        if op == "exp":
            return make("mul", node, change)
        if op == "abs":
            return make("div", make("mul", inner, change), node)
        if op == "gamma":
            return make("mul", node, make("polygamma", inner, data=0), change)
        if op == "polygamma":
            return make("mul", make(op, inner, data=node.order + 1), change)
        raise Invalid(f"An index cannot depend on {self.name.name}, the variable of a derivative.")
