"""Joins each wrapped line to the one above."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlstats.symbolic.limits import MAX_CHARACTERS

from .atoms import Atom, Kind, atoms_of
from .choices import WRAP, Choices, Weight
from .markup import unmarked

_GOES_ON = frozenset({*"+*/^@)]}·×⋅", "\\cdot", "\\times", "\\right", "where", "其中"})
_SUPPOSING = ("if", "suppose", "assume")
_MINUS = ("-", "−", "–")


@dataclass
class Passage:
    """A typed line, with the lines that wrap onto it."""

    rows: list[int]
    text: str
    repeats_sign: bool = False  # on both sides of a break

    @cached_property
    def atoms(self) -> list[Atom]:
        atoms = atoms_of(unmarked(self.text[:MAX_CHARACTERS]), ())
        return [atom for atom in atoms if not atom.text.startswith("\\\\")]

    @property
    def has_relation(self) -> bool:
        return any(atom.kind is Kind.RELATION for atom in self.atoms)

    @property
    def continues(self) -> bool:
        """Whether it starts with a relation or an arrow."""
        return bool(self.atoms) and self.atoms[0].kind is Kind.RELATION

    @property
    def starts_afresh(self) -> bool:
        """Whether it opens with a formula that needs no line before it."""
        return bool(self.atoms) and self.atoms[0].kind is Kind.MATHS

    @property
    def is_unfinished(self) -> bool:
        last = self.atoms[-1]
        is_open = last.kind is Kind.MATHS and len(re.findall(r"[(\[{]", last.text)) > len(
            re.findall(r"[)\]}]", last.text)
        )
        return last.is_operator or is_open


def join_wrapped(lines: Sequence[str], choices: Choices, has_goal: bool = False) -> list[Passage]:
    """Among several lines, those that hold only layout, or nothing, are left out."""
    items = _list_items(lines, has_goal)
    typed = [
        Passage([row], re.sub("[-*]", " ", text, count=1) if row in items else text) for row, text in enumerate(lines)
    ]
    typed = [each for each in typed if len(lines) == 1 or each.atoms or len(each.text) > MAX_CHARACTERS]
    joined: list[Passage] = []
    for line, following in zip(typed, [*typed[1:], None], strict=False):
        if joined and joined[-1].atoms and line.atoms and _wraps(joined[-1], line, following, choices, has_goal):
            above = joined.pop()
            text = re.sub(r"\s#.*|\\\\\s*$", "", above.text) + " " + line.text.lstrip("& \t")
            repeats_sign = above.repeats_sign or above.atoms[-1].text == line.atoms[0].text in _MINUS
            line = Passage(above.rows + line.rows, text, repeats_sign)
        joined.append(line)
    return joined


def _list_items(lines: Sequence[str], has_goal: bool) -> set[int]:
    """The rows that start with a bullet: all of them or, in an answer, two or more claims in a row."""
    written = [row for row, text in enumerate(lines) if text.strip()]
    marked = [row for row in written if lines[row].lstrip().startswith(("- ", "* "))]
    if marked[1:] and marked == written:
        return set(marked)
    claims = {row for row in marked if has_goal and "=" in lines[row]}
    return {row for row in claims if {row - 1, row + 1} & claims}


def _adds_condition(above: Passage, line: Passage) -> bool:
    """As "and b > 0" does after "suppose a > 0"."""
    opening, *rest = above.atoms
    is_condition = opening.text.lower() in _SUPPOSING and all(each.is_formula or each.text == "and" for each in rest)
    is_bare = line.has_relation and all(each.is_formula for each in line.atoms[1:])
    return is_condition and line.atoms[0].text.lower() == "and" and is_bare


def _wraps(above: Passage, line: Passage, following: Passage | None, choices: Choices, has_goal: bool) -> bool:
    if not has_goal and _adds_condition(above, line):
        return True
    first = line.atoms[0]
    if line.atoms[-1].text == ":" and first.is_operator and not line.has_relation:  # "× 2:" says what comes next
        return False
    if first.text.lower() in _GOES_ON or (above.is_unfinished and not line.continues):
        return True
    if line.continues or not first.is_formula or not above.atoms[-1].is_formula:
        return False
    is_signed = first.text in _MINUS
    if is_signed and not (above.has_relation and (line.has_relation or (following and following.continues))):
        return True
    if line.has_relation and not is_signed:
        return False
    is_usual = is_signed and not line.has_relation
    return is_usual != choices.second(WRAP, Weight.USUAL, line.text)
