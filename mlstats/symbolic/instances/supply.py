"""A seeded supply of instances that meet all the hypotheses, smallest first."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random

import sympy

from mlstats.symbolic.limits import MAX_SIZE, watched
from mlstats.symbolic.terms.context import Context
from mlstats.symbolic.terms.nodes import MOMENTS, ONE, ZERO, Node, Variable, make, number, walk
from mlstats.symbolic.terms.statements import COMPARISONS, Clause, Relation

from .draw import Instance
from .evaluate import Evaluator, Undefined
from .events import draw_events, independence
from .exact import GIVING_UP, Value, entries, is_zero
from .indices import for_every_index, indices_of
from .relations import holds
from .solving import solve_for

_STYLES = ("plain", "plain", "plain", "plain", "degenerate", "plain", "wide", "degenerate")
PLAIN_SEEDS = [seed for seed in range(40) if _STYLES[seed % len(_STYLES)] != "wide"]
_MOST_TRIES = 128
_LEFT_TO_CHANCE = 16  # the first instances, whose values are the plainest
_MARGINS = (Fraction(1), Fraction(1), Fraction(2), Fraction(1, 10), Fraction(1, 1000))


class Supply:
    def __init__(
        self,
        context: Context,
        claim: tuple[Node, ...] = (),
        closed_forms: Mapping[Node, Node] | None = None,
        is_refuting: bool = False,
        for_every_entry: Clause = (),
    ) -> None:
        """If `is_refuting`, an instance meets each given assumption however widely it may have been meant."""
        self.context, self.closed_forms = context, closed_forms or {}
        self.relations = [each.relation for each in context.hypotheses if each.relation.op in COMPARISONS]
        self.relations += [Relation("!=", make("det", node), ZERO) for node in context.invertible]
        self.relations += independence(context)
        nodes = list(walk(*claim, *(node for relation in self.relations for node in relation.nodes)))
        self.has_moments = any(node.op in MOMENTS for node in nodes)
        self.has_moments |= is_refuting and _is_about_distributions(context, claim)
        given = [each.relation for each in context.hypotheses if is_refuting and each.source != "premise"]
        self._indexed = [relation for relation in (*given, *for_every_entry) if indices_of(relation)]
        known = frozenset().union(*(node.random for node in nodes if node.op in MOMENTS))
        self.random = {name: name in known for node in nodes for name in node.random}
        self._sides = {name for node in walk(*claim) for name in node.rows.free | node.cols.free}
        literals = sorted(
            {node.value for node in nodes if node.op == "num" and 2 < max(node.value, -node.value) < 10**30}
        )[:6]
        self.literals = [sympy.Rational(value) for value in literals]
        self.hints = _hints(self.relations)
        self.sizes = [name for name in context.variables if "size" in name.traits]
        self._orders = self._size_orders(
            [int(value) for value in literals if value.denominator == 1 and value < MAX_SIZE - 1]
        )
        self._allowed: list[dict[Variable, Value]] = []

    def _size_orders(self, literals: list[int]) -> Iterator[dict[Variable, Value]]:
        values = sorted({*range(1, 6), *(value + step for value in literals for step in (0, 1, 2))})
        conditions = [relation for relation in self.relations if relation.free <= set(self.sizes)]
        for sizes in _in_order(tuple(values), len(self.sizes)):
            fixed = dict(zip(self.sizes, map(sympy.Integer, sizes), strict=True))
            instance = self._blank(0, fixed)
            try:
                is_allowed = all(instance.admits(*pair) for pair in fixed.items()) and all(
                    holds(instance.surely, each) for each in conditions
                )
            except (*GIVING_UP, Undefined):
                continue
            if is_allowed:
                yield fixed

    def _blank(self, seed: int, sizes: dict[Variable, Value]) -> Instance:
        style = _STYLES[seed % len(_STYLES)]
        return Instance(
            self.context, seed, style, dict(sizes), self.hints, self.literals, self.closed_forms, self.random
        )

    def _sizes_for(self, seed: int) -> dict[Variable, Value] | None:
        reach = 1 + seed // 2 if seed < 8 else seed * max(1, len(self.sizes) - 1) // 2 + 1
        self._allowed += itertools.islice(self._orders, max(0, reach - len(self._allowed)))
        choices = self._allowed[:reach]
        if seed < 8 or not choices:
            return choices[-1] if choices else None
        roomy = [sizes for sizes in choices if seed % 5 and all(sizes.get(name) != 1 for name in self._sides)]
        return Random(seed).choice(roomy or choices)  # most mistakes do not show in a 1 x 1 matrix

    def evaluator(self, instance: Instance) -> Evaluator:
        """Where moments matter a hypothesis must hold at every outcome; otherwise one outcome is an instance."""
        return instance.surely if self.has_moments else instance.pointwise

    def instance(self, seed: int, wish: Relation | None = None) -> Instance | None:
        """`wish` is an extra equation to steer by, such as that a divisor is zero."""
        sizes = self._sizes_for(seed)
        if sizes is None:
            return None
        instance = self._blank(seed, sizes)
        with suppress(*GIVING_UP, Undefined):
            draw_events(instance, [*self.relations, *([wish] if wish else [])])
            equations = [each for each in (*self._in_full(instance), *([wish] if wish else [])) if each.op == "="]
            for at, equation in enumerate(equations):
                if not self._meets(instance, equation) and not self._solve(instance, equations[: at + 1], seed):
                    return None
            if self.is_valid(instance):
                return instance
            if seed >= _LEFT_TO_CHANCE and self._push(instance, equations) and self.is_valid(instance):
                return instance
        return None

    def _in_full(self, instance: Instance) -> list[Relation]:
        """The assumptions, with those about an entry repeated for every entry."""
        repeated = (each for relation in self._indexed for each in for_every_index(relation, self.relations, instance))
        return [*self.relations, *repeated]

    def _push(self, instance: Instance, equations: list[Relation]) -> bool:
        """Move numbers until the inequalities hold: chance alone seldom gives a > b > c > 10."""
        bounds = [each for each in self.relations if each.op not in ("=", "!=") and each.lhs.is_scalar]
        tied, rng = frozenset().union(*(each.free for each in equations)), Random(instance.seed)
        for bound in bounds * len(bounds):
            if self._meets(instance, bound):
                continue
            large, small = (bound.lhs, bound.rhs) if bound.op[0] == ">" else (bound.rhs, bound.lhs)
            names = [name for name in self.context.variables if name in bound.free - tied and name.node.is_scalar]
            names = [name for name in names if not name.node.random and self._may_move(name)]
            is_raised = rng.random() < 0.9
            aim = Relation("=", large, make("add", small, number(rng.choice(_MARGINS))))
            if not self._move(
                instance, sorted(names, key=lambda name: (name in large.free) != is_raised), [aim], instance.seed
            ):
                return False
        return bool(bounds)

    def _meets(self, instance: Instance, relation: Relation) -> bool:
        with suppress(Undefined):
            return holds(self.evaluator(instance), relation)
        return False

    def is_valid(self, instance: Instance) -> bool:
        fixed = all(instance.admits(*pair) for pair in instance.fixed.items())
        if not fixed or not all(holds(self.evaluator(instance), relation) for relation in self._in_full(instance)):
            return False
        spreads = (instance.surely(make("det", name.covariance)) for name in instance.fixed if name.covariance)
        if any(map(is_zero, spreads)):  # a name with no spread cannot be moved off its mean
            return False

        def noise(group: frozenset[Variable]) -> set[Value]:
            """Events share theirs, and their independence is among the relations."""
            return {z for name in group if "event" not in name.traits for z in instance.value(name).free_symbols}

        sources = [list(map(noise, groups)) for groups in self.context.independent_groups]
        return all(a.isdisjoint(b) for group in sources for a, b in itertools.combinations(group, 2))

    def _solve(self, instance: Instance, equations: list[Relation], seed: int) -> bool:
        """Move one name so that the last equation holds, and the earlier ones still do."""
        known = self.context.variables
        names = [
            name
            for name in (*reversed(known), *equations[-1].free.difference(known))
            if name in equations[-1].free and self._may_move(name)
        ]
        turn = seed // 4 % max(1, len(names))
        return self._move(instance, names[turn:] + names[:turn], equations, seed)

    def _move(self, instance: Instance, names: list[Variable], equations: list[Relation], seed: int) -> bool:
        for name in names:
            value = solve_for(
                name, [each for each in equations if name in each.free], self.evaluator(instance), Random(seed)
            )
            if value is not None and instance.admits(name, value):
                instance.fix(name, value)
                return True
        return False

    def _may_move(self, name: Variable) -> bool:
        has_law = name.mean or name.covariance or name.traits & {"normal", "iid"}
        is_structured = self.hints.get(name, set()) - {"symmetric"}
        return not (
            name.traits & {"size", "event"}
            or is_structured
            or (has_law and (self.has_moments or not _has_full_support(name)))
        )

    def complete(self, instance: Instance) -> bool:
        """Draw the names that the claim never mentioned. If one cannot be drawn, this is no instance after all."""
        with suppress(*GIVING_UP, Undefined):
            return all(entries(instance.value(name)) for name in self.context.variables if _may_lack_values(name))
        return False


def _may_lack_values(name: Variable) -> bool:
    """Some matrix of positive whole numbers has any rank, symmetry and definiteness that can be declared."""
    return bool(name.low not in (None, ZERO) or name.high or name.mean or name.covariance or name.law)


@lru_cache(maxsize=64)
def _in_order(values: tuple[int, ...], count: int) -> list[tuple[int, ...]]:
    """Unequal sizes come first: a square X makes H = I, and would hide most mistakes."""
    rng = Random(0)
    choices = (
        set(itertools.product(values, repeat=count))
        if len(values) ** count < 1000
        else {tuple(rng.choices(values[: rng.randint(2, len(values))], k=count)) for _ in range(1000)}
    )

    def cost(sizes: tuple[int, ...]) -> tuple[float, int, list[int]]:
        largest = max(sizes, default=2)
        return largest + 1.5 * (count - len(set(sizes)) + (largest == 1)), sum(sizes), [-size for size in sizes]

    return sorted(choices, key=cost)


def has_instance(context: Context, claim: Relation) -> bool:
    """Under a moment, an assumption about a random name is used at every outcome, and so must hold at every one."""
    is_random = any(node.random for each in context.hypotheses for node in each.relation.nodes)
    is_sure = is_random and any(node.op in MOMENTS for node in walk(*claim.nodes))
    if is_sure not in context.has_instance:
        supply = Supply(context, claim.nodes if is_sure else ())
        with watched():
            if not any(each and supply.complete(each) for each in map(supply.instance, range(_MOST_TRIES))):
                return False
        context.has_instance.add(is_sure)
    return True


def _is_about_distributions(context: Context, claim: tuple[Node, ...]) -> bool:
    """After E(x) = a and E(y) = b, one outcome with y = 2 x is no example of that assumption.

    Only what stands before an arrow, in a claim about outcomes, picks out some of them.
    """
    is_about_outcomes = any(node.random for node in claim)
    relations = (each.relation for each in context.hypotheses if each.source != "premise" or not is_about_outcomes)
    names = (name for relation in relations for node in relation.nodes for name in node.random)
    return any(name.mean or name.covariance or name.traits & {"normal", "iid"} for name in names)


def _has_full_support(name: Variable) -> bool:
    """Whether any value is a possible outcome, as it is when the covariance is a positive multiple of I."""
    parts = list(walk(name.covariance)) if name.covariance else []
    return (
        all(
            node.op in ("eye", "mul", "pow", "num", "paren")
            or (node.op == "var" and node.is_scalar and (node.variable.low or "integer" in node.variable.traits))
            or (node.op == "var" and {"semidefinite", "full column rank"} <= node.variable.traits)
            for node in parts
        )
        and ZERO not in parts
    )


def _hints(relations: list[Relation]) -> dict[Variable, set[str]]:
    """Equations that are not linear, and that a matrix can be built to meet."""
    hints: dict[Variable, set[str]] = {}
    for relation in relations:
        for a, b in (
            ((relation.lhs.core, relation.rhs.core), (relation.rhs.core, relation.lhs.core))
            if relation.op == "="
            else ()
        ):
            for name in (name for name in a.free if not name.node.is_scalar):
                m, flipped = name.node, make("T", name.node)
                if (b.op == "eye" or b is ONE) and a in (make("mul", flipped, m), make("mul", m, flipped)):
                    hints.setdefault(name, set()).add("orthonormal")
                elif b.op == "zero" and a in (make("mul", m, m), make("mpow", m, data=2)):
                    hints.setdefault(name, set()).add("nilpotent")
                elif b is m and a in (make("mul", m, m), make("mpow", m, data=2), flipped):
                    hints.setdefault(name, set()).add("symmetric" if a is flipped else "idempotent")
    return hints
