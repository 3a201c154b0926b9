"""Constructors that check shapes, and settle the size of a bare I or 0 from its neighbours."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from mlstats.symbolic.limits import Invalid, Unchecked

from .nodes import ANY_SIZE, MOMENTS, ONE, ZERO, Node, Variable, make, number, substitute, walk


def size_text(size: Node) -> str:
    if size.op == "add":
        return "(" + " + ".join(map(size_text, size.terms)).replace("+ -", "- ") + ")"
    if size.op in ("neg", "mul"):
        return "-" * (size.op == "neg") + " ".join(map(size_text, size.args))
    return str(size.variable.name if size.op == "var" else size.value)


def shape_text(node: Node) -> str:
    if node.is_scalar:
        return "a number"
    return (
        "an identity matrix"
        if node.rows is node.cols is ANY_SIZE
        else f"{size_text(node.rows)} x {size_text(node.cols)}"
    )


def size(node: Node) -> Node:
    """A size in standard form, so that equal sizes are the same node."""
    counts: Counter[Node] = Counter()

    def gather(part: Node, times: int) -> None:
        part = part.core
        if part.op in ("add", "neg"):
            for arg in part.args:
                gather(arg, -times if part.op == "neg" else times)
        elif part.op == "mul" and len(part.factors) == 2 and (multiple := literal(part.factors[0])):
            gather(part.factors[1], times * multiple)
        elif (value := literal(part)) is not None:
            counts[ONE] += times * value
        elif part.op == "var" and part.is_scalar and "integer" in part.variable.traits and not part.random:
            counts[part] += times
        else:
            raise Invalid("A size must be a whole number, the name of one, or a sum of these.")

    gather(node, 1)
    terms = []
    for part in sorted(+counts | -counts, key=lambda part: (part is ONE, counts[part] < 0, size_text(part))):
        times = number(abs(counts[part]))
        term = part if times is ONE else times if part is ONE else make("mul", times, part)
        terms.append(term if counts[part] > 0 else make("neg", term))
    if not any(times > 0 for times in counts.values()):
        raise Invalid("A size must be at least 1.")
    return terms[0] if len(terms) == 1 else make("add", *terms)


def resized(node: Node, mine: Node, theirs: Node) -> Node:
    return substitute(node, {ANY_SIZE.variable: theirs}) if mine is ANY_SIZE else node


def sized(node: Node) -> Node:
    if ANY_SIZE.variable in node.free:
        raise Invalid("The size of I or ones cannot be worked out here. Give it as a subscript.")
    return node


def _is_zero(node: Node) -> bool:
    node = node.core
    return _is_zero(node.operand) if node.op == "neg" else node is ZERO


def alike(nodes: Sequence[Node], action: str) -> list[Node]:
    """The nodes, brought to one shape."""
    first = nodes[0]
    if all(node.rows is first.rows and node.cols is first.cols for node in nodes) and ANY_SIZE not in (
        first.rows,
        first.cols,
    ):
        return list(nodes)
    shaped = [node for node in nodes if not _is_zero(node)] or list(nodes)
    model = min(shaped, key=lambda node: ANY_SIZE.variable in node.free)
    result = []
    for node in nodes:
        if _is_zero(node) and not model.is_scalar:
            node = make("zero", model.rows, model.cols)
        if not model.is_scalar:
            node = resized(node, node.rows, model.rows)
            node = resized(node, node.cols, model.cols)
        if (node.rows, node.cols) != (model.rows, model.cols):
            reason = f"The shapes do not match: cannot {action} {shape_text(model)} and {shape_text(node)}."
            raise Invalid(reason + _ones_advice(model, node) * (action in ("add", "subtract")))
        result.append(node)
    return result


def _ones_advice(a: Node, b: Node) -> str:
    """For 1 - mu and x - mean(x), as they are written in NumPy and R."""
    number, vector = (a, b) if a.is_scalar else (b, a)
    is_broadcast = number.is_scalar and vector.cols is ONE
    return f" To use the number in each entry, multiply it by ones({size_text(vector.rows)})." if is_broadcast else ""


def add(*terms: Node) -> Node:
    return terms[0] if len(terms) == 1 else make("add", *alike(terms, "add"))


def subtract(a: Node, b: Node) -> Node:
    a, b = alike([a, b], "subtract")
    return make("add", a, make("neg", b))


@lru_cache(maxsize=1024)  # each product is built by the translator, and again by the core grammar
def _join(a: Node, b: Node) -> Node | None:
    if not (a.is_scalar or b.is_scalar):
        if ONE not in (a.cols, b.rows):
            a, b = resized(a, a.cols, b.rows), resized(b, b.rows, a.cols)
        if a.cols is not b.rows:
            return None
    is_open = a.op == "mul" and (not a.is_scalar or all(arg.is_scalar for arg in a.args))
    joined = make("mul", *(a.args if is_open else (a,)), b)
    return sized(joined) if joined.is_scalar else joined


def multiply(*factors: Node) -> Node:
    """A product. Factors that do not conform may wait for a run such as u'v that turns out to be a number."""
    waiting = [factors[0]]
    for factor in factors[1:]:
        waiting.append(factor)
        while len(waiting) > 1 and (joined := _join(*waiting[-2:])):
            waiting[-2:] = [joined]
    if len(waiting) > 1:
        a, b = map(shape_text, waiting[:2])
        raise Invalid(f"The shapes do not match: cannot multiply {a} by {b}.")
    return waiting[0]


def scalar(node: Node, role: str) -> Node:
    if not node.is_scalar:
        raise Invalid(f"{role} must be a number, and this is {shape_text(node)}.")
    return node


def square(node: Node, what: str, advice: str = "") -> Node:
    if node.rows is not node.cols:
        raise Invalid(f"Only a square matrix has {what}, and this is {shape_text(node)}. {advice}".strip())
    return node


def column(node: Node, role: str) -> Node:
    if node.cols is not ONE:
        raise Invalid(f"{role} must be a number or a column vector, and this is {shape_text(node)}.")
    return node


def divide(a: Node, b: Node) -> Node:
    return make("div", a, scalar(b, "A divisor"))


def transpose(node: Node) -> Node:
    return make("T", node)


def literal(node: Node) -> int | None:
    """The value of a whole number that is written out."""
    node = node.core
    if node.op == "neg":
        value = literal(node.operand)
        return None if value is None else -value
    return node.value if node.op == "num" and isinstance(node.value, int) else None


def power(base: Node, exponent: Node) -> Node:
    if base.is_scalar:
        return make("pow", base, scalar(exponent, "An exponent"))
    times = literal(exponent)
    if times is None:
        raise Invalid("The power of a matrix must be a whole number, written out.")
    advice = "For a power of each entry, give it a subscript, as in Σ x_i^2." if times > 0 else ""
    return make("mpow", square(base, "an inverse" if times < 0 else "a power", advice), data=times)


def entry(matrix: Node, *indices: Node) -> Node:
    sides = [side for side in (sized(matrix).rows, matrix.cols) if side is not ONE]
    if len(indices) == 2 and len(sides) == 1 and indices[matrix.cols is ONE].core is ONE:
        indices = (indices[matrix.rows is ONE],)
    if len(indices) != len(sides) or not sides:
        raise Invalid(
            f"This is {shape_text(matrix)}, so it takes {('no index', 'one index', 'two indices')[len(sides)]}."
            + " For a row, write X[i, :]." * (len(sides) == 2)
        )
    units = [make("unit", scalar(index, "An index"), side) for index, side in zip(indices, sides, strict=True)]
    left = [] if matrix.rows is ONE else [transpose(units[0])]
    right = [] if matrix.cols is ONE else [units[-1]]
    return make("entry", make("mul", *left, matrix, *right), matrix, *indices)


def line(matrix: Node, row: Node | None, column: Node | None) -> Node:
    """X[i, :] or X[:, j]. None stands for the colon."""
    index, side = (row, sized(matrix).rows) if row else (column, sized(matrix).cols)
    if row and column:
        return entry(matrix, row, column)
    if index is None or side is ONE:
        raise Invalid(f"Write X[i, :] for a row of a matrix, or X[:, j] for a column. This is {shape_text(matrix)}.")
    if ONE in (matrix.rows, matrix.cols):
        return entry(matrix, index)
    unit = make("unit", scalar(index, "An index"), side)
    meaning = make("mul", transpose(unit), matrix) if row else make("mul", matrix, unit)
    return make("shown", meaning, matrix, index, data="row" if row else "column")


def variable_of(node: Node, body: Node) -> Variable:
    """The name that `body` is to be differentiated, integrated or substituted by."""
    if node.op != "var":
        raise Invalid("Only a declared name can vary, not a definition or an expression. Declare it in its own right.")
    name = node.variable
    for part in walk(body):
        if part.op in MOMENTS and any(name is r or name in r.parameters for r in part.free if "random" in r.traits):
            raise Unchecked(
                f"The distribution inside E, Var or Cov depends on {name.name}. Work that moment out first."
            )
    if "size" in name.traits and any(name in (part.rows.free | part.cols.free) for part in walk(body)):
        raise Invalid(f"{name.name} is the size of a matrix here, so it cannot vary.")
    return name


def keep_out_of_moments(body: Node, name: Variable, value: Node) -> None:
    """E(c x) holds c fixed. A random value written in place of c would be averaged along with x."""
    for part in walk(body) if value.random else ():
        if part.op in MOMENTS and name in part.free and not value.random <= part.random:
            raise Invalid(
                f"{name.name} is a constant inside E, Var or Cov, so it cannot take a random value. "
                "Work that moment out first."
            )


def following(body: Node, variable: Variable) -> Node:
    """Definitions that mention a declared name follow a bound variable that hides it."""
    for hidden in [name for name in body.free if name.name == variable.name and name is not variable]:
        body = substituted(body, hidden.node, variable.node)
    return body


def substituted(body: Node, var: Node, value: Node) -> Node:
    keep_out_of_moments(body, variable_of(var, body), value)
    return substitute(body, {var.variable: alike([var, value], "exchange")[1]})
