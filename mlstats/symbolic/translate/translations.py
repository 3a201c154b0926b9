"""What the translator is told of an exercise, and what it gives for each passage."""

from dataclasses import dataclass, field

from mlstats.symbolic.limits import Invalid, PastLimit
from mlstats.symbolic.terms.nodes import Node
from mlstats.symbolic.terms.statements import Line
from mlstats.symbolic.typeset.text import line_text

from .choices import Fork
from .cursor import Span
from .rules import Rule


@dataclass
class Translation:
    """What one passage says."""

    rows: list[int]
    text: str
    lines: list[Line] = field(default_factory=list)
    words: str = ""  # what was passed over
    hedge: str = ""  # words, or a side remark such as x > 0, that may be meant as a condition
    has_late_condition: bool = False  # as in "B if A", which is read as "if A then B"
    rules: list[Rule] = field(default_factory=list)  # that its reasons quote
    fault: Invalid | PastLimit | None = None
    forks: list[Fork] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    bare_names: list[str] = field(default_factory=list)  # defined by a plain =
    mentions: list[Node] = field(default_factory=list)  # expressions that its words speak of

    @property
    def core(self) -> list[str]:
        return [f"{line.role}: {line_text(line)}" if line.role else line_text(line) for line in self.lines]


@dataclass(frozen=True)
class Goal:
    """What an exercise asks for, in core text. It tells what LHS, RHS and a density's variable are."""

    lhs: str
    rhs: str
    variable: str = ""
    has_premise: bool = False
    indices: tuple[str, ...] = ()  # the lines that declare those of its indices that the assumptions do not
    is_hidden: bool = False  # then RHS is shown by that name, and is not written out
    by: str = ""  # the name that it differentiates by, if there is just one
