"""Declarations as people write them, such as "X_i ~ iid N(mu, v)" or "X ∈ R^{n×p}", in core text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mlstats.symbolic.core.grammar import NAME, split_commas
from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms.nodes import Node
from mlstats.symbolic.terms.scope import Scope
from mlstats.symbolic.typeset.text import as_text, call_text

from .choices import Choices, Weight
from .definitions import new_name
from .distributions import read_distribution
from .indices import is_index
from .parser import Habits, Parser
from .vocabulary import OF_A_MATRIX, leading_terms

_SIZE = r"\([^()]*\)|\\?\w+"
_TIMES = r"\s+(?:x|by)\s+|\s*(?:[*×]|\\times|-by-)\s*"
_SHAPE = re.compile(rf"(?:an? )?(?:({_SIZE})(?:{_TIMES})({_SIZE})|(\w)x(\w)\b(?!\())(.*)")
_REALS = r"(?:R|ℝ|\\R|\\mathbb\s*\{?R\}?)"
_SETS = {
    rf"{_REALS}\s*\^\s*[{{(]?\s*(\w+)(?:{_TIMES}|x)(\w+)\s*[}})]?": r"\1 x \2",
    rf"{_REALS}\s*\^\s*[{{(]?([^\W_]+)[}})]?": r"\1 x 1",
    rf"{_REALS}\s*(?:[_^]\s*\{{?\+\}}?|[⁺₊])": "positive",
    rf"{_REALS}ⁿ": "n x 1",
    rf"{_REALS}\+": "positive",
    r"\\?\{\s*0\s*,\s*1\s*\\?\}": "integer from 0 to 1",
    _REALS: "real",
    r"N|ℕ|\\mathbb\s*\{?N\}?": "natural",
    r"Z|ℤ|\\mathbb\s*\{?Z\}?": "integer",
}
_DOTS = r"(?:\.\.\.?|…+|⋯|\\[lc]?dots)"
_RANGE = rf"\s*(?:\\?\{{)?\s*1\s*,?(?:\s*2\s*,)?\s*(?:{_DOTS}|to|:)\s*,?\s*(\w+)\s*(?:\\?\}})?"
FOR_EACH = re.compile(rf"[\s,]*(?:for\s+(?:all\s+|each\s+)?)?\b([a-z])\s*(?:=|in|∈|\\in){_RANGE}$")
_LISTED = re.compile(rf"(.+?)(?:_?1|_\{{1\}}|₁)\s*,(?:[^,]*2\}}?\s*,)?\s*{_DOTS}\s*,?\s*\1(?:_\{{?(\w+)\}}?|(ₙ))")
_MEMBER = re.compile(r"(.+?)(?:_\{?([a-z])\}?|\[([a-z])\]|([ᵢⱼₖ]))")
_SIZE_INSIDE = re.compile(r"(?:\bI_\{?|index up to )([a-zA-Z])\b")
_INTERVAL = re.compile(r"(?:in\s*)?([(\[])(.+),(.+)([)\]])")
_INFINITY = re.compile(r"\s*[-+]?\s*(?:oo|inf|∞|\\infty)\s*")
_BOUND = {
    "at least": "at least",
    ">=": "at least",
    "≥": "at least",
    "greater than": "greater than",
    ">": "greater than",
}
_BOUND |= {"at most": "at most", "<=": "at most", "≤": "at most", "less than": "less than", "<": "less than"}
_MOMENT = re.compile(r"(?:common )?(mean|covariance(?: matrix)?|variance|cov|var|sd|standard deviation)\s*[=\s]\s*(.+)")
_ROOTS = ("sigma", "tau", "rho", "s", "S", "r", "R")  # whose squares are written as if they were names


@dataclass
class _Family:
    stem: str
    size: str


@dataclass
class Describer:
    """Turns one declaration into core lines. `declare` adds a size at once, so that later phrases can use it."""

    scope: Scope
    choices: Choices
    declare: Callable[[str], object]
    shape: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    is_family: bool = False

    def lines(self, head: str, description: str) -> list[str]:
        each = FOR_EACH.search(description)
        phrases = [
            part
            for phrase in split_commas(description[: each.start()] if each else description)
            for part in _parts(phrase)
        ]
        phrases = [re.sub(rf"^{re.escape(head.strip())}\s*(?=[<>≤≥])", "", phrase) for phrase in phrases]
        if re.fullmatch(_RANGE, description):
            phrases = ["index up to " + re.findall(_RANGE, description)[0]]
        values = [rest for phrase in phrases if (rest := self._take_shape_and_terms(phrase))]
        names, self.is_family = self._names(head, each)
        self._refuse_root_of_definition(names)
        for size in re.findall(NAME, " ".join([*self.shape, *_SIZE_INSIDE.findall(" ".join(values))])):
            if size not in self.scope.names:
                self.declare(f"{size}: integer, at least 1")
        for phrase in values:
            self._take_value(phrase)
        return self._finished(names, head + description)

    def _refuse_root_of_definition(self, names: list[str]) -> None:
        """Declared after `sigma^2 = 4`, sigma would be a new name, of which that line said nothing."""
        for name in names:
            square = self.scope.names.get(f"{name}2")
            if square and square.op == "ref" and name in _ROOTS and name not in self.scope.names:
                raise Unreadable(f"Declare {name} above the line that gives its square.")

    def _take_shape_and_terms(self, phrase: str) -> str:
        """What is left holds a value, and is read once the sizes are known."""
        terms, rest = leading_terms(phrase)
        shape = _SHAPE.fullmatch(phrase) or _SHAPE.fullmatch(rest)
        if shape and not self.shape and not _MOMENT.match(rest):
            *sizes, after = (group for group in shape.groups() if group is not None)
            self.shape = [re.sub(r"\\?[^\W\d]\w*", lambda name: new_name(name[0]), size) for size in sizes]
            self.phrases += terms if shape.string is rest else []
            return self._take_shape_and_terms(after)
        self.phrases += terms
        return rest

    def _names(self, head: str, each: re.Match[str] | None) -> tuple[list[str], bool]:
        """X_i stands for the whole family X_1, ..., X_n, which is a vector."""
        if listed := _LISTED.fullmatch(head.strip()):
            families = [_Family(new_name(listed[1]), listed[2] or "n")]
        else:
            typed = split_commas(re.sub(r"\s+and\s+", ",", head))
            is_sample = bool({"iid", "independent", "uncorrelated"} & set(self.phrases))
            families = [family for name in typed if (family := self._family(name, each, is_sample))]
            if len(families) < len(typed) or self.shape:
                if each:
                    raise Unreadable("Declare a family by itself, as in “x_i: real”, or as a vector: “x: n x 1”.")
                return [new_name(name) for name in typed], False
        self.shape = [families[0].size, "1"] if families[0].size else []
        return [family.stem for family in families], True

    def _family(self, name: str, each: re.Match[str] | None, is_sample: bool) -> _Family | None:
        member = _MEMBER.fullmatch(name)
        if not member:
            return None
        stem, letter = new_name(member[1]), new_name(member[2] or member[3] or "ijk"["ᵢⱼₖ".index(member[4])])
        index = self.scope.names.get(letter)
        last = index.variable.high if index and index.op == "var" and "integer" in index.variable.traits else None
        if stem in self.scope.names and not self.scope.names[stem].is_scalar and (letter == "i" or each) and not last:
            return _Family(stem, "")  # more is said of a family that is already declared
        if stem in self.scope.names or not (
            letter == "i" or last or each or member[3] or (is_sample and letter in "jkt")
        ):
            return None
        counts = [
            name
            for name, node in self.scope.names.items()
            if node.op == "var" and "integer" in node.variable.traits and not node.random
        ]
        usual = counts[0] if len(counts) == 1 and "n" not in self.scope.names and counts[0] != letter else "n"
        return _Family(stem, each[2] if each else as_text(last) if last else usual)

    def _value(self, text: str) -> Node:
        def read(choices: Choices) -> Node:
            parser = Parser(text, self.scope.copy(), choices, Habits())
            node = parser.expression()
            parser.expect("end", "an operator or a comma")
            if self._varies(parser, node):
                raise Unreadable(
                    "A description cannot vary with an index. Give it for the whole vector, as in “mean X beta”."
                )
            return node

        return self.choices.settle(read, as_text)

    def _varies(self, parser: Parser, *values: Node) -> bool:
        """Whether they bring in an index, or use one that was known before while a whole family is described."""
        indices = (name for value in values for name in value.free if is_index(name.node))
        return set(parser.scope.names) != set(self.scope.names) or (self.is_family and any(indices))

    def _take_value(self, phrase: str) -> None:
        if match := _MOMENT.fullmatch(phrase):
            value = as_text(self._value(f"({match[2]})^2" if match[1][0] == "s" else match[2]))
            self.phrases.append(f"{'mean' if match[1] == 'mean' else 'covariance'} {value}")
        elif match := re.fullmatch(r"between\s+(.+?)\s+and\s+(.+?)(\s+inclusive)?", phrase):
            if "integer" in self.phrases and not match[3]:
                raise Unreadable("Say whether the ends count: “from a to b” includes them, “greater than a” does not.")
            self._interval("[" if match[3] else "(", match[1], match[2], "]" if match[3] else ")")
        elif match := re.fullmatch(r"from\s+(.+?)\s+to\s+(.+)", phrase):
            self._interval("[", match[1], match[2], "]")
        elif match := _INTERVAL.fullmatch(phrase):
            self._interval(*match.groups())
        elif match := re.fullmatch(rf"({'|'.join(_BOUND)}|index up to)\s*(.+)", phrase):
            self.phrases.append(f"{_BOUND.get(match[1], match[1])} {as_text(self._value(match[2]))}")
        elif re.search(r"[(_]", phrase):
            self._distribution(phrase)
        else:
            raise Unreadable(f"'{phrase}' is not a description that the checker knows.")

    def _interval(self, opener: str, low: str, high: str, closer: str) -> None:
        ends = [None if _INFINITY.fullmatch(end) else as_text(self._value(end)) for end in (low, high)]
        if all(ends) and opener + closer == "()":
            self.phrases.append(f"strictly between {ends[0]} and {ends[1]}")
            return
        words = ("greater than" if opener == "(" else "at least", "less than" if closer == ")" else "at most")
        self.phrases += [f"{word} {end}" for word, end in zip(words, ends, strict=True) if end]

    def _distribution(self, phrase: str) -> None:
        def read(choices: Choices) -> tuple[str, list[Node]]:
            parser = Parser("~" + text, self.scope.copy(), choices, Habits())
            parser.take()
            distribution = read_distribution(parser, is_declared=True)
            parser.expect("end", "the end of the distribution")
            if self._varies(parser, *distribution[1]):
                advice = "Give it for the whole vector, as in “y ~ N(X beta, sigma^2 I)”, or declare only “y_i: real”."
                raise Unreadable(f"A distribution cannot vary with an index. {advice}")
            return distribution

        text, is_iid = re.subn(r"\s+(?:iid|i\.i\.d\.?|independently)$", "", phrase)
        name, args = self.choices.settle(read, lambda found: call_text(found[0], *found[1]))
        self.phrases += ["iid"] * is_iid + [call_text(name, *args)]
        rows = next((arg.rows for arg in args if not arg.is_scalar), None)
        if rows and not self.shape:
            if as_text(rows) == "?":
                raise Unreadable("Give the size of the identity, as in I_n.")
            self.shape = [as_text(rows), "1"]

    def _finished(self, names: list[str], text: str) -> list[str]:
        phrases = list(dict.fromkeys(part for phrase in self.phrases for part in self._in_core(phrase, names, text)))
        is_vector = self.shape[1:] == ["1"]
        has_distribution = any(phrase[0].isupper() and not re.search(r"\bI\b|I_", phrase) for phrase in phrases)
        if not self.shape and OF_A_MATRIX.intersection(self.phrases) and names[0] not in self.scope.names:
            raise Unreadable(f"Give the shape of {names[0]}, as in “{names[0]}: n x n” or “{names[0]}: n x 1”.")
        if self.shape and self.shape[0] == self.shape[1] and "normal" in phrases and "random" not in phrases:
            raise Unreadable("For a matrix with normal entries, say “random, normal”.")
        if is_vector and has_distribution and "iid" not in phrases and self._is_of_each_entry(phrases):
            if self.is_family and "independent" not in self.phrases:
                raise Unreadable(f"Say whether they are independent, as in “{names[0]}_i ~ iid Normal(0, 1)”.")
            phrases.insert(0, "iid")
        if self.is_family and "iid" not in phrases:
            phrases = [self._of_family(phrase) for phrase in phrases]
        shape = [" × ".join(self.shape)] if self.shape else []
        lines = [f"{', '.join(names)}: {', '.join(shape + phrases) or 'real'}"]
        are_apart = "independent" in self.phrases or (
            is_vector and "iid" in phrases and names[1:] and self._second(text)
        )
        return lines + [", ".join(f"({name})" for name in names) + " independent"] * bool(names[1:] and are_apart)

    def _second(self, text: str) -> bool:
        return self.choices.second("description", Weight.USUAL, text)

    def _is_of_each_entry(self, phrases: list[str]) -> bool:
        call = next(phrase for phrase in phrases if phrase[0].isupper())
        return all(self._value(text).is_scalar for text in split_commas(call[call.index("(") + 1 : -1]))

    def _of_family(self, phrase: str) -> str:
        if not phrase.startswith("covariance "):
            return phrase
        if "uncorrelated" not in self.phrases:
            raise Unreadable("Say how they vary together: add “iid” or “uncorrelated”.")
        return f"covariance ({phrase.removeprefix('covariance ')}) I"

    def _in_core(self, phrase: str, names: list[str], text: str) -> list[str]:
        if phrase == "natural":
            return ["integer", "at least 1" if self._second(text) else "at least 0"]
        if phrase == "full rank":
            if self.shape[:1] != self.shape[1:]:
                raise Unreadable("Say which: 'full column rank' or 'full row rank'.")
            return ["invertible"]
        has_distribution = any(each[0].isupper() for each in self.phrases)
        if phrase == "independent" and (has_distribution if self.is_family else names[1:] and not self.shape):
            return ["random"]
        if phrase == "uncorrelated" and self.is_family and any(each.startswith("covariance") for each in self.phrases):
            return ["random"]
        if phrase == "uncorrelated" and not self.shape:
            raise Unreadable("Declare them random, and add a line such as “Cov(X, Y) = 0”.")
        if phrase in ("independent", "uncorrelated"):
            raise Unreadable("Write “iid”, give a covariance matrix, or add a line such as “x, y independent”.")
        return [] if phrase == "matrix" else [phrase]


def _parts(phrase: str) -> list[str]:
    """A set as its description, and "mean m and variance v" as two phrases."""
    if remark := re.fullmatch(r"([a-z ]+?)\s+\(([a-z ]{4,})\)", phrase):
        return list(remark.groups())
    for pattern, description in _SETS.items():
        if match := re.fullmatch(pattern, phrase):
            return [match.expand(description)]
    return re.split(r"\s+(?:and|with)\s+(?=mean|variance|covariance|sd\b|standard dev)", phrase)
