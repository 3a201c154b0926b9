"""A line is not called proved if the proof uses a condition that its writer may not have meant to apply there."""

import re
from dataclasses import replace

from .judge import Judge
from .limits import Invalid, Unreadable
from .reading import Passage, Statement
from .terms.statements import Relation, Step
from .typeset.text import relation_text

_FOR_ALL = re.compile(r"(?i:for (?:all|any|every|each)(?: real)? (\w)|\balways|\bin general)(?=\s*(?:…|$))")
_EVERY_NAME = ""  # what it finds for "always"


def overreach(statement: Statement, at: int, step: Step) -> Invalid | None:
    """Why this step of the passage at that index, proved as it was read, should not be called so."""
    if statement.source.goal or not step.premises:
        return None
    return _early_in_chain(statement, statement.passages[at], step) or _said_of_all(statement, at, step)


def _early_in_chain(statement: Statement, passage: Passage, step: Step) -> Invalid | None:
    """In "f'(t) = ... = 1 at t = 0" the first link is meant for every t, so a slip in it must not hide behind t = 0."""
    last, condition = passage.steps[-1], step.premises[-1]
    is_chain = step is not last and all(each.op == "=" for each in (condition, *step.claims, *last.claims))
    if not (passage.translation.has_late_condition and is_chain):
        return None
    if not (_needs(statement, step, condition) and _needs(statement, last, condition)):
        return None
    return Unreadable(
        f"This step holds if {relation_text(condition)}, but not in general. If the condition is only for the end of "
        "the line, the step is false. If it is for the whole line, put it first, as in “if ... then ...”."
    )


def _said_of_all(statement: Statement, at: int, step: Step) -> Invalid | None:
    """As in "so abs(x) = x for all x", after a line that supposed x > 0 and did not say so of every x."""
    passage = statement.passages[at]
    names = set(_FOR_ALL.findall(passage.translation.words))
    for earlier in statement.passages[:at] if names else ():
        names.difference_update(_FOR_ALL.findall(earlier.translation.words))
    if not names or any(line.role == "assume" for line in passage.lines):
        return None
    for condition in step.premises:
        restricted = {_EVERY_NAME, *(name.name for name in condition.free if "integer" not in name.traits)}
        if names & restricted and _needs(statement, step, condition):
            return Unreadable(f"This holds if {relation_text(condition)}, which was assumed above, but not in general.")
    return None


def _needs(statement: Statement, step: Step, condition: Relation) -> bool:
    without = replace(step, premises=tuple(each for each in step.premises if each != condition), both_ways=False)
    return Judge(statement.context).verdict(without).status == "refuted"
