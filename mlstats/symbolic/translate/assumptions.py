"""One assumption as people write it, turned into lines of core text."""

import re
from collections.abc import Callable, Iterator

from mlstats.symbolic.core.grammar import split_commas
from mlstats.symbolic.limits import MAX_CHARACTERS, PastLimit, Unreadable
from mlstats.symbolic.terms.scope import Scope
from mlstats.symbolic.terms.statements import COMPARISONS, Line
from mlstats.symbolic.typeset.text import line_text

from . import events
from .choices import Choices
from .declarations import FOR_EACH, Describer
from .definitions import head_of, new_name
from .formulas import FormulaReader
from .markup import unmarked
from .names import declared_as, splits
from .parser import Habits
from .phrases import Phrase, Role
from .vocabulary import leading_terms

_FRAME = re.compile(
    r"(?s)[\s&]*(?:(?:[-•*]|\(?\d{1,2}[.)])\s+(?=[^\W\d][\w\s,]*[:~]))?"
    r"(?:(?i:let|assume|suppose|given|where)(?: that)?[\s:]+(?!=))?"
    r"(?P<line>.*?)(?:\s+by\s+(?P<cited>[a-z][\w-]{2,}))?(?:[\s.,;]|\\\\)*(?:(?<!\S)#.*)?"
)
_PROPERTY = re.compile(
    r"(.+?)[\s:]+(?:is\s+)?(invertible|non-?singular|positive[ -]definite|positive[ -]semi-?definite)"
)
_INDEPENDENT = re.compile(
    r"([^:~]+?)[\s:]+(?:are +)?(?:mutually +)?independent"
    r"|([^:~]+?)(?: +(?:is |are )?independent of +|\s*(?:⊥|⫫|\\perp)\s*)(.+)"
)
_NAMES = r"[^\s=<>:~()|+*/^'-][^=<>:~()|+*/^'-]*?"
_IID = r"(?:\\(?:overset|stackrel)\{.*?i\.?i\.?d.*?\}\{\\sim\}|\s+(?:are\s+)?(?=i\.?i\.?d))"
_DECLARATION = re.compile(
    rf"(?P<head>{_NAMES})\s*(?:(?P<iid>{_IID})|:(?!=|\s*[,\]}}])|(?P<tilde>[~∼～]|\\sim(?![A-Za-z]))"
    r"|∈|\\in(?![A-Za-z])|\s(?:in|is|are|be|has|have)\s"
    r"|\s(?=(?:random|events?|real)\b))(?P<rest>.+)"
)
_BOUNDED = re.compile(
    rf"(?:(?P<low>-?[\d./]+)\s*(?P<first><=?|≤)\s*)?(?P<head>{_NAMES})\s*(?P<sign>[<>]=?|[≤≥])\s*(?P<end>-?[\d./]+)"
)
_OF_ONE_NAME = re.compile(r"(?!(?:mean|var|variance|cov|covariance|sd)\b)[^\W\d]\w*\s*(?::=|[=<>≤≥~]).+")
_CONDITIONAL = (
    "A conditional distribution cannot be assumed. Declare both names only as random, and assume their moments, "
    "as in “E(X | theta) = n theta”."
)
_OF_AN_ENTRY = (
    "Say it of every entry in the declaration, as in “x: n x 1, positive” or “e: n x 1, random, mean 0”, "
    "or of the whole matrix, as in “R ones(K) = ones(n)”. "
    "To say it of one entry, first declare “i: index up to n”."
)


def translate_assumption(typed: str, scope: Scope, choices: Choices, add: Callable[[str], object]) -> Iterator[str]:
    """`add` takes a core line that the statement needs and the reader need not see, such as a size's declaration."""
    if len(typed) > MAX_CHARACTERS:
        raise PastLimit(f"{MAX_CHARACTERS:,} characters in a line")
    frame = _FRAME.fullmatch(unmarked(typed, scope.names).replace("\f", " ").replace("\v", " "))
    assert frame
    if not frame["line"]:
        return
    citation = f" by {frame['cited']}" if frame["cited"] else ""
    if not citation and (parts := _several(frame["line"])):
        for part in parts:
            yield from translate_assumption(part, scope, choices, add)
    elif names := [new_name(name) for name in events.disjoint(frame["line"])]:
        yield from (f"{name}: event" for name in names if name not in scope.names)
        yield from events.never_together(names)
    elif inclusion := events.inclusion(frame["line"]):
        yield "P({} and not {}) = 0".format(*map(new_name, inclusion))
    elif declaration := _declaration(frame["line"], scope):
        if citation:
            raise Unreadable("A declaration cannot cite a theorem.")
        yield from Describer(scope, choices, add).lines(*declaration)
    else:
        yield _other(frame["line"], scope, choices, add) + citation


def _several(line: str) -> list[str]:
    """The assumptions of a line such as `X ~ N(0, 1), Y ~ N(0, 1)`."""
    parts = split_commas(line)
    return parts if parts[1:] and all(map(_OF_ONE_NAME.fullmatch, parts)) and not FOR_EACH.search(line) else []


def _declaration(line: str, scope: Scope) -> tuple[str, str] | None:
    """The names, and what is said of them."""
    line = re.sub(r",? for (?:all|each|every) i$", "", line) if "i" not in scope.names else line
    if head_of(line, scope, is_assumption=True) or _INDEPENDENT.fullmatch(line):
        return None
    if (match := _BOUNDED.fullmatch(line)) and all(
        _is_new(name, scope) or _is_any_entry(name, scope) for name in split_commas(match["head"])
    ):
        lower = f"{'>' if match['first'] == '<' else '>='} {match['low']}, " if match["low"] else ""
        return match["head"], f"{lower}{match['sign']} {match['end']}"
    match = _DECLARATION.fullmatch(line)
    if not match or (
        _PROPERTY.fullmatch(line) and not all(_is_plain(name, scope) for name in split_commas(match["head"]))
    ):
        return None
    return match["head"], "iid, " * bool(match["iid"]) + match["rest"].strip()


def _is_new(text: str, scope: Scope) -> bool:
    try:
        name = new_name(text)
    except Unreadable:
        return False
    return "_" not in text and not declared_as(name, scope.names) and not splits(name, frozenset(scope.names))


def _is_any_entry(text: str, scope: Scope) -> bool:
    return bool(re.fullmatch(r"\\?[^\W\d_]+(?:_i|_\{i\}|ᵢ|\[i\])", text)) and "i" not in scope.names


def _is_plain(text: str, scope: Scope) -> bool:
    """Whether it is a name that a declaration can describe: a new one, or a declared one that is no definition."""
    known = scope.names.get(text.strip())
    return known.op == "var" if known else _is_new(text.replace("_", ""), scope)


def _other(line: str, scope: Scope, choices: Choices, add: Callable[[str], object]) -> str:
    if re.search(r"\b(?:not|pairwise|conditionally) independent", line):
        raise Unreadable("Only mutual independence can be assumed. Names that are not declared so may be dependent.")
    if re.search(r"\bfor (?:all|each|every) \w$", line):
        raise Unreadable(f"An assumption cannot say “for all”. {_OF_AN_ENTRY if line[-1] in 'ijk' else ''}".strip())
    if re.match(r"[^|~]+(?:\||\\mid\b)[^|~]+(?:~|\\sim\b)", line):
        raise Unreadable(_CONDITIONAL)
    if match := _INDEPENDENT.fullmatch(line):
        groups = [[name] for name in _names(match[1], scope)] if match[1] else [_names(match[k], scope) for k in (2, 3)]
        return ", ".join(f"({', '.join(group)})" for group in groups) + " independent"
    is_definition = head_of(line, scope, is_assumption=True) is not None
    match = None if is_definition else _PROPERTY.fullmatch(line)

    reader = FormulaReader(scope, Habits(is_code="@" in line or "%*%" in line))
    *indices, read = reader.read(
        Phrase(match[1] if match else line, 0, Role.MAIN, is_definition=is_definition), choices, []
    )
    if indices and not read.definition:
        raise Unreadable(_OF_AN_ENTRY)
    for index in indices:
        add(line_text(index))
    if match and read.opening:
        (words,), _ = leading_terms(match[2])
        return f"{line_text(read)} {words}"
    if not (read.definition or _is_comparison(read)):
        raise Unreadable("Expected a declaration (x: real), a definition (H := ...), an equation or an inequality.")
    return line_text(read)


def _is_comparison(line: Line) -> bool:
    return len(line.clauses) == 1 and not line.continues and all(each.op in COMPARISONS for each in line.clauses[0])


def _names(text: str, scope: Scope) -> list[str]:
    names = [new_name(name) for name in split_commas(text.strip("() ").replace(" and ", ",")) if name]
    return [declared_as(name, scope.names) or name for name in names]
