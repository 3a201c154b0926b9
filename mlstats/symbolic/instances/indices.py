"""`E(e[i]) = 0` may have been meant for every i, so a counterexample must meet it for every i."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from mlstats.symbolic.terms.nodes import Node, Variable, number, substitute, walk
from mlstats.symbolic.terms.statements import Relation

from .evaluate import Undefined
from .relations import holds

if TYPE_CHECKING:
    from .draw import Instance


def _entries(relation: Relation) -> list[Node]:
    """The unit vectors that pick an entry by a declared name."""
    units = (node for node in walk(*relation.nodes) if node.op == "unit")
    return [unit for unit in units if unit.index.free and unit.index.free <= relation.free]


def indices_of(relation: Relation) -> list[Variable]:
    names = {name for unit in _entries(relation) for name in unit.index.free if _is_index(name)}
    return sorted(names, key=lambda name: name.name)


def goes_beyond(claim: Relation, premise: Relation) -> bool:
    """Whether the premise is about an entry, and the claim about other entries or about all of them."""
    indices, nodes = set(indices_of(premise)), list(walk(*claim.nodes))
    has_others = any(node.op == "ones" or (node.op == "unit" and not node.index.free & indices) for node in nodes)
    return bool(indices) and (has_others or not indices <= claim.free)


def _is_index(name: Variable) -> bool:
    return "integer" in name.traits and not name.traits & {"size", "random"} and name.node.is_scalar


def for_every_index(relation: Relation, others: list[Relation], instance: Instance) -> Iterator[Relation]:
    """The relation at each value of its indices that their bounds, and assumptions such as i != j, allow."""
    indices, units = indices_of(relation), _entries(relation)
    guards = [each for each in others if {name for name in each.free if "size" not in name.traits} <= set(indices)]
    for name in indices:
        for op, end, word in ((">", name.low, "open low"), ("<", name.high, "open high")):
            guards += [Relation(op if word in name.traits else op + "=", name.node, end)] if end else []
    largest = max(instance.surely.size(unit.rows) for unit in units)
    for values in itertools.product(map(number, range(largest + 2)), repeat=len(indices)):
        chosen = dict(zip(indices, values, strict=True))
        with suppress(Undefined):  # there is no such entry
            if all(holds(instance.surely, _at(guard, chosen)) for guard in guards):
                for unit in units:
                    instance.surely(substitute(unit, chosen))
                yield _at(relation, chosen)


def _at(relation: Relation, values: dict[Variable, Node]) -> Relation:
    return Relation(relation.op, substitute(relation.lhs, values), substitute(relation.rhs, values))
