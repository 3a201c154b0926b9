"""The operators of a formula as people write them, and how far each one reaches. Nothing is evaluated as Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from mlstats.symbolic.core.grammar import decimal
from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms import build, functions
from mlstats.symbolic.terms.nodes import ANY_SIZE, ONE, Node, make
from mlstats.symbolic.terms.scope import Scope

from . import calculus, calls, indices, misreadings
from .choices import LATER_TERMS, Choices, Weight
from .cursor import BIG_SIGNS, Cursor
from .ranges import Range
from .tokens import CLOSERS, Token


@dataclass
class Habits:
    """What the rest of a text says about how to read one formula of it."""

    is_code: bool = False  # NumPy or R, where * and ** act entry by entry
    is_solving: bool = False  # so that muhat may stand for mu
    has_goal: bool = False  # an exercise says what each name is, so less needs to be asked
    restricted: frozenset[str] = frozenset()  # the names that an assumption mentions
    unsure: frozenset[str] = frozenset()  # names such as Y, declared with no word on whether they vary
    arguments: dict[str, Node] = field(default_factory=dict)  # the x of an f(x) whose definition names no argument
    by: Node | None = None  # what an exercise differentiates by, and so what ∇ or a prime means
    integrated_by: str = ""  # the variable of the last integral
    ranges: tuple[Range, ...] = ()  # of the sums and products so far


class Parser(Cursor):
    def __init__(self, text: str, scope: Scope, choices: Choices, habits: Habits) -> None:
        super().__init__(text, scope, choices)
        self.habits = habits
        self.bound: list[str] = []
        self.ranges = habits.ranges
        self.has_moment = False
        self.last_factors: list[tuple[int, Node]] = []  # of the last term, each with the token that it starts at
        self.summed: set[str] = set()  # the indices of the Σ signs so far in this expression
        self.free_indices: dict[str, int] = {}  # where each first stands outside any sum over it
        self.loose_sums: set[Node] = set()  # typed as sum(x_i), with no limits
        self.unlimited: set[str] = set()  # the variables of integrals that have no limits

    def expression(self) -> Node:
        first, outer, self.summed = self.token, self.summed, set()
        terms = [self.term()]
        while (sign := self.accept("+", "-")) or calculus.at_evaluation(self):
            if not sign:
                terms[-1] = calculus.evaluated_term(self, terms)
                continue
            summed, term = set(self.summed), self.term()
            misreadings.refuse_index_outside_sum(term, summed, sign)
            terms.append(self.spanning(sign, make("neg", term) if sign.kind == "-" else term))
            self.located(sign, build.alike, [terms[0], terms[-1]], "add")
        self.summed = outer
        if any(term.random for term in terms):
            misreadings.refuse_euler(terms, first)
        return self.spanning(first, self.located(first, build.add, *terms))

    def term(self, stop: float = math.inf) -> Node:
        """It takes in no factor that starts at or after the token at `stop`."""
        first = self.token
        if sign := self.accept("+", "-"):
            term = self.nested(lambda: self.term(stop))
            return make("neg", term) if sign.kind == "-" else term
        start, factors = self.at, [self.factor()]
        if self.peek(2).kind == "/" and self.peek(2).touches:  # n-k/n
            factors = [self.with_offset(factors[0], self.factor)]
        placed = [(start, factors[0])]
        while (start := self.at) < stop and ((sign := self.accept("*", "/")) or self.starts_factor()):
            if sign and sign.kind == "/":
                numerator = self.located(first, build.multiply, *factors)
                placed.append((start, divisor := self._divisor(numerator)))
                factors = [self.located(sign, build.divide, numerator, divisor)]
            else:
                factors += self._with_next_factor(factors.pop(), sign)
                placed.append((start, factors[-1]))
            misreadings.refuse_index_after_sum(factors, self.loose_sums, first)
        self.last_factors = placed
        return self.spanning(first, self.located(first, build.multiply, *factors))

    def operand_of_sign(self) -> Node:
        """By convention Σ and d/dx take in one term, though on paper they may be meant to take in the rest."""
        start, term = self.at, self.term()
        is_bracketed = self.closing(start) == self.at - 1 > start
        may_go_on = self.token.kind in ("+", "-") and not is_bracketed
        # The fork is placed at the start, since both signs of d/dx Σ f + g end at the same place.
        if may_go_on and self.second_reading(LATER_TERMS, Weight.USUAL, self.tokens[start]):
            self.at = start
            return self.expression()
        return term

    def _with_next_factor(self, left: Node, sign: Token | None) -> list[Node]:
        token, after_number = self.token, self.tokens[self.at - 1].kind == "number"
        is_ones = self.habits.has_goal and token.text in ("1", "11") and self.peek().kind == "'"
        is_ones |= token.text == "1" and self.peek().kind == "_"
        if token.kind == "number" and after_number and not is_ones:
            raise self.expected("an operator between two numbers")
        is_mixed = after_number and left.op == "num" and self.built_in() == "frac"
        right = self.signed(self.factor)
        is_fraction = self.token.kind == "/" and left.rows is not ONE  # X 1/n, unlike 1'1/n
        if self.habits.has_goal and right is ONE and left.cols is not ONE and not sign and not is_fraction:
            right = make("ones", left.cols)
        misreadings.refuse_number_for_vector(left, right, self.token)
        if sign:
            misreadings.refuse_product_of_columns(left, sign, right)
        if sign and self.habits.is_code:
            misreadings.refuse_entrywise_product(left, sign, right)
        is_mixed = is_mixed and right.op == "div" and right.numerator.op == right.denominator.op == "num"
        if is_mixed and self.second_reading("mixed number", Weight.EVEN, token):
            return [make("paren", build.add(left, right))]
        return [left, right]

    def _divisor(self, numerator: Node) -> Node:
        """By convention one factor, though 1/2σ² and S/n-1 are often meant to take in more."""
        node = self.signed(self.factor)
        if self.starts_factor():
            is_even = self.token.touches and node.op != "paren" and not self.starts_function()
            if self.second_reading("divisor", Weight.EVEN if is_even else Weight.USUAL):
                return self.run_from(node, only_touching=is_even)
        if self.token.text == "*" and self.token.touches and self.second_reading("divisor", Weight.USUAL):
            return make("paren", self.located(self.take(), build.multiply, node, self.factor()))
        is_idle = node is ONE or node is numerator  # nobody means 1/1 or v/v, however it is spaced
        return self.with_offset(node, self._product if is_idle else self._unspaced_product, is_spaced=is_idle)

    def _product(self) -> Node:
        return self.run_from(self.factor(), only_touching=False).meaning

    def _unspaced_product(self) -> Node:
        return self.run_from(self.factor(), only_touching=True).meaning

    def run_from(self, first: Node, only_touching: bool, with_quotients: bool = False) -> Node:
        """The product that starts with this factor, in brackets."""
        node, token = first, self.token
        while self.token.touches or not only_touching:
            if with_quotients and self.accept("/"):
                node = self.located(token, build.divide, node, self.factor())
            elif self.starts_factor():
                node = self.located(token, build.multiply, node, self.factor())
            else:
                break
        return make("paren", node)

    def with_offset(self, node: Node, read_term: Callable[[], Node], is_spaced: bool = False) -> Node:
        """The n-1 of x^n-1: a sum that is typed with no spaces may be meant as if in brackets."""
        sign, offset = self.token, self.peek()
        is_tight = is_spaced or (sign.touches and offset.touches)
        is_sum = sign.kind in ("+", "-") and offset.kind in ("name", "number") and node.is_scalar and node.op != "paren"
        if is_sum and is_tight and self.second_reading("offset", Weight.USUAL):
            self.take()
            term = read_term()
            return make("paren", self.located(sign, build.add, node, make("neg", term) if sign.kind == "-" else term))
        return node

    def signed(self, read: Callable[[], Node]) -> Node:
        if sign := self.accept("+", "-"):
            node = self.nested(lambda: self.signed(read))
            return make("neg", node) if sign.kind == "-" else node
        return read()

    def factor(self) -> Node:
        first, node = self.token, self.nested(self.primary)
        while True:
            self.spanning(first, node)
            token = self.token
            if self.accept("'"):
                if self.habits.has_goal and build.literal(node) == 11:  # 11' is a matrix of ones
                    node = build.multiply(self._ones(), build.transpose(self._ones()))
                    continue
                node = self._ones() if node is ONE and self.habits.has_goal else node
                misreadings.refuse_prime(node, token)
                node = build.transpose(node)
            elif self.accept("^"):
                node = self._power(node, token)
            elif self.accept("!"):
                node = self.located(token, functions.factorial, node)
            elif node.op == "paren" and node.is_scalar and token.kind == "_":
                node = calculus.evaluated(self, node.meaning)
            elif indices.at_index(self, node):
                node = indices.read_entry(self, node)
            else:
                return node

    def _ones(self) -> Node:
        """The 1 of 1'y. Where there is only one size, that is its length."""
        sizes = [node for node in self.scope.names.values() if node.op == "var" and "size" in node.variable.traits]
        return make("ones", sizes[0] if len(sizes) == 1 else ANY_SIZE)

    def _power(self, base: Node, caret: Token) -> Node:
        if not base.is_scalar and self._accept_transpose():
            return build.transpose(base)
        is_delimited = self.token.kind in CLOSERS or (self.token.kind == "-" and self.peek().kind in CLOSERS)
        exponent = self.exponent()
        if base.rows is base.cols and not base.is_scalar:
            misreadings.refuse_matrix_power(self, caret, exponent, is_delimited)
        elif base.is_scalar and not is_delimited:
            exponent = self._longer_exponent(exponent, misreadings.is_euler(base))
        if misreadings.is_euler(base):
            return self.located(
                caret, functions.FUNCTIONS["exp"], exponent.meaning if exponent.op == "paren" else exponent
            )
        return self.located(caret, build.power, base, exponent)

    def _accept_transpose(self) -> bool:
        """X^t, or X^T where T is also a name."""
        is_braced = self.token.kind in CLOSERS and self.closing(self.at) == self.at + 2
        letter = self.peek(is_braced)
        is_transpose = letter.text in ("t", "T") and not self.is_whole_name(letter)
        self.at += (1 + 2 * is_braced) * is_transpose
        return is_transpose

    def exponent(self) -> Node:
        def tower() -> Node:
            token, base = self.token, self.nested(self.primary)
            self.spanning(token, base)
            if token.text in BIG_SIGNS and base.op in ("sum", "prod") and misreadings.factors_of(base.body)[1:]:
                raise Unreadable("Put brackets round this exponent, to show where it ends.", token.position)
            if not base.is_scalar and indices.at_index(self, base):
                base = indices.read_entry(self, base)
            caret = self.accept("^")
            return self.located(caret, build.power, base, self.nested(self.exponent)) if caret else base

        return self.signed(tower)

    def _longer_exponent(self, exponent: Node, of_euler: bool) -> Node:
        """By convention one symbol, though e^tx and x^1/2 are often meant to take in more."""
        token, value = self.token, build.literal(exponent)
        if token.kind == "/" and token.touches and (of_euler or (self.peek().text == "2" and (value or 1) % 2)):
            is_even = of_euler or value in (1, -1)
        elif self.starts_factor() and (of_euler or (token.touches and value is None)):
            is_even = token.touches and token.kind == "name" and self.peek().kind != "^" and not self.starts_function()
        else:
            return self.with_offset(exponent, self._unspaced_product) if value is None else exponent
        if not self.second_reading("exponent", Weight.EVEN if is_even else Weight.USUAL):
            return exponent
        run = self.run_from(exponent.operand if exponent.op == "neg" else exponent, token.touches, with_quotients=True)
        return make("neg", run.meaning) if exponent.op == "neg" else run.meaning

    def listed(self) -> list[Node]:
        items = [self.expression()]
        while self.accept(","):
            items.append(self.expression())
        return items

    def arguments(self) -> list[Node]:
        return self.inside(self.listed)

    def primary(self) -> Node:
        token = self.token
        if token.kind in CLOSERS:
            inner = self.inside(self.expression)
            return inner if token.kind == "{" and inner.op != "add" else make("paren", inner)
        if self.accept("|", "||"):
            return self._between_bars(token)
        if self.accept("number"):
            return (
                calls.of_size(self, token, "ones")
                if token.text == "1" and self.token.kind == "_"
                else decimal(token.text)
            )
        if token.kind != "name":
            raise self.expected("a number, a name or '('")
        return calculus.read_derivative(self) or calls.read_name(self)

    def _between_bars(self, bar: Token) -> Node:
        outer, self.bar_ends = self.bar_ends, True
        inner = self.expression()
        self.bar_ends = outer
        self.expect(bar.kind)
        if bar.kind == "||" and self.accept("_") and build.literal(self.primary()) != 2:
            raise Unreadable("The only norm in the notation is the length of a vector.", bar.position)
        is_vector = inner.cols is ONE and not inner.is_scalar
        if bar.kind == "|" and is_vector and not self.habits.has_goal:
            raise Unreadable("For the length of a vector, write ||x|| or norm(x).", bar.position)
        return self.located(bar, functions.norm if bar.kind == "||" or is_vector else functions.bars, inner)
