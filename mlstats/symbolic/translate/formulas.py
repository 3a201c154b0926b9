"""Reads the formulas of a text one by one, and keeps the names that they bring in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from mlstats.symbolic.core.distributions import LAWS, law_named
from mlstats.symbolic.core.grammar import split_commas
from mlstats.symbolic.core.lines import require_random_name
from mlstats.symbolic.limits import Invalid, Unreadable
from mlstats.symbolic.terms.nodes import Node
from mlstats.symbolic.terms.scope import Scope
from mlstats.symbolic.terms.statements import ARROWS, RELATIONS, Line
from mlstats.symbolic.typeset.text import line_text

from .choices import Choices
from .claims import ClaimReader
from .cursor import Span
from .definitions import head_of, read_definition
from .lexer import tokenize
from .parser import Habits, Parser
from .phrases import Phrase, Role

_VARIABLE = re.compile(r"(?:∝|propto|~|∼|\\sim).*?(?:\bin|function of)[\s}$\\,]+(\\?[^\W\d][\w{}]*)")
_DENSITY = re.compile(
    r"(?:[pf]|\\?pi|π)(?:\\left)?\([^()]*(?:\||\\mid)[^()]*\)\s*(?=∝|\\?propto)|(?i:posterior)\s*(?=∝|\\?propto)"
)
_DISTRIBUTION = re.compile(r"(?:an? )?((?:\\\w+\{)?([A-Za-z][A-Za-z-]*)\}?(?:\\left)?\(.*\))")
_OPERATION = re.compile(r"[-+*/^@'′−·×²⁻ᵀ]|\\frac|[A-Za-z]\(")


@dataclass
class _Reading:
    lines: list[Line]
    parser: Parser
    variable: Node | None


class FormulaReader:
    def __init__(self, scope: Scope, habits: Habits, text: Sequence[str] = ()) -> None:
        self.scope, self.habits = scope, habits
        self.last: Node | None = None  # what a leading relation continues
        self.variable: Node | None = None  # of the last density
        self.named_variables = [match[1] for line in text if (match := _VARIABLE.search(line[:2000]))]
        self.unlimited: set[str] = set()  # integrated over all their values, in this chain

    def is_definition(self, text: str) -> bool:
        return head_of(text, self.scope) is not None

    def is_estimate(self, text: str) -> bool:
        """Whether it gives the value of a name such as muhat, where mu is being solved for."""
        head = head_of(text, self.scope)
        return head is not None and head.name.endswith("hat") and head.name.removesuffix("hat") in self.scope.names

    def variable_set_by(self, text: str) -> Node | None:
        """The declared name to which it gives a value."""
        with suppress(Invalid, ValueError):
            name, sign, *_ = tokenize(text, self.scope.names)
            node = self.scope.names.get(name.text)
            return node if sign.kind == "=" and node and node.op == "var" else None
        return None

    def distribution_named(self, text: str) -> str:
        """The Gamma(a, b) of "which is a Gamma(a, b) density", after a density."""
        match = _DISTRIBUTION.fullmatch(text)
        name = match and match[2] not in (*self.scope.names, "exp") and law_named(match[2])
        if not (match and name and self._variable()):
            return ""
        parameters = split_commas(match[1][match[1].index("(") + 1 : -1])  # gamma(a) is a function
        return match[1] if len(parameters) == len(LAWS[name].names) else ""

    def read(self, phrase: Phrase, choices: Choices, spans: list[Span]) -> list[Line]:
        """Its new indices, and then what it says. A mention brings in no name, and claims nothing."""
        is_mention = phrase.role is Role.MENTION
        if is_mention and phrase.is_comment:
            return []
        try:
            reading = choices.settle(lambda ways: self._read(phrase, ways), _as_text, not self.habits.has_goal)
        except Invalid as fault:
            is_in_words = is_mention and (self.habits.has_goal or not _OPERATION.search(phrase.text))
            if is_in_words or (phrase.is_comment and isinstance(fault, Unreadable)):
                return []
            fault.position = None if fault.position is None else max(0, fault.position + phrase.start)
            raise
        if is_mention:
            return reading.lines
        new = [node for name, node in reading.parser.scope.names.items() if name not in self.scope.names]
        self.scope, self.variable, self.habits.ranges = reading.parser.scope, reading.variable, reading.parser.ranges
        self._refuse_indefinite_integral(reading, phrase)
        spans += [Span(start + phrase.start, end + phrase.start, node) for start, end, node in reading.parser.spans]
        return [*(Line(index=node) for node in new if node.op == "var"), *reading.lines]

    def _read(self, phrase: Phrase, choices: Choices) -> _Reading:
        scope, text = self.scope.copy(), phrase.text
        if (density := _DENSITY.match(text)) and "LHS" in scope.names:
            text = "LHS".ljust(density.end(), "\f") + text[density.end() :]
        elif density and density[0].strip() not in scope.names:
            raise Unreadable(
                "Start from the density's formula, such as the likelihood times the prior, then write ∝.", 0
            )
        if head := head_of(text, scope, is_assumption=True) if phrase.is_definition else None:
            parser, name = read_definition(head, text, scope, choices, self.habits)
            lines, last = [Line(definition=name)], name
            if parser.token.kind not in RELATIONS + ARROWS:
                parser.expect("end", "an operator or the end of the line")
                return _Reading(lines, parser, self.variable)
        else:
            parser, lines, last = Parser(text, scope, choices, self.habits), [], self.last  # type: ignore[assignment]
        claims = ClaimReader(parser, last, self._variable())
        line = claims.line()
        if parser.has_moment:
            require_random_name(scope, line)
        return _Reading([*lines, line], parser, claims.variable)

    def _variable(self) -> Node | None:
        """An `in x` need be said only once, and not on the first line that needs it."""
        for text in self.named_variables if self.variable is None else ():
            with suppress(Invalid):
                name = self.scope.names.get(tokenize(text, self.scope.names)[0].text)
                if name and name.op == "var":
                    return name
        return self.variable

    def _refuse_indefinite_integral(self, reading: _Reading, phrase: Phrase) -> None:
        """With no limits an integral is over all values, which is not meant if the name is used or restricted."""
        self.unlimited = reading.parser.unlimited | (self.unlimited if phrase.continues else set())
        free = (
            {name.name for line in reading.lines for node in line.nodes for name in node.free}
            if self.unlimited
            else set()
        )
        for name in self.unlimited & (free | self.habits.restricted):
            raise Unreadable(
                f"Give the limits of the integral over {name}, as in integrate(f, {name}, 0, oo).", phrase.start
            )


def _as_text(reading: _Reading) -> str:
    return "; ".join(map(line_text, reading.lines))
