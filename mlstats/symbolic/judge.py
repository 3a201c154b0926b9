"""The verdict on each step: does it have a meaning, is there a proof, is there a counterexample?"""

import threading
from dataclasses import replace
from functools import cached_property, partial

from .instances.indices import goes_beyond, indices_of
from .instances.search import ENOUGH, Search
from .instances.supply import Supply, has_instance
from .limits import Attempts, Invalid, PastLimit, Stuck, Unchecked, time_limit
from .prove import conditions, prover, supports
from .prove.existence import Doubt, Existence, NeedsWholeNumber, unevaluated_doubt
from .prove.rules import ALL_MOVES
from .prove.ties import refuse_ties
from .terms.context import Context
from .terms.nodes import Node
from .terms.statements import KERNELS, Clause, Relation, Step
from .typeset.text import as_text, relation_text
from .verdicts import Verdict, strength

_FIRST_LOOK, _FULL_SEARCH = 6, 64  # counts of instances
_WITH_PREMISE = "the assumptions, with what this line assumes,"
_FALSE = "This line is false. Here is a counterexample."
_one_at_a_time = threading.RLock()  # SymPy's working precision and its caches belong to the whole process


class Judge:
    """Judges the steps of one derivation, in order, and keeps the conditions that it adds consistent."""

    def __init__(self, context: Context, names_faults: bool = True) -> None:
        self.context = context
        self._names_faults = names_faults  # if not, a line that is both false and ill-defined may be called either
        self._on_sizes: list[Relation] = []  # added so far
        self._start: Clause = ()  # the premises that open this chain of arrows
        self._last: Clause = ()
        self._doubts: list[Doubt | None] = []  # one for each given assumption that has been examined

    @cached_property
    def _on_parameters(self) -> list[str]:
        return conditions.on_parameters(self.context)

    def verdict(self, step: Step) -> Verdict:
        self._start = self._start if step.premises and step.premises == self._last else step.premises
        self._last = step.claims
        try:
            with _one_at_a_time:
                verdicts = [self._judged(premises, claim) for premises, claim in step.obligations]
                verdicts += [_as_needed(self._judged(step.premises, each)) for each in step.provided]
        except NeedsWholeNumber:
            raise
        except (Invalid, PastLimit) as fault:
            return Verdict("invalid", fault.reason, relation=step.claims[0], cause=fault.cause)
        return _with_conditions(verdicts)

    def _judged(self, premises: Clause, claim: Relation) -> Verdict:
        with time_limit():
            _require_instance(self.context, claim, "the assumptions")
            if any(premise.op in KERNELS for premise in premises):
                raise Invalid("Only an equation or an inequality can stand before an arrow.")
            try:
                added, verdict = self._under_conditions(premises, claim)
            except Stuck:
                _require_instance(self.context.assuming(premises), claim, _WITH_PREMISE)
                raise Unchecked("This line could not be checked: an assumption is past the checker's limits.") from None
            assumed = (*self._on_parameters, *map(relation_text, added))
        return replace(verdict, relation=claim, assumed=assumed)

    def _doubts_about_assumptions(self, premises: Clause) -> list[Doubt]:
        context = self.context.assuming(premises)
        for at in range(len(self._doubts), len(context.hypotheses)):
            refuse_ties(replace(context, hypotheses=context.hypotheses[:at]), context.hypotheses[at].relation)
        given = range(len(self._doubts), len(self.context.hypotheses))
        self._doubts += [unevaluated_doubt(self.context, at) for at in given]
        own = (unevaluated_doubt(context, at) for at in range(len(self._doubts), len(context.hypotheses)))
        return [doubt for doubt in (*self._doubts, *own) if doubt]

    def _under_conditions(self, premises: Clause, claim: Relation) -> tuple[list[Relation], Verdict]:
        """A line that is not proved by itself is judged under all that earlier lines needed, as its example must be."""
        doubts = self._doubts_about_assumptions(premises)
        refuse_ties(self.context.assuming(premises), claim)
        trial = _Trial(self.context.assuming(premises), claim, doubts)
        added = trial.existence.provisos
        self._add(added, claim)
        if not trial.try_quick_proof() and set(self._on_sizes) - set(added):
            trial = _Trial(self.context.assuming(self._on_sizes, "hypothesis").assuming(premises), claim, doubts)
            self._add(trial.existence.provisos, claim)
            added = list(self._on_sizes)
            trial.try_quick_proof()
        is_plainly_false = not self._names_faults and trial.doubts and trial.fails_at_first_look()
        return added, Verdict("refuted", _FALSE) if is_plainly_false else trial.verdict()

    def _add(self, provisos: list[Relation], claim: Relation) -> None:
        new = [each for each in dict.fromkeys(provisos) if each not in self._on_sizes]
        if new and not has_instance(self.context.assuming([*self._on_sizes, *new, *self._start], "hypothesis"), claim):
            earlier = f", and {_listed(self._on_sizes)}, which earlier lines needed" if self._on_sizes else ""
            raise Invalid(
                f"This line has a meaning only if {_listed(new)}. "
                f"No example of that was found that meets the assumptions{earlier}."
            )
        self._on_sizes += new


def _listed(relations: list[Relation]) -> str:
    return " and ".join(map(relation_text, relations)).replace("!=", "≠")


def _as_needed(verdict: Verdict) -> Verdict:
    """The verdict on a side condition, worded as one on the line that needs it."""
    if verdict.status == "proved" or verdict.relation is None:
        return verdict
    needs = f"This line needs {relation_text(verdict.relation)}"
    is_false = verdict.status == "refuted"
    return replace(
        verdict,
        reason=f"{needs}, which is false. Here is a counterexample." if is_false else f"{needs}. {verdict.reason}",
    )


def _with_conditions(verdicts: list[Verdict]) -> Verdict:
    """The weakest verdict, with every condition that any of them rests on."""
    is_false = any(verdict.status == "refuted" for verdict in verdicts)  # whatever could not be checked beside it
    weakest = min((each for each in verdicts if not (is_false and each.cause == Unchecked.cause)), key=strength)
    assumed = tuple(dict.fromkeys(condition for verdict in verdicts for condition in verdict.assumed))
    if not assumed:
        return weakest
    listed = " and ".join(assumed).replace("!=", "≠").replace(": integer", " is a whole number")
    return replace(weakest, assumed=assumed, reason=f"{weakest.reason} The checker assumed that {listed}.")


def _no_instance(what: str) -> str:
    return f"No example that meets {what} was found within the search's limits. They may contradict each other."


def _require_instance(context: Context, claim: Relation, what: str) -> None:
    """Anything follows from a contradiction, so assumptions must be shown to have an instance."""
    if not has_instance(context, claim):
        raise Invalid(_no_instance(what.removesuffix(",")))


def _named(node: Node) -> str:
    text = as_text(node)
    return text if len(text) <= 80 else text[:77] + "..."


class _Trial:
    """One claim under fixed assumptions. Proofs and searches take turns, cheapest first."""

    def __init__(self, context: Context, claim: Relation, doubts: list[Doubt]) -> None:
        self.claim, self._inherited = claim, doubts
        self.existence = Existence(context, doubts=list(doubts))
        self.existence.examine_relation(claim)
        self.context, self.doubts = self.existence.context, self.existence.doubts
        self.attempt = Attempts()
        self._is_proved = False

    def try_quick_proof(self) -> bool:
        algebra, claim = self.existence.algebra, self.claim
        if not self.doubts:
            self._is_proved = bool(
                self.attempt(0.25, lambda: prover.proves(algebra, claim) or prover.proves_thoroughly(algebra, claim))
            )
        return self._is_proved

    def _search(self, attempt: Attempts, for_every_entry: Clause = ()) -> Search:
        closed_forms = attempt(0.5, self.existence.closed_forms)
        supply = Supply(self.context, self.claim.nodes, closed_forms, is_refuting=True, for_every_entry=for_every_entry)
        return Search(supply, self.claim, attempt)

    def fails_at_first_look(self) -> bool:
        """Far quicker than the search for values at which a part does not exist, which a full verdict starts with."""
        return self._search(Attempts()).counterexample(range(_FIRST_LOOK), 0.1) is not None

    def verdict(self) -> Verdict:
        if not self._is_proved and (verdict := self._without_quick_proof()) is not None:
            return verdict
        _require_instance(self.context, self.claim, _WITH_PREMISE)
        return Verdict("proved", "It follows from the assumptions, in every case that they allow.")

    def _without_quick_proof(self) -> Verdict | None:
        """None if a proof turns up after all."""
        attempt, claim, doubts = self.attempt, self.claim, self.doubts
        was_cut_short = attempt.limit is not None
        search = self._search(attempt)
        has_support = supports.has_support(self.existence.algebra, claim)
        is_in_doubt = doubts and not self._inherited  # the line itself, and not an assumption
        if is_in_doubt and has_support and (found := search.undefined_at(range(_FULL_SEARCH), doubts[0].node)):
            fault, instance = found
            reason = f"{_named(fault.node)} {fault.fault}, for some values that the assumptions allow."
            return Verdict("invalid", reason, instance, cause=Invalid.cause)
        if hidden := [doubt for doubt in doubts if not doubt.shows_in_examples]:
            raise Unchecked(f"This line could not be checked.{_doubted(hidden)}")
        counterexample = search.counterexample(range(_FIRST_LOOK), 0.1)
        if not counterexample and not doubts and self._has_other_proof():
            return None
        left = max(0.25, 0.65 - attempt.spent)
        counterexample = (
            counterexample or search.counterexample(range(_FIRST_LOOK, _FULL_SEARCH), left) or search.at_the_edge()
        )
        if counterexample:
            as_meant = self._for_every_entry()
            return Verdict("refuted", _FALSE, search.simplest(counterexample)) if as_meant is None else as_meant
        if not has_support:
            raise Invalid(
                "The variable must be declared to range over the support of that distribution, and over nothing else."
            )
        return None if not doubts and self._has_slow_proof(was_cut_short) else self._unsettled(search)

    def _for_every_entry(self) -> Verdict | None:
        """Whoever writes x_i = a => Σ x_i = n a means every i, but an arrow takes only one."""
        premises = (each.relation for each in self.context.hypotheses if each.source == "premise")
        loose = tuple(each for each in premises if goes_beyond(self.claim, each))
        if not loose:
            return None
        search = self._search(Attempts(), loose)
        if found := search.counterexample(range(_FULL_SEARCH), 0.25):
            return Verdict("refuted", _FALSE, search.simplest(found))
        if not search.passed and all(each.op != "=" for each in loose):  # x_i > mean(x) cannot be meant of every i
            return None
        index = indices_of(loose[0])[0].name
        reason = (
            f"This could not be checked: “{relation_text(loose[0])}” is assumed for one {index} only, which is not "
            f"enough. If it holds for every {index}, assume its sum over {index}, or say it of the whole vector, in an "
            "equation or in its declaration."
        )
        return Verdict("invalid", reason, cause=Unchecked.cause)

    def _has_other_proof(self) -> bool:
        ways = (prover.proves_otherwise, prover.proves_by_cancelling)
        return any(self.attempt(0.15, partial(way, self.context, self.claim)) for way in ways)

    def _has_slow_proof(self, was_cut_short: bool) -> bool:
        context, claim = self.context, self.claim
        if self.attempt(0.1, lambda: next(prover.kinds_that_prove(context, claim, 2), None)) is not None:
            return True
        # The search for a sign may never end, but a long expansion does, and is worth the wait if the line seems true.
        is_worth_it = was_cut_short and claim.op == "="
        return bool(is_worth_it and self.attempt(1.5, lambda: prover.proves_with(context, claim, ALL_MOVES)))

    def _unsettled(self, search: Search) -> Verdict:
        doubts = self.doubts
        may_diverge = any(each.node.op == "integral" for each in doubts) and search.undecided
        if search.passed >= ENOUGH and not may_diverge and not (doubts and "parameter" in doubts[0].lack):
            return Verdict(
                "tested", f"No proof was found.{_doubted(doubts)} It held on {search.passed} random examples."
            )
        if search.attempt.limit:
            raise search.attempt.limit
        if not search.instances:
            _require_instance(self.context, self.claim, _WITH_PREMISE)
        raise Unchecked(
            "This line could not be checked: it is past the checker's limits either to prove it or to evaluate it."
            + _doubted(doubts)
        )


def _doubted(doubts: list[Doubt]) -> str:
    return f" It could not be shown that {_named(doubts[0].node)} {doubts[0].lack}." if doubts else ""
