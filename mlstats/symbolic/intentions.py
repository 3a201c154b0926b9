"""A line is not called false if its counterexample may break something else that the writer said, or plainly meant."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice

from .judge import Judge
from .limits import Invalid, Unreadable
from .prove.rules import ALL_MOVES
from .prove.steps import follows_soon
from .reading import Statement
from .terms import build
from .terms.derivatives import differentiate
from .terms.events import is_probability
from .terms.nodes import ZERO, Node, make, number, walk
from .terms.statements import COMPARISONS, Clause, Relation, Step
from .translate.hedges import is_condition, is_proviso, only_recalls
from .typeset.text import relation_text
from .verdicts import WRONG, Verdict

_MOST_FAILURES, _MOST_CONDITIONS = 12, 6  # that are tried together, in one derivation and for one step
_ANY_CONSTANT = ("c", "C", "K", "const")
_TO_ASSUME = "put it among the assumptions, or write it in symbols after “suppose”"


class Intentions:
    """`verdicts` has one for each step of each passage."""

    def __init__(self, statement: Statement, verdicts: list[list[Verdict]]) -> None:
        self.statement, self.verdicts = statement, verdicts

    def doubt(self, at: int, step: Step) -> Invalid | None:
        """Why this step of the passage at that index should not be called false, if there is a reason."""
        if any(map(self._is_rounded, step.claims)):
            return Unreadable("This holds only after rounding, and the checker is exact. Keep the exact value.")
        if any(map(self._drops_added_constant, step.claims)):
            return Unreadable(
                "These differ by an added constant, but ∝ means a constant factor. "
                "Keep the constant, or write ∝ before you take logs."
            )
        if self.statement.source.goal:  # an exercise states every assumption
            return None
        if hedge := self._hedge(at):
            return Unreadable(
                f"This fails under the stated assumptions, and “{hedge}” was not read as one. "
                f"If it is a condition, {_TO_ASSUME}, with “and” between several."
            )
        if lack := self.lack(step):
            return lack
        if proviso := self._proviso(at, step):
            return Unreadable(f"This holds if {proviso}, but that stands below it. Put it on this line, or above it.")
        if self._differs_in_general(step):
            return Unreadable(
                "These sides are sometimes equal and sometimes not, but ≠ says that they never are. "
                "To see a case where they differ, write =."
            )
        if self._is_needed(step) or any(self._sets_a_value(at, claim) for claim in step.claims):
            return Unreadable(f"This was read as a claim, and does not always hold. If you assume it, {_TO_ASSUME}.")
        for name in (name for claim in step.claims for name in _added_constants(claim)):
            return Unreadable(f"This fails for some values of {name}. If it stands for what is left, write that out.")
        return None

    def lack(self, step: Step) -> Invalid | None:
        """The condition that a failed step needs, if the writer gave it as a claim."""
        if self.statement.source.goal or step not in self._conditional:
            return None
        listed = " and ".join(map(relation_text, self._conditional[step]))
        return Unreadable(
            f"This holds if {listed}, which was read as a claim. If that is a condition, {_TO_ASSUME}. "
            "To solve an equation, start each later line with “=>”."
        )

    def _hedge(self, at: int) -> str:
        """In this line, or in another from which nothing was read."""
        passages = self.statement.passages
        above, below = (
            [each.translation.hedge for each in part if not each.lines] for part in (passages[:at], passages[at + 1 :])
        )
        hedges = (passages[at].translation.hedge, *above, *filter(is_condition, below))
        return next((each for each in hedges if each and not only_recalls(each, self.statement.source.given)), "")

    def _proviso(self, at: int, step: Step) -> str:
        """A condition on a line of its own, after the claim that needs it."""
        below = (each for each in self.statement.passages[at + 1 :] if is_proviso(each.translation.words))
        for passage in islice((each for each in below if not each.steps), _MOST_CONDITIONS):
            conditions = tuple(each for line in passage.lines if line.role == "assume" for each in line.clauses[0])
            if conditions and self._follows(step, conditions):
                return " and ".join(map(relation_text, conditions))
        return ""

    @cached_property
    def _conditional(self) -> dict[Step, Clause]:
        """Each failed step that holds if false claims beside it or above it are assumed, with those claims."""
        failed = [
            (at, step, verdict)
            for at, passage in enumerate(self.statement.passages)
            for step, verdict in zip(passage.steps, self.verdicts[at], strict=True)
            if verdict.status in WRONG
        ][:_MOST_FAILURES]
        supposed = [
            (at, claim)
            for at, step, verdict in failed
            for claim in step.claims
            if verdict.status == "refuted" and self._may_be_supposed(at, claim)
        ]
        found = {}
        for at, step, _ in failed:
            names = frozenset().union(*(claim.free for claim in step.claims))
            names = names.union(*(name.parameters for name in names))
            near = [each for where, each in supposed if where <= at and each.free & names and each not in step.claims]
            # All of them may contradict each other, as the cases of a proof do.
            tries = dict.fromkeys(tuple(near[-count:]) for count in (_MOST_CONDITIONS, 1) if near)
            if conditions := next((each for each in tries if self._follows(step, each)), ()):
                found[step] = conditions
        return found

    def _follows(self, step: Step, conditions: Clause) -> bool:
        """The quick proof comes first, since a search for an example of false claims can be slow."""
        premises = (*step.premises, *conditions)
        context = self.statement.context.assuming(premises)
        is_proved = all(follows_soon(context, claim, ALL_MOVES) for claim in step.claims)
        return is_proved and self._status(Step(step.claims, premises)) not in WRONG

    def _may_be_supposed(self, at: int, claim: Relation) -> bool:
        """A link of a chain is worked out, unless it sets the chain to zero."""
        is_link = any(line.continues and claim in line.clauses[0] for line in self.statement.passages[at].lines)
        return claim.op in COMPARISONS and (not is_link or claim.rhs is ZERO or claim.rhs.op == "zero")

    def _is_needed(self, step: Step) -> bool:
        return any(claim in conditions for conditions in self._conditional.values() for claim in step.claims)

    def _sets_a_value(self, at: int, claim: Relation) -> bool:
        """As n = 100 or p = expit(z) does, where the claims beside it or below it go on to use the name."""
        is_quantity = claim.lhs.op == "var" or (is_probability(claim.lhs.core) and not claim.rhs.free)
        if not (is_quantity and self._may_be_supposed(at, claim)) or claim.lhs.free & claim.rhs.free:
            return False
        later = self.statement.passages[at:]
        others = (each for passage in later for step in passage.steps for each in step.claims if each != claim)
        return any(claim.lhs.free & other.free for other in others) or any(passage.fault for passage in later[1:2])

    def _differs_in_general(self, step: Step) -> bool:
        """As in the warning E(XY) ≠ E(X) E(Y)."""
        claim = step.claims[-1]
        sides = (side.free for side in (claim.lhs, claim.rhs))
        if claim.op != "!=" or step.claims[1:] or not all(any("size" not in n.traits for n in side) for side in sides):
            return False
        return self._status(Step((Relation("=", claim.lhs, claim.rhs),), step.premises)) == "refuted"

    def _is_rounded(self, claim: Relation) -> bool:
        """As in sqrt(2) = 1.414."""
        sides = [side for side in (claim.lhs, claim.rhs) if side.op == "shown" and claim.op == "="]
        places = [len(match[1]) for side in sides if (match := re.fullmatch(r"\d*\.(\d{2,17})", side.name))]
        if not places:
            return False
        gap = make("abs", build.subtract(claim.lhs, claim.rhs))
        return self._status(Step((Relation("<=", gap, number(Fraction(1, 10 ** min(places)))),))) not in WRONG

    def _drops_added_constant(self, claim: Relation) -> bool:
        """As ∝ is often meant to between log-likelihoods."""
        if claim.op != "∝" or claim.variable is None or not any(node.op == "log" for node in walk(claim.lhs)):
            return False
        try:
            left, right = (differentiate(side, claim.variable) for side in (claim.lhs, claim.rhs))
            return self._status(Step((Relation("=", left, right),))) not in WRONG
        except Invalid:
            return False

    def _status(self, step: Step) -> str:
        return Judge(self.statement.context).verdict(step).status


def _added_constants(claim: Relation) -> Iterator[str]:
    """The C of f = g + C, if it stands nowhere else."""
    if claim.op == "=" and claim.rhs.op == "add":
        *rest, last = claim.rhs.terms
        if _is_any_constant(last) and not any(last.free & node.free for node in (claim.lhs, *rest)):
            yield last.variable.name


def _is_any_constant(node: Node) -> bool:
    return node.op == "var" and node.is_scalar and not node.random and node.variable.name in _ANY_CONSTANT
