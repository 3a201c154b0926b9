"""New names: `H := ...`, `l(theta) := ...`, `r_i := ...`, and the same with = where the name is not yet declared."""

import re
from typing import NamedTuple

from mlstats.symbolic.core.grammar import NAME, split_commas
from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms.events import is_named_event
from mlstats.symbolic.terms.nodes import Node
from mlstats.symbolic.terms.scope import Scope

from .choices import Choices
from .lexicon import WORDS
from .names import declared_as, name_key, splits
from .parser import Habits, Parser
from .respelling import respelled

_SIGN = re.compile(r":=|≔|≜|\\coloneqq|\\triangleq|(?<![<>!=])=(?![=>])|≡|\\equiv\b")
_HEAD = re.compile(rf"\\?({NAME})\s*(?:_\s*(\\?\w+|\{{[\\\w\s,]+\}})\s*)?(?:\((.+)\))?")
_INDICES = re.compile(r"([ijk])(?!\1)[ijk]?")
_SQUARE = re.compile(r"\s*\^\s*(?:2|\{2\})$")


class Head(NamedTuple):
    name: str
    arguments: list[str]
    end: int  # of the sign


def new_name(text: str) -> str:
    match = _HEAD.fullmatch(respelled(text)[0].strip())
    if not match or match[3]:
        raise Unreadable(f"'{text.strip()}' cannot be a name. A name starts with a letter and has no spaces.")
    return name_key(match[1] + (match[2] or "").replace(",", ""))


def head_of(text: str, scope: Scope, is_assumption: bool = False) -> Head | None:
    """The name that the text defines, if it defines one. In a derivation, `:=` after a declared name is a claim."""
    sign = _SIGN.search(text)
    head, is_square = _SQUARE.subn("", respelled(text[: sign.start()])[0].strip()) if sign else ("", 0)
    if not sign or not (match := _HEAD.fullmatch(head)):
        return None
    stem, subscript = match[1], name_key(match[2] or "").replace(",", "")
    if is_square:
        return None if match[3] else _square(stem, subscript, scope, sign.end())
    arguments = [name_key(each) for each in split_commas(match[3])] if match[3] else []
    if any(is_named_event(scope.names.get(name.removesuffix("bar"))) for name in arguments):  # as in P(A) = 1/2
        return None
    is_explicit = sign[0] not in ("=", "≡", "\\equiv")
    is_new = not declared_as(stem + subscript, scope.names) and (
        is_explicit or (is_assumption and stem + subscript == "e") or _cannot_be_read(stem, subscript, scope)
    )
    is_moment = re.fullmatch("(?:E|Var|D|V)([A-Z]?)", stem)
    if (
        not is_explicit
        and is_moment
        and any(node.random for name in (is_moment[1], *arguments) if (node := scope.names.get(name)))
    ):
        return None
    if not (is_new or (is_assumption and is_explicit)) or (
        not is_explicit and not all(map(scope.names.get, arguments))
    ):
        return None
    is_family = _INDICES.fullmatch(subscript) and stem not in scope.names and not arguments
    is_family = is_family and all(_uses_index(text[sign.end() :], index, scope) for index in subscript)
    return Head(stem, [*subscript], sign.end()) if is_family else Head(stem + subscript, arguments, sign.end())


def _uses_index(text: str, index: str, scope: Scope) -> bool:
    """Unless the subscript is only part of a declared name, as it is after `x_j: real`."""
    stems = re.findall(rf"([A-Za-z]*)(?:[_\[]\s*\{{?\s*(?:[ijk:]\s*,?\s*)?{index}|[ᵢⱼₖ])", text)
    return any(stem in scope.names or stem + index not in scope.names for stem in stems)


def _square(stem: str, subscript: str, scope: Scope, end: int) -> Head | None:
    """Where there is no s, `s^2 = ...` defines s2, which s^2 then spells."""
    name = f"{stem}{subscript}2"
    is_new = {stem, stem + subscript, name}.isdisjoint(scope.names) and _cannot_be_read(stem, subscript, scope)
    return Head(name, [], end) if is_new and subscript not in tuple("ijk") else None


def _cannot_be_read(stem: str, subscript: str, scope: Scope) -> bool:
    """Whether the left side of an equation has no meaning as it stands."""
    whole = scope.names.get(declared_as(stem, scope.names) or (stem.upper() if subscript else ""))
    if whole is None:
        return (
            (stem not in ("e", "bolde") or (not subscript and "LHS" in scope.names))  # no answer solves for Euler's e
            and (stem not in WORDS or len(stem) == 1)
            and not splits(stem, frozenset(scope.names))
        )
    is_entry = not whole.is_scalar and (subscript in scope.names or re.fullmatch("[ijklt1-9]{1,2}", subscript))
    return bool(subscript) and not is_entry and not scope.parameters.get(stem)


def read_definition(head: Head, text: str, scope: Scope, choices: Choices, habits: Habits) -> tuple[Parser, Node]:
    """Adds the name to the scope. The parser is left after its value."""
    parser = Parser("\f" * head.end + text[head.end :], scope, choices, habits)
    first, body = parser.token, parser.expression()
    for name in head.arguments:
        if name not in scope.names:
            raise parser.unknown(first._replace(text=name, position=0))
    parameters = tuple(scope.names[name] for name in head.arguments)
    return parser, parser.located(first, scope.define, head.name, body, parameters)
