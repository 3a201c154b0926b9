"""A position in a formula's tokens, and the names that are in scope there."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

from mlstats.symbolic.limits import MAX_NESTING, Invalid, PastLimit, Unchecked, Unreadable
from mlstats.symbolic.terms.functions import FUNCTIONS
from mlstats.symbolic.terms.nodes import Node
from mlstats.symbolic.terms.scope import Scope
from mlstats.symbolic.typeset.lettering import GREEK

from .choices import Choices, Weight
from .lexer import tokenize
from .names import splits
from .spelling import INSTEAD, INSTEAD_OF_CALL, SYNONYMS, UNSUPPORTED
from .tokens import BARS, CLOSERS, Token

T = TypeVar("T")
BIG_SIGNS = {"Sigma": "sum", "bigsum": "sum", "Pi": "prod", "bigprod": "prod"}
UNKNOWN_NAME = "Unknown name"
_WORD = re.compile("[A-Za-z][a-z]{3,}")
_STANDARD = frozenset({*FUNCTIONS, *SYNONYMS.values()})


class Span(NamedTuple):
    """The stretch of typed text that an expression, a term or a factor was read from."""

    start: int
    end: int
    node: Node


class Cursor:
    def __init__(self, text: str, scope: Scope, choices: Choices) -> None:
        self.text, self.scope, self.choices = text, scope, choices
        self.tokens = tokenize(text, scope.names)
        self.at = 0
        self.nesting = 0
        self.spans: list[Span] = []
        self.bar_ends = False  # inside |...| or E(...), a bar after a factor does not open an absolute value
        self.integrals = 0  # inside \int, "dx" ends the integrand

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.tokens[self.at]
        self.at += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.tokens[self.at].kind in kinds else None

    def expected(self, what: str) -> Unreadable:
        found = "the line ends" if self.token.kind == "end" else f"found '{self.token.text}'"
        return Unreadable(f"Expected {what}, but {found}.", self.token.position)

    def expect(self, kind: str, what: str = "") -> Token:
        if self.token.kind != kind:
            raise self.expected(what or f"'{kind}'")
        return self.take()

    def second_reading(self, kind: str, weight: Weight, token: Token | None = None) -> bool:
        """The fork is at the current token, unless another is given."""
        return self.choices.second(kind, weight, self.text, (token or self.token).position)

    def located(self, token: Token, construct: Callable[..., T], *args: object) -> T:
        """Call a constructor, and point its complaint at the token."""
        try:
            return construct(*args)
        except Invalid as error:
            error.position = token.position if error.position is None else error.position
            raise

    def spanning(self, first: Token, node: Node) -> Node:
        self.spans.append(Span(first.position, self.token.position, node))
        return node

    def nested(self, read: Callable[[], T]) -> T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise PastLimit(f"{MAX_NESTING} levels of nesting")
        node = read()
        self.nesting -= 1
        return node

    def closing(self, start: int) -> int:
        """The index of the token that closes the bracket at `start`, or `start` itself if that is no bracket."""
        depth = 0
        for at in range(start, len(self.tokens)):
            depth += (self.tokens[at].kind in CLOSERS) - (self.tokens[at].kind in ")]}")
            if depth <= 0:
                return at
        raise Unreadable(f"This '{self.tokens[start].text}' is never closed.", self.tokens[start].position)

    def outermost(self, start: int) -> list[Token]:
        """The tokens in the bracket at `start`. Of each inner bracket, only its opening."""
        found, at, end = [], start + 1, self.closing(start)
        while at < end:
            found.append(self.tokens[at])
            at = self.closing(at) + 1
        return found

    def inside(self, read: Callable[[], T], bar_ends: bool = False) -> T:
        """Read what stands between a pair of brackets."""
        opener = self.token
        if opener.kind not in CLOSERS:
            raise self.expected("'('")
        self.closing(self.at)
        self.take()
        outer, (self.bar_ends, self.integrals) = (self.bar_ends, self.integrals), (bar_ends, 0)
        result = read()
        self.bar_ends, self.integrals = outer
        self.expect(CLOSERS[opener.kind])
        return result

    def built_in(self, ahead: int = 0) -> str:
        """The standard name of the function or constant at this token, or an empty string."""
        text = self.peek(ahead).text
        word, is_letter = SYNONYMS.get(text, text), text == "t" and self.peek(ahead + 1).kind != "("
        return word if word in _STANDARD and text not in self.scope.names and not is_letter else ""

    def starts_function(self) -> bool:
        return bool(self.built_in()) or (self.token.text in BIG_SIGNS and self.token.text not in self.scope.names)

    def starts_factor(self) -> bool:
        kind = self.token.kind
        if kind in BARS:
            return not self.bar_ends and self.peek().kind != "_"
        return (kind in ("name", "number") or kind in CLOSERS) and not (self.integrals and self.at_differential())

    def at_differential(self, ahead: int = 0) -> bool:
        """At dx or ∂x. If d is a declared name, it must touch the x."""
        token, after = self.peek(ahead), self.peek(ahead + 1)
        is_sign = token.text == "partial" or (token.text == "d" and (after.touches or "d" not in self.scope.names))
        return is_sign and after.kind == "name"

    def is_whole_name(self, token: Token) -> bool:
        name = self.scope.names.get(token.text)
        return name is not None and name.op == "var" and name.is_scalar and "integer" in name.variable.traits

    def unknown(self, token: Token) -> Invalid:
        if token.text in UNSUPPORTED:
            return Unchecked(f"This could not be checked: {token.text} is not part of the notation.", token.position)
        names = [name for name in self.scope.names if name.upper() not in ("LHS", "RHS")]
        known = f"The declared names are {', '.join(sorted(names, key=str.lower))}."
        known += f" To add your own, write “let {token.text} = ...”." if len(token.text) == 1 else ""
        advice = f"Declare it first, in an assumption such as “{token.text}: real” or “{token.text}: n x 1”."
        if token.text == "n":
            known = advice = "If it is a count, declare it first, as in “n: positive integer”."
        if token.text in ("i", "j"):
            known = advice = "If it is an index, declare it, as in “i, j: index up to n”."
        is_called = self.text[token.position :].startswith(f"{token.text}(")
        instead = (INSTEAD_OF_CALL if is_called else INSTEAD).get(token.text)
        for parts in splits(token.text, frozenset(names))[:1]:  # one of them is bound by a sum or an integral
            known = f"If it is a product, write “{' '.join(parts)}”." if parts[1:] else known
        if names and _WORD.fullmatch(token.text) and not get_close_matches(token.text, [*names, *GREEK, *_STANDARD]):
            known = (
                "A word beside a sign cannot be checked. Write its formula instead, or first define it with "
                f"“let {token.text} = ...”, or say the whole remark in words."
            )
        return Unreadable(f"{UNKNOWN_NAME} {token.text}. {instead or (known if names else advice)}", token.position)
